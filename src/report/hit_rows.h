/* Hits as rows of TSV, BED6 or GFF3. */
#ifndef MS_REPORT_HIT_ROWS_H
#define MS_REPORT_HIT_ROWS_H

#include "backend/results.h"
#include "motif/thresholds.h"
#include "report/format.h"
#include "report/rows.h"

/* Shared by all threads. */
typedef struct {
    ms_format format;
    bool q_values;
    const ms_row_motifs *names;
    const ms_thresholds *thresholds; /* which keep what ms_hit_rows_keep says */
} ms_hit_table;

static inline ms_keep ms_hit_rows_keep(ms_format format)
{
    return format == MS_BED ? MS_KEEP_BED_SCORE : MS_KEEP_ROUNDED;
}

/* What comes before the rows, which may be nothing. */
const char *ms_hit_header(ms_format format, bool q_values);

/* Some hits in one record. A hit's window is at codes + its offset, and starts at the coordinate
 * `origin` + its offset. */
typedef struct {
    const char *name; /* escaped, for GFF3 */
    const uint8_t *codes;
    int64_t origin;
    const ms_hit *hits;
    int64_t count;
} ms_hit_run;

/* The room that one row of the record needs. */
static inline int64_t ms_hit_row_room(const ms_hit_table *table, const char *name)
{
    return (int64_t)strlen(name) + table->names->longest + MS_ROW_OVERHEAD;
}

char *ms_put_hit_rows(char *out, const ms_hit_table *table, const ms_hit_run *run);

#endif
