#include "math/dense.h"

#include <math.h>

bool halo_cholesky(int n, double *a) {
    for (int j = 0; j < n; j++) {
        for (int i = j; i < n; i++) {
            double sum = a[i * n + j];
            for (int k = 0; k < j; k++)
                sum -= a[i * n + k] * a[j * n + k];
            if (i == j && !(sum > 0))
                return false;
            a[i * n + j] = i == j ? sqrt(sum) : sum / a[j * n + j];
        }
    }
    return true;
}

void halo_cholesky_solve(int n, const double *factor, double *b) {
    /* Each sum ends on the value that was found last, and no division waits for one. */
    for (int i = 0; i < n; i++) {
        double sum = b[i];
        for (int k = 0; k < i; k++)
            sum -= factor[i * n + k] * b[k];
        b[i] = sum * (1 / factor[i * n + i]);
    }
    for (int i = n - 1; i >= 0; i--) {
        double sum = b[i];
        for (int k = n - 1; k > i; k--)
            sum -= factor[k * n + i] * b[k];
        b[i] = sum * (1 / factor[i * n + i]);
    }
}
