#include "study/papers/claims.h"

#include "study/papers/seeds.h"
#include "study/report/html.h"
#include "study/results_json.h"

#include <math.h>
#include <stdio.h>

#define TIE_MARGIN 0.01 /* of the smaller figure */

enum { TESTS_PRINTED = 3 };

/* A claim's is the least of its tests'. */
typedef enum { FAILS, TIE, UNCLEAR, HOLDS } verdict;
static const char *const verdict_keys[] = {"does not hold", "tie", "unclear", "holds"};
static const char *const verdict_words[] = {"Does not hold", "A tie", "Unclear", "Holds"};
static const char method_words[] =
    "A claim holds if the 95% interval of each of its tests lies on the claimed side, and does not hold if any lies on "
    "the other. Two controllers within 1% of each other tie, which shows no advantage either way. Intervals cover the "
    "choice of random episodes, and of training seeds where there are several.";

typedef struct {
    double value, other, limit;
    halo_estimate difference; /* the value less the limit */
    bool flattered;           /* the lower of the two fails most episodes, which saves error and energy */
    verdict verdict;
} finding;

static halo_estimate difference_of(const halo_plan_test *test, const finding *f) {
    const halo_plan_cell *cell = &test->cell;
    if (cell->against)
        return halo_spread_interval(halo_seeds_difference(cell, 1 + (f->other < 0 ? -test->shift : test->shift)));
    const bool is_share = halo_seeds_metric(cell->run, cell->metric)->aggregate == HALO_SHARE;
    const halo_estimate own = is_share && !cell->run->entry.evaluation.determined
                                  ? halo_seeds_estimate(cell->run, cell->metric)
                                  : halo_spread_interval(halo_seeds_difference(cell, 0));
    return (halo_estimate){own.mean - f->limit, own.low - f->limit, own.high - f->limit};
}

/* Level with a number or a margin is enough. Level with a controller is a tie, however sure the difference is. */
static verdict judge(const halo_plan_test *test, const finding *f) {
    const halo_plan_cell *cell = &test->cell;
    const bool strict = cell->against && test->shift == 0;
    const double least = test->side > 0 ? f->difference.low : -f->difference.high;
    const double most = test->side > 0 ? f->difference.high : -f->difference.low;
    const bool is_share = halo_seeds_metric(cell->run, cell->metric)->aggregate == HALO_SHARE;
    if (f->flattered || (strict && is_share && !cell->run->entry.evaluation.determined &&
                         !(halo_seeds_paired_p(cell) < HALO_SIGNIFICANCE)))
        return UNCLEAR;
    const double margin = TIE_MARGIN * fmin(fabs(f->value), fabs(f->other));
    if (strict && least >= -margin && most <= margin)
        return TIE;
    if (strict ? least > 0 : least >= 0)
        return HOLDS;
    return most < 0 ? FAILS : UNCLEAR;
}

static finding find(const halo_plan_test *test) {
    const halo_plan_cell *cell = &test->cell;
    finding f = {.value = halo_seeds_estimate(cell->run, cell->metric).mean,
                 .other = cell->against ? halo_seeds_estimate(cell->against, cell->metric).mean : test->bound};
    f.limit = f.other + test->shift * fabs(f.other);
    f.difference = difference_of(test, &f);
    const halo_metric *metric = halo_seeds_metric(cell->run, cell->metric);
    f.flattered = metric->better < 0 && metric->aggregate != HALO_SHARE &&
                  halo_seeds_failed(f.value < f.other ? cell->run : cell->against) > 0.5;
    f.verdict = judge(test, &f);
    return f;
}

/* Fills a finding for each test. */
static verdict weigh(const halo_plan_claim *claim, finding *findings) {
    verdict least = HOLDS;
    for (int i = 0; i < claim->test_count; i++) {
        findings[i] = find(&claim->tests[i]);
        least = findings[i].verdict < least ? findings[i].verdict : least;
    }
    return least;
}

typedef struct {
    char text[640];
} sentence;

/* Three digits, or enough to tell the two apart. */
static int digits_for(double value, double other) {
    const double closeness = log10(fabs(other / (value - other)));
    return isfinite(closeness) ? (int)fmin(fmax(ceil(closeness) + 1, 3), 9) : 3;
}

static sentence evidence_of(const halo_plan_test *test, const finding *f) {
    const halo_plan_cell *cell = &test->cell;
    char margin[32] = "", rival[80] = "", interval[80] = "";
    if (test->shift != 0)
        snprintf(margin, sizeof margin, " %s %g%%", test->shift < 0 ? "less" : "plus", 100 * fabs(test->shift));
    if (cell->against)
        snprintf(rival, sizeof rival, "%s's ", cell->against->entry.controller);
    if (f->difference.high > f->difference.low)
        snprintf(interval, sizeof interval, " The difference is %.2g to %.2g.", f->difference.low, f->difference.high);
    const int digits = digits_for(f->value, f->other);
    sentence s;
    snprintf(s.text, sizeof s.text, "%.100s%s%s on %s has %.60s %.*g, claimed %s %s%.*g%s.%s%s", test->label,
             *test->label ? ": " : "", cell->run->entry.controller, cell->run->entry.scenario, cell->metric, digits,
             f->value, test->side < 0 ? "below" : "above", rival, digits, f->other, margin,
             isnan(f->difference.low) ? " One random episode settles nothing." : interval,
             f->flattered ? " The lower one fails most episodes." : "");
    return s;
}

/* With the first few of the tests that decide it. */
static void write_claim(const halo_plan_claim *claim, halo_text *text) {
    finding findings[HALO_PLAN_MAX_TESTS] = {0};
    const verdict overall = weigh(claim, findings);
    const halo_study_words *words = &claim->words;
    halo_text_printf(text, "%-13s  %s", verdict_words[overall], words->claim);
    halo_text_printf(text, *words->source ? " (%s)\n" : "\n", words->source);
    int deciding = 0;
    for (int i = 0; i < claim->test_count; i++)
        if (findings[i].verdict == overall && deciding++ < TESTS_PRINTED)
            halo_text_printf(text, "%17s%s\n", "", evidence_of(&claim->tests[i], &findings[i]).text);
    if (deciding > TESTS_PRINTED || deciding < claim->test_count)
        halo_text_printf(text, "%17sThat is the verdict in %d of its %d tests.\n", "", deciding, claim->test_count);
    if (*words->text)
        halo_text_printf(text, "%17s%s\n", "", words->text);
}

void halo_claims_write_text(const halo_plan *plan, halo_text *text) {
    if (plan->claim_count == 0)
        return;
    halo_text_printf(text, "\nClaims%s\n", plan->choices.quick ? ", by the quick version" : "");
    for (int i = 0; i < plan->claim_count; i++)
        write_claim(&plan->claims[i], text);
    halo_text_printf(text, "%s\n", method_words);
}

static void write_row(const halo_plan_claim *claim, halo_text *html) {
    static const char *const colours[] = {"caution", "soft", "soft", "good"};
    finding findings[HALO_PLAN_MAX_TESTS];
    const verdict overall = weigh(claim, findings);
    int holding = 0;
    for (int i = 0; i < claim->test_count; i++)
        holding += findings[i].verdict == HOLDS;
    halo_text_printf(html, "<tr><td style=\"width:9em;color:var(--%s)\"><b>%s</b></td><td>", colours[overall],
                     verdict_words[overall]);
    halo_html_text(html, claim->words.claim);
    halo_text_add(html, " ");
    halo_html_element(html, "small", claim->words.source);
    halo_text_add(html, "<div class=\"aside\">");
    halo_html_text(html, claim->words.text);
    halo_text_printf(html, "<details><summary>%d of %d tests hold</summary><ul>", holding, claim->test_count);
    for (int i = 0; i < claim->test_count; i++) {
        halo_text_printf(html, "<li><b>%s.</b> ", verdict_words[findings[i].verdict]);
        halo_html_text(html, evidence_of(&claim->tests[i], &findings[i]).text);
        halo_text_add(html, "</li>");
    }
    halo_text_add(html, "</ul></details></div></td></tr>\n");
}

void halo_claims_write_html(const halo_plan *plan, halo_text *html) {
    if (plan->claim_count == 0)
        return;
    halo_text_add(html, "<h2>Claims</h2>\n<table style=\"width:100%\">\n");
    for (int i = 0; i < plan->claim_count; i++)
        write_row(&plan->claims[i], html);
    halo_text_printf(html, "</table><p class=\"aside\">%s</p>\n", method_words);
}

static json_t *test_json(const halo_plan *plan, const halo_plan_test *test, const finding *f) {
    const halo_plan_cell *cell = &test->cell;
    return json_pack("{ss so ss si so? so ss so so}", "verdict", verdict_keys[f->verdict], "case",
                     halo_json_string(test->label), "metric", cell->metric, "run", (int)(cell->run - plan->runs),
                     "against", cell->against ? json_integer(cell->against - plan->runs) : NULL, "value",
                     halo_json_number(f->value), "side", test->side < 0 ? "below" : "above", "limit",
                     halo_json_number(f->limit), "interval", halo_json_interval(f->difference));
}

json_t *halo_claims_json(const halo_plan *plan, halo_text *json) {
    json_t *claims = json_array();
    for (const halo_plan_claim *claim = plan->claims; claim < plan->claims + plan->claim_count; claim++) {
        finding findings[HALO_PLAN_MAX_TESTS];
        const verdict overall = weigh(claim, findings);
        json_t *tests = json_array();
        for (int i = 0; i < claim->test_count; i++)
            halo_json_append(tests, test_json(plan, &claim->tests[i], &findings[i]), json);
        halo_json_append(claims,
                         json_pack("{ss ss ss so}", "claim", claim->words.claim, "source", claim->words.source,
                                   "verdict", verdict_keys[overall], "tests", tests),
                         json);
    }
    return claims;
}
