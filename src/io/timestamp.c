#include "io/timestamp.h"

#include <string.h>

static const char digits[] = "0123456789";

static bool skip(const char **at, const char *choices) {
    const bool found = **at && strchr(choices, **at);
    *at += found;
    return found;
}

/* A number of at most `width` digits; -1 if there is none. */
static int read_field(const char **at, int width) {
    int value = -1;
    for (; width > 0 && **at >= '0' && **at <= '9'; width--)
        value = 10 * (value < 0 ? 0 : value) + *(*at)++ - '0';
    return value;
}

/* In the Gregorian calendar. Years that start in March put the leap day last. */
static int days_since_1970(int year, int month, int day) {
    const int y = year - (month < 3), m = (month + 9) % 12;
    return 365 * y + y / 4 - y / 100 + y / 400 + (153 * m + 2) / 5 + day - 719469;
}

static bool read_date(const char **at, halo_date_order order, double *seconds) {
    const bool year_first = strspn(*at, digits) == 4;
    const int first = read_field(at, 4);
    const char mark[] = {**at, '\0'};
    const int second = skip(at, "-/.") ? read_field(at, 2) : -1, third = skip(at, mark) ? read_field(at, 4) : -1;
    if (!year_first && order == HALO_ORDER_UNKNOWN && *mark != '.')
        return false;
    const bool month_first = !year_first && order == HALO_MONTH_FIRST;
    const int year = year_first ? first : third, month = month_first ? first : second;
    const int day = year_first ? third : month_first ? second : first;
    if (year < 1900 || month < 1 || month > 12 || day < 1)
        return false;
    const int days = days_since_1970(year, month, day);
    *seconds += 86400.0 * days;
    return days < days_since_1970(year + month / 12, month % 12 + 1, 1) && skip(at, "T ");
}

static bool read_clock(const char **at, double *seconds) {
    const int hour = read_field(at, 2), minute = skip(at, ":") ? read_field(at, 2) : -1;
    const int second = skip(at, ":") ? read_field(at, 2) : -1;
    double fraction = 0, place = 1;
    if (skip(at, ".,"))
        for (int digit; (digit = read_field(at, 1)) >= 0;)
            fraction += digit * (place /= 10);
    *seconds += 3600 * hour + 60 * minute + second + fraction;
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second <= 60;
}

static bool read_zone(const char *at, double *seconds) {
    skip(&at, " ");
    const int sign = *at == '-' ? -1 : 1;
    if (!skip(&at, "+-"))
        return !*at || strcmp(at, "Z") == 0 || strcmp(at, "UTC") == 0;
    const int hours = read_field(&at, 2);
    skip(&at, ":");
    const int minutes = *at ? read_field(&at, 2) : 0;
    *seconds -= sign * (3600 * hours + 60 * minutes);
    return hours >= 0 && hours <= 14 && minutes >= 0 && minutes < 60 && !*at;
}

bool halo_timestamp_parse(const char *text, halo_date_order order, double *seconds) {
    *seconds = 0;
    const bool dated = text[strspn(text, digits)] != ':';
    return (!dated || read_date(&text, order, seconds)) && read_clock(&text, seconds) && read_zone(text, seconds);
}
