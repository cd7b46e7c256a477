#include "io/safetensors.h"

#include "base/file.h"

#include <jansson.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are copied as they lie in memory");

enum { MAX_FILE_BYTES = 1 << 30, MAX_HEADER_BYTES = 40 << 20 };

static const char METADATA[] = "__metadata__";
static const struct {
    const char *name;
    size_t size;
} dtypes[] = {[HALO_F32] = {"F32", sizeof(float)}, [HALO_F64] = {"F64", sizeof(double)}};

struct halo_safetensors {
    halo_text contents;
    json_t *header;
    const char *data;
    size_t data_size;
    char path[];
};

static size_t element_count(const halo_stored_tensor *tensor) {
    size_t count = 1;
    for (int i = 0; i < tensor->rank; i++)
        count *= tensor->shape[i];
    return count;
}

static size_t byte_count(const halo_stored_tensor *tensor) {
    return element_count(tensor) * dtypes[tensor->dtype].size;
}

static bool is_finite(const halo_stored_tensor *tensor) {
    bool finite = true;
    for (size_t i = 0, count = element_count(tensor); i < count; i++)
        finite &= tensor->dtype == HALO_F32 ? isfinite(((const float *)tensor->data)[i]) != 0
                                            : isfinite(((const double *)tensor->data)[i]) != 0;
    return finite;
}

/* NULL if memory runs out or some text is not UTF-8. */
static char *header_text(const halo_stored_tensor *tensors, int tensor_count, const halo_metadata *metadata,
                         int metadata_count) {
    json_t *header = json_object(), *strings = json_object();
    int failed = 0;
    for (int i = 0; i < metadata_count; i++)
        failed |= json_object_set_new(strings, metadata[i].key, json_string(metadata[i].value));
    failed |= json_object_set_new(header, METADATA, strings);
    json_int_t offset = 0;
    for (const halo_stored_tensor *tensor = tensors; tensor < tensors + tensor_count; tensor++) {
        json_t *shape = json_array();
        for (int i = 0; i < tensor->rank; i++)
            failed |= json_array_append_new(shape, json_integer((json_int_t)tensor->shape[i]));
        const json_int_t end = offset + (json_int_t)byte_count(tensor);
        failed |= json_object_set_new(header, tensor->name,
                                      json_pack("{ss so s[II]}", "dtype", dtypes[tensor->dtype].name, "shape", shape,
                                                "data_offsets", offset, end));
        offset = end;
    }
    char *text =
        failed || json_object_size(header) != (size_t)tensor_count + 1 ? NULL : json_dumps(header, JSON_COMPACT);
    json_decref(header);
    return text;
}

halo_status halo_safetensors_write(const char *path, const halo_stored_tensor *tensors, int tensor_count,
                                   const halo_metadata *metadata, int metadata_count, halo_message *message) {
    for (int i = 0; i < tensor_count; i++)
        if (!is_finite(&tensors[i]))
            return halo_fail(message, "%s: not written, since %s holds a value that is not finite", path,
                             tensors[i].name);
    char *header = header_text(tensors, tensor_count, metadata, metadata_count);
    if (!header)
        return halo_fail(message, "%s: not written, since a name is repeated or some text is not UTF-8", path);
    /* Spaces pad the header, so that the tensors are aligned. */
    const uint64_t length = (strlen(header) + 7) / 8 * 8;
    halo_text file = {0};
    halo_text_append(&file, &length, sizeof length);
    halo_text_printf(&file, "%-*s", (int)length, header);
    free(header);
    for (int i = 0; i < tensor_count; i++)
        halo_text_append(&file, tensors[i].data, byte_count(&tensors[i]));
    return halo_file_write_text(path, &file, message);
}

typedef struct {
    size_t begin, end;
} extent;

/* False unless the entry is a tensor of a known type whose shape agrees with its offsets. */
static bool parse_entry(json_t *entry, halo_stored_tensor *tensor, extent *bytes) {
    const char *dtype = NULL;
    json_t *shape = NULL;
    json_int_t begin = 0, end = 0;
    if (json_unpack(entry, "{ss so s[II!]}", "dtype", &dtype, "shape", &shape, "data_offsets", &begin, &end) != 0 ||
        !json_is_array(shape) || json_array_size(shape) > HALO_MAX_RANK || begin < 0 || end < begin)
        return false;
    tensor->dtype = strcmp(dtype, dtypes[HALO_F64].name) == 0 ? HALO_F64 : HALO_F32;
    tensor->rank = (int)json_array_size(shape);
    double size = (double)dtypes[tensor->dtype].size;
    for (int i = 0; i < tensor->rank; i++) {
        const json_t *length = json_array_get(shape, (size_t)i);
        if (!json_is_integer(length) || json_integer_value(length) < 0 || json_integer_value(length) > MAX_FILE_BYTES)
            return false;
        tensor->shape[i] = (size_t)json_integer_value(length);
        size *= (double)tensor->shape[i];
    }
    *bytes = (extent){(size_t)begin, (size_t)end};
    return strcmp(dtype, dtypes[tensor->dtype].name) == 0 && size == (double)(end - begin);
}

static int compare_extents(const void *first, const void *second) {
    const extent *a = first, *b = second;
    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin) : (a->end > b->end) - (a->end < b->end);
}

/* The tensors must fill the rest of the file, without gaps or overlaps. */
static halo_status check_tensors(const halo_safetensors *file, extent *extents, halo_message *message) {
    size_t count = 0, end = 0;
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach(file->header, name, entry) {
        if (strcmp(name, METADATA) != 0 && !parse_entry(entry, &(halo_stored_tensor){0}, &extents[count++]))
            return halo_refuse(message, "%s: the tensor %.80s is not F32 or F64, or its shape does not fit its offsets",
                               file->path, name);
    }
    qsort(extents, count, sizeof *extents, compare_extents);
    for (size_t i = 0; i < count; end = extents[i++].end)
        if (extents[i].begin != end)
            return halo_refuse(message, "%s: the file is damaged: its tensors overlap or leave a gap", file->path);
    if (end != file->data_size)
        return halo_refuse(message, "%s: the file is %s: its tensors need %zu bytes, and it has %zu; copy it again",
                           file->path, end > file->data_size ? "truncated" : "damaged", end, file->data_size);
    return HALO_OK;
}

static halo_status parse_header(halo_safetensors *file, halo_message *message) {
    const halo_text *contents = &file->contents;
    uint64_t length = 0;
    if (contents->size > sizeof length && contents->data[sizeof length] == '{')
        memcpy(&length, contents->data, sizeof length);
    if (length == 0 || length > MAX_HEADER_BYTES)
        return halo_refuse(message, "%s: this is not a safetensors file; give one that training wrote", file->path);
    if (length > contents->size - sizeof length)
        return halo_refuse(message, "%s: the file is truncated within its header; copy it again", file->path);
    json_error_t error;
    file->header = json_loadb(contents->data + sizeof length, length, JSON_REJECT_DUPLICATES, &error);
    if (!file->header)
        return halo_refuse(message, "%s: the file's header is damaged at byte %d: %s", file->path, error.position,
                           error.text);
    file->data = contents->data + sizeof length + length;
    file->data_size = contents->size - sizeof length - length;
    extent *extents = calloc(json_object_size(file->header) + 1, sizeof *extents);
    const halo_status status = extents ? check_tensors(file, extents, message) : halo_out_of_memory(message);
    free(extents);
    return status;
}

halo_status halo_safetensors_open(const char *path, halo_safetensors **file, halo_message *message) {
    *file = calloc(1, sizeof **file + strlen(path) + 1);
    if (!*file)
        return halo_out_of_memory(message);
    memcpy((*file)->path, path, strlen(path) + 1);
    halo_status status = halo_file_read(path, MAX_FILE_BYTES, &(*file)->contents, message);
    if (status == HALO_OK)
        status = parse_header(*file, message);
    if (status != HALO_OK) {
        halo_safetensors_close(*file);
        *file = NULL;
    }
    return status;
}

void halo_safetensors_close(halo_safetensors *file) {
    if (file) {
        json_decref(file->header);
        halo_text_free(&file->contents);
    }
    free(file);
}

const char *halo_safetensors_metadata(const halo_safetensors *file, const char *key) {
    return json_string_value(json_object_get(json_object_get(file->header, METADATA), key));
}

static bool find_tensor(const halo_safetensors *file, halo_stored_tensor *tensor, extent *bytes) {
    return strcmp(tensor->name, METADATA) != 0 &&
           parse_entry(json_object_get(file->header, tensor->name), tensor, bytes);
}

bool halo_safetensors_describe(const halo_safetensors *file, halo_stored_tensor *tensor) {
    return find_tensor(file, tensor, &(extent){0});
}

typedef struct {
    char text[96];
} layout;

/* Such as "F32 [64, 8]". */
static layout layout_of(const halo_stored_tensor *tensor) {
    layout words;
    int length = snprintf(words.text, sizeof words.text, "%s [", dtypes[tensor->dtype].name);
    for (int i = 0; i < tensor->rank; i++)
        length += snprintf(words.text + length, sizeof words.text - length, "%s%zu", i ? ", " : "", tensor->shape[i]);
    snprintf(words.text + length, sizeof words.text - length, "]");
    return words;
}

halo_status halo_safetensors_read(const halo_safetensors *file, const halo_stored_tensor *tensor,
                                  halo_message *message) {
    halo_stored_tensor stored = {.name = tensor->name};
    extent bytes;
    if (!find_tensor(file, &stored, &bytes))
        return halo_refuse(message, "%s: the tensor %s is missing", file->path, tensor->name);
    const layout found = layout_of(&stored), wanted = layout_of(tensor);
    if (strcmp(found.text, wanted.text) != 0)
        return halo_refuse(message, "%s: the tensor %s is %s, where %s is needed", file->path, tensor->name, found.text,
                           wanted.text);
    if (bytes.end > bytes.begin)
        memcpy(tensor->data, file->data + bytes.begin, bytes.end - bytes.begin);
    if (!is_finite(tensor))
        return halo_refuse(message, "%s: the tensor %s holds a value that is not finite", file->path, tensor->name);
    return HALO_OK;
}
