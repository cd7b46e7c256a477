/* Dates and times of day, as loggers write them. */
#ifndef HALO_IO_TIMESTAMP_H
#define HALO_IO_TIMESTAMP_H

#include <stdbool.h>

/* Of a date such as 05/06/2019. */
typedef enum { HALO_ORDER_UNKNOWN, HALO_DAY_FIRST, HALO_MONTH_FIRST } halo_date_order;

/* Seconds since 1970, from "2019-06-15T17:12:39.5+02:00", "2019/06/15 17:12:39", "15.06.2019 17:12:39" or, if the order
 * is known, "15/06/2019 17:12:39". "17:12:39" alone gives seconds since midnight. Without a zone, the time is UTC. */
bool halo_timestamp_parse(const char *text, halo_date_order order, double *seconds);

#endif
