#include "io/thrust_table.h"

#include "io/csv_header.h"
#include "io/csv_number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Voltages are in a column of their own, or else each has its own columns of thrust and power. */
enum { SIDE_BY_SIDE = 16 };
enum { PULSE, VOLTAGE, THRUST, POWER = THRUST + SIDE_BY_SIDE, COLUMNS = POWER + SIDE_BY_SIDE };

/* Gives the voltage in a title such as "thrust at 14.8 v (kgf)", and blanks it out; 0 if there is none. */
static double take_voltage(char *title) {
    for (char *at = title; *at; at++) {
        char digits[16];
        const size_t length = *at >= '0' && *at <= '9' ? strspn(at, "0123456789.,") : 0;
        char *end = at + length + (at[length] == ' ');
        snprintf(digits, sizeof digits, "%.*s", (int)length, at);
        double voltage = 0;
        if (*end != 'v' || (end[1] >= 'a' && end[1] <= 'z') || !halo_csv_parse_number(digits, &voltage))
            continue;
        char *start = at;
        while (start > title && strchr(" _@,([", start[-1]) && (!strchr("([", start[-1]) || strchr(")]", end[1])))
            start--;
        if (start - title >= 3 && strncmp(start - 3, " at", 3) == 0)
            start -= 3;
        end += 1 + (end[1] && strchr(")]", end[1]) && strcspn(start, "([") < (size_t)(at - start));
        memset(start, ' ', (size_t)(end - start));
        return voltage;
    }
    return 0;
}

static void respell(char *title) {
    take_voltage(title);
    char *unit = strstr(title, "kg");
    if (unit && unit[2] && strchr(" -_", unit[2]) && unit[3] == 'f')
        memmove(unit + 2, unit + 3, strlen(unit + 3) + 1);
}

static halo_csv_format format_of(halo_column columns[COLUMNS]) {
    columns[PULSE] = (halo_column){"pwm", "pulse signal esc command throttle", HALO_PULSE, false};
    columns[VOLTAGE] = (halo_column){"voltage", "supply volts", HALO_VOLTAGE, true};
    for (int i = 0; i < SIDE_BY_SIDE; i++) {
        columns[THRUST + i] = (halo_column){"thrust", "force", HALO_FORCE, i > 0};
        columns[POWER + i] = (halo_column){"power", NULL, HALO_POWER, true};
    }
    return (halo_csv_format){columns, COLUMNS, HALO_THRUST_TABLE_MAX_ROWS, "pwm_us,thrust_kgf", .respell = respell};
}

bool halo_is_thrust_table(const halo_text *csv) {
    halo_column columns[COLUMNS];
    const halo_csv_format format = format_of(columns);
    return halo_csv_header_rank(csv, &format) >= 4;
}

typedef struct {
    double voltage, command, thrust, power;
} measurement;

typedef struct {
    const char *path;
    halo_table cells;
    double voltages[COLUMNS]; /* in the titles */
    int count;
    measurement *measurements;
    halo_arena *arena;
    halo_notes *notes;
    halo_message *message;
} reader;

static halo_status read_titles(reader *r, const halo_text *csv, const halo_csv_format *format) {
    halo_csv_header header;
    HALO_TRY(halo_csv_header_find(r->path, csv, format, &header, r->message));
    for (int i = 0; i < header.count; i++) {
        const int column = header.column[i];
        if (column >= THRUST && column < POWER && !header.has_unit[i])
            return halo_refuse(r->message, "%s:%d: the column \"%s\" names no unit; call it thrust_N or thrust_kgf",
                               r->path, header.line, header.title[i]);
        halo_lower_case(header.title[i]);
        if (column >= THRUST)
            r->voltages[column] = take_voltage(header.title[i]);
    }
    for (int column = THRUST + 1; column < POWER && r->cells.present[column]; column++)
        if (r->voltages[column] == 0 || r->voltages[THRUST] == 0)
            return halo_refuse(r->message,
                               "%s:%d: there are several columns of thrust; keep one, or give each its voltage, as in "
                               "\"thrust 16 V (kgf)\"",
                               r->path, header.line);
    return HALO_OK;
}

/* Pulse widths span ArduSub's range. */
static halo_status read_command(const reader *r, int row, double *command) {
    const double given = r->cells.values[row * COLUMNS + PULSE];
    const bool is_pulse = r->cells.values[PULSE] >= 500;
    *command = is_pulse ? (given - 1500) / 400 : given;
    if (fabs(*command) > (is_pulse ? 2.5 : 1))
        return halo_refuse(
            r->message, "%s:%d: the command is %g; give all as pulse widths from 500 to 2500 us, or all from -1 to 1",
            r->path, r->cells.lines[row], given);
    return HALO_OK;
}

static halo_status read_row(reader *r, int row) {
    const double *cells = r->cells.values + row * COLUMNS;
    double command = 0;
    HALO_TRY(read_command(r, row, &command));
    for (int column = THRUST; column < POWER; column++) {
        measurement found = {r->voltages[column], command, cells[column], NAN};
        if (isnan(found.thrust))
            continue;
        if (found.voltage == 0 && r->cells.present[VOLTAGE])
            found.voltage = cells[VOLTAGE];
        if (!(found.voltage >= 0 && found.voltage <= 1e4 && fabs(found.thrust) <= 1e7))
            return halo_refuse(r->message, "%s:%d: give each row a voltage up to 10000 V and a thrust up to 1e7 N",
                               r->path, r->cells.lines[row]);
        for (int other = POWER; other < COLUMNS && isnan(found.power); other++)
            if (r->voltages[other] == r->voltages[column] || !r->cells.present[THRUST + 1])
                found.power = cells[other];
        r->measurements[r->count++] = found;
    }
    return HALO_OK;
}

static int by_voltage(const void *first, const void *second) {
    const measurement *a = first, *b = second;
    return a->voltage != b->voltage ? (a->voltage > b->voltage) - (a->voltage < b->voltage)
                                    : (a->command > b->command) - (a->command < b->command);
}

/* Some tables give reverse thrust as a size, and some rigs read forward thrust as negative. */
static halo_status mend_signs(reader *r, halo_sweep *sweep) {
    const halo_curve_point ends[2] = {sweep->points[0], sweep->points[sweep->count - 1]};
    if (!(ends[0].input < 0 && ends[1].input > 0 && ends[0].thrust != 0 && ends[1].thrust != 0)) {
        char where[48] = "";
        if (sweep->voltage > 0)
            snprintf(where, sizeof where, " at %g V", sweep->voltage);
        return halo_refuse(
            r->message,
            "%s:%d: the rows%s give thrust one way at most; give rows from 1100 to 1900 us, or from -1 to 1", r->path,
            r->cells.header_line, where);
    }
    for (halo_curve_point *point = sweep->points; point < sweep->points + sweep->count; point++)
        if (point->input != 0 && ends[point->input > 0].thrust * point->input < 0)
            point->thrust = -point->thrust;
    if (ends[0].thrust > 0 || ends[1].thrust < 0)
        halo_note_file(r->notes, r->path,
                       "Whatever its sign, thrust is taken as forward above 1500 us, and reverse below.");
    if (ends[0].input > -1 || ends[1].input < 1)
        halo_note_file(r->notes, r->path, "The rows stop short of 1100 or 1900 us; thrust is held level beyond them.");
    if (ends[0].input < -1 || ends[1].input > 1)
        halo_note_file(r->notes, r->path, "Commands span 1100 to 1900 us, so the rows beyond are not used.");
    return HALO_OK;
}

/* Power is fitted by least squares. */
static halo_status make_sweep(reader *r, const measurement *measurements, int count, halo_sweep *sweep) {
    *sweep = (halo_sweep){.points = HALO_TAKE(r->arena, halo_curve_point, count)};
    if (!sweep->points)
        return halo_out_of_memory(r->message);
    double product[2] = {0}, squared[2] = {0};
    for (int i = 0; i < count; i++) {
        const measurement *m = &measurements[i];
        sweep->points[i] = (halo_curve_point){m->command, m->thrust};
        sweep->voltage += m->voltage / count;
        if (!isnan(m->power)) {
            product[m->command > 0] += fabs(m->power) * pow(fabs(m->thrust), 1.5);
            squared[m->command > 0] += pow(fabs(m->thrust), 3);
        }
    }
    for (int side = 0; side < 2; side++)
        sweep->power[side] = squared[side] > 0 ? product[side] / squared[side] : NAN;
    sweep->voltage = halo_rounded(sweep->voltage, 3);
    sweep->count = halo_curve_sort(sweep->points, count);
    return mend_signs(r, sweep);
}

/* Of the sweep that starts at `first`: where the voltage next rises by more than the share `jump`. */
static int sweep_end(const reader *r, int first, double jump) {
    const measurement *m = r->measurements;
    int end = first + 1;
    while (end < r->count && !(m[end].voltage > (1 + jump) * m[end - 1].voltage))
        end++;
    return end;
}

/* Whether a split at such jumps leaves the rows at heavy load, which sag most, with the rest of their sweep: each part
 * then reaches beyond half of the largest command, and also comes within it, both ways. */
static bool keeps_sweeps_whole(const reader *r, double jump, double largest) {
    for (int first = 0, end = 0; first < r->count; first = end) {
        bool held[2][2] = {{false}};
        end = sweep_end(r, first, jump);
        for (const measurement *m = r->measurements + first; m < r->measurements + end; m++)
            for (int side = 0; side < 2; side++)
                held[side][fabs(m->command) > largest / 2] |= side ? m->command >= 0 : m->command <= 0;
        if (!(held[0][0] && held[0][1] && held[1][0] && held[1][1]))
            return false;
    }
    return true;
}

/* Supplies that people compare, such as 14.8 and 16 V, differ by more than the largest of these. */
static double least_jump(const reader *r, double largest) {
    for (int percent = 1; percent <= 6; percent++)
        if (keeps_sweeps_whole(r, 0.01 * percent, largest))
            return 0.01 * percent;
    return 0.01;
}

/* A measured voltage wanders and sags under load. So rows that repeat no command are one sweep, and otherwise a new
 * sweep starts where the voltage jumps. */
static halo_status split_sweeps(reader *r, halo_thrust_table *table) {
    halo_curve_point *commands = HALO_TAKE(r->arena, halo_curve_point, r->count);
    if (!commands)
        return halo_out_of_memory(r->message);
    for (int i = 0; i < r->count; i++)
        commands[i].input = r->measurements[i].command;
    const int distinct = halo_curve_sort(commands, r->count);
    const measurement *m = r->measurements;
    qsort(r->measurements, (size_t)r->count, sizeof *m, by_voltage);
    const double largest = fmax(-commands[0].input, commands[distinct - 1].input);
    const double jump = distinct < r->count ? least_jump(r, largest) : INFINITY;
    for (int first = 0, end = 0; first < r->count; first = end) {
        end = sweep_end(r, first, jump);
        if (table->count == HALO_MAX_SWEEPS)
            return halo_refuse(r->message, "%s:%d: more than %d voltages; that is the limit", r->path,
                               r->cells.header_line, HALO_MAX_SWEEPS);
        HALO_TRY(make_sweep(r, m + first, end - first, &table->sweeps[table->count++]));
    }
    return HALO_OK;
}

static halo_status read_table(reader *r, const halo_text *csv, halo_thrust_table *table) {
    halo_column columns[COLUMNS];
    const halo_csv_format format = format_of(columns);
    HALO_TRY(halo_csv_parse(r->path, csv, &format, &r->cells, r->message));
    HALO_TRY(read_titles(r, csv, &format));
    int across = 1;
    while (across < SIDE_BY_SIDE && r->cells.present[THRUST + across])
        across++;
    if (!(r->measurements = HALO_TAKE(r->arena, measurement, r->cells.row_count * across)))
        return halo_out_of_memory(r->message);
    for (int row = 0; row < r->cells.row_count; row++)
        HALO_TRY(read_row(r, row));
    return split_sweeps(r, table);
}

halo_status halo_thrust_table_parse(const char *path, const halo_text *csv, halo_arena *arena, halo_thrust_table *table,
                                    halo_notes *notes, halo_message *message) {
    *table = (halo_thrust_table){.path = path};
    reader r = {.path = path, .arena = arena, .notes = notes, .message = message};
    const halo_status status = read_table(&r, csv, table);
    halo_table_free(&r.cells);
    return status;
}
