/* What every back end does. There are three: the scalar reference, the CPU's vector units, and
 * CUDA. A back end serves one thread at a time, and keeps its buffers from call to call. */
#ifndef MS_BACKEND_BACKEND_H
#define MS_BACKEND_BACKEND_H

#include "backend/hit_plan.h"
#include "backend/results.h"
#include "motif/matrices.h"
#include "sequence/sequences.h"

typedef struct ms_backend ms_backend;

/* Room for hits. If there are more than fit, `count` says so and the content means nothing. A back
 * end that is short of memory may lower the capacity, as far as the number of targets. */
typedef struct {
    ms_hit *at;
    int64_t count, capacity;
    bool sorted; /* a back end may set it */
} ms_hits;

typedef struct {
    /* Takes note that `sequences` is new or has changed. They are padded. */
    ms_status (*load)(ms_backend *backend, ms_error *error);

    /* Every window's float score. `scores` counts positions from the first record's first base, and
     * leaves out the unknowns that close records. */
    ms_status (*windows)(ms_backend *backend, const ms_float_tables *tables, ms_range records,
                         const motifscan_scores *scores, ms_error *error);

    /* Adds the exp(S) of each record's windows, on all strands, to masses[motif][record]. */
    ms_status (*occupancy)(ms_backend *backend, const ms_float_tables *tables, ms_mass *masses,
                           ms_error *error);

    /* best[motif][record - records.first], with the sequences' fixed terms if they have any. */
    ms_status (*best)(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                      ms_best *best, ms_error *error);

    /* For each motif, 2 * wins + ties of the first records' best scores against the others'. */
    ms_status (*wins)(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                      uint64_t *doubled_wins, ms_error *error);

    /* The hits that start at `positions`, at most MS_MOST_HIT_POSITIONS of them, in any order. A
     * back end is given one plan in its life. */
    ms_status (*hits)(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                      ms_hits *hits, ms_error *error);

    void (*close)(ms_backend *backend);
} ms_backend_calls;

/* The first member of each back end's own state. */
struct ms_backend {
    const ms_backend_calls *calls;
    const ms_sequences *sequences;
    ms_pool *pool; /* may be NULL */
};

ms_status ms_reference_open(ms_pool *pool, ms_backend **backend, ms_error *error);

/* Where window scores go. */
typedef struct {
    const ms_sequences *sequences;
    const ms_shape *shape;
    ms_range records;
    const motifscan_scores *scores;
} ms_delivery;

/* Copies one matrix's scores at some consecutive positions to their places. */
void ms_deliver(const ms_delivery *delivery, int64_t matrix, ms_range positions,
                const float *values);

/* The place of those scores if it is a plain array of floats, and otherwise NULL. */
float *ms_delivery_in_place(const ms_delivery *delivery, int64_t matrix, ms_range positions);

/* How many motifs' best windows to find at a time, so that there are about `most_results`. It is a
 * multiple of the number that the kernels take together. */
static inline int64_t ms_motifs_per_round(int64_t most_results, int64_t records)
{
    return MS_MAX(most_results / MS_MAX(records, 1) / 32, 1) * 32;
}

/* Lists the motifs from the narrowest to the widest, and in their own order within a width. */
void ms_order_by_width(const ms_shape *shape, int32_t *order);

#endif
