/* Hits as the rows of FIMO's files. */
#ifndef MS_REPORT_FIMO_ROWS_H
#define MS_REPORT_FIMO_ROWS_H

#include "report/rows.h"

#define MS_FIMO_HEADER                                                                      \
    "motif_id\tmotif_alt_id\tsequence_name\tstart\tstop\tstrand\tscore\tp-value\tq-value\t" \
    "matched_sequence\n"

/* Room for a row's numbers and fixed words. */
enum { MS_FIMO_ROW_OVERHEAD = 2 * MS_ROW_OVERHEAD };

typedef struct {
    ms_row_motif motif; /* its name is empty if it has none */
    const char *sequence;
    const char *site; /* in the motif's direction, or NULL */
    int64_t start;    /* 1-based */
    int strand;
    double score, p_value;
    double q_value; /* NaN if there is none */
    ms_decade p_decade, q_decade;
} ms_fimo_row;

/* As ms_row_motifs_build, with FIMO's names: the first word, and nothing in place of none. */
ms_status ms_fimo_motifs_build(ms_row_motifs *rows, const ms_motifs *motifs, bool for_gff,
                               ms_error *error);

/* Each needs room for the motif's ID and name, the sequence's name and the site once. */
char *ms_put_fimo_tsv(char *out, ms_fimo_row *row);
char *ms_put_fimo_peak(char *out, ms_fimo_row *row);

/* This needs it three times over. The names are escaped already, and `seqid` is the first column.
 * `number` counts the motif's hits in the sequence. */
char *ms_put_fimo_gff(char *out, ms_fimo_row *row, const char *seqid, int64_t number);

/* As "%.*g" in any locale, with up to 6 digits. */
char *ms_put_general(char *out, double value, int digits);

#endif
