#include "io/csv_coordinate.h"

#include "io/csv_number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEGREES, MINUTES, SECONDS, PARTS };

/* The bytes of what may follow each part: plain, typeset and curly marks. */
static const char *const marks[PARTS] = {" :°º", " :'′’", " '′’\"″”"};

/* Steps over a hemisphere's letter and gives its sign; 0 if there is none. */
static int take_hemisphere(const char **at, halo_quantity quantity) {
    const char *letters = quantity == HALO_LATITUDE ? "NnSs" : "EeWw", *found = **at ? strchr(letters, **at) : NULL;
    if (!found)
        return 0;
    *at += 1 + strspn(*at + 1, " ");
    return found - letters < 2 ? 1 : -1;
}

/* Only the last part may have a fraction. */
static bool take_angle(const char **at, double *degrees) {
    *degrees = 0;
    for (int part = DEGREES; part < PARTS; part++) {
        char digits[HALO_CSV_CELL];
        const size_t length = strspn(*at, "0123456789.,");
        snprintf(digits, sizeof digits, "%.*s", (int)length, *at);
        double value = 0;
        if (!halo_csv_parse_number(digits, &value) || (part > DEGREES && value >= 60))
            return length == 0 && part > DEGREES;
        if (part == SECONDS && (*at)[length] == 's')
            return false; /* seconds, or south */
        *degrees += value / pow(60, part);
        *at += length + strspn(*at + length, marks[part]);
        if (strpbrk(digits, ".,"))
            break;
    }
    return true;
}

bool halo_csv_parse_coordinate(const char *cell, halo_quantity quantity, double *degrees) {
    int sign = *cell == '-' ? -1 : *cell == '+';
    cell += sign != 0;
    sign = sign ? sign : take_hemisphere(&cell, quantity);
    if (!take_angle(&cell, degrees))
        return false;
    sign = sign ? sign : take_hemisphere(&cell, quantity);
    *degrees *= sign < 0 ? -1 : 1;
    return !*cell;
}
