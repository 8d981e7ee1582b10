#include "report/npy.h"

#include <stdio.h>
#include <string.h>

/* Fixed, so that the header can be written again when the shape is known. */
enum { HEADER_BYTES = 128, PREAMBLE_BYTES = 10, LABEL_BUFFER = 1 << 16 };

bool ms_npy_can_wait(const ms_output *array)
{
    return ms_output_is_file(array) && !ms_output_is_compressed(array);
}

static void format_header(const ms_npy *npy, int64_t rows, char header[static HEADER_BYTES])
{
    static const char preamble[PREAMBLE_BYTES] = {
        (char)0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - PREAMBLE_BYTES, 0};
    static const char *const last_axis[] = {"", ", 1", ", 2"};
    memcpy(header, preamble, PREAMBLE_BYTES);
    const int end = PREAMBLE_BYTES +
                    snprintf(header + PREAMBLE_BYTES, HEADER_BYTES - PREAMBLE_BYTES,
                             "{'descr': '<f4', 'fortran_order': False, 'shape': (%lld, %lld%s), }",
                             (long long)rows, (long long)npy->motifs, last_axis[npy->strands]);
    memset(header + end, ' ', HEADER_BYTES - end);
    header[HEADER_BYTES - 1] = '\n';
}

static ms_status start_labels(ms_npy *npy, const char *path, const ms_motifs *motifs,
                              ms_error *error)
{
    ms_text *text = &npy->text;
    MS_TRY(ms_text_printf(text, error, "%s.tsv", path));
    MS_TRY(ms_output_open_beside(npy->array, text->at, &npy->labels, error));
    text->count = 0;
    MS_TRY(ms_text_printf(text, error, "#axis\tindex\tcount\tlabel\tstart\tend\tname\n"));
    for (int64_t i = 0; i < motifs->count; i++)
        MS_TRY(ms_text_printf(text, error, "motif\t%lld\t1\t%s\t.\t.\t%s\n", (long long)i,
                              motifs->at[i].id, motifs->at[i].name));
    for (int strand = 0; strand < npy->strands; strand++)
        MS_TRY(ms_text_printf(text, error, "strand\t%d\t1\t%c\t.\t.\t.\n", strand, "+-"[strand]));
    return MS_OK;
}

ms_status ms_npy_start(ms_npy *npy, ms_output *array, const char *path, int64_t rows,
                       const ms_motifs *motifs, int strands, ms_error *error)
{
    char header[HEADER_BYTES];
    *npy = (ms_npy){.array = array, .motifs = motifs->count, .strands = strands};
    format_header(npy, rows, header);
    MS_TRY(ms_output_write(array, header, HEADER_BYTES, error));
    return ms_output_is_file(array) ? start_labels(npy, path, motifs, error) : MS_OK;
}

static ms_status flush_labels(ms_npy *npy, ms_error *error)
{
    MS_TRY(ms_output_write(npy->labels, npy->text.at, npy->text.count, error));
    npy->text.count = 0;
    return MS_OK;
}

ms_status ms_npy_label(ms_npy *npy, int64_t first, int64_t count, const char *name, int64_t start,
                       int64_t end, const char *region, ms_error *error)
{
    if (!npy->labels)
        return MS_OK;
    MS_TRY(ms_text_printf(&npy->text, error, "%s\t%lld\t%lld\t%s\t%lld\t%lld\t%s\n",
                          npy->strands ? "position" : "sequence", (long long)first,
                          (long long)count, name, (long long)start, (long long)end,
                          region ? region : "."));
    return npy->text.count > LABEL_BUFFER ? flush_labels(npy, error) : MS_OK;
}

ms_status ms_npy_finish(ms_npy *npy, int64_t rows, ms_error *error)
{
    char header[HEADER_BYTES];
    format_header(npy, rows, header);
    if (ms_npy_can_wait(npy->array))
        MS_TRY(ms_output_rewrite_start(npy->array, header, HEADER_BYTES, error));
    return npy->labels ? flush_labels(npy, error) : MS_OK;
}

void ms_npy_close(ms_npy *npy)
{
    free(npy->text.at);
    *npy = (ms_npy){0};
}
