#include "io/files.h"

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
        cmocka_unit_test(text_grows_past_its_capacity),
        cmocka_unit_test(numbers_ignore_the_hosts_locale),
        cmocka_unit_test(files_are_replaced_whole_and_read_within_a_limit),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
