/* What the threaded gradients share. A minibatch has at least one row and is cut into shards of a fixed size, so that
 * sums kept for each shard and added in order do not depend on the thread count. */
#ifndef HALO_NN_MINIBATCH_H
#define HALO_NN_MINIBATCH_H

#include <string.h>

enum { HALO_SHARD_ROWS = 32 };

/* Rows [first, first + count) of a minibatch. */
typedef struct {
    int index, first, count;
} halo_shard;

static inline int halo_shard_count(int rows) { return (rows + HALO_SHARD_ROWS - 1) / HALO_SHARD_ROWS; }

static inline halo_shard halo_shard_at(int first, int rows) {
    return (halo_shard){first / HALO_SHARD_ROWS, first,
                        rows - first < HALO_SHARD_ROWS ? rows - first : HALO_SHARD_ROWS};
}

/* How many rows a thread takes through an MLP at once: whole shards, up to four, as more rows make better use of each
 * weight fetched. Results do not depend on it. */
static inline int halo_block_rows(int rows, int threads) {
    const int each = (halo_shard_count(rows) + threads - 1) / threads, rounds = (each + 3) / 4;
    return HALO_SHARD_ROWS * ((each + rounds - 1) / rounds);
}

/* Copies the samples of rows [first, first + count) to those rows of `to`. Sizes and strides are in bytes. */
static inline void halo_gather(const int *samples, int first, int count, size_t size, const void *from,
                               size_t from_stride, void *to, size_t to_stride) {
    for (int row = first; row < first + count; row++)
        memcpy((char *)to + (size_t)row * to_stride,
               (const char *)from + (size_t)(samples ? samples[row] : row) * from_stride, size);
}

#endif
