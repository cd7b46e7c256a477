#include "io/files.h"
#include "io/safetensors.h"

#include <sys/stat.h>
#include <unistd.h>

static float weight[6] = {1, -2, 3.5F, 0, 1e-30F, 6};
static double clock_value = 0.1;
static const halo_stored_tensor tensors[] = {{"clock", HALO_F64, 0, {0}, &clock_value},
                                             {"weight", HALO_F32, 2, {2, 3}, weight}};
static const halo_metadata metadata[] = {{"scenario", "name: \"\xC3\xA5\"\n"}};

static halo_status open_made(const char *header, const void *data, size_t size, halo_safetensors **file) {
    const uint64_t length = strlen(header);
    halo_text bytes = {0};
    halo_text_append(&bytes, &length, sizeof length);
    halo_text_add(&bytes, header);
    halo_text_append(&bytes, data, size);
    assert_ok(halo_file_write_text(scratch_path("made.safetensors"), &bytes, &message));
    return halo_safetensors_open(scratch_path("made.safetensors"), file, &message);
}

TEST(a_file_has_the_formats_layout_and_reads_back) {
    const char *path = scratch_path("a.safetensors");
    assert_ok(halo_safetensors_write(path, tensors, 2, metadata, 1, &message));
    halo_text bytes;
    assert_ok(halo_file_read(path, 1000, &bytes, &message));
    assert_int_equal(bytes.size, 8 + (unsigned char)bytes.data[0] + 32);
    assert_int_equal(bytes.size % 8, 0);
    assert_contains(bytes.data + 8, "\"weight\":{\"dtype\":\"F32\",\"shape\":[2,3],\"data_offsets\":[8,32]}");
    assert_memory_equal(bytes.data + bytes.size - sizeof weight, weight, sizeof weight);
    halo_text_free(&bytes);

    halo_safetensors *file = NULL;
    assert_ok(halo_safetensors_open(path, &file, &message));
    assert_string_equal(halo_safetensors_metadata(file, "scenario"), metadata[0].value);
    assert_null(halo_safetensors_metadata(file, "absent"));
    float copy[6];
    halo_stored_tensor tensor = {.name = "weight", .data = copy};
    assert_true(halo_safetensors_describe(file, &tensor));
    assert_ok(halo_safetensors_read(file, &tensor, &message));
    assert_memory_equal(copy, weight, sizeof weight);
    tensor.shape[1] = 2;
    assert_refused(halo_safetensors_read(file, &tensor, &message), "weight is F32 [2, 3], where F32 [2, 2] is needed");
    tensor.name = "bias";
    assert_false(halo_safetensors_describe(file, &tensor));
    assert_refused(halo_safetensors_read(file, &tensor, &message), "bias is missing");
    halo_safetensors_close(file);
}

TEST(every_truncation_is_refused) {
    const char *path = scratch_path("cut.safetensors");
    assert_ok(halo_safetensors_write(path, tensors, 2, metadata, 1, &message));
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    for (off_t size = about.st_size - 1; size >= 0; size--) {
        assert_int_equal(truncate(path, size), 0);
        assert_refused(halo_safetensors_open(path, &(halo_safetensors *){NULL}, &message),
                       size > 8 ? "truncated" : "not a safetensors file");
    }
}

#define ENTRY(name, dtype, shape, offsets) \
    "\"" name "\":{\"dtype\":\"" dtype "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

TEST(inconsistent_headers_are_refused) {
    static const char *const cases[][2] = {
        {"{" ENTRY("a", "I32", "2", "0,8") "}", "a is not F32 or F64"},
        {"{" ENTRY("a", "F32", "3", "0,8") "}", "does not fit its offsets"},
        {"{" ENTRY("a", "F32", "-1,-2", "0,8") "}", "does not fit"},
        {"{" ENTRY("a", "F32", "4611686018427387906", "0,8") "}", "does not fit"},
        {"{" ENTRY("a", "F32", "1", "4,8") "}", "overlap or leave a gap"},
        {"{" ENTRY("a", "F32", "2", "0,8") "," ENTRY("b", "F32", "1", "4,8") "}", "overlap or leave a gap"},
        {"{" ENTRY("a", "F32", "1", "0,4") "}", "damaged"},
        {"{" ENTRY("a", "F32", "1", "0,4") "," ENTRY("a", "F32", "1", "4,8") "}", "duplicate"},
    };
    halo_safetensors *file = NULL;
    for (int i = 0; i < HALO_COUNT(cases); i++)
        assert_refused(open_made(cases[i][0], weight, 8, &file), cases[i][1]);
    assert_null(file);
}

TEST(values_that_are_not_finite_are_neither_written_nor_read) {
    double value = NAN;
    const halo_stored_tensor tensor = {"clock", HALO_F64, 0, {0}, &value};
    halo_safetensors *file = NULL;
    assert_ok(open_made("{" ENTRY("clock", "F64", "", "0,8") "}", &value, 8, &file));
    assert_refused(halo_safetensors_read(file, &tensor, &message), "not finite");
    halo_safetensors_close(file);

    const char *path = scratch_path("kept.safetensors");
    assert_ok(halo_safetensors_write(path, tensors, 2, NULL, 0, &message));
    assert_int_equal(halo_safetensors_write(path, &tensor, 1, NULL, 0, &message), HALO_FAILED);
    assert_ok(halo_safetensors_open(path, &file, &message));
    assert_ok(halo_safetensors_read(file, &tensor, &message));
    assert_near(value, 0.1, 0);
    halo_safetensors_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_has_the_formats_layout_and_reads_back),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(inconsistent_headers_are_refused),
        cmocka_unit_test(values_that_are_not_finite_are_neither_written_nor_read),
    };
    return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
