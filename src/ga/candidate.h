/* One member of a population: a matrix theta, and what its last judging found. */
#ifndef MS_GA_CANDIDATE_H
#define MS_GA_CANDIDATE_H

#include "motif/motifs.h"

/* A judge also looks at this many bases on each side of a site, so that the columns which a matrix
 * gains by growing or shifting start from evidence. */
enum { MS_FLANK = 8, MS_WIDEST_FRAME = MS_MAX_WIDTH + 2 * MS_FLANK };

typedef struct {
    int width;
    ms_column theta[MS_MAX_WIDTH];

    double fitness;    /* higher is better */
    int64_t sites;     /* how many the judge took for real */
    int32_t threshold; /* the fixed score from which it did */

    /* The local step, for the columns from -MS_FLANK to width + MS_FLANK: what to add to ln theta,
     * where theta is b0 in the flanks. A judge that knows no better matrix leaves it zero. */
    ms_column step[MS_WIDEST_FRAME];
} ms_candidate;

/* What every candidate of a run keeps to. */
typedef struct {
    int narrowest, widest;
    int strands;
    double b0[4];
} ms_bounds;

/* Theta's column, counted from the start of the left flank, and b0 itself in the flanks. */
static inline const double *ms_framed_column(const ms_candidate *candidate, int column,
                                             const double b0[4])
{
    const int k = column - MS_FLANK;
    return k >= 0 && k < candidate->width ? candidate->theta[k] : b0;
}

/* Scales a column to sum to 1, with no base below the least probability that theta may hold. */
void ms_column_settle(double *column);

/* A column's relative entropy against b0, in nats. */
double ms_column_information(const double *column, const double b0[4]);

/* Copies the width and theta. */
void ms_candidate_copy(ms_candidate *to, const ms_candidate *from);

/* Copies some columns of `from`, which may lie outside it and are then b0. */
void ms_candidate_cut(ms_candidate *to, const ms_candidate *from, int first, int width,
                      const double b0[4]);

void ms_candidate_reverse(ms_candidate *candidate);

/* A matrix that leans towards a word. An unknown code gives a column of b0. */
void ms_candidate_from_word(ms_candidate *candidate, const uint8_t *codes, int length,
                            const ms_bounds *bounds);

/* The first of the `length` consecutive columns that hold most information. */
int ms_candidate_core(const ms_candidate *candidate, int length, const double b0[4]);

#endif
