/* What a discovery run has to tell, and the forms that it is told in. Each writer appends a whole
 * file to a text. */
#ifndef MS_REPORT_FINDINGS_H
#define MS_REPORT_FINDINGS_H

#include "ga/discovery.h"
#include "motif/compare.h"

/* summary.json's. It rises when a member goes or changes its meaning, and not for a new one. */
enum { MS_SUMMARY_VERSION = 1 };

typedef struct {
    const char *command;
    const ms_discovery_options *options;
    const ms_discovery *discovery;
    const ms_motifs *motifs;   /* one for each finding */
    const ms_matches *matches; /* likewise */
    const char *library;       /* that the matches come from, or NULL */
    bool rna, skip_masked;
    int64_t sites; /* rows of sites.tsv */
    const char *device;
    int threads;
    double seconds;
} ms_findings;

ms_status ms_findings_format_meme(const ms_findings *findings, ms_text *text, ms_error *error);
ms_status ms_findings_format_generations(const ms_findings *findings, ms_text *text,
                                         ms_error *error);
ms_status ms_findings_format_json(const ms_findings *findings, ms_text *text, ms_error *error);
ms_status ms_findings_format_html(const ms_findings *findings, ms_text *text, ms_error *error);

/* A few lines for a terminal. */
ms_status ms_findings_format_table(const ms_findings *findings, ms_text *text, ms_error *error);

int ms_findings_significant(const ms_findings *findings);

/* The words that the flags take. */
const char *ms_fitness_name(ms_fitness fitness);
const char *ms_init_name(const ms_discovery_options *options);
const char *ms_operators_name(ms_operators operators);

#endif
