/* Allocation that reports its failures, and arrays that only grow. */
#ifndef MS_BASE_MEMORY_H
#define MS_BASE_MEMORY_H

#include "base/error.h"

#include <stdarg.h>
#include <stdlib.h>

#define MS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MS_COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline int64_t ms_divide_up(int64_t count, int64_t step)
{
    return (count + step - 1) / step;
}

static inline int64_t ms_clamp(int64_t value, int64_t lowest, int64_t highest)
{
    return MS_MAX(lowest, MS_MIN(value, highest));
}

/* Zeroed memory for free(), or NULL and a description. */
void *ms_allocate(int64_t count, size_t size, ms_error *error);

/* As ms_allocate, but on a cache line's boundary and not zeroed. */
void *ms_allocate_aligned(int64_t count, size_t size, ms_error *error);

/* Points `pointer` at `count` zeroed elements, and evaluates to a status. */
#define MS_NEW(pointer, count, error)                                        \
    (((pointer) = ms_allocate(count, sizeof(__typeof__(*(pointer))), error)) \
         ? MS_OK                                                             \
         : MOTIFSCAN_ERROR_MEMORY)

/* A zeroed array is empty; free(array.at) ends its life. */
#define MS_ARRAY(type)           \
    struct {                     \
        type *at;                \
        int64_t count, capacity; \
    }

ms_status ms_grow(void *address_of_pointer, int64_t *capacity, int64_t needed, size_t size,
                  ms_error *error);

/* Makes room for `needed` elements and keeps those there are. A failure changes nothing. */
#define MS_RESERVE(array, needed, error)                                                          \
    ((array).at && (needed) <= (array).capacity ? MS_OK                                           \
                                                : ms_grow(&(array).at, &(array).capacity, needed, \
                                                          sizeof(__typeof__(*(array).at)), error))

/* Appends one value, or returns the failure from the calling function. */
#define MS_TRY_APPEND(array, value, error)                   \
    do {                                                     \
        MS_TRY(MS_RESERVE(array, (array).count + 1, error)); \
        (array).at[(array).count++] = (value);               \
    } while (0)

typedef MS_ARRAY(char) ms_text;

/* Appends bytes, and keeps a terminating zero after them. */
ms_status ms_text_append(ms_text *text, const void *bytes, int64_t length, ms_error *error);

/* The same for formatted text. The locale plays no part. */
ms_status ms_text_print_list(ms_text *text, ms_error *error, const char *format, va_list arguments);
ms_status ms_text_printf(ms_text *text, ms_error *error, const char *format, ...) MS_PRINTF(3);

#endif
