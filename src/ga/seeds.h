/* Starting points for a search: words, and pairs of words a fixed distance apart, that more
 * positives hold than the controls lead one to expect. */
#ifndef MS_GA_SEEDS_H
#define MS_GA_SEEDS_H

#include "ga/candidate.h"
#include "ga/sample.h"

enum { MS_LONGEST_SEED = 24 };

typedef struct {
    double surprise;
    int length;
    uint8_t codes[MS_LONGEST_SEED]; /* unknown in a gap */
} ms_seed;

/* A zeroed one is empty. */
typedef struct {
    MS_ARRAY(ms_seed) list; /* the most surprising first */
    MS_ARRAY(struct ms_word_count) counts;
} ms_seeds;

/* Finds up to `wanted` seeds, of which few resemble each other. */
ms_status ms_seeds_find(ms_seeds *seeds, const ms_sample *sample, const ms_bounds *bounds,
                        int wanted, ms_pool *pool, ms_error *error);
void ms_seeds_free(ms_seeds *seeds);

#endif
