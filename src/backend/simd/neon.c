#define VECTOR_BYTES 16
#include "backend/simd/vectors.h"

#include <arm_neon.h>

MS_INLINE bytes add_bytes(bytes a, bytes b)
{
    return (bytes)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

MS_INLINE halves add_halves(halves a, halves b)
{
    return (halves)vqaddq_u16((uint16x8_t)a, (uint16x8_t)b);
}

MS_INLINE halves least_halves(halves a, halves b)
{
    return (halves)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

MS_INLINE halves mark_changes(halves marks, halves mark, halves before, halves after)
{
    return (halves)vbslq_u16((uint16x8_t)(before == after), (uint16x8_t)marks, (uint16x8_t)mark);
}

MS_INLINE ints most_ints(ints a, ints b)
{
    return (ints)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

MS_INLINE floats fused(floats a, floats b, floats c)
{
    return (floats)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b);
}

MS_INLINE bytes pick_bytes(const void *table, bytes index)
{
    return (bytes)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)index);
}

MS_INLINE uint64_t open_bytes(bytes sums)
{
    const bytes weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t bits = (uint8x16_t)((bytes)(sums != 255) & weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#include "backend/simd/kernels.h"

const ms_simd ms_simd_neon = KERNELS("neon");
