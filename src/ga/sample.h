/* The sequences that one search or one test sees: some positives, and controls to match. */
#ifndef MS_GA_SAMPLE_H
#define MS_GA_SAMPLE_H

#include "base/pool.h"
#include "base/random.h"
#include "sequence/sequences.h"

/* A zeroed one is empty. The positives come first. */
typedef struct {
    ms_sequences sequences;
    int64_t positives;
    /* If positive, only so many of each kind shape a local step; all of them are still ranked. */
    int64_t most_tallied;
} ms_sample;

static inline int64_t ms_sample_controls(const ms_sample *sample)
{
    return ms_record_count(&sample->sequences) - sample->positives;
}

/* Replaces the sample by some records, without controls. */
ms_status ms_sample_take(ms_sample *sample, const ms_sequences *from, ms_range records,
                         ms_error *error);

/* Adds so many shuffles of each positive as controls. */
ms_status ms_sample_add_shuffles(ms_sample *sample, int shuffles, ms_random *random, ms_pool *pool,
                                 ms_error *error);

/* Replaces the sample by another's records, dealt anew into positives and controls. */
ms_status ms_sample_relabel(ms_sample *sample, const ms_sample *from, ms_random *random,
                            ms_error *error);

#endif
