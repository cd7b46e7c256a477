#include "io/csv_number.h"

#include "base/text.h"

#include <string.h>

bool halo_csv_parse_number(const char *cell, double *value) {
    char plain[HALO_CSV_CELL];
    memcpy(plain, cell, strlen(cell) + 1);
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    return halo_parse_number(plain, value);
}

void halo_csv_marks_note(halo_csv_marks *marks, const char *cell, int line) {
    const char *digits = cell + strspn(cell, "+-"), *mark = digits + strspn(digits, "0123456789");
    if (*mark != '.' && *mark != ',')
        return;
    halo_csv_mark *use = *mark == '.' ? &marks->point : &marks->comma;
    if (use->line == 0) {
        use->line = line;
        memcpy(use->cell, cell, strlen(cell) + 1);
    }
    use->decimal |= mark == digits || mark - digits > 3 || *digits == '0' || strlen(mark) != 4 || strpbrk(mark, "eE");
}

halo_status halo_csv_marks_check(const halo_csv_marks *marks, const char *path, char delimiter, halo_message *message) {
    const halo_csv_mark *point = &marks->point, *comma = &marks->comma, *unusual = delimiter == ';' ? point : comma;
    if (point->line && comma->line)
        return halo_refuse(message,
                           "%s:%d: \"%s\" has a comma, but \"%s\" on line %d has a point; use one decimal mark, and no "
                           "thousands separators",
                           path, comma->line, comma->cell, point->cell, point->line);
    if (unusual->line && !unusual->decimal)
        return halo_refuse(message,
                           "%s:%d: \"%s\" could have a decimal mark or a thousands separator; remove the separators, "
                           "or use commas between columns and decimal points",
                           path, unusual->line, unusual->cell);
    return HALO_OK;
}
