#include "ga/erase.h"

#include <string.h>

typedef struct {
    ms_thetas thetas;
    ms_fixed_tables tables;
    ms_hit_plan plan;
    ms_engine *engine;
    MS_ARRAY(int64_t) starts; /* of the stretches to hide */
} eraser;

/* Faint flanks may lie over another motif's site, which must stay. */
static ms_range informative_columns(const ms_candidate *motif, const double b0[4])
{
    double information[MS_MAX_WIDTH], most = 0;
    for (int k = 0; k < motif->width; k++) {
        information[k] = ms_column_information(motif->theta[k], b0);
        most = MS_MAX(most, information[k]);
    }
    int first = motif->width, last = 0;
    for (int k = 0; k < motif->width; k++)
        if (information[k] >= most / 5) {
            first = MS_MIN(first, k);
            last = k;
        }
    return (ms_range){first, MS_MAX(last + 1 - first, 0)};
}

static ms_status prepare(eraser *work, const ms_candidate *motif, int32_t threshold,
                         const ms_bounds *bounds, int64_t bases, ms_error *error)
{
    MS_TRY(ms_thetas_add_copy(&work->thetas, motif->theta, motif->width, error));
    MS_TRY(ms_fixed_tables_build(&work->tables, &work->thetas, bounds->b0, bounds->strands, NULL,
                                 error));
    const int32_t *cells = work->tables.matrices.cells;
    const int32_t budget = ms_best_possible(cells, motif->width) -
                           MS_MAX(threshold, ms_worst_possible(cells, motif->width));
    return ms_hit_plan_build(&work->plan, &work->tables.matrices, (int32_t[]){budget, budget},
                             bases, error);
}

static ms_status find_stretches(eraser *work, ms_sequences *sequences, int width, ms_range columns,
                                ms_error *error)
{
    const int64_t offsets[2] = {columns.first, width - columns.first - columns.count};
    const int64_t end = sequences->codes.count - 1;
    MS_TRY(ms_engine_load(work->engine, sequences, error));
    for (ms_range positions = {0}; positions.first < end; positions.first += positions.count) {
        ms_hits hits;
        positions.count = end - positions.first;
        MS_TRY(ms_engine_hits(work->engine, &work->plan, &positions, &hits, error));
        for (int64_t i = 0; i < hits.count; i++)
            MS_TRY_APPEND(work->starts,
                          positions.first + ms_hit_offset(hits.at[i]) +
                              offsets[ms_hit_matrix(hits.at[i]) & 1],
                          error);
    }
    return MS_OK;
}

ms_status ms_erase_sites(ms_sequences *sequences, const ms_candidate *motif, int32_t threshold,
                         const ms_bounds *bounds, ms_device *device, ms_pool *pool, ms_error *error)
{
    if (ms_record_count(sequences) == 0)
        return MS_OK;
    const ms_range columns = informative_columns(motif, bounds->b0);
    eraser work = {0};
    ms_status status = prepare(&work, motif, threshold, bounds, sequences->codes.count, error);
    /* An engine of its own, because a back end is given one plan in its life. */
    if (status == MS_OK)
        status = ms_engine_create(device, pool, &work.engine, error);
    if (status == MS_OK)
        status = find_stretches(&work, sequences, motif->width, columns, error);
    for (int64_t i = 0; status == MS_OK && i < work.starts.count; i++)
        memset(sequences->codes.at + work.starts.at[i], MS_UNKNOWN, columns.count);
    ms_engine_free(work.engine);
    ms_hit_plan_free(&work.plan);
    ms_fixed_tables_free(&work.tables);
    ms_thetas_free(&work.thetas);
    free(work.starts.at);
    return status;
}
