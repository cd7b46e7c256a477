#include "fuzz.h"
#include "learn/identify/subject.h"
#include "learn/identify/water.h"

/* Reads the input as a glider's log, a thruster-driven vehicle's and a CTD's, and cuts the first two into pieces. */
static void cut(halo_subject subject, const char *path) {
    halo_notes notes = {0};
    halo_arena memory = {0};
    halo_log log, water;
    halo_record record = {0};
    if (accepted(halo_log_read(&path, 1, &subject.format, &log, &notes, &message)) &&
        accepted(subject.kind->cut(&subject, &log, path, &memory, &record, &notes, &message)))
        for (int row = 1; row < record.row_count; row++)
            if (!(record.time[row] > record.time[row - 1]))
                abort();
    if (subject.kind == &halo_glider_kind) {
        if (accepted(halo_log_read(&path, 1, &halo_water_format, &water, &notes, &message)))
            accepted(halo_water_apply(&water, path, &memory, &record, &(double){0}, &notes, &message));
        halo_log_free(&water);
    }
    halo_log_free(&log);
    halo_arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static halo_subject subjects[] = {{&halo_glider_kind, .settings = {.surface = 3, .gap = NAN}},
                                      {&halo_thruster_kind, .settings = {.window = 2, .gap = NAN}}};
    static const char *const vehicles[] = {"slocum", "bluerov2-heavy"};
    for (int i = 0; i < HALO_COUNT(subjects); i++) {
        if (!subjects[i].name &&
            subjects[i].kind->prepare(&subjects[i], vehicles[i], &(halo_notes){0}, &message) != HALO_OK)
            abort();
        cut(subjects[i], as_file(data, size));
    }
    return 0;
}
