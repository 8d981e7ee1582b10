/* The jobs that take a set of motifs and read files. */
#include "api/motifs.h"
#include "jobs/enrich.h"
#include "jobs/fimo.h"
#include "jobs/reduce.h"
#include "jobs/scan.h"
#include "jobs/variants.h"

/* The part of a job's options that all the calls here set alike. */
static ms_status take_job(ms_job_options *job, const motifscan_motifs *motifs,
                          const char *const *paths, int path_count,
                          const motifscan_options *options, ms_error *error)
{
    if (!motifs || !paths)
        return MS_FAIL(error, ARGUMENT, "%s is NULL", motifs ? "paths" : "motifs");
    if (path_count < 1 || motifs->list.count == 0)
        return MS_FAIL(error, ARGUMENT, "a job needs at least one motif and one file");
    for (int i = 0; i < path_count; i++)
        if (!paths[i])
            return MS_FAIL(error, ARGUMENT, "path %d is NULL", i);
    motifscan_options general;
    MS_TRY(ms_options_take(&general, options, error));
    job->source = (ms_source_options){.paths = paths,
                                      .path_count = path_count,
                                      .skip_masked = general.skip_masked != 0,
                                      .threads = 1, /* htslib's inflating threads could print */
                                      .warner = {general.warn, general.warn_context}};
    job->background = general.background;
    job->strands = general.strands;
    job->device = general.device;
    job->threads = general.threads;
    return MS_OK;
}

static ms_status need_one(int destinations, const char *names, ms_error *error)
{
    return destinations == 1 ? MS_OK : MS_FAIL(error, ARGUMENT, "set exactly one of %s", names);
}

void motifscan_scan_options_init(motifscan_scan_options *scan, size_t size)
{
    const motifscan_scan_options defaults = {.threshold = MS_DEFAULT_P_VALUE,
                                             .pseudocount = MS_DEFAULT_PSEUDOCOUNT};
    ms_struct_give(scan, size, &defaults, sizeof defaults);
}

motifscan_status motifscan_scan(const motifscan_motifs *motifs, const char *const *paths,
                                int32_t path_count, const motifscan_options *options,
                                const motifscan_scan_options *scan, motifscan_error *error)
{
    MS_REQUIRE(scan, error);
    motifscan_scan_options own;
    motifscan_scan_options_init(&own, sizeof own);
    MS_TRY(ms_struct_take(&own, sizeof own, scan, "motifscan_scan_options", error));
    MS_TRY(need_one(!!own.on_hits + !!own.on_counts + !!own.output, "on_hits, on_counts and output",
                    error));
    ms_job_options job = {.pseudocount = own.pseudocount,
                          .shard = own.shard,
                          .shards = own.shards,
                          .output = own.output,
                          .format = own.format,
                          .index = own.index != 0,
                          .threshold = {own.threshold_kind, own.threshold},
                          .q_values = own.q_values != 0,
                          .progress = own.on_progress,
                          .progress_context = own.context};
    MS_TRY(take_job(&job, motifs, paths, path_count, options, error));
    job.source.regions = own.regions;
    job.source.center = own.center;
    if (own.on_counts)
        return ms_job_reduce(&job, &motifs->list, MS_REDUCE_COUNT,
                             &(ms_count_callback){own.on_counts, own.context}, NULL, error);
    const ms_hit_callback callback = {own.on_hits, own.context};
    return ms_job_scan(&job, &motifs->list, own.on_hits ? &callback : NULL, NULL, error);
}

void motifscan_enrich_options_init(motifscan_enrich_options *enrich, size_t size)
{
    const motifscan_enrich_options defaults = {
        .threshold = NAN, .pseudocount = MS_DEFAULT_PSEUDOCOUNT, .seed = ms_enrich_defaults().seed};
    ms_struct_give(enrich, size, &defaults, sizeof defaults);
}

motifscan_status motifscan_enrich(const motifscan_motifs *motifs, const char *path,
                                  const motifscan_options *options,
                                  const motifscan_enrich_options *enrich, motifscan_error *error)
{
    MS_REQUIRE(enrich, error);
    motifscan_enrich_options own;
    motifscan_enrich_options_init(&own, sizeof own);
    MS_TRY(ms_struct_take(&own, sizeof own, enrich, "motifscan_enrich_options", error));
    MS_TRY(need_one(!!own.on_rows + !!own.output, "on_rows and output", error));
    ms_enrich_options job = {.job = {.pseudocount = own.pseudocount,
                                     .output = own.output,
                                     .format = own.format,
                                     .threshold = ms_job_defaults().threshold,
                                     .progress = own.on_progress,
                                     .progress_context = own.context},
                             .control = own.control,
                             .control_regions = own.control_regions,
                             .seed = own.seed,
                             .fixed_threshold = !isnan(own.threshold),
                             .on_rows = own.on_rows,
                             .context = own.context};
    MS_TRY(take_job(&job.job, motifs, &path, 1, options, error));
    if (job.fixed_threshold)
        job.job.threshold = (ms_threshold){own.threshold_kind, own.threshold, NULL};
    job.job.source.regions = own.regions;
    job.job.source.center = own.center;
    return ms_job_enrich(&job, &motifs->list, NULL, error);
}

void motifscan_variants_options_init(motifscan_variants_options *variants, size_t size)
{
    const motifscan_variants_options defaults = {.threshold = MS_DEFAULT_P_VALUE,
                                                 .pseudocount = MS_DEFAULT_PSEUDOCOUNT};
    ms_struct_give(variants, size, &defaults, sizeof defaults);
}

motifscan_status motifscan_variants(const motifscan_motifs *motifs, const char *reference,
                                    const char *vcf, const motifscan_options *options,
                                    const motifscan_variants_options *variants,
                                    motifscan_error *error)
{
    MS_REQUIRE(vcf, error);
    MS_REQUIRE(variants, error);
    motifscan_variants_options own;
    motifscan_variants_options_init(&own, sizeof own);
    MS_TRY(ms_struct_take(&own, sizeof own, variants, "motifscan_variants_options", error));
    MS_TRY(need_one(!!own.on_rows + !!own.output, "on_rows and output", error));
    ms_variants_options job = {.job = {.pseudocount = own.pseudocount,
                                       .output = own.output,
                                       .index = own.index != 0,
                                       .threshold = {own.threshold_kind, own.threshold},
                                       .progress = own.on_progress,
                                       .progress_context = own.context},
                               .variants = vcf,
                               .on_rows = own.on_rows,
                               .context = own.context};
    MS_TRY(take_job(&job.job, motifs, &reference, 1, options, error));
    return ms_job_variants(&job, &motifs->list, NULL, error);
}

void motifscan_fimo_options_init(motifscan_fimo_options *fimo, size_t size)
{
    const motifscan_fimo_options defaults = {.thresh = MS_DEFAULT_P_VALUE,
                                             .motif_pseudo = MS_DEFAULT_PSEUDOCOUNT};
    ms_struct_give(fimo, size, &defaults, sizeof defaults);
}

motifscan_status motifscan_fimo(const motifscan_motifs *motifs, const char *path,
                                const motifscan_options *options,
                                const motifscan_fimo_options *fimo, motifscan_error *error)
{
    MS_REQUIRE(fimo, error);
    motifscan_fimo_options own;
    motifscan_fimo_options_init(&own, sizeof own);
    MS_TRY(ms_struct_take(&own, sizeof own, fimo, "motifscan_fimo_options", error));
    MS_REQUIRE(own.output, error);
    MS_TRY(
        ms_check_range("mode", own.mode, MOTIFSCAN_FIMO_FOLDER, MOTIFSCAN_FIMO_BEST_SITE, error));
    const bool text = own.mode == MOTIFSCAN_FIMO_TEXT;
    ms_fimo_options job = {.job = {.pseudocount = own.motif_pseudo,
                                   .output = own.mode == MOTIFSCAN_FIMO_FOLDER ? NULL : own.output,
                                   .threshold = {MOTIFSCAN_P_VALUE, own.thresh},
                                   .q_values = !text && !own.no_qvalue,
                                   .progress = own.on_progress,
                                   .progress_context = own.context},
                           .mode = own.mode,
                           .folder = own.output,
                           .threshold_q_values = own.qv_thresh != 0,
                           .max_strand = own.max_strand != 0,
                           .skip_matched_sequence = text && own.skip_matched_sequence,
                           .parse_coordinates = own.parse_genomic_coord != 0,
                           .command = __func__};
    MS_TRY(take_job(&job.job, motifs, &path, 1, options, error));
    job.job.background = own.bfile;
    return ms_job_fimo(&job, &motifs->list, NULL, error);
}
