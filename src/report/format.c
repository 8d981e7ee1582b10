#include "report/format.h"

#include "base/memory.h"
#include "io/file.h"

#include <stdio.h>
#include <strings.h>

/* The first MS_FORMATS are each format's own name. */
static const struct {
    const char *name;
    ms_format format;
} NAMES[] = {{"tsv", MS_TSV}, {"bed", MS_BED},       {"gff3", MS_GFF},    {"bedgraph", MS_BEDGRAPH},
             {"npy", MS_NPY}, {"matrix", MS_MATRIX}, {"html", MS_HTML},   {"htm", MS_HTML},
             {"gff", MS_GFF}, {"bg", MS_BEDGRAPH},   {"bdg", MS_BEDGRAPH}};

ms_status ms_format_choose(const char *name, const char *path, unsigned allowed, const char *job,
                           ms_format *format, ms_error *error)
{
    *format = name ? MS_FORMATS : MS_TSV;
    for (int i = 0; i < MS_COUNT_OF(NAMES); i++)
        if (name ? strcasecmp(name, NAMES[i].name) == 0 : ms_path_has_format(path, NAMES[i].name))
            *format = NAMES[i].format;
    if (allowed >> *format & 1)
        return MS_OK;
    char choices[64] = "";
    for (int i = 0, length = 0; i < MS_FORMATS; i++)
        if (allowed >> i & 1)
            length += snprintf(choices + length, sizeof choices - length, "%s%s",
                               length ? ", " : "", NAMES[i].name);
    return MS_FAIL(error, ARGUMENT, "%s cannot be written as '%.40s'; --format may be %s", job,
                   name ? name : NAMES[*format].name, choices);
}
