#include "base/expression.h"

#include "base/text.h"

#include <math.h>
#include <muParserDLL.h>
#include <stdio.h>
#include <string.h>

static void *new_parser(halo_variables *variables) {
    void *parser = mupCreate(muBASETYPE_FLOAT);
    mupClearConst(parser); /* its own _pi has only 13 digits */
    mupDefineConst(parser, "pi", M_PI);
    for (int i = 0; i < variables->count; i++)
        mupDefineVar(parser, variables->names[i], &variables->values[i]);
    return parser;
}

/* muparser would take these for an assignment, a second result and a string. NULL if there is none. */
static const char *stray_character(const char *text) {
    int depth = 0;
    for (const char *c = text; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (strchr("<>!=", *c) && c[1] == '=')
            c++;
        else if (*c == '=' || *c == '"' || (*c == ',' && depth == 0) || (unsigned char)*c > '~')
            return c;
    }
    return NULL;
}

static halo_status refuse_text(const char *text, const char *problem, const halo_variables *variables,
                               halo_message *message) {
    halo_text names = {0};
    for (int i = 0; i < variables->count; i++)
        halo_text_printf(&names, "%s, ", variables->names[i]);
    halo_message_set(message,
                     "is not a valid expression: %s in \"%s\". It may use numbers, %spi, + - * / ^, comparisons, "
                     "a ? b : c, and functions such as sin, exp, sqrt, abs, min and max",
                     problem, text, names.data ? names.data : "");
    halo_text_free(&names);
    return HALO_BAD_INPUT;
}

static unsigned variables_used(void *parser, const halo_variables *variables) {
    unsigned used = 0;
    for (int i = 0, count = mupGetExprVarNum(parser); i < count; i++) {
        const char *name = NULL;
        double *value = NULL;
        mupGetExprVar(parser, (unsigned)i, &name, &value);
        used |= 1U << (value - variables->values);
    }
    return used;
}

/* muparser's message counts from 0, and ends in several ways. */
static void describe_error(void *parser, const char *text, int *position, char *problem, size_t size) {
    const int length = (int)strlen(text), at = mupGetErrorPos(parser);
    const char *word = mupGetErrorToken(parser);
    const bool within = at >= 0 && at < length;
    const int word_length = within ? (int)strcspn(word, " ") : 0;
    *position = within ? at : length;
    if (word_length > 0) {
        /* Some errors are placed just after their word. */
        if (strncmp(text + at, word, word_length) != 0 && at >= word_length &&
            strncmp(text + at - word_length, word, word_length) == 0)
            *position = at - word_length;
        snprintf(problem, size, "\"%.*s\" is unknown or out of place", word_length, word);
    } else {
        snprintf(problem, size, "a value or a bracket is missing");
    }
}

halo_status halo_expression_check(const char *text, const halo_variables *variables, unsigned *used, int *position,
                                  halo_message *message) {
    double number;
    if (halo_parse_number(text, &number) && *text != '+')
        return HALO_OK;
    const char *stray = stray_character(text);
    char problem[sizeof(halo_expression) + 64] = "";
    if (stray) {
        *position = (int)(stray - text);
        return refuse_text(text,
                           *stray == ','   ? "a comma stands outside a function (decimals take a point)"
                           : *stray == '=' ? "= stands alone (compare with ==)"
                                           : "a character is not plain arithmetic",
                           variables, message);
    }
    halo_variables copy = *variables;
    void *parser = new_parser(&copy);
    /* The C interface hands back its strings in a buffer that all parsers share. */
#pragma omp critical(halo_muparser_strings)
    {
        mupSetExpr(parser, text);
        mupEval(parser);
        if (mupError(parser))
            describe_error(parser, text, position, problem, sizeof problem);
        else
            *used |= variables_used(parser, &copy);
    }
    mupRelease(parser);
    return *problem ? refuse_text(text, problem, variables, message) : HALO_OK;
}

bool halo_expression_allows_name(const char *name) {
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] || *name < 'a')
        return false;
    halo_variables variables = {1, {name}, {0}};
    void *parser = new_parser(&variables);
    const bool defined = !mupError(parser);
    mupRelease(parser);
    char call[sizeof(halo_expression)];
    snprintf(call, sizeof call, "%s(1)", name);
    halo_message unused;
    return defined && halo_expression_check(call, &variables, &(unsigned){0}, &(int){0}, &unused) != HALO_OK;
}

halo_formula *halo_formula_create(const char *const *texts, const char *const *targets, int count,
                                  halo_variables *variables, halo_arena *memory) {
    char joined[HALO_MAX_EXPRESSIONS * (sizeof(halo_expression) + 32)];
    size_t length = 0;
    for (int i = 0; i < count; i++)
        length += snprintf(joined + length, sizeof joined - length, "%s%.16s%s(%s)", i ? "," : "",
                           targets ? targets[i] : "", targets ? "=" : "", texts[i]);
    void *parser = new_parser(variables);
    mupSetExpr(parser, joined);
    return halo_arena_adopt(memory, parser, mupRelease) ? parser : NULL;
}

const double *halo_formula_evaluate(halo_formula *formula) {
    static const double unknown[HALO_MAX_EXPRESSIONS] = {NAN, NAN, NAN, NAN, NAN, NAN};
    int count;
    const double *results = mupEvalMulti(formula, &count);
    return results ? results : unknown;
}
