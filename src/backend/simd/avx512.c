#define VECTOR_BYTES 64
#include "backend/simd/vectors.h"

#include <immintrin.h>

MS_INLINE bytes add_bytes(bytes a, bytes b)
{
    return (bytes)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

MS_INLINE halves add_halves(halves a, halves b)
{
    return (halves)_mm512_adds_epu16((__m512i)a, (__m512i)b);
}

MS_INLINE halves least_halves(halves a, halves b)
{
    return (halves)_mm512_min_epu16((__m512i)a, (__m512i)b);
}

MS_INLINE halves mark_changes(halves marks, halves mark, halves before, halves after)
{
    return (halves)_mm512_mask_mov_epi16(
        (__m512i)marks, _mm512_cmpneq_epi16_mask((__m512i)before, (__m512i)after), (__m512i)mark);
}

MS_INLINE ints most_ints(ints a, ints b)
{
    return (ints)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

MS_INLINE floats fused(floats a, floats b, floats c)
{
    return _mm512_fmadd_ps(a, b, c);
}

MS_INLINE bytes pick_bytes(const void *table, bytes index)
{
    return (bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128(table)),
                                      (__m512i)index);
}

MS_INLINE uint64_t open_bytes(bytes sums)
{
    return _mm512_cmpneq_epi8_mask((__m512i)sums, _mm512_set1_epi8(-1));
}

#include "backend/simd/kernels.h"

const ms_simd ms_simd_avx512 = KERNELS("avx512");
