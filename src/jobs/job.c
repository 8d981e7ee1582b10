#include "jobs/job.h"

#include "report/npy.h"
#include "report/tabix.h"
#include "sequence/background_file.h"

#include <stdio.h>

enum { LARGEST_CHUNK = 1 << 20, MOST_RECORDS = 1 << 16, CHUNKS_PER_THREAD = 4 };

/* Less work than this in a chunk would not repay a thread. */
static const double SHORTEST_CHUNK_SECONDS = 1e-3;

/* An array's labels go in a second file, whose name the user did not choose. */
static ms_status check_labels(const ms_job_options *options, ms_error *error)
{
    ms_text path = {0};
    ms_status status = ms_text_printf(&path, error, "%s.tsv", options->output);
    if (status == MS_OK)
        status = ms_job_check_files(options, NULL, 0, path.at, error);
    free(path.at);
    return status;
}

static ms_status open_output(ms_job *job, ms_job_needs *needs, ms_error *error)
{
    const ms_job_options *options = &job->options;
    if (needs->formats == 0)
        return MS_OK;
    MS_TRY(ms_format_choose(options->format, options->output, needs->formats, needs->name,
                            &job->format, error));
    if (options->index && (needs->by_sequence || job->format == MS_NPY))
        return MS_FAIL(error, ARGUMENT, "--index needs a table that is sorted by position");
    job->output = options->destination;
    if (!job->output)
        MS_TRY(ms_output_open(options->output, &job->output, error));
    if (job->format != MS_NPY)
        return MS_OK;
    needs->reads_twice |= !ms_npy_can_wait(job->output);
    return ms_output_is_file(job->output) ? check_labels(options, error) : MS_OK;
}

static ms_status open_source(ms_job *job, const ms_job_needs *needs, ms_error *error)
{
    ms_source_options *source = &job->options.source;
    if (source->threads == 0)
        source->threads = job->options.threads;
    source->merge_regions = !needs->by_sequence;
    source->follow_strands = job->options.strands == 1;
    source->rereadable =
        needs->reads_twice || (ms_job_estimates(&job->options) && job->motifs->count > 0);
    MS_TRY(ms_source_open(source, &job->source, error));
    job->strands = ms_source_filters_strands(job->source) ? 2 : job->options.strands;
    if (!ms_job_estimates(&job->options))
        return MS_OK;
    MS_TRY(ms_source_estimate(job->source, job->options.order, job->options.strands,
                              &job->background, error));
    ms_source_rewind(job->source);
    return MS_OK;
}

static ms_status plan_chunks(ms_job *job, const ms_job_needs *needs, ms_error *error)
{
    const int shard = job->options.shard, shards = job->options.shards;
    job->chunking =
        (ms_chunking){.most_bases = LARGEST_CHUNK,
                      .most_records = MOST_RECORDS,
                      .widest = ms_motifs_widest(job->motifs),
                      .needs_context = job->background.order > 0 && !needs->order_0_only,
                      .to = INT64_MAX,
                      .whole_records = needs->by_sequence};
    if (shards <= 1)
        return MS_OK;
    int64_t bases;
    MS_TRY(ms_source_count_bases(job->source, &bases, error));
    job->chunking.from = (int64_t)((__int128)bases * (shard - 1) / shards);
    if (shard < shards)
        job->chunking.to = (int64_t)((__int128)bases * shard / shards);
    return MS_OK;
}

ms_status ms_job_open(ms_job *job, const ms_job_options *options, const ms_motifs *motifs,
                      ms_job_needs needs, ms_error *error)
{
    *job = (ms_job){.options = *options, .motifs = motifs};
    const ms_warner *warner = &job->options.source.warner;
    MS_TRY(ms_job_check_options(&job->options, error));
    MS_TRY(open_output(job, &needs, error));
    if (!ms_job_estimates(options))
        MS_TRY(ms_background_parse(&job->background, options->background, options->strands, warner,
                                   error));
    MS_TRY(ms_device_open(options->device, warner, &job->device, error));
    MS_TRY(open_source(job, &needs, error));
    if (needs.order_0_only && job->background.order > 0)
        ms_warn(warner,
                "hits and p-values use only the background's order-0 frequencies, not its order %d",
                job->background.order);
    MS_TRY(ms_thetas_from_motifs(&job->thetas, motifs, options->pseudocount, job->background.b0,
                                 error));
    return plan_chunks(job, &needs, error);
}

void ms_job_close(ms_job *job, ms_job_summary *summary)
{
    if (summary && job->device) {
        summary->totals = job->totals;
        summary->threads = job->options.threads;
        snprintf(summary->device, sizeof summary->device, "%s", ms_device_describe(job->device));
    }
    ms_device_close(job->device);
    ms_thetas_free(&job->thetas);
    ms_background_free(&job->background);
    ms_source_close(job->source);
    if (job->output != job->options.destination)
        ms_output_close(job->output);
}

void ms_job_size_chunks(ms_job *job, double most_bases, double seconds_per_base)
{
    const double bases =
        (double)ms_source_guess_bases(job->source) / MS_MAX(job->options.shards, 1);
    double size = fmin(most_bases, LARGEST_CHUNK);
    if (bases >= 0 && job->options.threads > 1)
        size = fmin(size, fmax(bases / (job->options.threads * CHUNKS_PER_THREAD),
                               SHORTEST_CHUNK_SECONDS / seconds_per_base));
    job->chunking.most_bases =
        job->options.chunk_bases > 0 ? job->options.chunk_bases : (int64_t)fmax(size, 1);
}

ms_status ms_job_count(ms_job *job, int64_t *bases, int64_t *records, ms_error *error)
{
    ms_chunker chunker = {.source = job->source, .rules = job->chunking};
    ms_chunk chunk = {0};
    ms_status status = MS_OK;
    chunker.rules.most_bases = LARGEST_CHUNK;
    for (*bases = *records = 0; status == MS_OK && !chunker.ended;) {
        status = ms_chunker_next(&chunker, &chunk, error);
        *bases += chunk.bases;
        *records += ms_record_count(&chunk.sequences) - chunk.continued;
    }
    ms_chunk_free(&chunk);
    ms_source_rewind(job->source);
    return status;
}

ms_status ms_job_run(ms_job *job, ms_lay lay, ms_status (*work)(void *, ms_worker *, ms_error *),
                     void *context, ms_error *error)
{
    const ms_pipeline_plan plan = {.source = job->source,
                                   .chunking = job->chunking,
                                   .device = job->device,
                                   .threads = job->options.threads,
                                   .background = &job->background,
                                   .lay = lay,
                                   .output = job->output,
                                   .heading = job->heading,
                                   .work = work,
                                   .job = context,
                                   .progress = job->options.progress,
                                   .progress_context = job->options.progress_context};
    return ms_pipeline_run(&plan, &job->totals, error);
}

ms_status ms_job_finish(ms_job *job, int64_t farthest, ms_error *error)
{
    const ms_job_options *options = &job->options;
    if (!job->output || options->destination)
        return MS_OK;
    if (ms_output_is_file(job->output) && ms_output_is_compressed(job->output))
        MS_TRY(ms_tabix_remove(options->output, error));
    MS_TRY(ms_output_commit(job->output, error));
    return options->index
               ? ms_tabix_build(options->output, job->format, farthest, options->threads, error)
               : MS_OK;
}
