/* Finds the known name that a mistyped one most likely meant. */
#ifndef HALO_IO_SUGGEST_H
#define HALO_IO_SUGGEST_H

#include <stdbool.h>

/* Starts as {.typed = word}. Offer each known name; `nearest` is then the best of them. */
typedef struct {
    const char *typed, *nearest;
    int cost;
} halo_suggestion;

void halo_suggest(halo_suggestion *suggestion, const char *known);
/* Whether at most one letter differs from the nearest. */
bool halo_suggestion_is_close(const halo_suggestion *suggestion);

#endif
