#include "export/constants.h"

#include "export/kinds.h"
#include "export/shapes.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 100, INDENT = 4 }; /* columns */

/* One definition under way. */
typedef struct {
    halo_constants *constants;
    halo_text text;
    size_t line_start;
    int depth;
} writer;

void halo_write_c_string(halo_text *text, const char *string) {
    halo_text_add(text, "\"");
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        halo_text_printf(text, *c < ' ' || *c > '~' || strchr("\"\\?*", *c) ? "\\%03o" : "%c", *c);
    halo_text_add(text, "\"");
}

static void new_line(writer *w) {
    w->line_start = w->text.size;
    halo_text_printf(&w->text, "\n%*s", INDENT * w->depth, "");
}

static bool is_zero(const char *bytes, size_t size) {
    return size == 0 || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static const halo_shape *shape_named(halo_constants *constants, const char *name) {
    for (const halo_shape *shape = halo_shapes; shape->name; shape++)
        if (strcmp(shape->name, name) == 0)
            return shape;
    constants->status = halo_fail(constants->message, "this build cannot export a %s", name);
    return NULL;
}

static void write_double(writer *w, double value) {
    if (isfinite(value))
        halo_text_add(&w->text, value == 0 && signbit(value) ? "-0.0" : halo_digits_of(value).text);
    else
        halo_text_add(&w->text, isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY");
}

/* Only networks hold floats. */
static void write_float(writer *w, float value) {
    if (!isfinite(value))
        w->constants->status = halo_refuse(w->constants->message, HALO_NOT_FINITE_WEIGHT);
    halo_text_printf(&w->text, value == 0 ? "0" : "%.8eF", value);
}

static void write_struct(writer *w, const halo_shape *shape, const char *value);
static void write_array(writer *w, const halo_member *member, int rank, const char *values, size_t count);

/* An element if `rank` is 0, else an array of that rank. */
static void write_value(writer *w, const halo_member *member, int rank, const void *value) {
    const halo_shape *shape;
    if (rank == 1 && member->element == HALO_IS_CHAR)
        halo_write_c_string(&w->text, value);
    else if (rank > 0)
        write_array(w, member, rank - 1, value, member->sizes[rank] / member->sizes[rank - 1]);
    else if (member->element == HALO_IS_INTS)
        write_array(w, &(halo_member){.element = HALO_IS_INT, .sizes = {sizeof(int)}}, 0, value,
                    member->sizes[0] / sizeof(int));
    else if (member->element == HALO_IS_DOUBLE)
        write_double(w, *(const double *)value);
    else if (member->element == HALO_IS_FLOAT)
        write_float(w, *(const float *)value);
    else if (member->element == HALO_IS_BOOL)
        halo_text_add(&w->text, *(const bool *)value ? "true" : "false");
    else if (member->element == HALO_IS_INT)
        halo_text_printf(&w->text, "%d", *(const int *)value);
    else if (member->element == HALO_IS_SIZE)
        halo_text_printf(&w->text, "%zu", *(const size_t *)value);
    else if ((shape = shape_named(w->constants, member->type)))
        write_struct(w, shape, value);
}

/* Of items of that rank, without the zeros at its end. */
static void write_array(writer *w, const halo_member *member, int rank, const char *values, size_t count) {
    const size_t size = member->sizes[rank];
    while (count > 1 && is_zero(values + (count - 1) * size, size))
        count--;
    halo_text_add(&w->text, "{");
    w->depth++;
    for (size_t i = 0; i < count; i++) {
        halo_text_add(&w->text, i > 0 ? "," : "");
        if (rank > 0 || w->text.size - w->line_start > WIDTH - 24 || (i == 0 && count > HALO_MAX_THRUSTERS))
            new_line(w);
        else if (i > 0)
            halo_text_add(&w->text, " ");
        write_value(w, member, rank, values + i * size);
    }
    w->depth--;
    halo_text_add(&w->text, "}");
}

static void define(halo_constants *constants, const halo_member *element, const char *qualifiers, const char *name,
                   const void *values, long count) {
    writer w = {.constants = constants};
    halo_text_printf(&w.text, "\n%s %s %s", qualifiers, element->type, name);
    if (count > 0) {
        halo_text_printf(&w.text, "[%ld]%s = ", count,
                         element->element == HALO_IS_FLOAT ? " __attribute__((aligned(64)))" : "");
        write_array(&w, element, 0, values, (size_t)count);
    } else {
        halo_text_add(&w.text, " = ");
        write_value(&w, element, 0, values);
    }
    halo_text_add(&w.text, ";\n");
    halo_text_append(&constants->definitions, w.text.data, w.text.size);
    constants->definitions.failed |= w.text.failed;
    constants->bytes += element->sizes[0] * (size_t)(count > 0 ? count : 1);
    halo_text_free(&w.text);
}

/* Defines what a pointer points to, a lone struct if `count` is 0, and writes the pointer. */
static void write_pointer(writer *w, const halo_member *member, const void *target, long count) {
    halo_constants *constants = w->constants;
    if (count == 0 && target == constants->last.address) {
        halo_text_printf(&w->text, "&%s", constants->last.name);
        return;
    }
    char name[sizeof constants->last.name];
    snprintf(name, sizeof name, "%s_%d", member->name, ++constants->objects);
    define(constants, member, "static const", name, target, count);
    /* Weights are not const in the structs, since training changes them. */
    halo_text_printf(&w->text, "%s%s", count == 0 ? "&" : member->element == HALO_IS_FLOAT ? "(float *)" : "", name);
    if (count == 0 && strcmp(member->name, "context") != 0) {
        constants->last.address = target;
        memcpy(constants->last.name, name, sizeof name);
    }
}

static void begin_member(writer *w, const char *name) {
    new_line(w);
    halo_text_printf(&w->text, ".%s = ", name);
}

static void include(halo_constants *constants, const char *header) {
    if (!constants->includes.data || !strstr(constants->includes.data, header))
        halo_text_printf(&constants->includes, "#include \"%s\"\n", header);
}

/* The members that a shape leaves out. */
static void write_callbacks(writer *w, const halo_controller_callbacks *callbacks) {
    const halo_export_kind *kind = halo_export_kind_of(callbacks);
    const halo_shape *shape = shape_named(w->constants, kind ? kind->type : callbacks->name);
    if (!kind || !shape)
        return;
    include(w->constants, shape->header);
    begin_member(w, "context");
    write_pointer(w, &(halo_member){"context", kind->type, .sizes = {shape->size}}, callbacks->context, 0);
    halo_text_add(&w->text, ",");
    const char *const names[] = {"reset", "act", "publish"};
    const char *const functions[] = {callbacks->reset ? kind->reset_name : NULL, kind->act_name,
                                     callbacks->publish ? kind->publish_name : NULL};
    for (int i = 0; i < HALO_COUNT(names); i++) {
        if (functions[i]) {
            begin_member(w, names[i]);
            halo_text_printf(&w->text, "%s,", functions[i]);
        }
    }
}

/* Members that are zero are left out. */
static void write_member(writer *w, const halo_shape *shape, const halo_member *member, const char *owner) {
    const void *value = owner + member->offset;
    const long count = member->pointer ? halo_pointed_count(shape->name, member->name, owner) : -1;
    if (count == 0 || is_zero(value, member->pointer ? sizeof(void *) : member->sizes[member->rank]))
        return;
    begin_member(w, member->name);
    if (!member->pointer)
        write_value(w, member, member->rank, value);
    else if (member->element == HALO_IS_CHAR)
        halo_write_c_string(&w->text, *(const char *const *)value);
    else if (count > 0 || member->element == HALO_IS_STRUCT)
        write_pointer(w, member, *(const void *const *)value, count > 0 ? count : 0);
    else
        w->constants->status =
            halo_fail(w->constants->message, "this build cannot export the %s of a %s", member->name, shape->name);
    halo_text_add(&w->text, ",");
}

static void write_struct(writer *w, const halo_shape *shape, const char *value) {
    halo_text_add(&w->text, "{");
    const size_t start = w->text.size;
    w->depth++;
    for (const halo_member *member = shape->members; member->name; member++)
        write_member(w, shape, member, value);
    if (strcmp(shape->name, "halo_controller_callbacks") == 0)
        write_callbacks(w, (const void *)value);
    w->depth--;
    if (w->text.size > start)
        new_line(w);
    halo_text_add(&w->text, w->text.size > start ? "}" : "0}");
}

void halo_constants_define(halo_constants *constants, const char *type, const char *name, const void *values,
                           long count) {
    const halo_shape *shape = shape_named(constants, type);
    if (!shape)
        return;
    include(constants, shape->header);
    define(constants, &(halo_member){name, type, .sizes = {shape->size}}, count > 0 ? "static const" : "const", name,
           values, count);
    if (constants->includes.failed || constants->definitions.failed)
        constants->status = halo_out_of_memory(constants->message);
}
