#include "jobs/enrich.h"

#include "io/input.h"
#include "jobs/controls.h"
#include "jobs/enrich_statistics.h"
#include "sequence/lengths.h"
#include "sequence/shuffle.h"

/* Motifs go to the kernel in rounds, whose best windows take about this many bytes. */
enum { BYTES_PER_ROUND = 32 << 20, MOTIFS_PER_STEP = 32 };

typedef struct {
    ms_job job;
    const ms_enrich_options *options;
    ms_origin input;        /* a pipe is kept if the controls lie on it too */
    ms_sequences sequences; /* the controls follow the first `positives` */
    int64_t positives;
    ms_pool *pool;
    ms_engine *engine;
    ms_fixed_tables tables;
    ms_thresholds thresholds; /* if they are fixed */
    ms_best *best;            /* of the round that starts with motif `first` */
    int64_t first;
    uint32_t *keys; /* for each thread */
    ms_enrichment *rows;
    ms_text text;
} enrich_job;

ms_enrich_options ms_enrich_defaults(void)
{
    return (ms_enrich_options){.job = ms_job_defaults(), .seed = 1};
}

static ms_status check_options(const ms_enrich_options *options, ms_error *error)
{
    const ms_job_options *job = &options->job;
    if (job->source.path_count != 1)
        return MS_FAIL(error, ARGUMENT, "enrich takes one file of sequences");
    MS_TRY(ms_controls_check(&job->source, options->control, options->control_regions, error));
    const char *const controls[] = {options->control, options->control_regions};
    return ms_job_check_files(job, controls, MS_COUNT_OF(controls), job->output, error);
}

static ms_status open_job(enrich_job *self, const ms_motifs *motifs, ms_error *error)
{
    const ms_enrich_options *options = self->options;
    const ms_job_needs needs = {.name = "enrichment",
                                .formats = options->on_rows ? 0 : 1 << MS_TSV | 1 << MS_HTML,
                                .by_sequence = true,
                                .order_0_only = options->fixed_threshold};
    ms_job_options job = options->job;
    MS_TRY(check_options(options, error));
    job.shard = job.shards = 0;
    job.index = false;
    self->input.path = job.source.paths[0];
    if (options->control_regions && !options->control && ms_origin_is_pipe(&self->input)) {
        MS_TRY(ms_origin_keep(&self->input, error));
        job.source.first_copy = self->input.copy;
    }
    return ms_job_open(&self->job, &job, motifs, needs, error);
}

static ms_status add_controls(enrich_job *self, ms_error *error)
{
    if (!self->options->control && !self->options->control_regions) {
        for (int64_t record = 0; record < self->positives; record++) {
            ms_random random = ms_random_stream(self->options->seed, record);
            MS_TRY(ms_sequences_add_shuffle(&self->sequences, record, &random, error));
        }
        return MS_OK;
    }
    MS_TRY(ms_controls_read(&self->job.options.source, self->options->control,
                            self->options->control_regions, &self->sequences, error));
    if (ms_record_count(&self->sequences) == self->positives)
        return MS_FAIL(error, INPUT, "there are no control sequences");
    double left[2];
    MS_TRY(ms_sequences_match_lengths(&self->sequences, self->positives, left, error));
    if (left[0] < 1 || left[1] < 1)
        ms_warn(&self->job.options.source.warner,
                "the sequences and the controls differ in length, which would pass for enrichment; "
                "the middle %.0f%% of the sequences and %.0f%% of the controls are compared",
                floor(100 * left[0]), floor(100 * left[1]));
    return MS_OK;
}

static ms_status read_sequences(enrich_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    MS_TRY(ms_source_collect(job->source, &self->sequences, NULL, error));
    job->totals.sequences = self->positives = ms_record_count(&self->sequences);
    job->totals.bases = self->sequences.codes.count - self->positives;
    if (self->positives == 0)
        return MS_FAIL(error, INPUT, "there are no sequences");
    MS_TRY(add_controls(self, error));
    if (ms_record_count(&self->sequences) > INT32_MAX)
        return MS_FAIL(error, INPUT, "enrich is limited to %d sequences and controls", INT32_MAX);
    if (self->options->fixed_threshold)
        return MS_OK;
    return ms_background_lay_terms(&job->background, (ms_context){0}, &self->sequences, error);
}

static ms_status prepare_motifs(enrich_job *self, ms_error *error)
{
    const ms_job *job = &self->job;
    MS_TRY(ms_fixed_tables_build(&self->tables, &job->thetas, job->background.b0, job->strands,
                                 self->pool, error));
    if (!self->options->fixed_threshold)
        return MS_OK;
    MS_TRY(ms_thresholds_find(&self->thresholds, &self->tables.matrices, job->background.b0,
                              job->options.threshold, MS_KEEP_NOTHING, self->pool, error));
    ms_thresholds_warn(&self->thresholds, job->options.threshold, job->motifs,
                       &job->options.source.warner);
    return MS_OK;
}

static void measure_task(void *context, int64_t task, int worker)
{
    const enrich_job *self = context;
    const int64_t motif = self->first + task, records = ms_record_count(&self->sequences);
    const ms_motif_threshold *fixed = self->thresholds.motifs;
    self->rows[motif] = (ms_enrichment){
        .motif = motif, .sequences = self->positives, .controls = records - self->positives};
    ms_enrichment_measure(&self->rows[motif], self->best + task * records,
                          fixed ? fixed[motif].best_score - fixed[motif].budget
                                : MS_CHOOSE_THRESHOLD,
                          self->keys + 2 * records * worker);
}

static ms_status measure(enrich_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    const ms_range records = ms_all_records(&self->sequences);
    const int64_t motifs = job->motifs->count;
    const int64_t fit = BYTES_PER_ROUND / (int64_t)sizeof(ms_best) / records.count;
    const int64_t round = MS_MAX(fit / MOTIFS_PER_STEP, 1) * MOTIFS_PER_STEP;
    MS_TRY(MS_NEW(self->rows, motifs, error));
    MS_TRY(MS_NEW(self->best, MS_MIN(round, motifs) * records.count, error));
    MS_TRY(MS_NEW(self->keys, 2 * records.count * ms_pool_threads(self->pool), error));
    MS_TRY(ms_engine_create(job->device, self->pool, &self->engine, error));
    MS_TRY(ms_engine_load(self->engine, &self->sequences, error));
    for (self->first = 0; self->first < motifs; self->first += round) {
        const int64_t count = MS_MIN(round, motifs - self->first);
        const ms_matrices part = ms_matrices_part(&self->tables.matrices, self->first, count);
        ms_engine_foresee(self->engine, (double)(motifs - self->first - count) / (double)count, 1);
        MS_TRY(ms_engine_best(self->engine, &part, records, self->best, error));
        ms_pool_run(self->pool, count, measure_task, self);
        job->totals.rows += count;
        job->totals.fraction = (double)job->totals.rows / (double)motifs;
        if (job->options.progress &&
            job->options.progress(job->options.progress_context, &job->totals) != 0)
            return MS_FAIL(error, CANCELLED, "cancelled by the progress callback");
    }
    ms_enrichment_rank(self->rows, motifs);
    return MS_OK;
}

static const char *name_of_set(const char *regions, const char *path)
{
    return regions || path ? ms_display_name(regions ? regions : path) : NULL;
}

static ms_status deliver(enrich_job *self, ms_error *error)
{
    const ms_enrich_options *options = self->options;
    ms_job *job = &self->job;
    if (options->on_rows)
        return options->on_rows(options->context, self->rows, job->motifs->count) == 0
                   ? MS_OK
                   : MS_FAIL(error, CANCELLED, "cancelled by the callback for rows");
    const ms_enrichment_report report = {
        job->motifs, self->rows, name_of_set(job->options.source.regions, self->input.path),
        name_of_set(options->control_regions, options->control), options->fixed_threshold};
    MS_TRY(job->format == MS_HTML ? ms_enrichment_format_html(&report, &self->text, error)
                                  : ms_enrichment_format_tsv(&report, &self->text, error));
    MS_TRY(ms_output_write(job->output, self->text.at, self->text.count, error));
    return ms_job_finish(job, 0, error);
}

static ms_status run(enrich_job *self, const ms_motifs *motifs, ms_error *error)
{
    MS_TRY(open_job(self, motifs, error));
    MS_TRY(ms_pool_create(self->job.options.threads, &self->pool, error));
    MS_TRY(read_sequences(self, error));
    MS_TRY(prepare_motifs(self, error));
    MS_TRY(measure(self, error));
    return deliver(self, error);
}

ms_status ms_job_enrich(const ms_enrich_options *options, const ms_motifs *motifs,
                        ms_job_summary *summary, ms_error *error)
{
    enrich_job self = {.options = options};
    const ms_status status = run(&self, motifs, error);
    ms_engine_free(self.engine);
    ms_pool_free(self.pool);
    ms_thresholds_free(&self.thresholds);
    ms_fixed_tables_free(&self.tables);
    ms_sequences_free(&self.sequences);
    free(self.best);
    free(self.keys);
    free(self.rows);
    free(self.text.at);
    ms_job_close(&self.job, summary);
    ms_origin_release(&self.input);
    return status;
}
