/* How a matrix's best scores order the positives and the controls, as two histograms. */
#ifndef MS_GA_RANKING_H
#define MS_GA_RANKING_H

#include "backend/results.h"
#include "ga/sample.h"

enum { MS_SCORE_BINS = 1024, MS_BINS_PER_NAT = 16, MS_BIN_BITS = 4 };

/* Bins count down from the highest score. The last also has all lower scores, and the records
 * without a window. */
typedef struct {
    uint32_t top; /* the highest ms_best_rank */
    /* The records in the bins before each, so that the last is their total. */
    int64_t positives[MS_SCORE_BINS + 1], controls[MS_SCORE_BINS + 1];
} ms_ranking;

/* `best` has one window for each of the sample's records. */
void ms_ranking_make(ms_ranking *ranking, const ms_sample *sample, const ms_best *best);

static inline int ms_ranking_bin(const ms_ranking *ranking, ms_best best)
{
    return (int)MS_MIN((ranking->top - ms_best_rank(best)) >> MS_BIN_BITS, MS_SCORE_BINS - 1U);
}

/* The lowest fixed score in the first so many bins. */
static inline int32_t ms_ranking_score(const ms_ranking *ranking, int bins)
{
    return (int32_t)ranking->top - MS_SCORE_BIAS - (bins << MS_BIN_BITS) + 1;
}

/* The share of one histogram's records that lie in the bins from `first` to before `end`. */
static inline double ms_share_in(const int64_t *histogram, int first, int end)
{
    return (double)(histogram[MS_MIN(end, MS_SCORE_BINS)] - histogram[MS_MAX(first, 0)]) /
           (double)histogram[MS_SCORE_BINS];
}

/* The share of the controls that beat a score in the bin, with ties as halves. */
static inline double ms_false_rate(const ms_ranking *ranking, int bin)
{
    const int64_t *controls = ranking->controls;
    return (double)(controls[bin] + controls[bin + 1]) / (double)(2 * controls[MS_SCORE_BINS]);
}

double ms_ranking_auroc(const ms_ranking *ranking);

/* How many bins, at least one, beat nine in ten of the controls. Their windows may be sites. */
int ms_ranking_site_bins(const ms_ranking *ranking);

/* The fixed score, within those bins, from which positives outnumber controls most surely by the G
 * statistic. */
int32_t ms_ranking_threshold(const ms_ranking *ranking);

#endif
