#include "report/fimo_rows.h"

#include "base/print.h"

ms_status ms_fimo_motifs_build(ms_row_motifs *rows, const ms_motifs *motifs, bool for_gff,
                               ms_error *error)
{
    MS_TRY(ms_row_motifs_build(rows, motifs, for_gff, error));
    for (int64_t i = 0; i < motifs->count; i++) {
        ms_phrase *name = &rows->motifs[i].name;
        const char *tab = for_gff ? strstr(name->text, "%09") : NULL;
        name->length = motifs->at[i].named ? (int64_t)strcspn(name->text, " \t") : 0;
        name->length = tab ? MS_MIN(name->length, tab - name->text) : name->length;
    }
    return MS_OK;
}

static char *put_by_library(char *out, double value, int digits)
{
    return out + ms_print(out, MS_SCRIBBLE, "%.*g", digits, value);
}

/* The C library has what is small, large or next to a tie. */
char *ms_put_general(char *out, double value, int digits)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    const double size = fabs(value);
    if (!(size >= 0.01 && size < powers[digits] - 1))
        return put_by_library(out, value, digits);
    int places = digits + 1;
    while (places > 0 && size * powers[places] >= powers[digits])
        places--;
    const double scaled = size * powers[places] + 0.5;
    const uint32_t units = (uint32_t)scaled, unit = (uint32_t)powers[places];
    if (fabs(scaled - units - 0.5) > 0.5 - 1e-6)
        return put_by_library(out, value, digits);
    *out = '-';
    out = ms_put_integer(out + (value < 0), units / unit);
    if (units % unit == 0)
        return out;
    char *end = ms_put_integer(out, unit + units % unit);
    *out = '.';
    while (end[-1] == '0')
        end--;
    return end;
}

static char *put_probability(char *out, double probability, ms_decade *decade)
{
    return probability < 1e-300 ? put_by_library(out, probability, 3)
                                : ms_put_rounded(out, ms_round_probability(probability, decade));
}

static char *put_site(char *out, const ms_fimo_row *row)
{
    return row->site ? mempcpy(out, row->site, row->motif.width) : out;
}

static char *put_span(char *out, const ms_fimo_row *row, int64_t start)
{
    return ms_put_integer(ms_tab(ms_put_integer(out, start)), row->start + row->motif.width - 1);
}

static double display_score(const ms_fimo_row *row)
{
    return fmin(1000, -4.342 * log(row->p_value));
}

char *ms_put_fimo_tsv(char *out, ms_fimo_row *row)
{
    out = ms_tab(ms_put_phrase(out, &row->motif.id));
    out = ms_tab(ms_put_phrase(out, &row->motif.name));
    out = put_span(ms_tab(stpcpy(out, row->sequence)), row, row->start);
    out = ms_tab(ms_put_general(ms_tab(ms_put_strand(out, row->strand)), row->score, 6));
    out = ms_tab(put_probability(out, row->p_value, &row->p_decade));
    if (!isnan(row->q_value))
        out = put_probability(out, row->q_value, &row->q_decade);
    return ms_end_row(put_site(ms_tab(out), row));
}

char *ms_put_fimo_peak(char *out, ms_fimo_row *row)
{
    out = ms_tab(put_span(ms_tab(stpcpy(out, row->sequence)), row, MS_MAX(row->start - 1, 0)));
    out = ms_tab(ms_put_phrase(out, &row->motif.id));
    out = ms_put_strand(ms_put_integer(out, lround(display_score(row))), row->strand);
    out = ms_tab(ms_put_general(ms_tab(out), row->score, 6));
    out = ms_tab(put_probability(out, row->p_value, &row->p_decade));
    out = isnan(row->q_value) ? stpcpy(out, "-1")
                              : put_probability(out, row->q_value, &row->q_decade);
    return ms_end_row(ms_put_integer(ms_tab(out), row->motif.width / 2));
}

static char *put_attributes(char *out, ms_fimo_row *row, int64_t number)
{
    const ms_row_motif *motif = &row->motif;
    out = ms_put_phrase(stpcpy(out, "Name="), &motif->id);
    out = stpcpy(stpcpy(stpcpy(out, "_"), row->sequence), row->strand ? "-" : "+");
    out = ms_put_phrase(stpcpy(out, ";Alias="), &motif->name);
    out = ms_put_phrase(stpcpy(out, ";ID="), &motif->id);
    out = ms_put_phrase(stpcpy(out, motif->name.length > 0 ? "-" : ""), &motif->name);
    out = stpcpy(stpcpy(ms_put_integer(stpcpy(out, "-"), number), "-"), row->sequence);
    out = put_probability(stpcpy(out, ";pvalue="), row->p_value, &row->p_decade);
    if (!isnan(row->q_value))
        out = put_probability(stpcpy(out, ";qvalue="), row->q_value, &row->q_decade);
    return stpcpy(put_site(stpcpy(out, ";sequence="), row), ";");
}

char *ms_put_fimo_gff(char *out, ms_fimo_row *row, const char *seqid, int64_t number)
{
    char score[2 * MS_SCRIBBLE];
    const int64_t length = ms_put_general(score, display_score(row), 3) - score;
    out = stpcpy(stpcpy(out, seqid), "\tfimo\tnucleotide_motif\t");
    out = ms_tab(put_span(out, row, row->start));
    out = mempcpy(mempcpy(out, "  ", MS_MAX(3 - length, 0)), score, length);
    out = stpcpy(ms_put_strand(out, row->strand), "\t.\t");
    return ms_end_row(put_attributes(out, row, number));
}
