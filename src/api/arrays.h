/* Elements of the caller's arrays, and sequences encoded from them. */
#ifndef MS_API_ARRAYS_H
#define MS_API_ARRAYS_H

#include "sequence/sequences.h"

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

/* `type` has passed ms_check_real. */
static inline void ms_set_element(void *array, motifscan_type type, int64_t index, double value)
{
    if (type == MOTIFSCAN_FLOAT)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

/* Refuses a type other than double and float. `what` names the array for the message. */
ms_status ms_check_real(motifscan_type type, const char *what, ms_error *error);

/* Checks the caller's struct, and appends its sequences. A failure may leave some appended. */
ms_status ms_encode_sequences(const motifscan_sequences *theirs, bool skip_masked,
                              ms_sequences *sequences, ms_error *error);

ms_status ms_encode_texts(const char *const *texts, int64_t count, bool skip_masked,
                          ms_sequences *sequences, ms_error *error);

#endif
