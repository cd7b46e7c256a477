#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static halo_status check_length(int length, const char *path, halo_message *message) {
    if (length < 0 || (size_t)length >= sizeof(halo_path))
        return halo_refuse(message, "%.80s...: the path is too long", path);
    return HALO_OK;
}

halo_status halo_path_join(const char *folder, const char *name, halo_path *path, halo_message *message) {
    return check_length(snprintf(path->text, sizeof path->text, "%s/%s", folder, name), folder, message);
}

bool halo_file_exists(const char *path) { return access(path, F_OK) == 0; }

static halo_status read_stream(FILE *file, const char *path, size_t limit, halo_text *contents, halo_message *message) {
    struct stat about;
    bool too_large = fstat(fileno(file), &about) == 0 && S_ISREG(about.st_mode) && (size_t)about.st_size > limit;
    while (!too_large && !feof(file) && !contents->failed) {
        char block[16384];
        const size_t size = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return halo_refuse(message, "%s: cannot read it: %s", path, strerror(errno));
        halo_text_append(contents, block, size);
        too_large = contents->size > limit;
    }
    if (too_large)
        return halo_refuse(message, "%s: the file is larger than the limit of %g MB", path, (double)limit / (1 << 20));
    return contents->failed ? halo_out_of_memory(message) : HALO_OK;
}

halo_status halo_file_read(const char *path, size_t limit, halo_text *contents, halo_message *message) {
    *contents = (halo_text){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return halo_refuse(message, "%s: cannot open it: %s", path, strerror(errno));
    const halo_status status = read_stream(file, path, limit, contents, message);
    fclose(file);
    if (status != HALO_OK)
        halo_text_free(contents);
    return status;
}

halo_status halo_file_write(const char *path, const void *bytes, size_t size, halo_message *message) {
    halo_path partial;
    HALO_TRY(check_length(snprintf(partial.text, sizeof partial.text, "%s.partial", path), path, message));
    FILE *file = fopen(partial.text, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(fileno(file)) == 0;
    if (file)
        written = fclose(file) == 0 && written;
    if (written && rename(partial.text, path) == 0)
        return HALO_OK;
    halo_message_set(message, "%s: cannot write it: %s", path, strerror(errno));
    unlink(partial.text);
    return HALO_FAILED;
}

halo_status halo_file_write_text(const char *path, halo_text *text, halo_message *message) {
    halo_text_add(text, "");
    const halo_status status =
        text->failed ? halo_out_of_memory(message) : halo_file_write(path, text->data, text->size, message);
    halo_text_free(text);
    return status;
}

halo_status halo_folder_make(const char *path, halo_message *message) {
    if (!*path)
        return halo_refuse(message, "the folder's name is empty");
    halo_path folder;
    HALO_TRY(halo_path_join(path, ".", &folder, message));
    bool made = true;
    for (char *slash = strchr(folder.text + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = mkdir(folder.text, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    if (!made || !halo_file_exists(folder.text))
        return halo_refuse(message, "%s: cannot make the folder: %s", path, strerror(errno));
    return HALO_OK;
}
