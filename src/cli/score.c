#include "cli/commands.h"
#include "cli/common.h"
#include "jobs/reduce.h"
#include "jobs/windows.h"

enum { NO_REDUCTION = -1 };

static ms_status run(ms_common *common, int reduction, char **operands, int count, ms_error *error)
{
    if (common->threshold_flag && reduction != MS_REDUCE_COUNT)
        return MS_FAIL(error, ARGUMENT, "--%s goes with --reduce count, or with 'motifscan scan'",
                       common->threshold_flag);
    ms_common_take_sequences(common, operands + 1, count - 1);
    MS_TRY(ms_common_read_motifs(common, operands[0], error));
    ms_job_summary summary;
    MS_TRY(reduction == NO_REDUCTION
               ? ms_job_windows(&common->job, &common->motifs, &summary, error)
               : ms_job_reduce(&common->job, &common->motifs, reduction, NULL, &summary, error));
    ms_terminal_summary(&common->terminal, &summary, common->motifs.count, "row");
    return MS_OK;
}

ms_status ms_command_score(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "score",
        .operands = "MOTIFS SEQUENCES...",
        .about = "Score every window of some sequences against some motifs, in nats, or\n"
                 "reduce the scores to one for each sequence and motif. '-' is standard input.",
        .examples =
            "  motifscan score ctcf.meme peaks.fa\n"
            "  motifscan score jaspar.txt chrX.fa.gz --motif MA0139.2 -o ctcf.bedgraph\n"
            "  motifscan score jaspar.txt hg38.fa --regions peaks.bed --reduce best -o best.npy\n",
        .fewest_operands = 2,
        .most_operands = INT32_MAX};
    ms_common common;
    int reduction = NO_REDUCTION;
    ms_add_flag(&syntax,
                (ms_flag){"reduce", 0, "best|occupancy|count",
                          "the best window, ln of the sum of exp(score),\nor the number of hits",
                          ms_set_choice, &reduction, 0, 0});
    ms_add_flag(&syntax, (ms_flag){"format", 0, "tsv|bedgraph|npy|matrix",
                                   "default from the output's name, else tsv", ms_set_text,
                                   &common.job.format, 0, 0});
    ms_common_start(&common, &syntax, MS_ALL_FLAGS);
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = run(&common, reduction, arguments, count, error);
    ms_common_free(&common);
    return status;
}
