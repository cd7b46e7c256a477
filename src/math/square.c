#include "math/square.h"

#include "math/dense.h"

#include <math.h>

enum { BLOCK = 4 };

static int padded(int n) { return (n + BLOCK - 1) / BLOCK * BLOCK; }

typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));

halo_square halo_square_product(int n, const halo_square *a, const halo_square *b) {
    halo_square c = {0};
    for (int i = 0; i < n; i += BLOCK)
        for (int j = 0; j < n; j += BLOCK) {
            pair sum[BLOCK][2] = {0};
            for (int k = 0; k < n; k++) {
                const pair *row = (const pair *)&b->at[k][j];
                for (int r = 0; r < BLOCK; r++) {
                    sum[r][0] += a->at[i + r][k] * row[0];
                    sum[r][1] += a->at[i + r][k] * row[1];
                }
            }
            for (int r = 0; r < BLOCK; r++) {
                *(pair *)&c.at[i + r][j] = sum[r][0];
                *(pair *)&c.at[i + r][j + 2] = sum[r][1];
            }
        }
    return c;
}

halo_square halo_square_transpose(int n, const halo_square *a) {
    halo_square t = {0};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            t.at[j][i] = a->at[i][j];
    return t;
}

static void add_row(int n, double *row, double k, const double *other) {
    for (int j = 0; j < padded(n); j += 2)
        *(pair *)&row[j] += k * *(const pair *)&other[j];
}

void halo_square_add(int n, halo_square *a, double k, const halo_square *b) {
    for (int i = 0; i < n; i++)
        add_row(n, a->at[i], k, b->at[i]);
}

void halo_square_shift(int n, halo_square *a, double k) {
    for (int i = 0; i < n; i++)
        a->at[i][i] += k;
}

static void swap(double *a, double *b) {
    const double kept = *a;
    *a = *b;
    *b = kept;
}

/* Gauss-Jordan elimination with partial pivoting. */
bool halo_square_invert(int n, halo_square *a) {
    int pivots[HALO_MAX_ORDER];
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a->at[i][k]) > fabs(a->at[pivot][k]))
                pivot = i;
        if (!isnormal(a->at[pivot][k]))
            return false;
        pivots[k] = pivot;
        const double scale = 1 / a->at[pivot][k];
        a->at[pivot][k] = 1;
        for (int j = 0; j < n; j++) {
            swap(&a->at[k][j], &a->at[pivot][j]);
            a->at[k][j] *= scale;
        }
        for (int i = 0; i < n; i++) {
            const double factor = a->at[i][k];
            if (i == k)
                continue;
            add_row(n, a->at[i], -factor, a->at[k]);
            a->at[i][k] = -factor * scale;
        }
    }
    for (int k = n - 1; k >= 0; k--)
        for (int i = 0; i < n; i++)
            swap(&a->at[i][k], &a->at[i][pivots[k]]);
    return true;
}

bool halo_square_is_positive(int n, const halo_square *a) {
    double packed[HALO_MAX_ORDER * HALO_MAX_ORDER];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            packed[i * n + j] = a->at[i][j];
    return halo_cholesky(n, packed);
}
