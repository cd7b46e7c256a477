/* Square float64 matrices of a linear system's order. They are padded with zeros, so products run in whole blocks. */
#ifndef HALO_MATH_SQUARE_H
#define HALO_MATH_SQUARE_H

#include <stdbool.h>

enum { HALO_MAX_ORDER = 16 };

/* Of order n: every entry outside the first n rows and columns is zero. */
typedef struct {
    double at[HALO_MAX_ORDER][HALO_MAX_ORDER];
} halo_square;

halo_square halo_square_product(int n, const halo_square *a, const halo_square *b);
halo_square halo_square_transpose(int n, const halo_square *a);
/* a += k b */
void halo_square_add(int n, halo_square *a, double k, const halo_square *b);
/* a += k I */
void halo_square_shift(int n, halo_square *a, double k);
/* In place. False if `a` is singular or not finite. */
bool halo_square_invert(int n, halo_square *a);
/* Of a symmetric matrix. False for NaN. */
bool halo_square_is_positive(int n, const halo_square *a);

#endif
