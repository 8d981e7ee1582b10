#include "jobs/variants.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/common.h"

#include <stdio.h>

static ms_status run(ms_common *common, char **operands, ms_error *error)
{
    const char *const others[] = {operands[0], operands[2]};
    ms_common_take_sequences(common, operands + 1, 1);
    MS_TRY(ms_job_check_files(&common->job, others, MS_COUNT_OF(others), NULL, error));
    MS_TRY(ms_common_read_motifs(common, operands[0], error));
    const ms_variants_options options = {.job = common->job, .variants = operands[2]};
    ms_job_summary summary;
    MS_TRY(ms_job_variants(&options, &common->motifs, &summary, error));
    ms_terminal_clear(&common->terminal);
    if (!common->quiet)
        fprintf(stderr, "motifscan: rows: %lld, alleles: %lld, motifs: %lld; %.2f s on %s\n",
                (long long)summary.totals.rows, (long long)summary.totals.sequences,
                (long long)common->motifs.count, ms_now() - common->terminal.began, summary.device);
    return MS_OK;
}

ms_status ms_command_variants(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "variants",
        .operands = "MOTIFS REFERENCE VCF",
        .about =
            "Report the sites that variants create, destroy or change: a row for each allele and\n"
            "motif where REF or ALT has a hit. VCF may be gzipped, BCF, or '-'.",
        .examples =
            "  motifscan variants jaspar.txt hg38.fa calls.vcf.gz -o effects.tsv.gz --index\n"
            "  bcftools view -Ou -r chr8 all.bcf | motifscan variants ctcf.meme hg38.fa -\n",
        .fewest_operands = 3,
        .most_operands = 3};
    ms_common common;
    ms_common_start(&common, &syntax, MS_ALL_FLAGS);
    ms_drop_flag(&syntax, "regions");
    ms_drop_flag(&syntax, "center");
    ms_drop_flag(&syntax, "shard");
    ms_status status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = run(&common, arguments, error);
    ms_common_free(&common);
    return status;
}
