/* Scanning files with a set of motifs. */
#include "jobs/scan.h"

#include "api/motifs.h"
#include "jobs/reduce.h"

void motifscan_scan_options_init(motifscan_scan_options *scan, size_t size)
{
    const motifscan_scan_options defaults = {.threshold = MS_DEFAULT_P_VALUE,
                                             .pseudocount = MS_DEFAULT_PSEUDOCOUNT};
    ms_struct_give(scan, size, &defaults, sizeof defaults);
}

static ms_job_options job_options(const char *const *paths, int path_count,
                                  const motifscan_options *options,
                                  const motifscan_scan_options *scan)
{
    return (ms_job_options){.source = {.paths = paths,
                                       .path_count = path_count,
                                       .skip_masked = options->skip_masked != 0,
                                       .threads = 1, /* htslib's inflating threads could print */
                                       .regions = scan->regions,
                                       .center = scan->center,
                                       .warner = {options->warn, options->warn_context}},
                            .background = options->background,
                            .pseudocount = scan->pseudocount,
                            .strands = options->strands,
                            .device = options->device,
                            .threads = options->threads,
                            .shard = scan->shard,
                            .shards = scan->shards,
                            .output = scan->output,
                            .format = scan->format,
                            .index = scan->index != 0,
                            .threshold = {scan->threshold_kind, scan->threshold},
                            .q_values = scan->q_values != 0,
                            .progress = scan->on_progress,
                            .progress_context = scan->context};
}

motifscan_status motifscan_scan(const motifscan_motifs *motifs, const char *const *paths,
                                int32_t path_count, const motifscan_options *options,
                                const motifscan_scan_options *scan, motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(paths, error);
    MS_REQUIRE(scan, error);
    for (int32_t i = 0; i < path_count; i++)
        MS_REQUIRE(paths[i], error);
    if (path_count < 1 || motifs->list.count == 0)
        return MS_FAIL(error, ARGUMENT, "a scan needs at least one motif and one file");
    motifscan_options general;
    motifscan_scan_options own;
    motifscan_scan_options_init(&own, sizeof own);
    MS_TRY(ms_options_take(&general, options, error));
    MS_TRY(ms_struct_take(&own, sizeof own, scan, "motifscan_scan_options", error));
    if ((own.on_hits != NULL) + (own.on_counts != NULL) + (own.output != NULL) != 1)
        return MS_FAIL(error, ARGUMENT,
                       "a scan needs exactly one of on_hits, on_counts and output");
    const ms_job_options job = job_options(paths, path_count, &general, &own);
    if (own.on_counts)
        return ms_job_reduce(&job, &motifs->list, MS_REDUCE_COUNT,
                             &(ms_count_callback){own.on_counts, own.context}, NULL, error);
    const ms_hit_callback callback = {own.on_hits, own.context};
    return ms_job_scan(&job, &motifs->list, own.on_hits ? &callback : NULL, NULL, error);
}
