#include "base/decimal.h"

#include <math.h>
#include <string.h>

enum { MAX_DIGITS = 15, MAX_PLACES = 19 };

/* Float64 holds these exactly, and any units too, so their quotient is rounded only once (Clinger 1990). */
static const double tens[MAX_PLACES + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                            1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

halo_decimal halo_decimal_of(double value, int digits) {
    const double size = fabs(value);
    if (size == 0)
        return (halo_decimal){0};
    /* 1233 / 4096 is log10(2), and the offset keeps the dividend positive. This is right, or one too many. */
    int places = digits - 1 - ((ilogb(size) * 1233 + 32 * 4096) / 4096 - 32);
    places -= places > 0 && size * tens[places - 1] >= tens[digits - 1];
    return (halo_decimal){(uint64_t)llrint(size * tens[places]), places, value < 0};
}

double halo_decimal_value(halo_decimal decimal) {
    const double size = (double)(int64_t)decimal.units / tens[decimal.places];
    return decimal.negative ? -size : size;
}

/* The last `count` digits, two at a time. Returns what is left above them. */
static uint64_t write_digits(uint64_t units, int count, char *text) {
#define AFTER(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
    static const char pairs[] =
        AFTER("0") AFTER("1") AFTER("2") AFTER("3") AFTER("4") AFTER("5") AFTER("6") AFTER("7") AFTER("8") AFTER("9");
#undef AFTER
    for (; count >= 2; count -= 2, units /= 100)
        memcpy(text + count - 2, pairs + 2 * (units % 100), 2);
    if (count == 0)
        return units;
    text[0] = (char)('0' + units % 10);
    return units / 10;
}

char *halo_decimal_write(halo_decimal decimal, char *text) {
    *text = '-';
    text += decimal.negative;
    int before = 1; /* digits before the point */
    while (before + decimal.places <= MAX_DIGITS && (double)(int64_t)decimal.units >= tens[before + decimal.places])
        before++;
    write_digits(write_digits(decimal.units, decimal.places, text + before + 1), before, text);
    text[before] = '.';
    char *end = text + before + 1 + decimal.places;
    while (end[-1] == '0')
        end--;
    return end - (end[-1] == '.');
}

static const char *read_digits(const char *at, uint64_t *units) {
    for (; *at >= '0' && *at <= '9' && *units < (uint64_t)tens[MAX_DIGITS - 1]; at++)
        *units = 10 * *units + (uint64_t)(*at - '0');
    return at;
}

bool halo_decimal_read(const char *string, halo_decimal *decimal) {
    uint64_t units = 0;
    const char *first = string + (*string == '-'), *point = read_digits(first, &units);
    const char *fraction = point + (*point == '.'), *end = read_digits(fraction, &units);
    if (*end || point == first || end - fraction > MAX_PLACES)
        return false;
    *decimal = (halo_decimal){units, (int)(end - fraction), *string == '-'};
    return true;
}
