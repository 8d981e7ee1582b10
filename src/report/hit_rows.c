#include "report/hit_rows.h"

/* P-values are read at random from tables of several megabytes, so they are fetched this early. */
enum { LOOK_AHEAD = 12 };

#define PUT_LITERAL(out, text) ((char *)memcpy(out, text, sizeof(text) - 1) + sizeof(text) - 1)

const char *ms_hit_header(ms_format format, bool q_values)
{
    if (format != MS_TSV)
        return format == MS_GFF ? "##gff-version 3\n" : "";
    return q_values ? MS_BED_COLUMNS "\tp_value\tname\tsite\tq_value\n"
                    : MS_BED_COLUMNS "\tp_value\tname\tsite\n";
}

typedef struct {
    const ms_row_motif *motif;
    const uint8_t *window;
    int64_t start;
    int strand;
    int32_t score;
    uint32_t p_value;
    const ms_rounded *q_value; /* or NULL */
} hit_row;

static inline char *put_tsv(char *out, ms_row_place *place, const hit_row *row)
{
    out = ms_put_interval(out, place, row->start, row->start + row->motif->width);
    out = ms_tab(ms_put_phrase(out, &row->motif->id));
    out = ms_tab(ms_put_strand(ms_put_fixed_score(out, row->score), row->strand));
    out = ms_tab(ms_put_rounded(out, row->p_value));
    out = ms_tab(ms_put_phrase(out, &row->motif->name));
    out = ms_put_site(out, row->window, row->motif->width, row->strand);
    return ms_end_row(row->q_value ? ms_put_rounded(ms_tab(out), *row->q_value) : out);
}

static inline char *put_bed(char *out, ms_row_place *place, const hit_row *row)
{
    out = ms_put_interval(out, place, row->start, row->start + row->motif->width);
    out = ms_tab(ms_put_phrase(out, &row->motif->id));
    return ms_end_row(ms_put_strand(ms_put_integer(out, row->p_value), row->strand));
}

static inline char *put_gff(char *out, ms_row_place *place, const hit_row *row)
{
    out = ms_put_phrase(out, &place->name);
    out = PUT_LITERAL(out, "\tmotifscan\tnucleotide_motif\t");
    out = ms_tab(ms_put_coordinate(out, row->start + 1, &place->starts));
    out = ms_tab(ms_put_coordinate(out, row->start + row->motif->width, &place->ends));
    out = ms_put_strand(ms_put_fixed_score(out, row->score), row->strand);
    out = ms_put_phrase(PUT_LITERAL(out, "\t.\tName="), &row->motif->name);
    out = ms_put_phrase(PUT_LITERAL(out, ";motif="), &row->motif->id);
    out = ms_put_rounded(PUT_LITERAL(out, ";p_value="), row->p_value);
    out = ms_put_site(PUT_LITERAL(out, ";site="), row->window, row->motif->width, row->strand);
    return ms_end_row(row->q_value ? ms_put_rounded(PUT_LITERAL(out, ";q_value="), *row->q_value)
                                   : out);
}

static inline __attribute__((always_inline)) char *
put_rows(char *out, const ms_hit_table *table, const ms_hit_run *whole, ms_format format)
{
    /* Copies, which the compiler knows that the text cannot overwrite. */
    const ms_hit_run run = *whole;
    const ms_shape shape = table->thresholds->matrices->shape;
    const ms_motif_threshold *thresholds = table->thresholds->motifs;
    const ms_row_motif *names = table->names->motifs;
    const bool q_values = table->q_values;
    ms_row_place place = ms_row_place_of(run.name);
    for (int64_t i = 0; i < run.count; i++) {
        const ms_hit hit = run.hits[i], later = run.hits[MS_MIN(i + LOOK_AHEAD, run.count - 1)];
        __builtin_prefetch(
            (const uint32_t *)thresholds[ms_motif_of(&shape, ms_hit_matrix(later))].p_values +
            ms_hit_depth(later));
        const int64_t motif = ms_motif_of(&shape, ms_hit_matrix(hit));
        const ms_motif_threshold *own = &thresholds[motif];
        const int32_t depth = ms_hit_depth(hit);
        const hit_row row = {&names[motif],
                             run.codes + ms_hit_offset(hit),
                             run.origin + ms_hit_offset(hit),
                             ms_strand_of(&shape, ms_hit_matrix(hit)),
                             own->best_score - depth,
                             ((const uint32_t *)own->p_values)[depth],
                             q_values ? (const ms_rounded *)own->q_values + depth : NULL};
        out = format == MS_TSV   ? put_tsv(out, &place, &row)
              : format == MS_BED ? put_bed(out, &place, &row)
                                 : put_gff(out, &place, &row);
    }
    return out;
}

char *ms_put_hit_rows(char *out, const ms_hit_table *table, const ms_hit_run *run)
{
    if (table->format == MS_TSV)
        return put_rows(out, table, run, MS_TSV);
    return table->format == MS_BED ? put_rows(out, table, run, MS_BED)
                                   : put_rows(out, table, run, MS_GFF);
}
