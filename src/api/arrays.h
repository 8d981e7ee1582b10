/* The types of the caller's arrays, and sequences encoded from them. */
#ifndef MS_API_ARRAYS_H
#define MS_API_ARRAYS_H

#include "base/elements.h"
#include "sequence/sequences.h"

/* Refuses a type other than double and float. `what` names the array for the message. */
ms_status ms_check_real(motifscan_type type, const char *what, ms_error *error);

/* Checks the caller's struct, and appends its sequences. A failure may leave some appended. */
ms_status ms_encode_sequences(const motifscan_sequences *theirs, bool skip_masked,
                              ms_sequences *sequences, ms_error *error);

ms_status ms_encode_texts(const char *const *texts, int64_t count, bool skip_masked,
                          ms_sequences *sequences, ms_error *error);

#endif
