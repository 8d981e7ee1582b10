/* The likelihood fitness, for inputs too small to train a classifier on.
 *
 * A matrix picks sites, zero, one or several in a sequence. Its fitness is the log Bayes factor of
 * that alignment against a Markov background. Theta is integrated out, so a column or a site that
 * explains nothing lowers the fitness, and widths can be compared. */
#ifndef MS_GA_LIKELIHOOD_H
#define MS_GA_LIKELIHOOD_H

#include "backend/results.h"
#include "ga/candidate.h"
#include "ga/sample.h"
#include "sequence/background.h"

typedef struct {
    int64_t record, start; /* where a segment lies in the sample */
} ms_segment;

typedef struct ms_placed_site ms_placed_site;

/* A zeroed one is empty. */
typedef struct {
    const ms_sample *sample;
    ms_bounds bounds;
    /* The kernel gives one window for each record, so it is given the positives in short segments
     * that overlap. */
    ms_sequences segments;
    MS_ARRAY(ms_segment) places;
    MS_ARRAY(double) logs;          /* ln(count + prior), by count, for each base and their sum */
    MS_ARRAY(ms_placed_site) sites; /* twice the segments, for each worker */
} ms_likelihood;

/* The sample must outlive this, and gains the background's terms. */
ms_status ms_likelihood_load(ms_likelihood *likelihood, ms_sample *sample,
                             const ms_background *background, const ms_bounds *bounds, int workers,
                             ms_error *error);
void ms_likelihood_free(ms_likelihood *likelihood);

/* Sets all that a judge sets in the candidate. `best` has one window for each segment. */
void ms_likelihood_judge(const ms_likelihood *likelihood, ms_candidate *candidate,
                         const ms_best *best, int worker);

/* The score under b0 alone, which is what a scan goes by, that lets as many sites through as the
 * judged candidate has. */
int32_t ms_likelihood_threshold(const ms_likelihood *likelihood, const ms_candidate *candidate,
                                const ms_best *best);

#endif
