#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 64, OVERHEAD = sizeof(void *) + ALIGNMENT };

/* Each allocation starts with a link to the one before. calloc leaves large ones untouched until they are used. */
void *halo_arena_take(halo_arena *arena, size_t count, size_t size) {
    void **link = size == 0 || count < (SIZE_MAX - OVERHEAD) / size ? calloc(1, count * size + OVERHEAD) : NULL;
    if (!link) {
        arena->failed = true;
        return NULL;
    }
    *link = arena->newest;
    arena->newest = link;
    char *start = (char *)(link + 1);
    return start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT) % ALIGNMENT;
}

typedef struct {
    void *older, *object;
    void (*release)(void *object);
} adoption;

bool halo_arena_adopt(halo_arena *arena, void *object, void (*release)(void *object)) {
    adoption *newest = HALO_TAKE(arena, adoption, 1);
    if (!newest) {
        release(object);
        return false;
    }
    *newest = (adoption){arena->adopted, object, release};
    arena->adopted = newest;
    return true;
}

void halo_arena_free(halo_arena *arena) {
    for (const adoption *a = arena->adopted; a; a = a->older)
        a->release(a->object);
    for (void **link = arena->newest; link;) {
        void **older = *link;
        free(link);
        link = older;
    }
    *arena = (halo_arena){0};
}
