#include "jobs/convert.h"

#include "io/output.h"
#include "motif/write_meme.h"
#include "report/logo.h"

#include <string.h>

static ms_status format_meme(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error)
{
    const ms_meme_header header = {{0.25, 0.25, 0.25, 0.25}, rna ? 1 : 2, rna};
    MS_TRY(ms_meme_format_header(&header, text, error));
    for (int64_t i = 0; i < motifs->count; i++)
        MS_TRY(ms_meme_format_motif(&motifs->at[i], "0", text, error));
    return MS_OK;
}

static const struct {
    const char *name;
    ms_status (*format)(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error);
} FORMATS[] = {{"meme", format_meme}, {"svg", ms_motifs_format_svg}};

ms_status ms_job_convert(const ms_motifs *motifs, const char *to, bool rna, const char *output,
                         ms_error *error)
{
    const char *ending = output ? strrchr(output, '.') : NULL;
    const char *name = to ? to : ending ? ending + 1 : "";
    for (int i = 0; i < MS_COUNT_OF(FORMATS); i++) {
        if (strcmp(name, FORMATS[i].name) != 0)
            continue;
        ms_text text = {0};
        ms_status status = FORMATS[i].format(motifs, rna, &text, error);
        if (status == MS_OK)
            status = ms_output_save(output, &text, error);
        free(text.at);
        return status;
    }
    return to ? MS_FAIL(error, ARGUMENT, "--to takes meme|svg, not '%.40s'", to)
              : MS_FAIL(error, ARGUMENT, "convert needs --to meme|svg");
}
