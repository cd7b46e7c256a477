#include "fuzz.h"
#include "io/dive_log/dive_rows.h"
#include "learn/identify/subject.h"

#include <string.h>

#ifdef HALO_MAVLINK
#include <ardupilotmega/mavlink.h>

/* Gives each frame of a .tlog its right checksum, or few changed ones would get past it. */
static void mend_checksums(uint8_t *data, size_t size) {
    for (size_t at = 8; at + 12 <= size && data[at] == MAVLINK_STX; at += 8 + 12 + data[at + 1]) {
        uint8_t *frame = data + at;
        const mavlink_msg_entry_t *entry = mavlink_get_msg_entry(frame[7] | frame[8] << 8 | frame[9] << 16);
        if (!entry || at + 12 + frame[1] > size)
            continue;
        uint16_t checksum = crc_calculate(frame + 1, 9 + frame[1]);
        crc_accumulate(entry->crc_extra, &checksum);
        memcpy(frame + 10 + frame[1], &checksum, sizeof checksum);
    }
}
#endif

/* Reads the input as a .tlog or a .BIN: as import does, and then as identify does. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static halo_subject heavy = {&halo_thruster_kind, .settings = {.window = 2, .gap = NAN}};
    static halo_notes notes;
    if (!heavy.name && heavy.kind->prepare(&heavy, "bluerov2-heavy", &notes, &message) != HALO_OK)
        abort();
    notes.count = 0;
    halo_import_file file = {"log", .contents = {.data = malloc(size + 1), .size = size}};
    memcpy(file.contents.data, data, size);
    file.contents.data[size] = '\0';
#ifdef HALO_MAVLINK
    if (size % 4 != 0)
        mend_checksums((uint8_t *)file.contents.data, size);
#endif
    halo_text csv = {0};
    if (halo_dive_log_format.recognises(&file) &&
        accepted(halo_dive_log_format.convert(&file, &csv, &notes, &message))) {
        const char *path = as_file((uint8_t *)file.contents.data, size);
        halo_subject subject = heavy;
        halo_arena memory = {0};
        halo_record record = {0};
        halo_log log;
        if (accepted(halo_log_read(&path, 1, &subject.format, &log, &notes, &message)) &&
            accepted(subject.kind->cut(&subject, &log, path, &memory, &record, &notes, &message)))
            accepted(subject.kind->check_excitation(&subject, &record, path, &message));
        halo_log_free(&log);
        halo_arena_free(&memory);
    }
    halo_text_free(&csv);
    free(file.contents.data);
    return 0;
}
