#define VECTOR_BYTES 32
#include "backend/simd/vectors.h"

#include <immintrin.h>

MS_INLINE bytes add_bytes(bytes a, bytes b)
{
    return (bytes)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

MS_INLINE halves add_halves(halves a, halves b)
{
    return (halves)_mm256_adds_epu16((__m256i)a, (__m256i)b);
}

MS_INLINE halves least_halves(halves a, halves b)
{
    return (halves)_mm256_min_epu16((__m256i)a, (__m256i)b);
}

/* A maximum is cheaper than a blend. */
MS_INLINE halves mark_changes(halves marks, halves mark, halves before, halves after)
{
    return (halves)_mm256_max_epu16((__m256i)marks, (__m256i)(~(halves)(before == after) & mark));
}

MS_INLINE ints most_ints(ints a, ints b)
{
    return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

MS_INLINE floats fused(floats a, floats b, floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

MS_INLINE bytes pick_bytes(const void *table, bytes index)
{
    const __m256i row = _mm256_broadcastsi128_si256(_mm_loadu_si128(table));
    return (bytes)_mm256_shuffle_epi8(row, (__m256i)index);
}

MS_INLINE uint64_t open_bytes(bytes sums)
{
    return ~(uint32_t)_mm256_movemask_epi8((__m256i)(sums == 255));
}

#include "backend/simd/kernels.h"

const ms_simd ms_simd_avx2 = KERNELS("avx2");
