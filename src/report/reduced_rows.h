/* One result for each sequence and motif, as rows, as a labelled matrix or as floats. */
#ifndef MS_REPORT_REDUCED_ROWS_H
#define MS_REPORT_REDUCED_ROWS_H

#include "backend/results.h"
#include "report/format.h"
#include "report/rows.h"
#include "sequence/collect.h"

typedef enum { MS_REDUCE_BEST, MS_REDUCE_OCCUPANCY, MS_REDUCE_COUNT } ms_reduction;

/* Zeroed, it is the result of no window. */
typedef union {
    ms_best best;
    ms_mass mass;
    int64_t count;
} ms_reduced;

typedef struct {
    ms_reduction reduction;
    ms_format format;
    int strands;
    const ms_motifs *motifs;
    const ms_row_motifs *names;
} ms_reduced_table;

/* A whole sequence, and its result for each motif. */
typedef struct {
    const ms_label *label;
    const char *name, *region; /* `region` may be NULL */
    int64_t length;
    const ms_reduced *results;
} ms_reduced_sequence;

/* Appends the heading of a text format. */
ms_status ms_reduced_heading(const ms_reduced_table *table, bool has_regions, ms_text *text,
                             ms_error *error);

ms_status ms_reduced_append(const ms_reduced_table *table, const ms_reduced_sequence *sequence,
                            ms_text *text, ms_error *error);

#endif
