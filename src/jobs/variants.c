#include "jobs/variants.h"

#include "jobs/effects.h"

enum {
    CHUNK_BASES = 1 << 20,
    MOST_ALLELES = 1 << 14,
    MOST_PAIRS = 1 << 25,
    MOST_STRING_BYTES = 4 << 20
};
enum { TAIL_BYTES = 512 << 20, SHORTEST_VCF_LINE = 16 };

typedef struct {
    ms_job job;
    const ms_variants_options *options;
    ms_origin origin; /* a pipe is kept if the background comes from it too */
    ms_fasta_files reference;
    ms_allele_reader *reader;
    ms_search search;
    ms_tail_cache *tails;
    int64_t most_alleles; /* in a chunk */
    int64_t farthest;     /* changes only in reading */
} variants_job;

/* The alleles go in the worker's first scratch array. */
static ms_status supply(void *context, ms_worker *worker, double *fraction, ms_error *error)
{
    variants_job *self = context;
    ms_chunk *chunk = &worker->chunk;
    ms_allele *alleles = ms_worker_scratch(worker, 0, self->most_alleles, sizeof *alleles, error);
    if (!alleles)
        return MOTIFSCAN_ERROR_MEMORY;
    ms_sequences_truncate(&chunk->sequences, 0);
    chunk->labels.list.count = chunk->labels.text.count = chunk->bases = 0;
    for (int64_t i = 0; i < self->most_alleles && chunk->bases < self->job.chunking.most_bases &&
                        chunk->labels.text.count < MOST_STRING_BYTES;
         i++) {
        bool found;
        MS_TRY(ms_alleles_next(self->reader, &alleles[i], &chunk->sequences, &chunk->labels.text,
                               &found, error));
        if (!found)
            break;
        const ms_label label = {.name = alleles[i].sequence, .region = -1};
        MS_TRY_APPEND(chunk->labels.list, label, error);
        MS_TRY_APPEND(chunk->labels.list, label, error);
        chunk->bases = chunk->sequences.codes.count - ms_record_count(&chunk->sequences);
        self->farthest = MS_MAX(self->farthest, alleles[i].end);
    }
    *fraction = ms_alleles_progress(self->reader);
    return MS_OK;
}

static ms_status write_rows(void *context, ms_worker *worker, const ms_effect *effects,
                            int64_t count, ms_error *error)
{
    const variants_job *self = context;
    ms_text *text = &worker->text;
    for (const ms_effect *effect = effects; effect < effects + count; effect++) {
        const ms_motif *motif = &self->job.motifs->at[effect->motif];
        /* An allele's strings follow each other. */
        const int64_t strings = effect->alt + strlen(effect->alt) - effect->sequence;
        MS_TRY(ms_worker_room(worker, strings + motif->id_length + MS_ROW_OVERHEAD, error));
        text->count = ms_put_effect_row(text->at + text->count, effect, motif) - text->at;
    }
    worker->rows += count;
    return MS_OK;
}

static ms_status hand_over(void *context, ms_worker *worker, const ms_effect *effects,
                           int64_t count, ms_error *error)
{
    const ms_variants_options *options = ((const variants_job *)context)->options;
    MS_TRY(ms_worker_await_turn(worker, error));
    if (options->on_rows(options->context, effects, count) != 0)
        return MS_FAIL(error, CANCELLED, "cancelled by the callback for rows");
    worker->rows += count;
    return MS_OK;
}

static ms_status work(void *context, ms_worker *worker, ms_error *error)
{
    variants_job *self = context;
    const ms_effects_plan plan = {&self->search,
                                  self->tails,
                                  worker,
                                  (const ms_allele *)worker->scratch[0].at,
                                  self->options->on_rows ? hand_over : write_rows,
                                  self};
    return ms_find_effects(&plan, error);
}

/* The pipeline counts an allele's two records. */
static int report_progress(void *context, const motifscan_progress *progress)
{
    const ms_job_options *options = context;
    motifscan_progress own = *progress;
    own.sequences /= 2;
    return options->progress(options->progress_context, &own);
}

static ms_status open_job(variants_job *self, const ms_motifs *motifs, ms_error *error)
{
    const ms_variants_options *options = self->options;
    const ms_job_needs needs = {
        .name = "variants", .formats = options->on_rows ? 0 : 1 << MS_TSV, .order_0_only = true};
    ms_job_options job = options->job;
    if (job.source.path_count != 1 || job.source.regions || !options->variants)
        return MS_FAIL(error, ARGUMENT, "variants takes one whole reference, and a VCF file");
    MS_TRY(ms_job_check_files(&job, &options->variants, 1, job.output, error));
    job.shard = job.shards = 0;
    self->origin.path = job.source.paths[0];
    if (ms_job_estimates(&job) && ms_origin_is_pipe(&self->origin)) {
        MS_TRY(ms_origin_keep(&self->origin, error));
        job.source.first_copy = self->origin.copy;
    }
    return ms_job_open(&self->job, &job, motifs, needs, error);
}

static ms_status prepare(variants_job *self, ms_error *error)
{
    ms_job *job = &self->job;
    const ms_thresholds *thresholds = &self->search.thresholds;
    const int flank = MS_MAX(job->chunking.widest - 1, 0);
    const int64_t bytes = ms_origin_size(&(ms_origin){.path = self->options->variants});
    self->reference = (ms_fasta_files){.origins = &self->origin,
                                       .count = 1,
                                       .threads = job->options.threads,
                                       .skip_masked = job->options.source.skip_masked,
                                       .warner = &job->options.source.warner};
    MS_TRY(ms_alleles_open(&self->reference, self->options->variants, flank, &self->reader, error));
    MS_TRY(ms_search_find_thresholds(&self->search, job, MS_KEEP_NOTHING, error));
    MS_TRY(ms_search_plan(&self->search, job, thresholds->budgets, thresholds->hits_per_position,
                          bytes < 0 ? -1 : bytes / SHORTEST_VCF_LINE * 4 * (flank + 1), error));
    /* The reference's size says nothing of the work, and batches already bound the memory. */
    if (job->options.chunk_bases == 0)
        job->chunking.most_bases = CHUNK_BASES;
    self->most_alleles = MS_MIN(MOST_ALLELES, MOST_PAIRS / MS_MAX(job->motifs->count, 1));
    return ms_tail_cache_create(&self->search.tables.matrices, job->background.b0, TAIL_BYTES,
                                &self->tails, error);
}

static ms_status run(variants_job *self, const ms_motifs *motifs, ms_error *error)
{
    ms_job *job = &self->job;
    MS_TRY(open_job(self, motifs, error));
    MS_TRY(prepare(self, error));
    const ms_pipeline_plan plan = {.supply = supply,
                                   .device = job->device,
                                   .threads = job->options.threads,
                                   .output = job->output,
                                   .heading = job->output ? MS_EFFECT_HEADER : NULL,
                                   .work = work,
                                   .job = self,
                                   .progress = job->options.progress ? report_progress : NULL,
                                   .progress_context = &job->options};
    MS_TRY(ms_pipeline_run(&plan, &job->totals, error));
    job->totals.sequences /= 2;
    return ms_job_finish(job, self->farthest, error);
}

ms_status ms_job_variants(const ms_variants_options *options, const ms_motifs *motifs,
                          ms_job_summary *summary, ms_error *error)
{
    variants_job self = {.options = options};
    const ms_status status = run(&self, motifs, error);
    ms_tail_cache_free(self.tails);
    ms_search_free(&self.search);
    ms_alleles_close(self.reader);
    ms_job_close(&self.job, summary);
    ms_origin_release(&self.origin);
    return status;
}
