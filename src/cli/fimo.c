#include "jobs/fimo.h"

#include "cli/commands.h"
#include "cli/common.h"

#include <stdio.h>

typedef struct {
    ms_common common;
    ms_fimo_options options;
    bool text, best_site, no_q_values, forward_only, version;
    int verbosity;
    double ignored;
    ms_text command;
} fimo_call;

static ms_status set_folder(const ms_flag *flag, const char *value, ms_error *error)
{
    (void)error;
    ms_fimo_options *options = flag->target;
    options->folder = value;
    options->keep_folder = strcmp(flag->name, "o") == 0;
    return MS_OK;
}

static ms_status clear_switch(const ms_flag *flag, const char *value, ms_error *error)
{
    (void)value;
    (void)error;
    *(bool *)flag->target = false;
    return MS_OK;
}

static ms_status refuse_priors(const ms_flag *flag, const char *value, ms_error *error)
{
    (void)value;
    return MS_FAIL(error, ARGUMENT,
                   "--%s: position-specific priors are not supported; that needs FIMO itself",
                   flag->name);
}

static void add_flags(ms_syntax *syntax, fimo_call *call)
{
    ms_fimo_options *options = &call->options;
    ms_job_options *job = &call->common.job;
    /* clang-format off */
    const ms_flag flags[] = {
        {"oc", 0, "FOLDER", "where the results go (default fimo_out)", set_folder, options, 0, 0},
        {"o", 0, "FOLDER", "the same, but it must not exist", set_folder, options, 0, 0},
        {"text", 0, NULL, "only a table, without q-values, on standard output",
            ms_set_switch, &call->text, 0, 0},
        {"skip-matched-sequence", 0, NULL, "as --text, with an empty last column",
            ms_set_switch, &options->skip_matched_sequence, 0, 0},
        {"best-site", 0, NULL, "only each motif's best hit in each sequence, as\nnarrowPeak on standard output",
            ms_set_switch, &call->best_site, 0, 0},
        {"thresh", 0, "P", "a hit has at most this p-value (default 1e-4)",
            ms_set_real, &job->threshold.value, 0, 1e100},
        {"qv-thresh", 0, NULL, "and at most that q-value",
            ms_set_switch, &options->threshold_q_values, 0, 0},
        {"no-qvalue", 0, NULL, "no q-values", ms_set_switch, &call->no_q_values, 0, 0},
        {"bfile", 0, "FILE|--nrdb--|--uniform--|--motif--", "the background (default --nrdb--)",
            ms_set_text, (void *)&job->background, 0, 0},
        {"bgfile", 0, "FILE", "the same", ms_set_text, (void *)&job->background, 0, 0},
        {"motif", 0, "ID", "only this motif; may be repeated",
            ms_set_another, &call->common.motif_ids, 0, 0},
        {"motif-pseudo", 0, "C", "added to each column's counts (default 0.1)",
            ms_set_real, &job->pseudocount, 0, 1e100},
        {"norc", 0, NULL, "only the forward strand", ms_set_switch, &call->forward_only, 0, 0},
        {"max-strand", 0, NULL, "only each window's better strand",
            ms_set_switch, &options->max_strand, 0, 0},
        {"parse-genomic-coord", 0, NULL, "take names and coordinates from headers such as chr1:100-200",
            ms_set_switch, &options->parse_coordinates, 0, 0},
        {"no-pgc", 0, NULL, "do not (the default)", clear_switch, &options->parse_coordinates, 0, 0},
        {"max-stored-scores", 0, "N", "ignored: no hit is ever dropped",
            ms_set_real, &call->ignored, 0, 1e100},
        {"psp", 0, "FILE", "not supported", refuse_priors, NULL, 0, 0},
        {"prior-dist", 0, "FILE", "not supported", refuse_priors, NULL, 0, 0},
        {"alpha", 0, "A", "ignored, as it is without priors", ms_set_real, &call->ignored, 0, 1},
        {"verbosity", 0, "1-5", "1 is as --quiet (default 2)", ms_set_int, &call->verbosity, 1, 5},
        {"version", 0, NULL, "show the version of FIMO that this follows",
            ms_set_switch, &call->version, 0, 0},
    };
    /* clang-format on */
    ms_add_flags(syntax, flags, MS_COUNT_OF(flags));
}

static ms_status run(fimo_call *call, char **operands, int count, ms_error *error)
{
    ms_common *common = &call->common;
    ms_fimo_options *options = &call->options;
    if (call->version) {
        printf("%s (motifscan %s)\n", MS_FIMO_VERSION, motifscan_version());
        return MS_OK;
    }
    if (count != 2)
        return MS_FAIL(error, ARGUMENT, "fimo takes MOTIFS SEQUENCES; see 'motifscan fimo --help'");
    const bool text = call->text || options->skip_matched_sequence;
    common->quiet |= call->verbosity == 1;
    ms_common_take_sequences(common, operands + 1, 1);
    MS_TRY(ms_common_read_motifs(common, operands[0], error));
    options->mode = call->best_site ? MOTIFSCAN_FIMO_BEST_SITE
                    : text          ? MOTIFSCAN_FIMO_TEXT
                                    : MOTIFSCAN_FIMO_FOLDER;
    options->command = call->command.at;
    options->job = common->job;
    options->job.threshold.value = MS_MIN(common->job.threshold.value, 1);
    options->job.strands = call->forward_only ? 1 : 2;
    options->job.q_values = !text && !call->no_q_values;
    ms_job_summary summary;
    MS_TRY(ms_job_fimo(options, &common->motifs, &summary, error));
    ms_terminal_summary(&common->terminal, &summary, common->motifs.count, "hit");
    return MS_OK;
}

ms_status ms_command_fimo(char **arguments, int count, ms_error *error)
{
    ms_syntax syntax = {
        .name = "fimo",
        .operands = "MOTIFS SEQUENCES",
        .about = "Scan with the flags, the arithmetic and the files of the MEME Suite's FIMO. A "
                 "link to\n"
                 "motifscan that is named fimo runs this command.",
        .examples =
            "  motifscan fimo --oc out motifs.meme promoters.fa\n"
            "  motifscan fimo --text --bfile --uniform-- --thresh 1e-5 jaspar.meme hg38.fa.gz\n",
        .most_operands = INT32_MAX,
        .single_dashes = true};
    fimo_call call = {.options = ms_fimo_defaults()};
    add_flags(&syntax, &call);
    ms_common_start(&call.common, &syntax,
                    MS_MOTIF_FORMAT_FLAG | MS_SHARD_FLAGS | MS_DEVICE_FLAG | MS_RUN_FLAGS);
    ms_drop_flag(&syntax, "shard");
    ms_status status = ms_text_printf(&call.command, error, "fimo");
    for (int i = 0; i < count && status == MS_OK; i++)
        status = ms_text_printf(&call.command, error, " %s", arguments[i]);
    if (status == MS_OK)
        status = ms_parse_flags(&syntax, arguments, &count, error);
    if (status == MS_OK && count >= 0)
        status = run(&call, arguments, count, error);
    ms_common_free(&call.common);
    free(call.command.at);
    return status;
}
