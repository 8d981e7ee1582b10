/* What an allele does to a motif's sites, and its row in a table. */
#ifndef MS_REPORT_EFFECT_ROWS_H
#define MS_REPORT_EFFECT_ROWS_H

#include "report/rows.h"

enum { MS_REF, MS_ALT };

typedef struct {
    const char *sequence, *id, *ref, *alt; /* as in the file */
    int64_t start, end;                    /* of REF, 0-based and half-open */
    int64_t record;                        /* its place in the file, from 0 */
    int32_t allele;                        /* its place in ALT, from 1 */
    int32_t motif;                         /* its place in the set */
    int32_t strand;                        /* of the better allele's window; REF's on a tie */
    /* By MS_REF and MS_ALT. Numbers are NaN for an allele that touches no window. */
    bool is_hit[2];
    float scores[2];
    double p_values[2];
} ms_effect;

#define MS_EFFECT_HEADER                                                                 \
    "#sequence\tstart\tend\tmotif\tchange\tstrand\tid\tref\talt\tref_score\talt_score\t" \
    "ref_p_value\talt_p_value\n"

/* Needs room for the effect's strings, the motif's ID and MS_ROW_OVERHEAD. */
char *ms_put_effect_row(char *out, const ms_effect *effect, const ms_motif *motif);

#endif
