/* Known motifs, ranked by how much more they occur in some sequences than in controls. */
#ifndef MS_REPORT_ENRICHMENT_H
#define MS_REPORT_ENRICHMENT_H

#include "motif/motifs.h"

typedef motifscan_enrichment ms_enrichment;

typedef struct {
    const ms_motifs *motifs;
    const ms_enrichment *rows; /* one for each motif, the most significant first */
    const char *input;         /* for the page */
    const char *control;       /* NULL for shuffles */
    bool fixed_threshold;
} ms_enrichment_report;

/* Each appends a whole file. */
ms_status ms_enrichment_format_tsv(const ms_enrichment_report *report, ms_text *text,
                                   ms_error *error);
ms_status ms_enrichment_format_html(const ms_enrichment_report *report, ms_text *text,
                                    ms_error *error);

#endif
