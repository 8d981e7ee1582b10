#include "jobs/options.h"

#include "io/file.h"
#include "io/input.h"
#include "motif/read.h"

enum { TABLES = 2 }; /* the regions and the background */

ms_job_options ms_job_defaults(void)
{
    return (ms_job_options){.pseudocount = MS_DEFAULT_PSEUDOCOUNT,
                            .strands = 2,
                            .threshold = {MOTIFSCAN_P_VALUE, MS_DEFAULT_P_VALUE, NULL}};
}

bool ms_job_estimates(const ms_job_options *options)
{
    return options->background && strcmp(options->background, "input") == 0;
}

static ms_status check_shard(const ms_job_options *options, ms_error *error)
{
    if (options->shards == 0 && options->shard == 0)
        return MS_OK;
    if (options->shard < 1 || options->shard > options->shards)
        return MS_FAIL(error, ARGUMENT, "there is no shard %d of %d; they count from 1",
                       options->shard, options->shards);
    if (options->q_values)
        return MS_FAIL(error, ARGUMENT,
                       "--shard cannot give --q-values, which need the whole input");
    if (ms_job_estimates(options))
        return MS_FAIL(
            error, ARGUMENT,
            "--shard cannot use --background input; run 'motifscan background' first, and "
            "give every shard that file");
    for (int i = 0; i < options->source.path_count; i++)
        if (ms_origin_is_pipe(&(ms_origin){.path = options->source.paths[i]}))
            return MS_FAIL(error, ARGUMENT, "--shard needs files, and %s is a pipe",
                           ms_display_name(options->source.paths[i]));
    return MS_OK;
}

/* The files of sequences, the regions, the background and then the others. It may be NULL. */
static const char *input_at(const ms_job_options *options, const char *const *others, int index)
{
    const char *const tables[TABLES] = {options->source.regions, options->background};
    if (index < options->source.path_count)
        return options->source.paths[index];
    index -= options->source.path_count;
    return index < TABLES ? tables[index] : others[index - TABLES];
}

const char *ms_job_input_replaced(const ms_job_options *options, const char *const *others,
                                  int count, const char *output)
{
    for (int i = 0; output && i < options->source.path_count + TABLES + count; i++) {
        const char *input = input_at(options, others, i);
        if (input && ms_file_is_same(output, input))
            return input;
    }
    return NULL;
}

ms_status ms_job_check_files(const ms_job_options *options, const char *const *others, int count,
                             const char *output, ms_error *error)
{
    for (int i = 0, piped = 0; i < options->source.path_count + TABLES + count; i++) {
        const char *input = input_at(options, others, i);
        if (input && strcmp(input, "-") == 0 && ++piped > 1)
            return MS_FAIL(error, ARGUMENT, "only one input can be '-', standard input");
    }
    if (ms_job_input_replaced(options, others, count, output))
        return MS_FAIL(error, ARGUMENT, "%s is both an input and the output", output);
    return options->motif_path ? ms_motifs_check_output(options->motif_path, output, error) : MS_OK;
}

ms_status ms_job_check_options(ms_job_options *options, ms_error *error)
{
    if (options->strands != 1 && options->strands != 2)
        return MS_FAIL(error, ARGUMENT, "strands must be 1 or 2, not %d", options->strands);
    if (!(options->pseudocount >= 0 && options->pseudocount <= 1e100))
        return MS_FAIL(error, ARGUMENT, "the pseudocount must be 0 or more, not %g",
                       options->pseudocount);
    if (options->order < 0 || options->order > MS_MAX_ORDER)
        return MS_FAIL(error, ARGUMENT, "the order must be from 0 to %d", MS_MAX_ORDER);
    if (options->order > 0 && !ms_job_estimates(options))
        return MS_FAIL(error, ARGUMENT, "--order goes with --background input");
    if (options->source.center < 0 || (options->source.center > 0 && !options->source.regions))
        return MS_FAIL(error, ARGUMENT,
                       "--center takes a positive length, and goes with --regions");
    if (options->index && !ms_path_is_compressed(options->output))
        return MS_FAIL(error, ARGUMENT, "--index needs an output file whose name ends in .gz");
    MS_TRY(ms_threshold_check(options->threshold, error));
    MS_TRY(check_shard(options, error));
    MS_TRY(ms_job_check_files(options, NULL, 0, options->output, error));
    return ms_resolve_threads(&options->threads, error);
}
