/* Which scores of each motif are hits, and their p- and q-values in the form that the output needs.
 */
#ifndef MS_MOTIF_THRESHOLDS_H
#define MS_MOTIF_THRESHOLDS_H

#include "io/numbers.h"
#include "motif/matrices.h"

#define MS_DEFAULT_P_VALUE 1e-4

typedef struct {
    motifscan_threshold kind;
    double value;
    const double *each; /* if not NULL, a value for each motif in its place */
} ms_threshold;

/* At the loosest threshold a table has tens of thousands of values for each motif, so text output
 * keeps no more of them than it prints. */
typedef enum {
    MS_KEEP_NOTHING,
    MS_KEEP_ROUNDED,   /* ms_rounded */
    MS_KEEP_BED_SCORE, /* uint32_t: min(1000, round(-10 log10 p)) */
    MS_KEEP_EXACT,     /* double */
} ms_keep;

/* The tables are indexed by depth below the best score, from 0 to the budget. */
typedef struct {
    int32_t best_score;
    int32_t budget; /* negative if no window can be a hit */
    double best_p_value;
    void *p_values, *q_values;
    uint64_t *hit_counts; /* between ms_thresholds_start_counting and ms_thresholds_tabulate */
} ms_motif_threshold;

typedef struct {
    const ms_matrices *matrices;
    double b0[4];
    ms_motif_threshold *motifs;
    int32_t *budgets;         /* the same, for each matrix */
    double hits_per_position; /* expected, in sequence drawn from b0 */
} ms_thresholds;

ms_status ms_threshold_check(ms_threshold threshold, ms_error *error);

/* Finds the budgets, and keeps the p-values as `keep` says. The matrices must outlive the
 * thresholds. Free them even if this fails. */
ms_status ms_thresholds_find(ms_thresholds *thresholds, const ms_matrices *matrices,
                             const double b0[4], ms_threshold threshold, ms_keep keep,
                             ms_pool *pool, ms_error *error);
void ms_thresholds_free(ms_thresholds *thresholds);

/* One warning for all the motifs that can never pass, with the ways out. */
void ms_thresholds_warn(const ms_thresholds *thresholds, ms_threshold threshold,
                        const ms_motifs *motifs, const ms_warner *warner);

/* For q-values: makes room for the caller to count hits by depth. */
ms_status ms_thresholds_start_counting(ms_thresholds *thresholds, ms_error *error);

/* Turns those counts into Benjamini-Hochberg q-values, and keeps them and the p-values.
 * windows[width] is the number of tests for a motif of that width. */
ms_status ms_thresholds_tabulate(ms_thresholds *thresholds, const uint64_t *windows, ms_keep keep,
                                 ms_pool *pool, ms_error *error);

#endif
