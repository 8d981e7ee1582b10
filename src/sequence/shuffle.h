/* Shuffles that keep a sequence's dinucleotides. */
#ifndef MS_SEQUENCE_SHUFFLE_H
#define MS_SEQUENCE_SHUFFLE_H

#include "base/pool.h"
#include "base/random.h"
#include "sequence/sequences.h"

/* Appends a shuffle of one of the records. Unknown bases stay where they are; each stretch between
 * them is drawn uniformly from those with its ends and its dinucleotide counts. */
ms_status ms_sequences_add_shuffle(ms_sequences *sequences, int64_t record, ms_random *random,
                                   ms_error *error);

/* Shuffles some records in place, keeping the dinucleotides of each. */
void ms_shuffle_records(ms_sequences *sequences, ms_range records, ms_random *random,
                        ms_pool *pool);

#endif
