#include "motif/read.h"

#include "motif/draft.h"

#include <string.h>

/* A header, a row of counts, or such a row after its base's letter. */
static bool looks_like_jaspar(const char *line)
{
    if (strchr("ACGTacgt", line[0]) && line[1] && strchr(" \t[|:", line[1]))
        line += 1 + strspn(line + 1, " \t[|:");
    return line[0] && strchr(">0123456789", line[0]);
}

static ms_status read_any(ms_draft *draft, ms_error *error)
{
    ms_lines *lines = draft->lines;
    const int64_t before = draft->motifs->count;
    while (lines->text && lines->text[0] == '#')
        MS_TRY(ms_lines_next(lines, error));
    if (!lines->text)
        return MS_FAIL(error, INPUT, "%s: no motifs: the file is empty", lines->cursor.name);
    MS_TRY(looks_like_jaspar(lines->text) ? ms_read_jaspar(draft, error)
                                          : ms_read_meme(draft, error));
    if (draft->motifs->count == before)
        return MS_FAIL(error, INPUT, "%s: no motifs; the MEME and JASPAR formats are read",
                       lines->cursor.name);
    return MS_OK;
}

ms_status ms_motifs_read(ms_motifs *motifs, const char *path, const ms_warner *warner,
                         ms_error *error)
{
    return ms_motifs_read_origin(motifs, &(ms_origin){.path = path}, warner, error);
}

ms_status ms_motifs_read_origin(ms_motifs *motifs, const ms_origin *origin, const ms_warner *warner,
                                ms_error *error)
{
    ms_lines lines;
    ms_draft draft = {.lines = &lines, .motifs = motifs};
    ms_status status = ms_lines_open_origin(&lines, origin, warner, error);
    if (status == MS_OK)
        status = read_any(&draft, error);
    ms_lines_close(&lines);
    free(draft.id.at);
    free(draft.name.at);
    return status;
}
