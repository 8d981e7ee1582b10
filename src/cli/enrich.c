#include "jobs/enrich.h"

#include "cli/commands.h"
#include "cli/common.h"

static ms_status run(ms_common *common, ms_enrich_options *options, char **operands,
                     ms_error *error)
{
    const char *const others[] = {operands[0], options->control, options->control_regions};
    ms_common_take_sequences(common, operands + 1, 1);
    MS_TRY(ms_job_check_files(&common->job, others, MS_COUNT_OF(others), NULL, error));
    MS_TRY(ms_common_read_motifs(common, operands[0], error));
    options->job = common->job;
    options->fixed_threshold = common->threshold_flag != NULL;
    ms_job_summary summary;
    MS_TRY(ms_job_enrich(options, &common->motifs, &summary, error));
    ms_terminal_summary(&common->terminal, &summary, common->motifs.count, "row");
    return MS_OK;
}

ms_status ms_command_enrich(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "enrich",
        .operands = "MOTIFS SEQUENCES",
        .about =
            "Rank known motifs by how much more they occur in some sequences than in controls.\n"
            "Each motif gets the threshold that tells the two apart best, and a p-value that\n"
            "accounts for that choice, unless a threshold is given.",
        .examples =
            "  motifscan enrich jaspar.txt peaks.fa -o enriched.html\n"
            "  motifscan enrich jaspar.txt bound.fa --control unbound.fa | head\n"
            "  motifscan enrich jaspar.txt hg38.fa --regions up.bed --control-regions down.bed "
            "--center 200\n",
        .fewest_operands = 2,
        .most_operands = 2};
    ms_common common;
    ms_enrich_options options = ms_enrich_defaults();
    int64_t seed = (int64_t)options.seed;
    /* clang-format off */
    const ms_flag flags[] = {
        {"control", 0, "FILE", "sequences to compare against (default: shuffles)",
            ms_set_text, (void *)&options.control, 0, 0},
        {"control-regions", 0, "BED", "or intervals, on --control or else on SEQUENCES",
            ms_set_text, (void *)&options.control_regions, 0, 0},
        {"seed", 0, "S", "of the shuffles (default 1)",
            ms_set_int64, &seed, 0, 0x1p53},
        {"format", 0, "tsv|html", "default from the output's name, else tsv",
            ms_set_text, (void *)&common.job.format, 0, 0},
    };
    /* clang-format on */
    ms_add_flags(&syntax, flags, MS_COUNT_OF(flags));
    ms_common_start(&common, &syntax, MS_ALL_FLAGS & ~(MS_INDEX_FLAG | MS_SHARD_FLAGS));
    ms_reword_flag(&syntax, "p-value", "a fixed threshold: a site has at most this p-value");
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    options.seed = (uint64_t)seed;
    if (status == MS_OK && count >= 0)
        status = run(&common, &options, arguments, error);
    ms_common_free(&common);
    return status;
}
