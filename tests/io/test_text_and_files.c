#include "io/files.h"
#include "math/random.h"

#include <locale.h>
#include <spawn.h>
#include <sys/wait.h>

TEST(numbers_take_the_fewest_digits_that_read_back) {
    assert_string_equal(halo_digits_of(0.1).text, "0.1");
    assert_string_equal(halo_digits_of(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(halo_digits_of(1. / 3).text, "0.3333333333333333");
    static const char *const bad[] = {"", "-", ".", "1e", "0x10", "nan", "inf", "1e999", " 1", "1_000", "1,5", "1.2.3"};
    for (int i = 0; i < HALO_COUNT(bad); i++)
        assert_false(halo_parse_number(bad[i], &(double){0}));
}

/* Numbers of every length and size, with those next to each power of ten. */
TEST(numbers_are_read_and_written_as_the_c_library_does) {
    halo_random random = halo_random_seed(1);
    for (int i = 0; i < 40000; i++) {
        const double power = pow(10, halo_random_below(&random, 32) - 14);
        const double near = nextafter(power, power * (i % 3)), any = power * halo_random_uniform(&random, -10, 10);
        char text[64], expected[320];
        snprintf(text, sizeof text, "%.*f", halo_random_below(&random, 24), i % 4 ? any : near);
        double value, wanted = strtod(text, NULL);
        assert_true(halo_parse_number(text, &value));
        assert_memory_equal(&value, &wanted, sizeof value);
        int digits = 15;
        do
            snprintf(expected, sizeof expected, "%.*g", digits++, value);
        while (strtod(expected, NULL) != value);
        const halo_digits written = halo_digits_of(value);
        assert_string_equal(written.text, expected);
    }
}

TEST(text_grows_past_its_capacity) {
    halo_text text = {0};
    for (int width = 1; width <= 1000; width++)
        halo_text_printf(&text, "%*s", width, "x");
    char *string = NULL;
    assert_ok(halo_text_finish(&text, &string, &message));
    assert_int_equal(strlen(string), 1000 * 1001 / 2);
    free(string);
}

/* Few hosts have such a locale installed, so the test compiles one. */
static bool use_decimal_comma_locale(void) {
    halo_path output;
    assert_ok(halo_path_join(scratch, "comma", &output, &message));
    const char *definition = scratch_file("comma.txt", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                                                       "grouping -1\nEND LC_NUMERIC\n");
    char *arguments[] = {"localedef", "--quiet", "-c", "-i", (char *)definition, output.text, NULL};
    pid_t child = 0;
    if (posix_spawnp(&child, "localedef", NULL, NULL, arguments, (char *[]){NULL}) != 0)
        return false;
    waitpid(child, NULL, 0);
    setenv("LOCPATH", scratch, 1);
    const bool used = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    return used;
}

TEST(numbers_ignore_the_hosts_locale) {
    if (!use_decimal_comma_locale())
        skip();
    double value = 0;
    assert_true(halo_parse_number("2.5", &value) && value == 2.5);
    halo_text text = {0};
    halo_text_printf(&text, "%.1f %s", 1.5, halo_digits_of(0.25).text);
    assert_string_equal(text.data, "1.5 0.25");
    halo_text_free(&text);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

TEST(files_are_replaced_whole_and_read_within_a_limit) {
    assert_ok(halo_folder_make(scratch_path("a/b/"), &message));
    assert_ok(halo_folder_make(scratch_path("a/b"), &message));
    const char *path = scratch_file("a/b/file", "the older, longer text");
    assert_ok(halo_file_write(path, "new", 3, &message));
    halo_text contents;
    assert_ok(halo_file_read(path, 3, &contents, &message));
    assert_string_equal(contents.data, "new");
    halo_text_free(&contents);
    assert_refused(halo_file_read(path, 2, &contents, &message), "larger than the limit");
    assert_refused(halo_file_read("/dev/zero", 1 << 20, &contents, &message), "larger than the limit of 1 MB");
    assert_refused(halo_folder_make(path, &message), "cannot make the folder");
    assert_int_equal(halo_file_write(scratch_path("a/b"), "x", 1, &message), HALO_FAILED);
    assert_false(halo_file_exists(scratch_path("a/b.partial")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_the_fewest_digits_that_read_back),
        cmocka_unit_test(numbers_are_read_and_written_as_the_c_library_does),
        cmocka_unit_test(text_grows_past_its_capacity),
        cmocka_unit_test(numbers_ignore_the_hosts_locale),
        cmocka_unit_test(files_are_replaced_whole_and_read_within_a_limit),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
