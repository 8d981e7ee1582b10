/* A longer sequence has a better best window by chance alone, so two sets that are compared by
 * their best windows must have the same lengths. */
#ifndef MS_SEQUENCE_LENGTHS_H
#define MS_SEQUENCE_LENGTHS_H

#include "sequence/sequences.h"

/* Some bases of a record. */
typedef struct {
    const uint8_t *codes;
    int64_t length;
    uint64_t key; /* random; it breaks ties, since files are often in order of strength */
} ms_stretch;

void ms_stretches_sort_by_key(ms_stretch *stretches, int64_t count);
void ms_stretches_sort_by_length(ms_stretch *stretches, int64_t count);

/* Cuts each stretch, around its middle, to the length that the others have at the same quantile.
 * Both lists are in order of length. Gives the share of the bases that is left. */
double ms_stretches_crop(ms_stretch *stretches, int64_t count, const ms_stretch *others,
                         int64_t other_count);

/* The sets are the first `split` records and the rest; neither is empty. If their lengths differ by
 * more than chance, each is cropped to the other. Gives the share of each set's bases that is left.
 */
ms_status ms_sequences_match_lengths(ms_sequences *sequences, int64_t split, double left[2],
                                     ms_error *error);

#endif
