#include "cli/common.h"

#include "io/words.h"
#include "motif/read.h"

#include <stdio.h>

static ms_status set_threshold(const ms_flag *flag, const char *value, ms_error *error)
{
    ms_common *common = flag->target;
    if (common->threshold_flag && common->threshold_flag != flag->name)
        return MS_FAIL(error, ARGUMENT, "--%s and --%s are both thresholds; give one",
                       common->threshold_flag, flag->name);
    common->threshold_flag = flag->name;
    ms_threshold *threshold = &common->job.threshold;
    threshold->kind = flag->name[0] == 'p'   ? MOTIFSCAN_P_VALUE
                      : flag->name[0] == 'm' ? MOTIFSCAN_MIN_SCORE
                                             : MOTIFSCAN_RELATIVE_SCORE;
    if (!ms_parse_real(value, &threshold->value))
        return MS_FAIL(error, ARGUMENT, "--%s takes a number, not '%.40s'", flag->name, value);
    return ms_threshold_check(*threshold, error);
}

static ms_status set_strands(const ms_flag *flag, const char *value, ms_error *error)
{
    MS_TRY(ms_set_choice(flag, value, error));
    *(int *)flag->target = 2 - *(int *)flag->target;
    return MS_OK;
}

static ms_status set_motif_format(const ms_flag *flag, const char *value, ms_error *error)
{
    MS_TRY(ms_motif_format_check(value, error));
    return ms_set_text(flag, value, error);
}

static ms_status set_shard(const ms_flag *flag, const char *value, ms_error *error)
{
    ms_job_options *job = flag->target;
    char copy[48], *rest = copy;
    int64_t shard, shards;
    snprintf(copy, sizeof copy, "%s", value);
    if (!ms_parse_integer(ms_next_field(&rest, "/"), &shard) || !ms_parse_integer(rest, &shards) ||
        shard < 1 || shard > shards || shards > INT32_MAX)
        return MS_FAIL(error, ARGUMENT,
                       "--shard takes I/N with I from 1 to N, such as 2/8, not '%.40s'", value);
    job->shard = (int)shard;
    job->shards = (int)shards;
    return MS_OK;
}

void ms_common_start(ms_common *common, ms_syntax *syntax, unsigned groups)
{
    *common = (ms_common){.job = ms_job_defaults()};
    ms_job_options *job = &common->job;
    /* clang-format off */
    const struct { unsigned group; ms_flag flag; } all[] = {
        {MS_OUTPUT_FLAG, {"output", 'o', "FILE", "default standard output; a name ending in .gz is BGZF",
            ms_set_text, &job->output, 0, 0}},
        {MS_INDEX_FLAG, {"index", 0, NULL, "also write a tabix index of a .gz output",
            ms_set_switch, &job->index, 0, 0}},
        {MS_THRESHOLD_FLAGS, {"p-value", 0, "P", "a hit has at most this p-value (default 1e-4)",
            set_threshold, common, 0, 0}},
        {MS_THRESHOLD_FLAGS, {"min-score", 0, "S", "or at least this score, in nats",
            set_threshold, common, 0, 0}},
        {MS_THRESHOLD_FLAGS, {"relative-score", 0, "F",
            "or at least this share of the way from a motif's\nworst score (0) to its best (1)",
            set_threshold, common, 0, 0}},
        {MS_MOTIF_FLAGS, {"motif", 0, "ID", "only this motif, by ID or name; may be repeated",
            ms_set_another, &common->motif_ids, 0, 0}},
        {MS_MOTIF_FLAGS | MS_MOTIF_FORMAT_FLAG, {"motif-format", 0, "FORMAT",
            "meme, jaspar, transfac, homer, hocomoco, cisbp,\nuniprobe, cluster-buster, table or iupac\n(default: told from the content)",
            set_motif_format, &common->motif_format, 0, 0}},
        {MS_MOTIF_FLAGS, {"pseudocount", 0, "C", "added to each column's counts (default 0.1)",
            ms_set_real, &job->pseudocount, 0, 1e100}},
        {MS_BACKGROUND_FLAGS, {"background", 0, "uniform|input|FILE|A,C,G,T",
            "default uniform; FILE is in MEME's format",
            ms_set_text, &job->background, 0, 0}},
        {MS_BACKGROUND_FLAGS, {"order", 0, "K", "Markov order for --background input (0 to 5)",
            ms_set_int, &job->order, 0, MS_MAX_ORDER}},
        {MS_SEQUENCE_FLAGS, {"strand", 0, "both|forward", "default both",
            set_strands, &job->strands, 0, 0}},
        {MS_SEQUENCE_FLAGS, {"skip-masked", 0, NULL, "lower-case bases are unknown",
            ms_set_switch, &job->source.skip_masked, 0, 0}},
        {MS_SEQUENCE_FLAGS, {"regions", 0, "BED", "only these intervals (BED or narrowPeak)",
            ms_set_text, &job->source.regions, 0, 0}},
        {MS_SEQUENCE_FLAGS, {"center", 0, "N", "the N bases around each one's summit or middle",
            ms_set_int64, &job->source.center, 1, 1e12}},
        {MS_SHARD_FLAGS, {"shard", 0, "I/N", "only the I-th of N parts of the input, from 1",
            set_shard, job, 0, 0}},
        {MS_SHARD_FLAGS, {"chunk-size", 0, "BASES", "bases that a thread takes at once (default: by job)",
            ms_set_int64, &job->chunk_bases, 1, 1 << 24}},
        {MS_DEVICE_FLAG, {"device", 0, "auto|cpu|cuda|cuda:N",
            "default auto: whichever finishes this job sooner",
            ms_set_text, &job->device, 0, 0}},
        {MS_RUN_FLAGS, {"threads", 't', "N", "default: the cores that this process may use",
            ms_set_int, &job->threads, 0, MS_MAX_THREADS}},
        {MS_RUN_FLAGS, {"quiet", 'q', NULL, "no progress and no summary",
            ms_set_switch, &common->quiet, 0, 0}},
    };
    /* clang-format on */
    for (int i = 0; i < MS_COUNT_OF(all); i++)
        if (groups & all[i].group)
            ms_add_flag(syntax, all[i].flag);
}

void ms_common_free(ms_common *common)
{
    ms_terminal_clear(&common->terminal);
    ms_motifs_free(&common->motifs);
    free(common->motif_ids.at);
}

void ms_common_take_sequences(ms_common *common, char **paths, int count)
{
    ms_job_options *job = &common->job;
    ms_terminal_start(&common->terminal, common->quiet);
    job->source.paths = (const char *const *)paths;
    job->source.path_count = count;
    job->source.warner = ms_terminal_warner(&common->terminal);
    job->progress = ms_terminal_progress;
    job->progress_context = &common->terminal;
    /* Rows and a progress bar would garble each other on one screen. */
    if (!job->output || strcmp(job->output, "-") == 0)
        ms_terminal_share_with_output(&common->terminal);
}

ms_status ms_common_read_motifs(ms_common *common, const char *path, ms_error *error)
{
    common->job.motif_path = path;
    MS_TRY(ms_job_check_files(&common->job, &path, 1, common->job.output, error));
    MS_TRY(ms_motifs_read_as(&common->motifs, path, common->motif_format,
                             &common->job.source.warner, error));
    if (common->motif_ids.count == 0)
        return MS_OK;
    return ms_motifs_select(&common->motifs, common->motif_ids.at, (int)common->motif_ids.count,
                            error);
}
