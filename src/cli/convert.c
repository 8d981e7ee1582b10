#include "jobs/convert.h"

#include "cli/commands.h"
#include "cli/common.h"

ms_status ms_command_convert(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {.name = "convert",
                        .operands = "MOTIFS",
                        .about = "Write motifs in another format, or draw their logos.",
                        .examples =
                            "  motifscan convert jaspar.txt --to meme > jaspar.meme\n"
                            "  motifscan convert folder_of_motifs -o library.jaspar\n"
                            "  motifscan convert out/motifs.meme --motif motif-1 -o logo.svg\n",
                        .fewest_operands = 1,
                        .most_operands = 1};
    ms_common common;
    const char *to = NULL;
    bool rna = false;
    ms_add_flag(&syntax, (ms_flag){"to", 0, MS_CONVERT_FORMATS, "default from the output's name",
                                   ms_set_text, (void *)&to, 0, 0});
    ms_add_flag(&syntax, (ms_flag){"rna", 0, NULL, "write U for T", ms_set_switch, &rna, 0, 0});
    ms_add_flag(&syntax,
                (ms_flag){"motif", 0, "ID", "only this motif, by ID or name; may be repeated",
                          ms_set_another, &common.motif_ids, 0, 0});
    ms_common_start(&common, &syntax, MS_OUTPUT_FLAG | MS_MOTIF_FORMAT_FLAG);
    common.job.source.warner = ms_terminal_warner(&common.terminal);
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = ms_common_read_motifs(&common, arguments[0], error);
    if (status == MS_OK && count >= 0)
        status = ms_job_convert(&common.motifs, to, rna, common.job.output, error);
    ms_common_free(&common);
    return status;
}
