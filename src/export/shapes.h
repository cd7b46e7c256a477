/* The members of the controllers' structs, which cmake/export_shapes.cmake lists from their headers. A member that is
 * added to a struct is thus exported with no further work, unless it points to an array: see export/kinds.c. */
#ifndef HALO_EXPORT_SHAPES_H
#define HALO_EXPORT_SHAPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    HALO_IS_STRUCT,
    HALO_IS_DOUBLE,
    HALO_IS_FLOAT,
    HALO_IS_BOOL,
    HALO_IS_CHAR,
    HALO_IS_INT,  /* or an enum */
    HALO_IS_INTS, /* an array type, such as a route's sample */
    HALO_IS_SIZE
} halo_element;

typedef struct {
    const char *name, *type; /* that of an element, as the header spells it */
    halo_element element;
    size_t offset;
    int rank;        /* of an array; 0 for one value and for a pointer */
    size_t sizes[3]; /* of an element, of a row of them and of a matrix, up to the rank */
    bool pointer;
} halo_member;

typedef struct {
    const char *name, *header;
    size_t size;
    const halo_member *members; /* ends with {0}; pointers to functions and to void are left out */
} halo_shape;

/* Ends with {0}. */
extern const halo_shape halo_shapes[];

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of members */
#define HALO_MEMBER_OF(owner, member, type, element)                                                                \
    #member, #type,                                                                                                 \
    _Generic(((owner *)0)->element, double: HALO_IS_DOUBLE, float: HALO_IS_FLOAT, bool: HALO_IS_BOOL,               \
             char: HALO_IS_CHAR, int: HALO_IS_INT, unsigned: HALO_IS_INT, const int32_t *: HALO_IS_INTS,            \
             unsigned long: HALO_IS_SIZE, default: HALO_IS_STRUCT),                                                 \
    offsetof(owner, member)
#define HALO_SIZE_OF(owner, member) sizeof ((owner *)0)->member
#define HALO_MEMBER_0(owner, m, type) {HALO_MEMBER_OF(owner, m, type, m), 0, {sizeof(type)}, false}
#define HALO_MEMBER_1(owner, m, type) \
    {HALO_MEMBER_OF(owner, m, type, m[0]), 1, {sizeof(type), HALO_SIZE_OF(owner, m)}, false}
#define HALO_MEMBER_2(owner, m, type) \
    {HALO_MEMBER_OF(owner, m, type, m[0][0]), 2, {sizeof(type), HALO_SIZE_OF(owner, m[0]), HALO_SIZE_OF(owner, m)}, false}
#define HALO_MEMBER_POINTER(owner, m, type) {HALO_MEMBER_OF(owner, m, type, m[0]), 0, {sizeof(type)}, true}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
