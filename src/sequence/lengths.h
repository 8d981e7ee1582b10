/* A longer sequence has a better best window by chance alone, so two sets that are compared by
 * their best windows must have the same lengths. */
#ifndef MS_SEQUENCE_LENGTHS_H
#define MS_SEQUENCE_LENGTHS_H

#include "sequence/sequences.h"

/* The sets are the first `split` records and the rest; neither is empty. If their lengths differ by
 * more than chance, each record is cut, around its middle, to the length that the other set has at
 * the same quantile. Gives the share of each set's bases that is left. */
ms_status ms_sequences_match_lengths(ms_sequences *sequences, int64_t split, double left[2],
                                     ms_error *error);

#endif
