/* Exact p-values of fixed scores: the upper tail of a matrix's score distribution. */
#ifndef MS_MOTIF_TAIL_H
#define MS_MOTIF_TAIL_H

#include "motif/matrices.h"

/* A zeroed one is ready for use, and keeps its memory from one matrix to the next. */
typedef struct {
    /* at[d] is the probability that a window drawn from b0 scores at most d below the best. */
    MS_ARRAY(double) p_values;
    MS_ARRAY(double) spare;
} ms_tail;

/* The p-values down to `depth` below the best score, or to the worst score if that comes first. */
ms_status ms_tail_to_depth(ms_tail *tail, const int32_t *cells, int width, const double b0[4],
                           int64_t depth, ms_error *error);

/* The p-values that are at most `limit`. There are none if the best score's is above it. */
ms_status ms_tail_to_limit(ms_tail *tail, const int32_t *cells, int width, const double b0[4],
                           double limit, ms_error *error);

void ms_tail_free(ms_tail *tail);

/* Benjamini-Hochberg q-values of the hits that were counted at each depth. */
void ms_q_values_by_depth(const double *p_values, const uint64_t *hit_counts, int32_t depths,
                          double tests, double *q_values);

#endif
