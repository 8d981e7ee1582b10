/* The discriminative fitness: how well a matrix's best scores tell positives from controls. */
#ifndef MS_GA_CONTRAST_H
#define MS_GA_CONTRAST_H

#include "backend/results.h"
#include "ga/candidate.h"
#include "ga/sample.h"

enum { MS_SCORE_BINS = 1024 };

/* Best scores in bins of 1/16 nat, counted down from the highest. The last bin also has all lower
 * scores, and the records without a window. */
typedef struct {
    uint32_t top; /* the highest ms_best_rank */
    /* The records in the bins before each, so that the last is their total. */
    int64_t positives[MS_SCORE_BINS + 1], controls[MS_SCORE_BINS + 1];
} ms_ranking;

/* `best` has one window for each of the sample's records. */
void ms_ranking_make(ms_ranking *ranking, const ms_sample *sample, const ms_best *best);

double ms_ranking_auroc(const ms_ranking *ranking);

/* The fixed score from which positives outnumber controls most surely, by the G statistic. */
int32_t ms_ranking_threshold(const ms_ranking *ranking);

/* Sets all that a judge sets in the candidate. */
void ms_contrast_judge(ms_candidate *candidate, const ms_sample *sample, const ms_best *best,
                       const double b0[4]);

#endif
