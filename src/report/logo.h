/* Sequence logos as SVG. Letters are outlines, so they need no font and fill their boxes exactly.
 */
#ifndef MS_REPORT_LOGO_H
#define MS_REPORT_LOGO_H

#include "motif/motifs.h"
#include "report/markup.h"

typedef struct {
    const ms_motif *motif;
    bool reversed; /* draws the reverse complement */
    int indent;    /* in columns, to align it with another */
    bool rna;
} ms_logo;

/* One <svg> element that has the logos one under another, each below its ID and name. */
void ms_draw_logos(ms_markup *out, const ms_logo *logos, int64_t count);

/* Appends a whole SVG file with every motif's logo. */
ms_status ms_motifs_format_svg(const ms_motifs *motifs, bool rna, ms_text *text, ms_error *error);

#endif
