/* The effects of a chunk of alleles, by two kernels.
 *
 * The hit kernel finds the few pairs of an allele and a motif where a touched window is a hit. For
 * each pair, REF's and ALT's flanks are then cut to the motif's width less one. That leaves exactly
 * the touched windows, of which the best-window kernel takes the best. */
#ifndef MS_JOBS_EFFECTS_H
#define MS_JOBS_EFFECTS_H

#include "jobs/search.h"
#include "motif/tail_cache.h"
#include "report/effect_rows.h"
#include "sequence/alleles.h"

/* Allele i has records 2i and 2i + 1 of the worker's chunk, and its strings in the chunk's labels.
 */
typedef struct {
    const ms_search *search;
    ms_tail_cache *tails;
    ms_worker *worker;
    const ms_allele *alleles;
    ms_status (*take)(void *context, ms_worker *worker, const ms_effect *effects, int64_t count,
                      ms_error *error);
    void *context;
} ms_effects_plan;

/* Hands over the effects by allele and motif. It needs a bit for each pair, and leaves other
 * sequences in the worker's engine. */
ms_status ms_find_effects(const ms_effects_plan *plan, ms_error *error);

#endif
