/* The output formats, by name and by a file's ending. */
#ifndef MS_REPORT_FORMAT_H
#define MS_REPORT_FORMAT_H

#include "base/error.h"

typedef enum {
    MS_TSV,
    MS_BED,
    MS_GFF,
    MS_BEDGRAPH,
    MS_NPY,
    MS_MATRIX,
    MS_HTML,
    MS_FORMATS
} ms_format;

/* `name`, or where that is NULL the format that `path` ends with, or else TSV. `allowed` has a bit
 * for each format that the job, which messages call `job`, can write. */
ms_status ms_format_choose(const char *name, const char *path, unsigned allowed, const char *job,
                           ms_format *format, ms_error *error);

#endif
