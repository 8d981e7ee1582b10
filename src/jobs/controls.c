#include "jobs/controls.h"

#include "sequence/collect.h"

ms_status ms_controls_check(const ms_source_options *input, const char *path, const char *regions,
                            ms_error *error)
{
    if (regions && !path && !input->regions)
        return MS_FAIL(error, ARGUMENT,
                       "--control-regions needs a genome: give --regions, or --control GENOME");
    return MS_OK;
}

ms_status ms_controls_read(const ms_source_options *input, const char *path, const char *regions,
                           ms_sequences *sequences, ms_error *error)
{
    ms_source_options options = *input;
    options.regions = regions;
    options.regions_copy = 0;
    options.center = regions ? input->center : 0;
    options.rereadable = false;
    if (path) {
        options.paths = &path;
        options.first_copy = 0;
    }
    return ms_collect_files(&options, sequences, error);
}
