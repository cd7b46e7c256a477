#include "io/suggest.h"

#include <string.h>

enum { LONGEST = 64 };

static int least(int a, int b) { return a < b ? a : b; }

/* Levenshtein's distance between the first LONGEST bytes of each. */
static int edit_distance(const char *a, const char *b) {
    const int columns = (int)strnlen(b, LONGEST);
    int row[LONGEST + 1];
    for (int j = 0; j <= columns; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            const int replaced = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

void halo_suggest(halo_suggestion *suggestion, const char *known) {
    /* A name with a word added or left out, such as "density" for "water_density", counts as two slips. */
    const char *typed = suggestion->typed;
    const int distance = edit_distance(typed, known);
    const int shares_a_word = least(strlen(typed), strlen(known)) > 2 && (strstr(known, typed) || strstr(typed, known));
    const int cost = LONGEST * (shares_a_word ? least(distance, 2) : distance) + distance;
    if (!suggestion->nearest || cost < suggestion->cost) {
        suggestion->nearest = known;
        suggestion->cost = cost;
    }
}

bool halo_suggestion_is_close(const halo_suggestion *suggestion) { return suggestion->cost <= LONGEST + 1; }
