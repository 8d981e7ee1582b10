#include "jobs/search.h"

#include "backend/cpu/hit_filters.h"

/* Genomes have up to half as many hits again as b0 predicts, and their text should still fit. */
enum { HITS_PER_CHUNK = 220000 };

static ms_status find_thresholds(ms_search *search, const ms_job *job, ms_keep keep, ms_pool *pool,
                                 ms_error *error)
{
    MS_TRY(ms_fixed_tables_build(&search->tables, &job->thetas, job->background.b0, job->strands,
                                 pool, error));
    return ms_thresholds_find(&search->thresholds, &search->tables.matrices, job->background.b0,
                              job->options.threshold, keep, pool, error);
}

ms_status ms_search_find_thresholds(ms_search *search, const ms_job *job, ms_keep keep,
                                    ms_error *error)
{
    ms_pool *pool;
    MS_TRY(ms_pool_create((int)ms_clamp(job->motifs->count / 32, 1, job->options.threads), &pool,
                          error));
    const ms_status status = find_thresholds(search, job, keep, pool, error);
    ms_pool_free(pool);
    MS_TRY(status);
    ms_thresholds_warn(&search->thresholds, job->options.threshold, job->motifs,
                       &job->options.source.warner);
    return MS_OK;
}

ms_status ms_search_plan(ms_search *search, ms_job *job, const int32_t *budgets, double hits,
                         int64_t bases, ms_error *error)
{
    search->job = job;
    MS_TRY(ms_hit_plan_build(&search->plan, &search->tables.matrices, budgets,
                             bases < 0 ? INT32_MAX : bases / job->options.threads, error));
    ms_job_size_chunks(job, HITS_PER_CHUNK / fmax(hits, 1e-9),
                       1e-9 * (1 + search->plan.filters->lookups + 50 * hits));
    return MS_OK;
}

ms_status ms_search_prepare(ms_search *search, ms_job *job, ms_keep keep, ms_error *error)
{
    MS_TRY(ms_search_find_thresholds(search, job, keep, error));
    return ms_search_plan(search, job, search->thresholds.budgets,
                          search->thresholds.hits_per_position, ms_source_guess_bases(job->source),
                          error);
}

void ms_search_free(ms_search *search)
{
    ms_hit_plan_free(&search->plan);
    ms_thresholds_free(&search->thresholds);
    ms_fixed_tables_free(&search->tables);
}

/* Keeps, at the front, the hits that lie in a region of their own strand. */
static int64_t keep_allowed(const ms_search *search, int64_t chromosome, int64_t origin,
                            ms_hit *hits, int64_t count)
{
    const ms_shape *shape = &search->tables.matrices.shape;
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        const int32_t matrix = ms_hit_matrix(hits[i]);
        if (ms_source_count_allowed(search->job->source, chromosome,
                                    (ms_range){origin + ms_hit_offset(hits[i]), 1},
                                    ms_matrix_width(shape, matrix), ms_strand_of(shape, matrix)))
            hits[kept++] = hits[i];
    }
    return kept;
}

static ms_status split_by_record(const ms_search *search, ms_worker *worker, int64_t position,
                                 const ms_hits *hits, ms_hit_taker *take, void *context,
                                 ms_error *error)
{
    const ms_chunk *chunk = &worker->chunk;
    const int64_t *ends = chunk->sequences.ends.at;
    int64_t record = ms_record_at(&chunk->sequences, position);
    for (int64_t first = 0, end = 0; first < hits->count; first = end) {
        while (ends[record] <= position + ms_hit_offset(hits->at[first]))
            record++;
        if (position + ms_hit_offset(hits->at[hits->count - 1]) < ends[record])
            end = hits->count;
        while (end < hits->count && position + ms_hit_offset(hits->at[end]) < ends[record])
            end++;
        const ms_label *label = &chunk->labels.list.at[record];
        ms_record_hits found = {record, position,
                                label->start + ms_chunk_offset(chunk, record) + position -
                                    ms_record_start(&chunk->sequences, record),
                                hits->at + first, end - first};
        if (ms_source_filters_strands(search->job->source))
            found.count = keep_allowed(search, label->chromosome, found.origin, hits->at + first,
                                       found.count);
        if (found.count > 0)
            MS_TRY(take(context, worker, &found, error));
    }
    return MS_OK;
}

ms_status ms_search_chunk(const ms_search *search, ms_worker *worker, ms_hit_taker *take,
                          void *context, ms_error *error)
{
    const ms_sequences *sequences = &worker->chunk.sequences;
    const int64_t end = ms_positions_of(sequences, ms_all_records(sequences)).count;
    for (ms_range part = {0, end}; part.count > 0;
         part.first += part.count, part.count = end - part.first) {
        ms_hits hits;
        MS_TRY(ms_engine_hits(worker->engine, &search->plan, &part, &hits, error));
        MS_TRY(split_by_record(search, worker, part.first, &hits, take, context, error));
    }
    return MS_OK;
}
