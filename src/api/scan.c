/* Sets of motifs, and scanning files with them. */
#include "jobs/scan.h"

#include "api/structs.h"
#include "jobs/reduce.h"
#include "motif/read.h"

struct motifscan_motifs {
    ms_motifs list;
};

motifscan_status motifscan_motifs_create(motifscan_motifs **motifs, motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    return MS_NEW(*motifs, 1, error);
}

void motifscan_motifs_free(motifscan_motifs *motifs)
{
    if (motifs)
        ms_motifs_free(&motifs->list);
    free(motifs);
}

motifscan_status motifscan_motifs_add_file(motifscan_motifs *motifs, const char *path,
                                           motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(path, error);
    const int64_t before = motifs->list.count;
    const ms_status status = ms_motifs_read(&motifs->list, path, NULL, error);
    while (status != MS_OK && motifs->list.count > before)
        free(motifs->list.at[--motifs->list.count].counts);
    return status;
}

static bool is_column(const double *counts)
{
    const double sum = ms_column_sum(counts);
    return counts[0] >= 0 && counts[1] >= 0 && counts[2] >= 0 && counts[3] >= 0 && sum > 0 &&
           isfinite(sum);
}

motifscan_status motifscan_motifs_add_counts(motifscan_motifs *motifs, const char *id,
                                             const char *name, const double *counts, int32_t width,
                                             motifscan_error *error)
{
    MS_REQUIRE(motifs, error);
    MS_REQUIRE(id, error);
    MS_REQUIRE(counts, error);
    if (!*id || strpbrk(id, " \t\r\n") || (name && strpbrk(name, "\r\n")))
        return MS_FAIL(error, ARGUMENT, "a motif's ID must be one word, and its name one line");
    if (width < 1 || width > MS_MAX_WIDTH || motifs->list.count >= MS_MAX_MOTIFS)
        return MS_FAIL(error, ARGUMENT,
                       "motif %.100s is past the limits: 1 to %d columns, and %d motifs", id,
                       MS_MAX_WIDTH, MS_MAX_MOTIFS);
    for (int k = 0; k < width; k++)
        if (!is_column(counts + 4 * (size_t)k))
            return MS_FAIL(error, ARGUMENT,
                           "motif %.100s: column %d is all zeros, or has a count that is negative "
                           "or not finite",
                           id, k + 1);
    return ms_motifs_add(&motifs->list, id, name, counts, width, error);
}

int64_t motifscan_motif_count(const motifscan_motifs *motifs)
{
    return motifs ? motifs->list.count : 0;
}

static const ms_motif *motif_at(const motifscan_motifs *motifs, int64_t motif)
{
    static const ms_motif none = {.width = -1};
    return motif >= 0 && motif < motifscan_motif_count(motifs) ? &motifs->list.at[motif] : &none;
}

const char *motifscan_motif_id(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->id;
}

const char *motifscan_motif_name(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->name;
}

int32_t motifscan_motif_width(const motifscan_motifs *motifs, int64_t motif)
{
    return motif_at(motifs, motif)->width;
}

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
