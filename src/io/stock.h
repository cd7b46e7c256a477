/* The files of data/, which the build embeds. */
#ifndef HALO_IO_STOCK_H
#define HALO_IO_STOCK_H

#include "halocline/halocline.h"

typedef struct {
    const char *kind; /* "vehicle", "scenario", "study" or "recipe" */
    const char *name, *yaml;
} halo_stock_file;

/* Ends with {0}. */
extern const halo_stock_file halo_stock_files[];

/* NULL if there is none. */
const halo_stock_file *halo_stock_find(const char *kind, const char *name);

/* The stock vehicles, then the scenarios, then the studies. */
int halo_stock_file_count(void);
/* False past the last. */
bool halo_stock_file_at(int index, halo_stock_item *item);

#endif
