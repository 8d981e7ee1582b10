#include "jobs/estimate.h"

#include "sequence/background_file.h"

static ms_status run(ms_job *job, ms_output *output, ms_text *text, ms_error *error)
{
    const ms_background *background = &job->background;
    MS_TRY(ms_text_printf(
        text, error, "# Markov frequencies up to order %d, %s\n", background->order,
        job->options.strands == 2 ? "averaged over both strands" : "of the forward strand"));
    MS_TRY(ms_background_format(background, text, error));
    MS_TRY(ms_output_write(output, text->at, text->count, error));
    return ms_output_commit(output, error);
}

ms_status ms_job_estimate(const ms_job_options *options, ms_error *error)
{
    ms_job_options estimating = *options;
    estimating.background = "input";
    estimating.device = "cpu";
    ms_job job;
    ms_output *output;
    MS_TRY(ms_output_open(options->output, &output, error));
    ms_text text = {0};
    /* Overlapping regions count once, unless they are to be read on their own strands. */
    const ms_job_needs needs = {.by_sequence = options->strands == 1};
    ms_status status = ms_job_open(&job, &estimating, &(ms_motifs){0}, needs, error);
    if (status == MS_OK)
        status = run(&job, output, &text, error);
    free(text.at);
    ms_job_close(&job, NULL);
    ms_output_close(output);
    return status;
}
