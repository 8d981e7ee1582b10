#include "report/reduced_rows.h"

ms_status ms_reduced_heading(const ms_reduced_table *table, bool has_regions, ms_text *text,
                             ms_error *error)
{
    MS_TRY(ms_text_printf(text, error, "%s%s",
                          table->format == MS_TSV ? MS_BED_COLUMNS : "#sequence",
                          has_regions ? "\tregion" : ""));
    for (int64_t i = 0; table->format == MS_MATRIX && i < table->motifs->count; i++)
        MS_TRY(ms_text_printf(text, error, "\t%s", table->motifs->at[i].id));
    return ms_text_printf(text, error, "\n");
}

/* NaN where there is no window. */
static inline double value_of(ms_reduction reduction, const ms_reduced *result)
{
    if (reduction == MS_REDUCE_BEST)
        return result->best ? (double)ms_best_score(result->best) / MS_UNITS_PER_NAT : NAN;
    if (reduction == MS_REDUCE_OCCUPANCY)
        return result->mass.sum > 0 ? ms_mass_log(result->mass) : NAN;
    return (double)result->count;
}

static inline char *put_value(char *out, ms_reduction reduction, double value)
{
    return reduction == MS_REDUCE_COUNT ? ms_put_integer(out, (uint64_t)value)
                                        : ms_put_score(out, value);
}

static char *put_row(char *out, const ms_reduced_table *table, const ms_reduced_sequence *sequence,
                     ms_row_place *place, int64_t motif)
{
    const ms_row_motif *names = &table->names->motifs[motif];
    const ms_reduced *result = &sequence->results[motif];
    const double value = value_of(table->reduction, result);
    if (isnan(value))
        return stpcpy(ms_put_phrase(ms_put_interval(out, place, 0, 0), &names->id), "\t.\t.");
    const bool is_site = table->reduction == MS_REDUCE_BEST;
    const int64_t length = is_site ? names->width : sequence->length;
    const int64_t start =
        ms_label_place(sequence->label, is_site ? ms_best_start(result->best) : 0, length);
    out = ms_put_phrase(ms_put_interval(out, place, start, start + length), &names->id);
    out = put_value(ms_tab(out), table->reduction, value);
    if (!is_site && table->strands == 2)
        return stpcpy(out, "\t.");
    return ms_put_strand(out,
                         (is_site && ms_best_strand(result->best)) != sequence->label->reversed);
}

static ms_status append_rows(const ms_reduced_table *table, const ms_reduced_sequence *sequence,
                             ms_text *text, ms_error *error)
{
    ms_row_place place = ms_row_place_of(sequence->name);
    const ms_phrase region = ms_row_place_of(sequence->region ? sequence->region : "").name;
    const int64_t room =
        place.name.length + region.length + table->names->longest + MS_ROW_OVERHEAD;
    for (int64_t motif = 0; motif < table->motifs->count; motif++) {
        MS_TRY(MS_RESERVE(*text, text->count + room, error));
        char *out = put_row(text->at + text->count, table, sequence, &place, motif);
        text->count =
            ms_end_row(sequence->region ? ms_put_phrase(ms_tab(out), &region) : out) - text->at;
    }
    return MS_OK;
}

static ms_status append_matrix_row(const ms_reduced_table *table,
                                   const ms_reduced_sequence *sequence, ms_text *text,
                                   ms_error *error)
{
    const int64_t motifs = table->motifs->count;
    const size_t labels =
        strlen(sequence->name) + (sequence->region ? strlen(sequence->region) : 0);
    MS_TRY(MS_RESERVE(
        *text, text->count + (int64_t)labels + motifs * (MS_LONGEST_NUMBER + 1) + MS_ROW_OVERHEAD,
        error));
    char *out = stpcpy(text->at + text->count, sequence->name);
    if (sequence->region)
        out = stpcpy(ms_tab(out), sequence->region);
    for (int64_t motif = 0; motif < motifs; motif++) {
        const double value = value_of(table->reduction, &sequence->results[motif]);
        out = isnan(value) ? stpcpy(out, "\tNaN") : put_value(ms_tab(out), table->reduction, value);
    }
    text->count = ms_end_row(out) - text->at;
    return MS_OK;
}

static ms_status append_floats(const ms_reduced_table *table, const ms_reduced_sequence *sequence,
                               ms_text *text, ms_error *error)
{
    const int64_t motifs = table->motifs->count;
    MS_TRY(MS_RESERVE(*text, text->count + motifs * (int64_t)sizeof(float), error));
    float *out = (float *)(text->at + text->count);
    for (int64_t motif = 0; motif < motifs; motif++)
        out[motif] = (float)value_of(table->reduction, &sequence->results[motif]);
    text->count += motifs * (int64_t)sizeof(float);
    return MS_OK;
}

ms_status ms_reduced_append(const ms_reduced_table *table, const ms_reduced_sequence *sequence,
                            ms_text *text, ms_error *error)
{
    if (table->format == MS_TSV)
        return append_rows(table, sequence, text, error);
    return (table->format == MS_MATRIX ? append_matrix_row : append_floats)(table, sequence, text,
                                                                            error);
}
