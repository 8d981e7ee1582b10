#include "jobs/convert.h"

#include "io/file.h"
#include "io/output.h"
#include "motif/write.h"
#include "report/logo.h"

#include <strings.h>

static const struct {
    const char *name;
    ms_motif_writer *write;
    const char *endings[4];
} FORMATS[] = {
    {"meme", ms_write_meme, {"meme"}},
    {"jaspar", ms_write_jaspar, {"jaspar"}},
    {"homer", ms_write_homer, {"homer", "motif", "motifs"}},
    {"transfac", ms_write_transfac, {"transfac", "tf"}},
    {"svg", ms_motifs_format_svg, {"svg"}},
};

ms_status ms_motifs_format(const ms_motifs *motifs, const char *format, bool rna, ms_text *text,
                           ms_error *error)
{
    for (int i = 0; i < MS_COUNT_OF(FORMATS); i++)
        if (strcasecmp(format, FORMATS[i].name) == 0)
            return FORMATS[i].write(motifs, rna, text, error);
    return MS_FAIL(error, ARGUMENT, "motifs are written as " MS_CONVERT_FORMATS ", not '%.40s'",
                   format);
}

ms_status ms_job_convert(const ms_motifs *motifs, const char *to, bool rna, const char *output,
                         ms_error *error)
{
    for (int i = 0; !to && i < MS_COUNT_OF(FORMATS); i++)
        for (const char *const *ending = FORMATS[i].endings; *ending; ending++)
            to = ms_path_has_format(output, *ending) ? FORMATS[i].name : to;
    if (!to)
        return MS_FAIL(error, ARGUMENT, "convert needs --to " MS_CONVERT_FORMATS);
    ms_text text = {0};
    ms_status status = ms_motifs_format(motifs, to, rna, &text, error);
    if (status == MS_OK)
        status = ms_output_save(output, &text, error);
    free(text.at);
    return status;
}
