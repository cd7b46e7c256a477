/* The manual's tables of keys come from the tables in the code. With --update, this program rewrites them. */
#include "io/file_keys.h"
#include "io/files.h"
#include "io/glider_file.h"
#include "io/keys_read.h"
#include "io/keys_write.h"
#include "io/scenario_file.h"
#include "sim/task.h"

static const char MARK[] =
    "<!-- The rest of this page is generated: cd tests && ../build/tests/io_reference --update -->\n";
static bool update;

static void write_values(const halo_key *key, halo_text *page) {
    static const char *const shapes[] = {
        [HALO_KEY_NUMBER] = "",
        [HALO_KEY_WHOLE] = "whole, ",
        [HALO_KEY_FLAG] = "true, false",
        [HALO_KEY_TEXT] = "text",
        [HALO_KEY_VECTOR] = "list, each ",
        [HALO_KEY_RANGE] = "range, ",
        [HALO_KEY_MATRIX] = "matrix, with a diagonal ",
        [HALO_KEY_CHOICE] = "",
        [HALO_KEY_CHOICES] = "list of ",
        [HALO_KEY_GROUP] = "text or keys",
        [HALO_KEY_LIST] = "list",
        [HALO_KEY_SOURCE] = "text",
    };
    halo_text_add(page, key->expression ? "expression" : shapes[key->type]);
    if (key->type == HALO_KEY_LIST)
        halo_text_printf(page, " of up to %d%s", key->capacity, key->members ? "" : ", each ");
    if (key->choices || key->high > key->low)
        halo_text_add(page, halo_key_limits_of(key).text);
}

static void write_tasks(const halo_key *key, halo_text *page) {
    const char *separator = ". For ";
    for (int task = 0; task < HALO_TASK_COUNT; task++)
        if (key->tasks >> task & 1) {
            halo_text_printf(page, "%s`%s`", separator, halo_task_names[task]);
            separator = ", ";
        }
}

static void write_row(const halo_key *key, const void *defaults, const char *prefix, halo_text *page) {
    halo_text_printf(page, "| `%s%s` | ", prefix, key->name);
    if (halo_key_is_required(key) || key->otherwise || key->type == HALO_KEY_SOURCE) {
        halo_text_add(page, halo_key_is_required(key) ? "required" : key->otherwise ? key->otherwise : "none");
    } else {
        halo_text_add(page, "`");
        halo_key_write_value(key, defaults, page);
        halo_text_add(page, "`");
    }
    halo_text_printf(page, " | %s | ", key->unit ? key->unit : "");
    write_values(key, page);
    halo_text_printf(page, " | %s", key->help);
    write_tasks(key, page);
    halo_text_add(page, " |\n");
}

/* The vehicle has a page of its own. */
static bool has_section(const halo_key *key) {
    return key->type == HALO_KEY_GROUP && strcmp(key->name, "vehicle") != 0;
}

/* Keys of different tasks may fill the same member. */
static void restore_default(const halo_key *key, void *defaults) {
    if (key->tasks)
        assert_ok(halo_keys_set_defaults((const halo_key[]){*key, {0}}, defaults, &message));
}

static void write_table(const halo_key *keys, char *defaults, halo_text *page) {
    halo_text_add(page, "\n| Key | Default | Unit | Values | Meaning |\n|---|---|---|---|---|\n");
    for (const halo_key *key = keys; key->name; key++) {
        restore_default(key, defaults);
        if (!has_section(key))
            write_row(key, defaults, "", page);
        if (key->type != HALO_KEY_LIST || !key->members)
            continue;
        char prefix[64];
        snprintf(prefix, sizeof prefix, "%s.N.", key->name);
        void *item = test_calloc(1, key->item_size);
        assert_ok(halo_keys_set_defaults(key->members, item, &message));
        for (const halo_key *member = key->members; member->name; member++)
            write_row(member, item, prefix, page);
        test_free(item);
    }
    for (const halo_key *key = keys; key->name; key++)
        if (has_section(key)) {
            halo_text_printf(page, "\n### `%s`\n\n%s", key->name, key->help);
            write_tasks(key, page);
            halo_text_add(page, ".\n");
            restore_default(key, defaults);
            write_table(key->members, defaults + key->offset, page);
        }
}

static void check_page(const char *path, const halo_key *keys, void *defaults) {
    halo_text page, wanted = {0};
    assert_ok(halo_file_read(path, 1 << 20, &page, &message));
    assert_contains(page.data, MARK);
    halo_text_append(&wanted, page.data, (size_t)(strstr(page.data, MARK) - page.data) + strlen(MARK));
    assert_ok(halo_keys_set_defaults(keys, defaults, &message));
    write_table(keys, defaults, &wanted);
    if (update)
        assert_ok(halo_file_write(path, wanted.data, wanted.size, &message));
    else if (strcmp(page.data, wanted.data) != 0)
        fail_msg("%s is out of date. %s", path, MARK);
    halo_text_free(&page);
    halo_text_free(&wanted);
}

TEST(the_vehicle_reference_is_current) { check_page("../docs/vehicles.md", halo_vehicle_keys, &(halo_vehicle){0}); }

TEST(the_glider_reference_is_current) { check_page("../docs/gliders.md", halo_glider_keys, &(halo_glider){0}); }

TEST(the_scenario_reference_is_current) { check_page("../docs/scenarios.md", halo_scenario_keys, &(halo_scenario){0}); }

int main(int count, char **arguments) {
    update = count > 1 && strcmp(arguments[1], "--update") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vehicle_reference_is_current),
        cmocka_unit_test(the_glider_reference_is_current),
        cmocka_unit_test(the_scenario_reference_is_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
