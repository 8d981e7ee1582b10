/* What an allele does to a motif's sites, and its row in a table. */
#ifndef MS_REPORT_EFFECT_ROWS_H
#define MS_REPORT_EFFECT_ROWS_H

#include "report/rows.h"

enum { MS_REF, MS_ALT };

typedef motifscan_effect ms_effect;

#define MS_EFFECT_HEADER                                                                 \
    "#sequence\tstart\tend\tmotif\tchange\tstrand\tid\tref\talt\tref_score\talt_score\t" \
    "ref_p_value\talt_p_value\n"

/* Needs room for the effect's strings, the motif's ID and MS_ROW_OVERHEAD. */
char *ms_put_effect_row(char *out, const ms_effect *effect, const ms_motif *motif);

#endif
