/* The kernels as the rest of the library calls them. An engine sends each call to the CPU or to the
 * GPU, as its device's choice and the call's size say. It serves one thread at a time. backend.h
 * defines the results. */
#ifndef MS_BACKEND_ENGINE_H
#define MS_BACKEND_ENGINE_H

#include "backend/device.h"

typedef struct ms_engine ms_engine;

/* The device and the pool, which may be NULL, must outlive the engine. */
ms_status ms_engine_create(ms_device *device, ms_pool *pool, ms_engine **engine, ms_error *error);
void ms_engine_free(ms_engine *engine);

/* Call this again whenever the sequences or their background change. */
ms_status ms_engine_load(ms_engine *engine, ms_sequences *sequences, ms_error *error);

/* Says that about so many calls like the next are still to come, which lets `auto` start the GPU
 * early or not at all. Without it, `auto` goes by the time that it has already lost. `engines`
 * share the work. */
void ms_engine_foresee(ms_engine *engine, double calls, int engines);

/* Scores that are to stay on the device come from the GPU, whatever `auto` would choose. */
ms_status ms_engine_windows(ms_engine *engine, const ms_float_tables *tables, ms_range records,
                            const motifscan_scores *scores, ms_error *error);

/* After such a call: makes `count` of those scores NaN, from the index `first` on. */
ms_status ms_engine_blank_on_device(ms_engine *engine, const motifscan_scores *scores,
                                    int64_t first, int64_t count, ms_error *error);

/* Sets masses[motif][record]. */
ms_status ms_engine_occupancy(ms_engine *engine, const ms_float_tables *tables, ms_mass *masses,
                              ms_error *error);

ms_status ms_engine_best(ms_engine *engine, const ms_matrices *matrices, ms_range records,
                         ms_best *best, ms_error *error);

/* Each motif's AUROC of the first `positives` records against the rest; there must be some of each.
 */
ms_status ms_engine_auroc(ms_engine *engine, const ms_matrices *matrices, int64_t positives,
                          double *aurocs, ms_error *error);

/* The hits, in order, of as many of the positions as memory allows: `positions->count` is cut to
 * those, of which there is at least one. The hits are the engine's, until its next call. */
ms_status ms_engine_hits(ms_engine *engine, const ms_hit_plan *plan, ms_range *positions,
                         ms_hits *hits, ms_error *error);

/* Makes room for this many hits at a time, or for those of one position if that is more. */
void ms_engine_limit_hits(ms_engine *engine, int64_t capacity);

#endif
