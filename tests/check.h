/* cmocka, and the assertions that it lacks. Tests run with tests/ as their working directory. */
#ifndef HALO_TESTS_CHECK_H
#define HALO_TESTS_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Each of these fails on NaN. */
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_below(value, high) check_between(value, -INFINITY, high, #value, __FILE__, __LINE__)
#define assert_above(value, low) check_between(value, low, INFINITY, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_between(double value, double low, double high, const char *what, const char *file, int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.12g, outside [%.12g, %.12g]\n", what, value, low, high);
        _fail(file, line);
    }
}

static inline void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                              int line) {
    check_between(value, expected - tolerance, expected + tolerance, what, file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}

#endif
