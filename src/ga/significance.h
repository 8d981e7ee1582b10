/* Whether a motif is more than what a search finds in any input. */
#ifndef MS_GA_SIGNIFICANCE_H
#define MS_GA_SIGNIFICANCE_H

#include "backend/results.h"
#include "ga/sample.h"

enum { MS_ROC_STEPS = 100 };

/* How a motif does on a sample that its search never saw. */
typedef struct {
    int64_t positives, controls;
    int64_t positives_hit, controls_hit; /* with a window at or above the threshold */
    double log_p;                        /* natural, and not corrected for other tests */
    double auroc;
    double roc[MS_ROC_STEPS + 1]; /* true-positive rates, at even steps of false-positive rate */
} ms_trial;

/* The threshold must have been chosen without the sample. */
void ms_trial_hold(ms_trial *trial, const ms_sample *sample, const ms_best *best,
                   int32_t threshold);

/* ln of Fisher's exact one-sided p-value: that so many of the hits, or more, fall on positives. */
double ms_fisher_log_p(int64_t positives_hit, int64_t positives, int64_t controls_hit,
                       int64_t controls);

#endif
