/* Hides a motif's sites, so that the next search finds another motif. */
#ifndef MS_GA_ERASE_H
#define MS_GA_ERASE_H

#include "backend/engine.h"
#include "ga/candidate.h"

/* In each window that scores `threshold` or more, makes the bases under the motif's informative
 * columns unknown. */
ms_status ms_erase_sites(ms_sequences *sequences, const ms_candidate *motif, int32_t threshold,
                         const ms_bounds *bounds, ms_device *device, ms_pool *pool,
                         ms_error *error);

#endif
