/* Weighted counts of the bases in and around some sites. They are integers, so the order of the
 * sites plays no part. */
#ifndef MS_GA_TALLY_H
#define MS_GA_TALLY_H

#include "backend/results.h"
#include "ga/candidate.h"
#include "sequence/sequences.h"

#include <string.h>

typedef struct {
    int columns; /* the width and both flanks */
    /* By strand, and then as the forward strand reads, which keeps a branch out of the loop. */
    uint64_t counts[2][MS_WIDEST_FRAME][MS_UNKNOWN + 1];
} ms_tally;

static inline void ms_tally_start(ms_tally *tally, int width)
{
    tally->columns = width + 2 * MS_FLANK;
    for (int strand = 0; strand < 2; strand++)
        memset(tally->counts[strand], 0, tally->columns * sizeof tally->counts[0][0]);
}

/* Adds the site at `start` in a record. */
static inline void ms_tally_add(ms_tally *tally, const ms_sequences *sequences, int64_t record,
                                int64_t start, int strand, uint64_t weight)
{
    const int64_t left = start - MS_FLANK, origin = ms_record_start(sequences, record) + left;
    const int64_t end = MS_MIN(tally->columns, ms_record_length(sequences, record) - left);
    const uint8_t *codes = sequences->codes.at;
    uint64_t(*counts)[MS_UNKNOWN + 1] = tally->counts[strand];
#pragma GCC unroll 4
    for (int64_t k = MS_MAX(-left, 0); k < end; k++)
        counts[k][codes[origin + k]] += weight;
}

/* The count in the motif's direction; column MS_FLANK is the motif's first. */
static inline uint64_t ms_tally_count(const ms_tally *tally, int column, int base)
{
    return tally->counts[0][column][base] + tally->counts[1][tally->columns - 1 - column][3 - base];
}

#endif
