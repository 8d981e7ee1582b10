#include "jobs/scan.h"

#include "cli/commands.h"
#include "cli/common.h"
#include "jobs/discovered.h"

static ms_status run(ms_common *common, ms_discovered *discovered, char **operands, int count,
                     ms_error *error)
{
    if (discovered && (common->threshold_flag || common->job.background ||
                       common->job.pseudocount != MS_DEFAULT_PSEUDOCOUNT))
        return MS_FAIL(error, ARGUMENT,
                       "--as-discovered sets the thresholds, the background and the pseudocount; "
                       "leave those options out");
    ms_common_take_sequences(common, operands + 1, count - 1);
    MS_TRY(ms_common_read_motifs(common, operands[0], error));
    if (discovered)
        MS_TRY(ms_job_as_discovered(&common->job, discovered, operands[0], &common->motifs, error));
    ms_job_summary summary;
    MS_TRY(ms_job_scan(&common->job, &common->motifs, NULL, &summary, error));
    ms_terminal_summary(&common->terminal, &summary, common->motifs.count, "hit");
    return MS_OK;
}

ms_status ms_command_scan(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "scan",
        .operands = "MOTIFS SEQUENCES...",
        .about = "Report every window of some sequences that passes a threshold for one of some\n"
                 "motifs, with its exact p-value. '-' is standard input.",
        .examples =
            "  motifscan scan jaspar.txt hg38.fa -o hits.tsv.gz --index\n"
            "  motifscan scan ctcf.meme hg38.fa --regions peaks.narrowPeak --center 100 "
            "--q-values\n"
            "  motifscan scan jaspar.txt hg38.fa --p-value 1e-5 --shard 3/16 -o part3.bed\n",
        .fewest_operands = 2,
        .most_operands = INT32_MAX};
    ms_common common;
    ms_discovered discovered = {0};
    bool as_discovered = false;
    ms_add_flag(&syntax, (ms_flag){"as-discovered", 0, NULL,
                                   "use the thresholds, background and strands that\n"
                                   "'motifscan discover' recorded in MOTIFS",
                                   ms_set_switch, &as_discovered, 0, 0});
    ms_add_flag(&syntax,
                (ms_flag){"q-values", 0, NULL, "add each motif's Benjamini-Hochberg q-values",
                          ms_set_switch, &common.job.q_values, 0, 0});
    ms_add_flag(&syntax,
                (ms_flag){"format", 0, "tsv|bed|gff3", "default from the output's name, else tsv",
                          ms_set_text, &common.job.format, 0, 0});
    ms_common_start(&common, &syntax, MS_ALL_FLAGS);
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = run(&common, as_discovered ? &discovered : NULL, arguments, count, error);
    ms_discovered_free(&discovered);
    ms_common_free(&common);
    return status;
}
