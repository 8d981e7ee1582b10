#include "jobs/scan.h"

#include "jobs/q_values.h"
#include "report/hit_rows.h"

enum { TEXT_PER_BATCH = 1 << 17, HITS_PER_CALLBACK = 4096 };

typedef struct {
    ms_job job;
    ms_search search;
    const ms_hit_callback *callback;
    ms_row_motifs names;
    ms_hit_table table;
    int64_t farthest; /* changes only in a worker's turn */
} scan_job;

static const char *name_of(const ms_chunk *chunk, int64_t record)
{
    return chunk->labels.text.at + chunk->labels.list.at[record].name;
}

static ms_status write_rows(void *context, ms_worker *worker, const ms_record_hits *found,
                            ms_error *error)
{
    const scan_job *self = context;
    ms_hit_run run = {name_of(&worker->chunk, found->record),
                      worker->chunk.sequences.codes.at + found->position, found->origin,
                      found->hits, 0};
    if (self->table.format == MS_GFF) {
        worker->scratch[0].count = 0;
        MS_TRY(ms_escape_for_gff(&worker->scratch[0], run.name, true, error));
        run.name = worker->scratch[0].at;
    }
    const int64_t room = ms_hit_row_room(&self->table, run.name);
    for (int64_t left = found->count; left > 0; left -= run.count, run.hits += run.count) {
        run.count = left * room <= TEXT_PER_BATCH ? left : MS_MAX(TEXT_PER_BATCH / room, 1);
        MS_TRY(ms_worker_room(worker, run.count * room, error));
        worker->text.count =
            ms_put_hit_rows(worker->text.at + worker->text.count, &self->table, &run) -
            worker->text.at;
    }
    worker->rows += found->count;
    return MS_OK;
}

static motifscan_hit describe_hit(const scan_job *self, const ms_chunk *chunk,
                                  const ms_record_hits *found, ms_hit hit)
{
    const ms_shape *shape = &self->search.tables.matrices.shape;
    const int64_t motif = ms_motif_of(shape, ms_hit_matrix(hit));
    const ms_motif_threshold *own = &self->search.thresholds.motifs[motif];
    const int32_t depth = ms_hit_depth(hit);
    return (motifscan_hit){.sequence = name_of(chunk, found->record),
                           .codes =
                               chunk->sequences.codes.at + found->position + ms_hit_offset(hit),
                           .start = found->origin + ms_hit_offset(hit),
                           .p_value = ((const double *)own->p_values)[depth],
                           .q_value = own->q_values ? ((const double *)own->q_values)[depth] : NAN,
                           .score = (float)(own->best_score - depth) / MS_UNITS_PER_NAT,
                           .motif = (int32_t)motif,
                           .width = ms_motif_width(shape, motif),
                           .strand = ms_strand_of(shape, ms_hit_matrix(hit))};
}

/* A batch fills up in the worker's scratch array, whose count is in hits. */
static ms_status hand_over(const scan_job *self, ms_worker *worker, ms_error *error)
{
    ms_text *batch = &worker->scratch[0];
    const int64_t count = batch->count;
    batch->count = 0;
    MS_TRY(ms_worker_await_turn(worker, error));
    if (count > 0 && self->callback->on_hits(self->callback->context,
                                             (const motifscan_hit *)batch->at, count) != 0)
        return MS_FAIL(error, CANCELLED, "cancelled by the callback for hits");
    return MS_OK;
}

static ms_status batch_hits(void *context, ms_worker *worker, const ms_record_hits *found,
                            ms_error *error)
{
    motifscan_hit *batch = ms_worker_scratch(worker, 0, HITS_PER_CALLBACK, sizeof *batch, error);
    if (!batch)
        return MOTIFSCAN_ERROR_MEMORY;
    for (int64_t i = 0; i < found->count; i++) {
        batch[worker->scratch[0].count++] =
            describe_hit(context, &worker->chunk, found, found->hits[i]);
        if (worker->scratch[0].count == HITS_PER_CALLBACK)
            MS_TRY(hand_over(context, worker, error));
    }
    worker->rows += found->count;
    return MS_OK;
}

static ms_status scan_chunk(void *context, ms_worker *worker, ms_error *error)
{
    scan_job *self = context;
    const ms_chunk *chunk = &worker->chunk;
    MS_TRY(ms_search_chunk(&self->search, worker, self->callback ? batch_hits : write_rows, self,
                           error));
    if (self->callback)
        return hand_over(self, worker, error);
    MS_TRY(ms_worker_write(worker, &worker->text, error));
    for (int64_t i = 0; self->job.options.index && i < ms_record_count(&chunk->sequences); i++)
        self->farthest =
            MS_MAX(self->farthest, chunk->labels.list.at[i].start + ms_chunk_offset(chunk, i) +
                                       ms_record_length(&chunk->sequences, i));
    return MS_OK;
}

static ms_status run(scan_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    const bool q_values = job->options.q_values;
    if (q_values && !self->callback && job->format == MS_BED)
        return MS_FAIL(error, ARGUMENT, "BED6 has no column for --q-values; write tsv or gff3");
    const ms_keep keep = self->callback ? MS_KEEP_EXACT : ms_hit_rows_keep(job->format);
    MS_TRY(ms_search_prepare(&self->search, job, q_values ? MS_KEEP_NOTHING : keep, error));
    if (q_values)
        MS_TRY(ms_find_q_values(&self->search, job, keep, error));
    MS_TRY(ms_row_motifs_build(&self->names, job->motifs, job->format == MS_GFF, error));
    self->table = (ms_hit_table){job->format, q_values, &self->names, &self->search.thresholds};
    job->heading = self->callback ? NULL : ms_hit_header(job->format, q_values);
    MS_TRY(ms_job_run(job, MS_NO_POSITIONS, scan_chunk, self, error));
    return ms_job_finish(job, self->farthest, error);
}

ms_status ms_job_scan(const ms_job_options *options, const ms_motifs *motifs,
                      const ms_hit_callback *callback, ms_job_summary *summary, ms_error *error)
{
    const ms_job_needs needs = {.name = "hits",
                                .formats = callback ? 0 : 1 << MS_TSV | 1 << MS_BED | 1 << MS_GFF,
                                .reads_twice = options->q_values,
                                .order_0_only = true};
    scan_job self = {.callback = callback};
    ms_status status = ms_job_open(&self.job, options, motifs, needs, error);
    if (status == MS_OK)
        status = run(&self, error);
    ms_row_motifs_free(&self.names);
    ms_search_free(&self.search);
    ms_job_close(&self.job, summary);
    return status;
}
