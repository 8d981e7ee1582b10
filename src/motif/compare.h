/* How alike two motifs are, and which in a library are closest to one. */
#ifndef MS_MOTIF_COMPARE_H
#define MS_MOTIF_COMPARE_H

#include "motif/motifs.h"

enum { MS_CLOSEST = 5 };

#define MS_CLOSE_SIMILARITY 0.8

typedef struct {
    const ms_motif *motif;
    /* The cosine between the two matrices of frequencies less 1/4, at the best offset. A column
     * that has no partner counts against it by its information, so a faint flank costs little. */
    double similarity;
    bool reversed; /* it is the motif's reverse complement that matches */
    int offset;    /* the query's column under which that starts */
} ms_match;

ms_match ms_motif_compare(const ms_motif *query, const ms_motif *motif, int strands);

typedef struct {
    ms_match at[MS_CLOSEST]; /* the closest first */
    int count;
} ms_matches;

ms_matches ms_motifs_closest(const ms_motif *query, const ms_motifs *library, int strands);

static inline bool ms_matches_are_close(const ms_matches *matches)
{
    return matches->count > 0 && matches->at[0].similarity >= MS_CLOSE_SIMILARITY;
}

#endif
