/* Allocations that are freed together, and checked once: take what you need, then test `failed`. */
#ifndef HALO_BASE_ARENA_H
#define HALO_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *newest;
    void *adopted;
    bool failed;
} halo_arena;

/* Zeroed and aligned to 64 bytes; NULL, with `failed` set, when memory runs out. */
void *halo_arena_take(halo_arena *arena, size_t count, size_t size);
/* Has `release` called on `object` when the arena is freed; at once, giving false, if memory runs out. */
bool halo_arena_adopt(halo_arena *arena, void *object, void (*release)(void *object));
void halo_arena_free(halo_arena *arena);

#define HALO_TAKE(arena, type, count) ((type *)halo_arena_take(arena, (size_t)(count), sizeof(type)))

#endif
