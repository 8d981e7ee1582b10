/* Vector types of VECTOR_BYTES bytes, which the file of each instruction set defines first. After
 * this header, that file defines the operations that C's own operators do not give:
 *
 *   add_bytes, add_halves   unsigned sums that saturate
 *   least_halves, most_ints
 *   mark_changes            `mark`, which is no lower than `marks`, where before and after differ
 *   fused                   a * b + c, rounded once
 *   pick_bytes              lanes of a table of sixteen bytes, by index
 *   open_bytes              a bit for each byte that is not 255 */
#ifndef MS_BACKEND_SIMD_VECTORS_H
#define MS_BACKEND_SIMD_VECTORS_H

#include <stdint.h>

/* None needs any alignment, and each may alias any memory, so a load is a plain dereference. */
#define MS_VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias))
#define MS_INLINE static inline __attribute__((always_inline))

typedef uint8_t bytes MS_VECTOR;
typedef uint16_t halves MS_VECTOR;
typedef int32_t ints MS_VECTOR;
typedef uint32_t uints MS_VECTOR;
typedef float floats MS_VECTOR;

enum { HALVES = VECTOR_BYTES / 2, INTS = VECTOR_BYTES / 4 };

MS_INLINE floats all_floats(float value)
{
    return value - (floats){0};
}

/* 0, 1, 2 and so on. */
MS_INLINE ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const ints *)numbers;
}

#endif
