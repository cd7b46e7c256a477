#ifndef HALO_CUDA_LIBC_STRING_H
#define HALO_CUDA_LIBC_STRING_H

#include <stddef.h>

/* LLVM copies 128 bytes or more, or a size that it does not know, a byte at a time. */
static inline __attribute__((always_inline)) void *copy_words(void *restrict to, const void *restrict from,
                                                              size_t size) {
    typedef unsigned __attribute__((may_alias)) word;
    if ((__builtin_constant_p(size) && size < 128) || ((size_t)to | (size_t)from | size) % sizeof(word) != 0)
        return __builtin_memcpy(to, from, size);
    for (size_t i = 0; i < size / sizeof(word); i++)
        ((word *)to)[i] = ((const word *)from)[i];
    return to;
}

#define memcpy copy_words
#define memmove __builtin_memmove
#define memset __builtin_memset

#endif
