/* Whether a matrix's sites are two motifs in one.
 *
 * A blend of two motifs that share a few columns covers more sequences than either, so it wins on
 * enrichment. It shows in its sites: the columns where the two differ vary together. */
#ifndef MS_GA_BLEND_H
#define MS_GA_BLEND_H

#include "ga/tally.h"

enum { MS_BLEND_SITES = 512 };

/* Some sites, as records and their best windows. */
typedef struct {
    int count;
    int64_t records[MS_BLEND_SITES];
    const ms_best *best; /* by record */
} ms_site_list;

/* Gives 0 for one motif, and for two more, the more columns tell them apart. In that case
 * `larger` gets the sites of the more common one, each with a weight of 1. */
double ms_blend_measure(const ms_candidate *candidate, const ms_sequences *sequences,
                        const ms_site_list *sites, ms_tally *larger);

#endif
