#include "report/enrichment.h"

#include "io/numbers.h"
#include "report/logo.h"
#include "report/page.h"

/* A logo is about 10 KB, so only the first rows have one. */
enum { MOST_LOGOS = 50 };

static const double LEVEL = 0.05;

static const char STYLE[] = "body{max-width:1160px}"
                            "td{vertical-align:middle}tbody tr{border-bottom:1px solid #eee}\n"
                            "td .logo{display:block;height:84px;width:auto;max-width:340px}\n"
                            "th,td{padding-right:14px}td.number{white-space:nowrap}\n";

/* Three significant digits, as other tables have, however far below a double's range. */
static char *put_log_probability(char *out, double log_p)
{
    ms_decade decade = {0};
    if (log_p > -600)
        return ms_put_rounded(out, ms_round_probability(exp(log_p), &decade));
    const double decades = -log_p / M_LN10, negated_power = ceil(decades);
    const uint32_t digits = (uint32_t)lround(100 * pow(10, negated_power - decades));
    out = ms_put_rounded(out, digits < 1000 ? digits : 100);
    *out++ = 'e';
    *out++ = '-';
    return ms_put_integer(out, (uint64_t)negated_power - (digits >= 1000));
}

/* As "%.4f", for a number of any size that is not negative. */
static char *put_ratio(char *out, double ratio)
{
    const uint64_t units = (uint64_t)llrint(ratio * 10000);
    out = ms_put_integer(out, units / 10000);
    *out = '.';
    return ms_put_four_digits(out + 1, (uint32_t)(units % 10000));
}

typedef struct {
    char auroc[2 * MS_SCRIBBLE], fold[2 * MS_SCRIBBLE], p[2 * MS_SCRIBBLE], q[2 * MS_SCRIBBLE];
    char min_score[2 * MS_SCRIBBLE], consensus[MS_MAX_WIDTH + 1];
} row_words;

static void spell_row(const ms_enrichment *row, const ms_motif *motif, row_words *words)
{
    *put_ratio(words->auroc, row->auroc) = '\0';
    *put_ratio(words->fold, row->fold) = '\0';
    *put_log_probability(words->p, row->log_p) = '\0';
    *put_log_probability(words->q, row->log_q) = '\0';
    if (isnan(row->min_score))
        memcpy(words->min_score, ".", 2);
    else /* rounded down, so that as --min-score it admits the same sites */
        *ms_put_score(words->min_score, floor(row->min_score * 10000) / 10000) = '\0';
    ms_motif_consensus(motif, false, words->consensus);
}

ms_status ms_enrichment_format_tsv(const ms_enrichment_report *report, ms_text *text,
                                   ms_error *error)
{
    MS_TRY(ms_text_printf(text, error,
                          "#motif\tname\tauroc\tfold_enrichment\tp_value\tq_value\tmin_score\t"
                          "sequences_with_site\tsequences\tcontrols_with_site\tcontrols\t"
                          "consensus\n"));
    for (int64_t i = 0; i < report->motifs->count; i++) {
        const ms_enrichment *row = &report->rows[i];
        const ms_motif *motif = &report->motifs->at[row->motif];
        row_words words;
        spell_row(row, motif, &words);
        MS_TRY(ms_text_printf(
            text, error, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%lld\t%lld\t%lld\t%lld\t%s\n", motif->id,
            motif->name, words.auroc, words.fold, words.p, words.q, words.min_score,
            (long long)row->sequences_with_site, (long long)row->sequences,
            (long long)row->controls_with_site, (long long)row->controls, words.consensus));
    }
    return MS_OK;
}

static bool is_significant(const ms_enrichment *row)
{
    return row->log_q <= log(LEVEL);
}

static void write_verdict(ms_markup *out, const ms_enrichment_report *report)
{
    const long long motifs = report->motifs->count;
    long long significant = 0;
    while (significant < motifs && is_significant(&report->rows[significant]))
        significant++;
    ms_mark(out, "<p class=\"verdict%s\"><b>%lld of %lld motifs %s enriched at q &le; %g</b> in ",
            significant ? "" : " none", significant, motifs, significant == 1 ? "is" : "are",
            LEVEL);
    ms_mark(out, "the %lld sequences of ", motifs ? (long long)report->rows[0].sequences : 0);
    ms_mark_text(out, report->input);
    if (report->control) {
        ms_mark(out, ", against the %lld of ", motifs ? (long long)report->rows[0].controls : 0);
        ms_mark_text(out, report->control);
    } else {
        ms_mark(out, ", against shuffles that keep their dinucleotides");
    }
    ms_mark(out,
            ".</p>\n<p class=\"quiet\">A sequence has a site if its best window reaches the "
            "motif's least score, in nats. %s Alike motifs share their sites, so a family ranks "
            "together.</p>\n",
            report->fixed_threshold
                ? "That threshold was given."
                : "That threshold is the one that tells the two sets apart best, and the p-value "
                  "is corrected for the choice.");
}

static void write_row(ms_markup *out, const ms_enrichment_report *report, int64_t rank)
{
    const ms_enrichment *row = &report->rows[rank];
    const ms_motif *motif = &report->motifs->at[row->motif];
    row_words words;
    spell_row(row, motif, &words);
    ms_mark(out, "<tr%s><td class=\"number\">%lld<td><b>",
            is_significant(row) ? "" : " class=\"quiet\"", (long long)rank + 1);
    ms_mark_text(out, motif->name);
    ms_mark(out, "</b><br>");
    ms_mark_text(out, motif->id);
    ms_mark(out, "<td>");
    if (rank < MOST_LOGOS)
        ms_draw_logos(out, &(ms_logo){.motif = motif}, 1);
    else
        ms_mark(out, "<code>%s</code>", words.consensus);
    ms_mark(out,
            "<td class=\"number\">%.3f<td class=\"number\">%.2f<td class=\"number\">%s"
            "<td class=\"number\">%s<td class=\"number\">%s<td class=\"number\">%.1f%%"
            "<td class=\"number\">%.1f%%\n",
            row->auroc, row->fold, words.p, words.q, words.min_score,
            100.0 * (double)row->sequences_with_site / (double)row->sequences,
            100.0 * (double)row->controls_with_site / (double)row->controls);
}

ms_status ms_enrichment_format_html(const ms_enrichment_report *report, ms_text *text,
                                    ms_error *error)
{
    static const char *const numbers[] = {"AUROC",       "fold",      "p-value", "q-value",
                                          "least score", "sequences", "controls"};
    ms_markup out = {text, error, MS_OK};
    ms_page_begin(&out, "motifscan enrich", STYLE);
    write_verdict(&out, report);
    ms_mark(&out, "<table><thead><tr><th><th>motif<th>");
    for (int i = 0; i < MS_COUNT_OF(numbers); i++)
        ms_mark(&out, "<th class=\"number\">%s", numbers[i]);
    ms_mark(&out, "</thead>\n");
    for (int64_t rank = 0; rank < report->motifs->count; rank++)
        write_row(&out, report, rank);
    ms_mark(&out, "</table>\n<p class=\"quiet\">motifscan %s</p>\n", MOTIFSCAN_VERSION);
    ms_page_end(&out);
    return out.status;
}
