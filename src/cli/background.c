#include "cli/commands.h"
#include "cli/common.h"
#include "jobs/estimate.h"

ms_status ms_command_background(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "background",
        .operands = "SEQUENCES...",
        .about = "Estimate a Markov model from sequences, and write it in MEME's background\n"
                 "format, for --background FILE.",
        .examples = "  motifscan background hg38.fa -o hg38.bg\n"
                    "  motifscan background hg38.fa --regions promoters.bed --order 2\n",
        .fewest_operands = 1,
        .most_operands = INT32_MAX};
    ms_common common;
    ms_add_flag(&syntax, (ms_flag){"order", 0, "K", "bases of context, 0 to 5 (default 0)",
                                   ms_set_int, &common.job.order, 0, MS_MAX_ORDER});
    ms_common_start(&common, &syntax, MS_OUTPUT_FLAG | MS_SEQUENCE_FLAGS | MS_RUN_FLAGS);
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0) {
        ms_common_take_sequences(&common, arguments, count);
        status = ms_job_estimate(&common.job, error);
    }
    ms_common_free(&common);
    return status;
}
