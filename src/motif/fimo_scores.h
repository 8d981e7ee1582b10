/* FIMO's arithmetic: its background, its integer matrices, and their p- and q-values. Sums are
 * taken in FIMO's order, because its rows are sorted by the last bits of their p-values. */
#ifndef MS_MOTIF_FIMO_SCORES_H
#define MS_MOTIF_FIMO_SCORES_H

#include "motif/matrices.h"

/* `choice` is "--nrdb--" (or NULL), "--uniform--", "--motif--" or a file. */
ms_status ms_fimo_background(const char *choice, const ms_motifs *motifs, int strands,
                             const ms_warner *warner, double b[4], ms_error *error);

/* The tables are indexed by depth below the best score. */
typedef struct {
    double scale, offset; /* a sum S of cells is S / scale + offset bits */
    int32_t best_score;
    int32_t depths;       /* that a hit can have, on either strand */
    double *p_values[2];  /* by strand */
    uint64_t *hit_counts; /* for q-values: the caller counts */
    double *q_values;
} ms_fimo_motif;

/* A zeroed one may be freed. */
typedef struct {
    const ms_matrices *matrices;
    ms_fimo_motif *motifs;
    int32_t *budgets;         /* for each matrix */
    double hits_per_position; /* expected */
} ms_fimo_scores;

typedef struct {
    double b[4], pseudocount;
    double limit; /* of a hit's p-value */
    bool q_values;
    const ms_warner *warner;
} ms_fimo_rules;

/* Fills `tables` too, which must outlive the scores, as must the motifs' `shape`. */
ms_status ms_fimo_scores_build(ms_fimo_scores *scores, ms_fixed_tables *tables, ms_shape shape,
                               const ms_motifs *motifs, const ms_fimo_rules *rules,
                               ms_error *error);
void ms_fimo_scores_free(ms_fimo_scores *scores);

/* Turns the hit counts into q-values. tests[width] is their number for a motif of that width. */
void ms_fimo_find_q_values(ms_fimo_scores *scores, const uint64_t *tests);

static inline double ms_fimo_score(const ms_fimo_motif *motif, int32_t depth)
{
    return (motif->best_score - depth) / motif->scale + motif->offset;
}

#endif
