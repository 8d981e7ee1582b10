/* A chunk's whole records are formatted by its own thread. A record that spans chunks is carried
 * from one turn to the next, and written by the thread that has its end. */
#include "jobs/reduce.h"

#include "jobs/search.h"
#include "report/npy.h"

enum { TEXT_RESULTS = 1 << 18, OTHER_RESULTS = 1 << 20 };

/* A worker's scratch arrays */
enum { BY_MOTIF, ONE_RECORD, FIRST_TEXT };

typedef struct {
    ms_job job;
    const ms_count_callback *callback;
    ms_reduced_table table;
    ms_row_motifs names;
    ms_search search; /* for counts; for best windows, its tables alone */
    ms_float_tables float_tables;
    ms_npy npy;
    /* These change only in a worker's turn. */
    ms_reduced *carried;
    int64_t *counts;
    int64_t sequences;
} reduce_job;

static ms_status count_hits(void *context, ms_worker *worker, const ms_record_hits *found,
                            ms_error *error)
{
    (void)error;
    const ms_shape *shape = &((const reduce_job *)context)->search.tables.matrices.shape;
    int64_t *counts = (int64_t *)worker->scratch[BY_MOTIF].at + found->record * shape->motifs;
    for (int64_t i = 0; i < found->count; i++)
        counts[ms_motif_of(shape, ms_hit_matrix(found->hits[i]))]++;
    return MS_OK;
}

static ms_status run_kernel(reduce_job *self, ms_worker *worker, ms_error *error)
{
    const ms_range records = ms_all_records(&worker->chunk.sequences);
    const int64_t count = self->job.motifs->count * records.count;
    const ms_reduction reduction = self->table.reduction;
    void *results = ms_worker_scratch(
        worker, BY_MOTIF, count,
        reduction == MS_REDUCE_OCCUPANCY ? sizeof(ms_mass) : sizeof(int64_t), error);
    if (!results ||
        !ms_worker_scratch(worker, ONE_RECORD, self->job.motifs->count, sizeof(ms_reduced), error))
        return MOTIFSCAN_ERROR_MEMORY;
    if (reduction == MS_REDUCE_BEST)
        return ms_engine_best(worker->engine, &self->search.tables.matrices, records, results,
                              error);
    if (reduction == MS_REDUCE_OCCUPANCY)
        return ms_engine_occupancy(worker->engine, &self->float_tables, results, error);
    memset(results, 0, count * sizeof(int64_t));
    return ms_search_chunk(&self->search, worker, count_hits, self, error);
}

/* One record's results from the kernel's, with places counted from the whole record's start. */
static ms_reduced *gather(const reduce_job *self, ms_worker *worker, int64_t record)
{
    const int64_t records = ms_record_count(&worker->chunk.sequences),
                  motifs = self->job.motifs->count;
    const void *all = worker->scratch[BY_MOTIF].at;
    const ms_best moved = 2 * (ms_best)ms_chunk_offset(&worker->chunk, record);
    ms_reduced *results = (ms_reduced *)worker->scratch[ONE_RECORD].at;
    for (int64_t motif = 0; motif < motifs; motif++) {
        if (self->table.reduction == MS_REDUCE_BEST) {
            const ms_best best = ((const ms_best *)all)[motif * records + record];
            results[motif].best = best ? best - moved : 0;
        } else if (self->table.reduction == MS_REDUCE_OCCUPANCY) {
            results[motif].mass = ((const ms_mass *)all)[motif * records + record];
        } else {
            results[motif].count = ((const int64_t *)all)[record * motifs + motif];
        }
    }
    return results;
}

static void carry(reduce_job *self, const ms_reduced *results)
{
    for (int64_t motif = 0; motif < self->job.motifs->count; motif++) {
        ms_reduced *total = &self->carried[motif];
        if (self->table.reduction == MS_REDUCE_BEST)
            total->best = MS_MAX(total->best, results[motif].best);
        else if (self->table.reduction == MS_REDUCE_OCCUPANCY)
            ms_mass_add(&total->mass, results[motif].mass);
        else
            total->count += results[motif].count;
    }
}

static ms_reduced_sequence sequence_of(const ms_chunk *chunk, int64_t record,
                                       const ms_reduced *results)
{
    const ms_label *label = &chunk->labels.list.at[record];
    const char *text = chunk->labels.text.at;
    return (ms_reduced_sequence){
        label, text + label->name, label->region < 0 ? NULL : text + label->region,
        ms_chunk_offset(chunk, record) + ms_record_length(&chunk->sequences, record), results};
}

static ms_status emit(reduce_job *self, ms_worker *worker, int64_t record,
                      const ms_reduced *results, ms_text *text, ms_error *error)
{
    const ms_reduced_sequence sequence = sequence_of(&worker->chunk, record, results);
    worker->rows += self->job.format == MS_TSV ? self->job.motifs->count : 1;
    if (!self->callback)
        return ms_reduced_append(&self->table, &sequence, text, error);
    MS_TRY(ms_worker_await_turn(worker, error));
    for (int64_t motif = 0; motif < self->job.motifs->count; motif++)
        self->counts[motif] = results[motif].count;
    if (self->callback->on_counts(self->callback->context, sequence.name, sequence.region,
                                  self->counts) != 0)
        return MS_FAIL(error, CANCELLED, "cancelled by the callback for counts");
    return MS_OK;
}

/* Takes the turn, and writes the record that began in an earlier chunk if it ends in this one. */
static ms_status join_first(reduce_job *self, ms_worker *worker, int64_t finished, ms_error *error)
{
    MS_TRY(ms_worker_await_turn(worker, error));
    if (!worker->chunk.continued)
        return MS_OK;
    carry(self, gather(self, worker, 0));
    if (finished == 0)
        return MS_OK;
    MS_TRY(emit(self, worker, 0, self->carried, &worker->scratch[FIRST_TEXT], error));
    memset(self->carried, 0, self->job.motifs->count * sizeof *self->carried);
    return ms_worker_write(worker, &worker->scratch[FIRST_TEXT], error);
}

static ms_status label_rows(reduce_job *self, const ms_chunk *chunk, int64_t finished,
                            ms_error *error)
{
    for (int64_t record = 0; record < finished; record++) {
        const ms_reduced_sequence sequence = sequence_of(chunk, record, NULL);
        const int64_t start = ms_label_place(sequence.label, 0, sequence.length);
        MS_TRY(ms_npy_label(&self->npy, self->sequences++, 1, sequence.name, start,
                            start + sequence.length, sequence.region, error));
    }
    return MS_OK;
}

static ms_status reduce_chunk(void *context, ms_worker *worker, ms_error *error)
{
    reduce_job *self = context;
    const ms_chunk *chunk = &worker->chunk;
    const int64_t records = ms_record_count(&chunk->sequences),
                  finished = records - chunk->unfinished;
    MS_TRY(run_kernel(self, worker, error));
    /* Rows wait in the text until the turn comes, unless a callback takes them or they grow too
     * large. */
    bool joined = false;
    for (int64_t record = chunk->continued; record < finished; record++) {
        if (self->callback || worker->text.count > MS_MOST_TEXT) {
            if (!joined)
                MS_TRY(join_first(self, worker, finished, error));
            joined = true;
            MS_TRY(ms_worker_write(worker, &worker->text, error));
        }
        MS_TRY(emit(self, worker, record, gather(self, worker, record), &worker->text, error));
    }
    if (!joined && chunk->continued)
        MS_TRY(join_first(self, worker, finished, error));
    MS_TRY(ms_worker_write(worker, &worker->text, error));
    if (chunk->unfinished && (records > 1 || !chunk->continued))
        carry(self, gather(self, worker, records - 1));
    return label_rows(self, chunk, finished, error);
}

static ms_status prepare_kernel(reduce_job *self, ms_lay *lay, ms_error *error)
{
    ms_job *job = &self->job;
    const double *b0 = job->background.b0, matrices = (double)job->motifs->count * job->strands;
    *lay = MS_NO_POSITIONS;
    if (self->table.reduction == MS_REDUCE_COUNT)
        return ms_search_prepare(&self->search, job, MS_KEEP_NOTHING, error);
    const bool is_best = self->table.reduction == MS_REDUCE_BEST;
    *lay = is_best ? MS_LAY_TERMS : MS_LAY_INVERSE;
    /* A chunk takes a tenth of a second at most, which keeps progress moving and threads even. */
    const double seconds_per_base = 1e-9 * (1 + matrices * (is_best ? 0.1 : 1));
    ms_job_size_chunks(job, fmax(0.1 / seconds_per_base, 4096), seconds_per_base);
    if (!is_best)
        return ms_float_tables_build(&self->float_tables, &job->thetas,
                                     job->background.order ? NULL : b0, job->strands, error);
    /* A best window's start shares its bits with the strand. */
    job->chunking.longest_record = (int64_t)1 << (MS_PLACE_BITS - 1);
    return ms_fixed_tables_build(&self->search.tables, &job->thetas, b0, job->strands, NULL, error);
}

static ms_status start_output(reduce_job *self, ms_text *heading, ms_error *error)
{
    ms_job *job = &self->job;
    if (self->callback)
        return MS_NEW(self->counts, job->motifs->count, error);
    if (job->format != MS_NPY) {
        MS_TRY(
            ms_reduced_heading(&self->table, job->options.source.regions != NULL, heading, error));
        job->heading = heading->at;
        return MS_OK;
    }
    int64_t bases, records = 0;
    if (!ms_npy_can_wait(job->output))
        MS_TRY(ms_job_count(job, &bases, &records, error));
    return ms_npy_start(&self->npy, job->output, job->options.output, records, job->motifs, 0,
                        error);
}

static ms_status run(reduce_job *self, ms_reduction reduction, ms_text *heading, ms_error *error)
{
    ms_job *job = &self->job;
    ms_lay lay;
    self->table =
        (ms_reduced_table){reduction, job->format, job->strands, job->motifs, &self->names};
    MS_TRY(ms_row_motifs_build(&self->names, job->motifs, false, error));
    MS_TRY(MS_NEW(self->carried, job->motifs->count, error));
    MS_TRY(prepare_kernel(self, &lay, error));
    job->chunking.most_records =
        ms_clamp((job->format == MS_TSV ? TEXT_RESULTS : OTHER_RESULTS) / job->motifs->count, 1,
                 job->chunking.most_records);
    MS_TRY(start_output(self, heading, error));
    MS_TRY(ms_job_run(job, lay, reduce_chunk, self, error));
    if (job->format == MS_NPY)
        MS_TRY(ms_npy_finish(&self->npy, self->sequences, error));
    return ms_job_finish(job, 0, error);
}

ms_status ms_job_reduce(const ms_job_options *options, const ms_motifs *motifs,
                        ms_reduction reduction, const ms_count_callback *callback,
                        ms_job_summary *summary, ms_error *error)
{
    const ms_job_needs needs = {.name = "a reduction",
                                .formats =
                                    callback ? 0 : 1 << MS_TSV | 1 << MS_MATRIX | 1 << MS_NPY,
                                .by_sequence = true,
                                .order_0_only = reduction == MS_REDUCE_COUNT};
    reduce_job self = {.callback = callback};
    ms_text heading = {0};
    ms_status status = ms_job_open(&self.job, options, motifs, needs, error);
    if (status == MS_OK)
        status = run(&self, reduction, &heading, error);
    free(heading.at);
    free(self.carried);
    free(self.counts);
    ms_npy_close(&self.npy);
    ms_float_tables_free(&self.float_tables);
    ms_search_free(&self.search);
    ms_row_motifs_free(&self.names);
    ms_job_close(&self.job, summary);
    return status;
}
