/* report.html */
#include "motif/write_meme.h"
#include "report/chart.h"
#include "report/findings.h"
#include "report/logo.h"
#include "report/page.h"

enum { MOST_POINTS = 500 };

static const char STYLE[] =
    ".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(270px,1fr));gap:18px}\n"
    "figure{margin:8px 0 0}figcaption{font-size:13px}\n"
    ".chart text{font-size:11px;fill:#555}.chart rect{fill:#0072b2}.grid{stroke:#e4e4e4}\n"
    "polyline{fill:none;stroke:#0072b2;stroke-width:2;stroke-linejoin:round}\n"
    "polyline.faint{stroke:#999;stroke-width:1.2;stroke-dasharray:4 3}\n";

static void write_verdict(ms_markup *out, const ms_findings *findings)
{
    const ms_discovery *discovery = findings->discovery;
    const int significant = ms_findings_significant(findings);
    if (significant == 0)
        ms_mark(out,
                "<p class=\"verdict none\"><b>No motif is significant at %g.</b> A search finds "
                "as much by chance.",
                MS_SIGNIFICANCE_LEVEL);
    else
        ms_mark(out, "<p class=\"verdict\"><b>%d of %lld motifs %s significant at %g.</b>",
                significant, (long long)findings->motifs->count, significant == 1 ? "is" : "are",
                MS_SIGNIFICANCE_LEVEL);
    if (discovery->held_out > 0)
        ms_mark(out,
                " P-values come from %lld of the %lld sequences, which the search did not see,",
                (long long)discovery->held_out, (long long)discovery->sequences);
    else
        ms_mark(out,
                " With too few sequences to hold any out, p-values come from %d searches of "
                "shuffled input, cannot be below %.2g,",
                discovery->shuffled_searches, 1.0 / (discovery->shuffled_searches + 1));
    ms_mark(out, " and are corrected for the number of motifs.</p>\n");
}

static void write_overview(ms_markup *out, const ms_findings *findings)
{
    ms_mark(out,
            "<table id=\"overview\"><thead><tr><th>motif<th>consensus<th class=\"number\">"
            "sequences<th>p-value<th>%s</thead>\n",
            findings->library ? "closest known" : "");
    for (int64_t i = 0; i < findings->motifs->count; i++) {
        const ms_finding *finding = &findings->discovery->findings.at[i];
        const ms_motif *motif = &findings->motifs->at[i];
        const bool significant = ms_finding_is_significant(finding);
        char p_value[MS_PROBABILITY_TEXT];
        ms_mark(out,
                "<tr%s><td><a href=\"#%s\">%s</a><td><code>%s</code><td class=\"number\">%lld"
                "<td>%s%s<td>",
                significant ? "" : " class=\"quiet\"", motif->id, motif->id, motif->name,
                (long long)finding->sequences, ms_spell_log_probability(finding->log_p, p_value),
                significant ? "" : " (not significant)");
        if (ms_matches_are_close(&findings->matches[i]))
            ms_mark_text(out, findings->matches[i].at[0].motif->name);
        else if (findings->library)
            ms_mark(out, "none is close");
        ms_mark(out, "\n");
    }
    ms_mark(out, "</table>\n");
}

static void draw_history(ms_markup *out, const ms_finding *finding)
{
    const ms_generation *rows = finding->history.at;
    const int64_t last = finding->history.count - 1, stride = last / MOST_POINTS + 1;
    ms_axis fitness = {"fitness", rows[0].mean, rows[last].best};
    for (int64_t i = 0; i <= last; i++)
        fitness.low = MS_MIN(fitness.low, rows[i].mean);
    ms_mark(out, "<figure>");
    const ms_chart chart =
        ms_chart_begin(out, (ms_axis){"generation", 0, (double)MS_MAX(last, 5)}, fitness);
    for (int best = 0; best < 2; best++) {
        ms_chart_begin_line(&chart, best ? "best" : "faint");
        for (int64_t i = 0; i <= last; i += stride)
            ms_chart_point(&chart, (double)i, best ? rows[i].best : rows[i].mean);
        ms_chart_end_line(&chart);
    }
    ms_chart_end(&chart);
    ms_mark(out, "<figcaption>Fitness of the best matrix, and the population's mean (dashed)."
                 "</figcaption></figure>\n");
}

static void draw_roc(ms_markup *out, const ms_trial *trial)
{
    ms_mark(out, "<figure>");
    const ms_chart chart = ms_chart_begin(out, (ms_axis){"share of controls", 0, 1},
                                          (ms_axis){"share of sequences", 0, 1});
    ms_chart_begin_line(&chart, "faint");
    ms_chart_point(&chart, 0, 0);
    ms_chart_point(&chart, 1, 1);
    ms_chart_end_line(&chart);
    ms_chart_begin_line(&chart, "roc");
    ms_chart_point(&chart, 0, 0);
    for (int step = 0; step <= MS_ROC_STEPS; step++)
        ms_chart_point(&chart, (double)step / MS_ROC_STEPS, trial->roc[step]);
    ms_chart_end_line(&chart);
    ms_chart_end(&chart);
    ms_mark(out,
            "<figcaption>Held-out ROC curve, area %.3f. A site is in %lld of %lld sequences and "
            "%lld of %lld controls.</figcaption></figure>\n",
            trial->auroc, (long long)trial->positives_hit, (long long)trial->positives,
            (long long)trial->controls_hit, (long long)trial->controls);
}

static void draw_places(ms_markup *out, const ms_finding *finding)
{
    int64_t most = 5;
    for (int bin = 0; bin < MS_PLACE_BINS; bin++)
        most = MS_MAX(most, finding->places[bin]);
    ms_mark(out, "<figure>");
    const ms_chart chart = ms_chart_begin(out, (ms_axis){"% of the sequence's length", 0, 100},
                                          (ms_axis){"sequences", 0, (double)most});
    for (int bin = 0; bin < MS_PLACE_BINS; bin++)
        ms_chart_bar(&chart, 100.0 * bin / MS_PLACE_BINS, 100.0 * (bin + 1) / MS_PLACE_BINS,
                     (double)finding->places[bin]);
    ms_chart_end(&chart);
    ms_mark(out, "<figcaption>Where each sequence's best site lies.</figcaption></figure>\n");
}

static void draw_alignment(ms_markup *out, const ms_findings *findings, int64_t index)
{
    const ms_match *match = &findings->matches[index].at[0];
    const bool close = ms_matches_are_close(&findings->matches[index]);
    const int offset = close ? match->offset : 0;
    const ms_logo logos[] = {
        {&findings->motifs->at[index], false, MS_MAX(-offset, 0), findings->rna},
        {match->motif, match->reversed, MS_MAX(offset, 0), findings->rna}};
    ms_draw_logos(out, logos, close ? 2 : 1);
}

static void write_matches(ms_markup *out, const ms_matches *matches)
{
    if (!ms_matches_are_close(matches)) {
        ms_mark(out, "<p>No known motif is close: none has a similarity of %g.</p>\n",
                MS_CLOSE_SIMILARITY);
        return;
    }
    ms_mark(out, "<table class=\"known\"><thead><tr><th>known motif<th>ID<th>similarity<th>strand"
                 "</thead>\n");
    for (int i = 0; i < matches->count; i++) {
        const ms_match *match = &matches->at[i];
        ms_mark(out, "<tr%s><td>",
                match->similarity >= MS_CLOSE_SIMILARITY ? "" : " class=\"quiet\"");
        ms_mark_text(out, match->motif->name);
        ms_mark(out, "<td>");
        ms_mark_text(out, match->motif->id);
        ms_mark(out, "<td>%.2f<td>%s\n", match->similarity, match->reversed ? "&minus;" : "+");
    }
    ms_mark(out, "</table>\n");
}

static void write_motif(ms_markup *out, const ms_findings *findings, int64_t index)
{
    const ms_finding *finding = &findings->discovery->findings.at[index];
    const ms_motif *motif = &findings->motifs->at[index];
    char p_value[MS_PROBABILITY_TEXT];
    ms_mark(out,
            "<section id=\"%s\">\n<h2>%s%s</h2>\n<p>p = %s; %lld of %lld sequences have a site, a "
            "window that scores %.2f nats or more.",
            motif->id, motif->id, ms_finding_is_significant(finding) ? "" : " (not significant)",
            ms_spell_log_probability(finding->log_p, p_value), (long long)finding->sequences,
            (long long)findings->discovery->sequences, ms_finding_min_score(finding));
    if (findings->options->start) {
        ms_mark(out, " Refined from ");
        ms_mark_text(out, findings->options->start->at[finding->search].id);
        ms_mark(out, ".");
    }
    ms_mark(out, "</p>\n");
    draw_alignment(out, findings, index);
    if (findings->library)
        write_matches(out, &findings->matches[index]);
    ms_mark(out, "<div class=\"charts\">\n");
    draw_history(out, finding);
    if (findings->discovery->held_out > 0)
        draw_roc(out, &finding->trial);
    draw_places(out, finding);
    ms_mark(out, "</div>\n</section>\n");
}

static void write_settings(ms_markup *out, const ms_findings *findings)
{
    const ms_discovery *discovery = findings->discovery;
    const ms_discovery_options *options = findings->options;
    const double *b0 = discovery->bounds.b0;
    ms_mark(out, "<section id=\"settings\">\n<h2>Command and settings</h2>\n<p><code>");
    ms_mark_text(out, findings->command);
    ms_mark(out, "</code></p>\n<table>\n<tr><th>sequences<td>%lld%s\n<tr><th>controls<td>",
            (long long)discovery->sequences, findings->skip_masked ? ", lower case unknown" : "");
    if (discovery->controls > 0)
        ms_mark(out, "%lld, matched in length\n", (long long)discovery->controls);
    else
        ms_mark(out, "shuffles that keep dinucleotides\n");
    ms_mark(out, "<tr><th>fitness<td>%s\n", ms_fitness_name(discovery->fitness));
    ms_mark(out, "<tr><th>background<td>A %.3f, C %.3f, G %.3f, %c %.3f; order %d in the fitness\n",
            b0[0], b0[1], b0[2], findings->rna ? 'U' : 'T', b0[3], discovery->order);
    ms_mark(out, "<tr><th>strands<td>%s\n<tr><th>widths<td>%d to %d\n",
            options->strands == 2 ? "both" : "forward", discovery->bounds.narrowest,
            discovery->bounds.widest);
    ms_mark(out, "<tr><th>search<td>init %s, %s operators, population %d, seed %llu, ",
            ms_init_name(options), ms_operators_name(options->operators), options->population,
            (unsigned long long)options->seed);
    if (options->generations == MS_UNTIL_CONVERGED)
        ms_mark(out, "until converged\n");
    else
        ms_mark(out, "%lld generations\n", (long long)options->generations);
    ms_mark(out, "<tr><th>known motifs<td>");
    ms_mark_text(out, findings->library ? findings->library : "none");
    ms_mark(out, "\n<tr><th>run<td>motifscan %s, %.2f s, %d thread%s, ", MOTIFSCAN_VERSION,
            findings->seconds, findings->threads, findings->threads == 1 ? "" : "s");
    ms_mark_text(out, findings->device);
    ms_mark(out, "\n</table>\n</section>\n");
}

ms_status ms_findings_format_html(const ms_findings *findings, ms_text *text, ms_error *error)
{
    ms_markup out = {text, error, MS_OK};
    ms_page_begin(&out, "motifscan discover", STYLE);
    write_verdict(&out, findings);
    write_overview(&out, findings);
    for (int64_t i = 0; i < findings->motifs->count; i++)
        write_motif(&out, findings, i);
    write_settings(&out, findings);
    ms_page_end(&out);
    return out.status;
}
