#include "jobs/q_values.h"

#include "backend/pieces.h"

typedef struct {
    ms_search *search;
    /* By width, on all strands. It changes only in a worker's turn. */
    uint64_t windows[MS_MAX_WIDTH + 1];
} counting_job;

static ms_status count_hits(void *context, ms_worker *worker, const ms_record_hits *found,
                            ms_error *error)
{
    (void)worker;
    (void)error;
    const ms_thresholds *thresholds = &((counting_job *)context)->search->thresholds;
    for (int64_t i = 0; i < found->count; i++) {
        const int64_t motif =
            ms_motif_of(&thresholds->matrices->shape, ms_hit_matrix(found->hits[i]));
        __atomic_fetch_add(&thresholds->motifs[motif].hit_counts[ms_hit_depth(found->hits[i])], 1,
                           __ATOMIC_RELAXED);
    }
    return MS_OK;
}

static void count_windows(const ms_job *job, const ms_chunk *chunk, const ms_piece *piece,
                          uint64_t *windows)
{
    const ms_label *label = &chunk->labels.list.at[piece->record];
    const int64_t start = label->start + ms_chunk_offset(chunk, piece->record) + piece->offset;
    const bool filtered = ms_source_filters_strands(job->source);
    for (int width = 1; width <= MS_MIN(job->chunking.widest, piece->known); width++) {
        const ms_range starts = {start, ms_piece_windows(piece, width)};
        for (int strand = 0; strand < job->strands; strand++)
            windows[width] += filtered ? ms_source_count_allowed(job->source, label->chromosome,
                                                                 starts, width, strand)
                                       : starts.count;
    }
}

ms_status ms_count_windows(const ms_job *job, ms_worker *worker, uint64_t *windows, ms_error *error)
{
    uint64_t own[MS_MAX_WIDTH + 1] = {0};
    ms_pieces pieces = {0};
    const ms_status status = ms_pieces_update(&pieces, &worker->chunk.sequences, error);
    for (int64_t i = 0; status == MS_OK && i < pieces.list.count; i++)
        count_windows(job, &worker->chunk, &pieces.list.at[i], own);
    free(pieces.list.at);
    MS_TRY(status);
    MS_TRY(ms_worker_await_turn(worker, error));
    for (int width = 1; width <= MS_MAX_WIDTH; width++)
        windows[width] += own[width];
    return MS_OK;
}

static ms_status count_chunk(void *context, ms_worker *worker, ms_error *error)
{
    counting_job *self = context;
    MS_TRY(ms_search_chunk(self->search, worker, count_hits, self, error));
    return ms_count_windows(self->search->job, worker, self->windows, error);
}

ms_status ms_find_q_values(ms_search *search, ms_job *job, ms_keep keep, ms_error *error)
{
    counting_job self = {.search = search};
    MS_TRY(ms_thresholds_start_counting(&search->thresholds, error));
    MS_TRY(ms_job_run(job, MS_NO_POSITIONS, count_chunk, &self, error));
    ms_source_rewind(job->source);
    return ms_thresholds_tabulate(&search->thresholds, self.windows, keep, NULL, error);
}
