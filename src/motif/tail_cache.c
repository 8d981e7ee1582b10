#include "motif/tail_cache.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    pthread_mutex_t lock;
    double *p_values;
    int64_t count;
} kept_tail;

struct ms_tail_cache {
    const ms_matrices *matrices;
    double b0[4];
    atomic_llong room; /* in p-values */
    kept_tail *tails;
};

ms_status ms_tail_cache_create(const ms_matrices *matrices, const double b0[4], int64_t most_bytes,
                               ms_tail_cache **cache, ms_error *error)
{
    MS_TRY(MS_NEW(*cache, 1, error));
    ms_tail_cache *made = *cache;
    made->matrices = matrices;
    made->room = most_bytes / (int64_t)sizeof(double);
    memcpy(made->b0, b0, sizeof made->b0);
    MS_TRY(MS_NEW(made->tails, matrices->shape.motifs, error));
    for (int64_t motif = 0; motif < matrices->shape.motifs; motif++)
        made->tails[motif].lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return MS_OK;
}

void ms_tail_cache_free(ms_tail_cache *cache)
{
    if (!cache)
        return;
    for (int64_t motif = 0; cache->tails && motif < cache->matrices->shape.motifs; motif++)
        free(cache->tails[motif].p_values);
    free(cache->tails);
    free(cache);
}

/* Leaves the tail in `spare`, and keeps it too if it fits. A tail's values do not depend on its
 * depth, and the margin saves most of the later visits. */
static ms_status deepen(ms_tail_cache *cache, int64_t motif, int32_t depth, ms_tail *spare,
                        ms_error *error)
{
    const ms_shape *shape = &cache->matrices->shape;
    kept_tail *kept = &cache->tails[motif];
    MS_TRY(ms_tail_to_depth(spare, ms_matrix_cells(cache->matrices, motif * shape->strands),
                            ms_motif_width(shape, motif), cache->b0, depth + depth / 8, error));
    const int64_t count = spare->p_values.count, growth = count - kept->count;
    if (atomic_fetch_sub(&cache->room, growth) < growth) {
        cache->room += growth;
        return MS_OK;
    }
    double *p_values;
    MS_TRY(MS_NEW(p_values, count, error));
    free(kept->p_values);
    kept->p_values = memcpy(p_values, spare->p_values.at, count * sizeof *p_values);
    kept->count = count;
    return MS_OK;
}

ms_status ms_tail_cache_look_up(ms_tail_cache *cache, int64_t motif, const int32_t *depths,
                                int64_t count, double *p_values, ms_tail *spare, ms_error *error)
{
    kept_tail *kept = &cache->tails[motif];
    int32_t deepest = -1;
    for (int64_t i = 0; i < count; i++)
        deepest = MS_MAX(deepest, depths[i]);
    pthread_mutex_lock(&kept->lock);
    const bool is_kept = deepest < kept->count;
    const ms_status status = is_kept ? MS_OK : deepen(cache, motif, deepest, spare, error);
    const double *tail = is_kept ? kept->p_values : spare->p_values.at;
    for (int64_t i = 0; i < count && status == MS_OK; i++)
        p_values[i] = depths[i] < 0 ? NAN : tail[depths[i]];
    pthread_mutex_unlock(&kept->lock);
    return status;
}
