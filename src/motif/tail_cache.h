/* P-values of any score, for many threads. A motif's tail is worked out as deep as it is asked for,
 * and kept while there is room. */
#ifndef MS_MOTIF_TAIL_CACHE_H
#define MS_MOTIF_TAIL_CACHE_H

#include "motif/tail.h"

typedef struct ms_tail_cache ms_tail_cache;

/* The matrices must outlive the cache. Free it even if this fails. */
ms_status ms_tail_cache_create(const ms_matrices *matrices, const double b0[4], int64_t most_bytes,
                               ms_tail_cache **cache, ms_error *error);
void ms_tail_cache_free(ms_tail_cache *cache);

/* The p-value at each of some depths below the motif's best score; NaN for a negative one. `spare`
 * is the calling thread's own. */
ms_status ms_tail_cache_look_up(ms_tail_cache *cache, int64_t motif, const int32_t *depths,
                                int64_t count, double *p_values, ms_tail *spare, ms_error *error);

#endif
