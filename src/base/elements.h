/* Elements of a caller's array, whose type is known only at run time. */
#ifndef MS_BASE_ELEMENTS_H
#define MS_BASE_ELEMENTS_H

#include "motifscan.h"

static inline double ms_element(const void *array, motifscan_type type, int64_t index)
{
    switch (type) {
    case MOTIFSCAN_DOUBLE:
        return ((const double *)array)[index];
    case MOTIFSCAN_FLOAT:
        return ((const float *)array)[index];
    case MOTIFSCAN_UINT8:
        return ((const uint8_t *)array)[index];
    case MOTIFSCAN_INT32:
        return ((const int32_t *)array)[index];
    default:
        return (double)((const int64_t *)array)[index];
    }
}

/* `type` is double or float. */
static inline void ms_set_element(void *array, motifscan_type type, int64_t index, double value)
{
    if (type == MOTIFSCAN_FLOAT)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

#endif
