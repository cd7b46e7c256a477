/* One branch of DADE on one sample: a transformer layer that normalises before each sublayer, then a mean over tokens.
 *
 *     x = token E + place           y = x + attention(normalise(x))           mean(y + feed_forward(normalise(y)))
 *
 * It is computed in a folded form. A normalisation's centring, gain and shift move into the weights that follow it,
 * which leaves one scale for each token. Queries, keys and values then come straight from the narrow token, which the
 * caller projects once for all the windows that hold it. The feed-forward's second layer is linear, so the caller
 * applies it after the mean. */
#ifndef HALO_LAYERS_ENCODER_H
#define HALO_LAYERS_ENCODER_H

#include "layers/dade.h"
#include "layers/matrix.h"

enum {
    ENCODER_WIDTH = 64,
    ENCODER_HIDDEN = 128,
    ENCODER_QKV = 3 * ENCODER_WIDTH,
    ENCODER_POOLED = ENCODER_WIDTH + ENCODER_HIDDEN, /* the means of y and of the hidden units */
    /* A projected token is [x | query | key | value]. */
    ENCODER_QUERY = ENCODER_WIDTH,
    ENCODER_KEY = 2 * ENCODER_WIDTH,
    ENCODER_VALUE = 3 * ENCODER_WIDTH,
    ENCODER_PROJECTED = 4 * ENCODER_WIDTH,
    ENCODER_BLOCK = 5, /* tokens that attention takes at once */
    ENCODER_ACTIVE_WORDS = ENCODER_HIDDEN / 64,
    /* Strides, as halo_row_stride would give. */
    ENCODER_PROJECTED_STRIDE = ENCODER_PROJECTED + 16,
    ENCODER_HIDDEN_STRIDE = ENCODER_HIDDEN + 16,
};

static inline int halo_encoder_groups(int heads) { return (heads + 3) / 4; }

/* In the folded weights, the columns of queries, keys and values take turns among four heads. This gives the usual
 * column for a folded one. */
static inline int halo_encoder_column(int heads, int folded) {
    const int width = ENCODER_WIDTH / halo_encoder_groups(heads), within = folded % width;
    return folded - within + within % 4 * (width / 4) + within / 4;
}

/* A window's tokens, in whole blocks. */
static inline int halo_encoder_rows(int length) { return (length + ENCODER_BLOCK - 1) / ENCODER_BLOCK * ENCODER_BLOCK; }
/* Room for a query's scores in four heads. */
static inline int halo_encoder_score_stride(int length) { return halo_row_stride(4 * halo_encoder_rows(length)); }

/* The folded weights. */
typedef struct {
    /* What each of a token's values adds to the projected token, then what each place in the window does. */
    float table[HALO_DADE_MAX_TOKEN + HALO_DADE_MAX_WINDOW][ENCODER_PROJECTED_STRIDE];
    float qkv_bias[ENCODER_QKV];
    float out[ENCODER_WIDTH][ENCODER_WIDTH], out_bias[ENCODER_WIDTH];
    float up[ENCODER_WIDTH][ENCODER_HIDDEN_STRIDE], up_bias[ENCODER_HIDDEN];
    float down[ENCODER_HIDDEN][ENCODER_WIDTH], down_bias[ENCODER_WIDTH];
} halo_encoder_weights;

typedef struct {
    int length, token_width, heads;
    int known; /* at most `length` */
    const float *oldest_known;
    const float *projected; /* its tokens times the table, in rows of ENCODER_PROJECTED_STRIDE */
    float dropout;
    uint32_t dropout_key;
    bool bfloat16;
} halo_window;

/* The activations of a window that the backward pass cannot cheaply find again. Arrays have a row for each token. */
typedef struct {
    float *mean, *scale, *second_scale; /* x's mean, and the inverse deviations of x and y */
    float *attention;                   /* [group][query][key][4], before division by its sum over the keys */
    float *shares;                      /* [group][query][4]: one over that sum */
    float *mixed;                       /* the heads' outputs */
    float *normalised;                  /* y, normalised */
    float *counts;                      /* [ENCODER_HIDDEN]: at how many tokens each hidden unit is above zero */
    float *active;                      /* ENCODER_ACTIVE_WORDS of 64 bits: which are */
    size_t floats;
} halo_encoder_tape;

/* `memory` may be NULL to learn the size. */
static inline halo_encoder_tape halo_encoder_tape_in(int length, int heads, float *memory) {
    const size_t rows = (size_t)halo_encoder_rows(length), queries = rows * (size_t)halo_encoder_groups(heads);
    halo_encoder_tape tape = {0};
    tape.mean = halo_carve(memory, &tape.floats, rows);
    tape.scale = halo_carve(memory, &tape.floats, rows);
    tape.second_scale = halo_carve(memory, &tape.floats, rows);
    tape.attention = halo_carve(memory, &tape.floats, queries * (size_t)halo_encoder_score_stride(length));
    tape.shares = halo_carve(memory, &tape.floats, queries * 4);
    tape.mixed = halo_carve(memory, &tape.floats, rows * ENCODER_WIDTH);
    tape.normalised = halo_carve(memory, &tape.floats, rows * ENCODER_WIDTH);
    tape.counts = halo_carve(memory, &tape.floats, ENCODER_HIDDEN);
    tape.active = halo_carve(memory, &tape.floats, rows * ENCODER_HIDDEN / 32);
    return tape;
}

/* Room for a window's keys and values, or for its hidden units. */
static inline size_t halo_encoder_scratch_floats(int length) {
    return (size_t)halo_encoder_score_stride(length) * ENCODER_HIDDEN / 4;
}

/* 0 for a dropped unit, else 1 / (1 - dropout). A token's units are attention's outputs, then the hidden units. The
 * hash is MurmurHash3's finaliser. */
static inline float halo_dropout_factor(halo_window window, int token, int unit) {
    uint32_t bits = window.dropout_key + (uint32_t)(token * ENCODER_POOLED + unit);
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return (float)((int32_t)(bits >> 8) >= (int32_t)(window.dropout * 0x1p24F)) / (1 - window.dropout);
}

/* Applies dropout to [length][units] values, which are each token's units from `first_unit` on. */
static inline void halo_drop(halo_window window, int first_unit, int units, float *values) {
    for (int token = 0; token < window.length; token++)
        for (int unit = 0; unit < units; unit++)
            values[token * units + unit] *= halo_dropout_factor(window, token, first_unit + unit);
}

typedef struct {
    void (*forward)(const halo_encoder_weights *weights, const halo_window *window, const halo_encoder_tape *tape,
                    float *scratch, float pooled[ENCODER_POOLED]);
} halo_encoder_kernels;
HALO_ISA_DECLARE(halo_encoder_kernels, halo_encoder_kernels);

#endif
