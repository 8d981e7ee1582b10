#include "jobs/discovered.h"

ms_status ms_job_as_discovered(ms_job_options *options, ms_discovered *discovered, const char *path,
                               const ms_motifs *motifs, ms_error *error)
{
    MS_TRY(ms_discovered_read(discovered, path, motifs, error));
    options->background = discovered->background;
    options->strands = MS_MIN(options->strands, discovered->strands);
    options->source.skip_masked |= discovered->skip_masked;
    options->threshold =
        (ms_threshold){MOTIFSCAN_MIN_SCORE, discovered->thresholds[0], discovered->thresholds};
    return MS_OK;
}
