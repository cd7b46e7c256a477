/* What the threaded gradients share. A minibatch is cut into shards of a fixed size, so that sums kept for each shard
 * and added in order do not depend on the thread count. */
#ifndef HALO_NN_MINIBATCH_H
#define HALO_NN_MINIBATCH_H

enum { HALO_SHARD_ROWS = 32 };

/* Rows [first, first + count) of a minibatch. */
typedef struct {
    int index, first, count;
} halo_shard;

static inline int halo_shard_count(int rows) { return (rows + HALO_SHARD_ROWS - 1) / HALO_SHARD_ROWS; }

#endif
