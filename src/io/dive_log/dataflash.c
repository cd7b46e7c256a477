/* A DataFlash .BIN log (ArduPilot's AP_Logger/LogStructure.h). A record is A3 95, its type, and little-endian fields,
 * which an earlier record of the type FMT describes. */
#include "io/dive_log/dive_log.h"
#include "math/real.h"

#include <string.h>

enum { HEADER = 3, FMT_TYPE = 128, FMT_LENGTH = 89, NAME_SIZE = 4, FORMAT_SIZE = 16, LABELS_SIZE = 64 };
enum { PARAMETER = HALO_DIVE_KINDS, ARMING, FILTER_STATUS, TEXT };
enum { CONSTANT_POSITION = 1 << 7 }; /* in nav_filter_status */

/* The records that are read. Labels have changed between versions; "C1|Ch1" takes either. */
typedef struct {
    const char *name;
    int kind, rank;
    double scale;
    const char *labels;
} record_use;

static const record_use uses[] = {
    {"ATT", HALO_DIVE_ATTITUDE, 0, HALO_PI / 180, "Roll Pitch Yaw"},
    {"AHR2", HALO_DIVE_ATTITUDE, 1, HALO_PI / 180, "Roll Pitch Yaw"},
    {"RATE", HALO_DIVE_RATES, 0, HALO_PI / 180, "R P Y"},
    {"IMU", HALO_DIVE_RATES, 1, 1, "GyrX GyrY GyrZ"},
    {"XKF1", HALO_DIVE_MOTION, 0, 1, "PN PE PD VN VE VD"},
    {"NKF1", HALO_DIVE_MOTION, 1, 1, "PN PE PD VN VE VD"},
    {"EKF1", HALO_DIVE_MOTION, 2, 1, "PN PE PD VN VE VD"},
    {"RCOU", HALO_DIVE_PULSES, 0, 1,
     "C1|Ch1 C2|Ch2 C3|Ch3 C4|Ch4 C5|Ch5 C6|Ch6 C7|Ch7 C8|Ch8 C9|Ch9 C10|Ch10 C11|Ch11 C12|Ch12 C13|Ch13 C14|Ch14"},
    {"PARM", PARAMETER, 0, 1, "Value Name"},
    {"MSG", TEXT, 0, 1, "Message"},
    {"ARM", ARMING, 0, 1, "ArmState"},
    {"XKF4", FILTER_STATUS, 0, 1, "SS"},
    {"NKF4", FILTER_STATUS, 1, 1, "SS"},
};

typedef struct {
    char code; /* of its type; 0 if the record lacks it */
    int offset;
} field;

typedef struct {
    int length; /* 0 until described */
    const record_use *use;
    field microseconds, milliseconds, instance, values[HALO_DIVE_OUTPUTS];
} record_type;

typedef struct {
    halo_dive_log *log;
    record_type types[256];
} reader;

/* 0 if the code is not known. */
static int size_of(char code) {
    static const struct {
        const char *codes;
        int size;
    } sizes[] = {{"bBM", 1}, {"hHcCg", 2}, {"iIfeELn", 4}, {"dqQ", 8}, {"N", 16}, {"Za", 64}};
    for (int i = 0; code && i < HALO_COUNT(sizes); i++)
        if (strchr(sizes[i].codes, code))
            return sizes[i].size;
    return 0;
}

#define FIELD_AS(type) (*(type *)memcpy(&(type){0}, record + where.offset, sizeof(type)))

static double value_of(const uint8_t *record, field where) {
    switch (where.code) {
    case 'b':
        return FIELD_AS(int8_t);
    case 'B':
        return FIELD_AS(uint8_t);
    case 'h':
        return FIELD_AS(int16_t);
    case 'H':
        return FIELD_AS(uint16_t);
    case 'i':
        return FIELD_AS(int32_t);
    case 'I':
        return FIELD_AS(uint32_t);
    case 'q':
        return (double)FIELD_AS(int64_t);
    case 'Q':
        return (double)FIELD_AS(uint64_t);
    case 'c':
        return FIELD_AS(int16_t) / 100.0;
    case 'C':
        return FIELD_AS(uint16_t) / 100.0;
    case 'e':
        return FIELD_AS(int32_t) / 100.0;
    case 'E':
        return FIELD_AS(uint32_t) / 100.0;
    case 'f':
        return FIELD_AS(float);
    case 'd':
        return FIELD_AS(double);
    default:
        return NAN;
    }
}

/* Whether the label is among those before the first space of `wanted`. */
static bool is_wanted(const char *wanted, const char *label, size_t length) {
    const size_t size = strcspn(wanted, "| ");
    return (size == length && strncmp(wanted, label, length) == 0) ||
           (wanted[size] == '|' && is_wanted(wanted + size + 1, label, length));
}

static field find_field(const char *format, const char *labels, int record_length, const char *wanted) {
    for (int offset = HEADER; size_of(*format) > 0 && offset + size_of(*format) <= record_length;
         offset += size_of(*format++)) {
        labels += strspn(labels, " ");
        const size_t length = strcspn(labels, ",");
        if (is_wanted(wanted, labels, length))
            return (field){*format, offset};
        labels += length + (labels[length] == ',');
    }
    return (field){0};
}

static void describe(reader *r, const uint8_t *record) {
    const uint8_t *text = record + HEADER + 2;
    char name[NAME_SIZE + 1] = "", format[FORMAT_SIZE + 1] = "", labels[LABELS_SIZE + 1] = "";
    memcpy(name, text, NAME_SIZE);
    memcpy(format, text + NAME_SIZE, FORMAT_SIZE);
    memcpy(labels, text + NAME_SIZE + FORMAT_SIZE, LABELS_SIZE);
    const int length = record[HEADER + 1];
    if (record[HEADER] == FMT_TYPE || length < HEADER)
        return;
    record_type *type = &r->types[record[HEADER]];
    *type = (record_type){.length = length};
    for (int i = 0; i < HALO_COUNT(uses); i++)
        if (strcmp(uses[i].name, name) == 0)
            type->use = &uses[i];
    if (!type->use)
        return;
    type->microseconds = find_field(format, labels, length, "TimeUS");
    type->milliseconds = find_field(format, labels, length, "TimeMS");
    type->instance = find_field(format, labels, length, "C|I");
    field *value = type->values;
    for (const char *wanted = type->use->labels; *wanted; wanted += strspn(wanted, " ")) {
        *value++ = find_field(format, labels, length, wanted);
        wanted += strcspn(wanted, " ");
    }
}

/* Arming is logged only when it changes, so its first record also tells what came before. */
static void set_armed(reader *r, bool armed) {
    if (!(r->log->reported & HALO_DIVE_DISARMED))
        halo_dive_log_flag(r->log, HALO_DIVE_DISARMED, armed);
    halo_dive_log_flag(r->log, HALO_DIVE_DISARMED, !armed);
}

static bool names_other_vehicle(const char *text) {
    static const char *const banners[] = {"ArduCopter V", "APM:Copter V", "ArduPlane V", "ArduRover V"};
    for (int i = 0; i < HALO_COUNT(banners); i++)
        if (strncmp(text, banners[i], strlen(banners[i])) == 0)
            return true;
    return false;
}

/* Of several filter cores or sensors, the first is read. */
static void read_record(reader *r, const record_type *type, const uint8_t *record) {
    const record_use *use = type->use;
    if (value_of(record, type->instance) > 0)
        return;
    const double first = value_of(record, *type->values);
    if (use->kind == PARAMETER && type->values[1].code == 'N') {
        halo_dive_log_parameter(r->log, (const char *)record + type->values[1].offset, first);
    } else if (use->kind == TEXT && type->values->code == 'Z') {
        r->log->other_vehicle |= names_other_vehicle((const char *)record + type->values->offset);
    } else if (use->kind == ARMING && !isnan(first)) {
        set_armed(r, first != 0);
    } else if (use->kind == FILTER_STATUS && first >= 0 && first <= UINT32_MAX) {
        if (use->rank == 0 || r->log->tracks[HALO_DIVE_MOTION]->count == 0)
            halo_dive_log_flag(r->log, HALO_DIVE_UNAIDED, (uint32_t)first & CONSTANT_POSITION);
    } else if (use->kind < HALO_DIVE_KINDS && type->values->code) {
        double values[HALO_DIVE_OUTPUTS];
        for (int i = 0; i < halo_dive_width(use->kind); i++)
            values[i] = use->scale * value_of(record, type->values[i]);
        const double time = type->microseconds.code ? value_of(record, type->microseconds) / 1e6
                                                    : value_of(record, type->milliseconds) / 1e3;
        halo_dive_log_add(r->log, use->kind, use->rank, use->name, time, values);
    }
}

static bool starts_record(const uint8_t *at, const uint8_t *end) {
    return (at == end || at[0] == 0xA3) && (end - at < 2 || at[1] == 0x95);
}

bool halo_dataflash_recognises(const uint8_t *bytes, size_t size) {
    return size >= HEADER && starts_record(bytes, bytes + size) && bytes[2] == FMT_TYPE;
}

/* Records have no checksum, so one is trusted only if another starts where it ends. */
void halo_dataflash_read(const uint8_t *bytes, size_t size, halo_dive_log *log) {
    reader r = {log, .types[FMT_TYPE].length = FMT_LENGTH};
    const uint8_t *at = bytes, *limit = bytes + size, *end = limit;
    /* Unused flash reads as all ones or all zeros. */
    while (end > at && (end[-1] == 0 || end[-1] == 0xFF))
        end--;
    while (end - at >= HEADER) {
        const record_type *type = &r.types[at[2]];
        const bool known = starts_record(at, end) && type->length > 0;
        if (known && type->length > limit - at)
            break;
        if (!known || !(starts_record(at + type->length, limit) || at + type->length >= end)) {
            at++;
            log->skipped++;
            continue;
        }
        const uint8_t *record = at;
        at += type->length;
        if (record[2] == FMT_TYPE)
            describe(&r, record);
        else if (type->use)
            read_record(&r, type, record);
    }
    log->cut_short = at < end;
}
