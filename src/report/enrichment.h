/* Known motifs, ranked by how much more they occur in some sequences than in controls. */
#ifndef MS_REPORT_ENRICHMENT_H
#define MS_REPORT_ENRICHMENT_H

#include "motif/motifs.h"

typedef struct {
    int64_t motif; /* its place in the set */
    double auroc;
    double fold;         /* the ratio of the two shares that have a site, each count plus 1 */
    double log_p, log_q; /* natural logarithms, since they pass a double's range */
    double min_score;    /* a site's, in nats; NaN if the scores offer no threshold */
    int64_t sequences_with_site, sequences;
    int64_t controls_with_site, controls;
} ms_enrichment;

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
