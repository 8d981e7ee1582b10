/* The discriminative fitness: how well a matrix's best scores tell positives from controls.
 *
 * It is the area under the ROC curve with the low false-positive rates stretched, less penalties.
 * The area alone would reward three things that are no part of a motif: a matrix softer than its
 * own sites, a blend of two motifs, and blank flanks, which keep windows near the middle of a peak.
 */
#ifndef MS_GA_CONTRAST_H
#define MS_GA_CONTRAST_H

#include "backend/results.h"
#include "ga/candidate.h"
#include "ga/sample.h"

/* Sets all that a judge sets in the candidate. `best` has one window for each record. */
void ms_contrast_judge(ms_candidate *candidate, const ms_sample *sample, const ms_best *best,
                       const double b0[4]);

#endif
