#include "jobs/windows.h"

#include "report/npy.h"
#include "report/rows.h"

enum { TEXT_PER_CHUNK = 8 << 20, ARRAY_PER_CHUNK = 2 << 20, TYPICAL_ROW = 48 };

typedef struct {
    ms_job job;
    ms_float_tables tables;
    ms_row_motifs names;
    ms_npy npy;
    /* These change only in a worker's turn. */
    int64_t farthest, labelled,
        open_count; /* the rows before the open record, and its own so far */
} windows_job;

/* One record of a chunk, and its scores as [position][matrix]. */
typedef struct {
    const ms_label *label;
    const char *name;
    int64_t start, count;
    float *scores;
} record_scores;

static record_scores scores_of(const ms_chunk *chunk, int64_t record, float *scores)
{
    const ms_label *label = &chunk->labels.list.at[record];
    return (record_scores){label, chunk->labels.text.at + label->name,
                           label->start + ms_chunk_offset(chunk, record),
                           ms_record_starts(&chunk->sequences, record), scores};
}

static void blank_other_strands(const windows_job *self, const record_scores *record)
{
    const ms_shape *shape = &self->tables.shape;
    float *score = record->scores;
    for (int64_t j = 0; j < record->count; j++)
        for (int64_t matrix = 0; matrix < ms_matrix_count(shape); matrix++, score++)
            if (!ms_source_count_allowed(
                    self->job.source, record->label->chromosome, (ms_range){record->start + j, 1},
                    ms_matrix_width(shape, matrix), ms_strand_of(shape, matrix)))
                *score = NAN;
}

static ms_status write_table(const windows_job *self, ms_worker *worker,
                             const record_scores *record, ms_error *error)
{
    const ms_shape shape = self->tables.shape;
    ms_row_place place = ms_row_place_of(record->name);
    const int64_t room = place.name.length + self->names.longest + MS_ROW_OVERHEAD;
    const float *score = record->scores;
    for (int64_t start = record->start; start < record->start + record->count; start++)
        for (int64_t matrix = 0; matrix < ms_matrix_count(&shape); matrix++, score++) {
            if (isnan(*score))
                continue;
            const ms_row_motif *motif = &self->names.motifs[ms_motif_of(&shape, matrix)];
            MS_TRY(ms_worker_room(worker, room, error));
            char *out = ms_put_interval(worker->text.at + worker->text.count, &place, start,
                                        start + motif->width);
            out = ms_put_score(ms_tab(ms_put_phrase(out, &motif->id)), *score);
            worker->text.count =
                ms_end_row(ms_put_strand(out, ms_strand_of(&shape, matrix))) - worker->text.at;
            worker->rows++;
        }
    return MS_OK;
}

static ms_status write_bedgraph(const windows_job *self, ms_worker *worker,
                                const record_scores *record, ms_error *error)
{
    const int strands = self->tables.shape.strands;
    ms_row_place place = ms_row_place_of(record->name);
    for (int64_t j = 0; j < record->count; j++) {
        const float forward = record->scores[j * strands],
                    reverse = record->scores[(j + 1) * strands - 1];
        const float score = isnan(reverse) || forward > reverse ? forward : reverse;
        if (isnan(score))
            continue;
        MS_TRY(ms_worker_room(worker, place.name.length + MS_ROW_OVERHEAD, error));
        char *out = ms_put_interval(worker->text.at + worker->text.count, &place, record->start + j,
                                    record->start + j + 1);
        worker->text.count = ms_end_row(ms_put_score(out, score)) - worker->text.at;
        worker->rows++;
    }
    return MS_OK;
}

/* In turn: a record is labelled when its last part comes. */
static ms_status note_records(windows_job *self, const ms_chunk *chunk, ms_error *error)
{
    const int64_t records = ms_record_count(&chunk->sequences);
    for (int64_t i = 0; i < records; i++) {
        const record_scores record = scores_of(chunk, i, NULL);
        const int64_t end = record.start + record.count;
        self->farthest = MS_MAX(self->farthest, end + MS_MAX_WIDTH);
        self->open_count += record.count;
        if (i == records - 1 && chunk->unfinished)
            break;
        MS_TRY(ms_npy_label(&self->npy, self->labelled, self->open_count, record.name,
                            end - self->open_count, end, NULL, error));
        self->labelled += self->open_count;
        self->open_count = 0;
    }
    return MS_OK;
}

static ms_status score_chunk(void *context, ms_worker *worker, ms_error *error)
{
    windows_job *self = context;
    const ms_chunk *chunk = &worker->chunk;
    const ms_format format = self->job.format;
    const int64_t matrices = ms_matrix_count(&self->tables.shape);
    ms_text *array = format == MS_NPY ? &worker->text : &worker->scratch[0];
    MS_TRY(MS_RESERVE(*array, chunk->bases * matrices * (int64_t)sizeof(float), error));
    const motifscan_scores layout = {.values = array->at,
                                     .type = MOTIFSCAN_FLOAT,
                                     .candidate_stride = self->job.strands,
                                     .strand_stride = 1,
                                     .position_stride = matrices};
    MS_TRY(ms_engine_windows(worker->engine, &self->tables, ms_all_records(&chunk->sequences),
                             &layout, error));
    float *scores = layout.values;
    for (int64_t i = 0; i < ms_record_count(&chunk->sequences); i++) {
        const record_scores record = scores_of(chunk, i, scores);
        if (ms_source_filters_strands(self->job.source))
            blank_other_strands(self, &record);
        if (format != MS_NPY)
            MS_TRY((format == MS_TSV ? write_table : write_bedgraph)(self, worker, &record, error));
        scores += record.count * matrices;
    }
    if (format == MS_NPY) {
        worker->text.count = (char *)scores - worker->text.at;
        worker->rows = chunk->bases;
    }
    MS_TRY(ms_worker_write(worker, &worker->text, error));
    return note_records(self, chunk, error);
}

static ms_status start_array(windows_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    int64_t bases = 0, records;
    if (!ms_npy_can_wait(job->output))
        MS_TRY(ms_job_count(job, &bases, &records, error));
    return ms_npy_start(&self->npy, job->output, job->options.output, bases, job->motifs,
                        job->strands, error);
}

static ms_status run(windows_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    const bool is_array = job->format == MS_NPY;
    if (job->format == MS_BEDGRAPH && job->motifs->count != 1)
        return MS_FAIL(error, ARGUMENT,
                       "a bedGraph holds one motif, and there are %lld; choose with --motif ID",
                       (long long)job->motifs->count);
    MS_TRY(ms_float_tables_build(&self->tables, &job->thetas,
                                 job->background.order ? NULL : job->background.b0, job->strands,
                                 error));
    MS_TRY(ms_row_motifs_build(&self->names, job->motifs, false, error));
    const double matrices = (double)ms_matrix_count(&self->tables.shape);
    if (is_array) {
        /* Many matrices need a few hundred positions to repay their tables. */
        ms_job_size_chunks(
            job, fmin(fmax(ARRAY_PER_CHUNK / (4 * matrices), 1024), MS_MOST_TEXT / (4 * matrices)),
            1e-9 * matrices);
        MS_TRY(start_array(self, error));
    } else {
        ms_job_size_chunks(job, TEXT_PER_CHUNK / (TYPICAL_ROW * matrices), 15e-9 * matrices);
    }
    job->heading = job->format == MS_TSV ? MS_BED_COLUMNS "\n" : NULL;
    MS_TRY(ms_job_run(job, MS_LAY_INVERSE, score_chunk, self, error));
    if (is_array)
        MS_TRY(ms_npy_finish(&self->npy, self->labelled, error));
    return ms_job_finish(job, self->farthest, error);
}

ms_status ms_job_windows(const ms_job_options *options, const ms_motifs *motifs,
                         ms_job_summary *summary, ms_error *error)
{
    const ms_job_needs needs = {.name = "every window's score",
                                .formats = 1 << MS_TSV | 1 << MS_BEDGRAPH | 1 << MS_NPY};
    windows_job self = {0};
    ms_status status = ms_job_open(&self.job, options, motifs, needs, error);
    if (status == MS_OK)
        status = run(&self, error);
    ms_npy_close(&self.npy);
    ms_row_motifs_free(&self.names);
    ms_float_tables_free(&self.tables);
    ms_job_close(&self.job, summary);
    return status;
}
