#include "report/findings.h"

#include "motif/discovered.h"
#include "report/markup.h"

#include <string.h>

int ms_findings_significant(const ms_findings *findings)
{
    int count = 0;
    for (int64_t i = 0; i < findings->motifs->count; i++)
        count += ms_finding_is_significant(&findings->discovery->findings.at[i]);
    return count;
}

const char *ms_fitness_name(ms_fitness fitness)
{
    return fitness == MS_LIKELIHOOD ? "likelihood" : "discriminative";
}

const char *ms_init_name(const ms_discovery_options *options)
{
    return options->start ? "start" : options->init == MS_FROM_RANDOM ? "random" : "words";
}

const char *ms_operators_name(ms_operators operators)
{
    static const char *const names[] = {"all", "genetic", "local"};
    return names[operators];
}

ms_status ms_findings_format_meme(const ms_findings *findings, ms_text *text, ms_error *error)
{
    const ms_bounds *bounds = &findings->discovery->bounds;
    ms_meme_header header = {.strands = bounds->strands, .rna = findings->rna};
    memcpy(header.b0, bounds->b0, sizeof header.b0);
    MS_TRY(ms_meme_format_header(&header, text, error));
    MS_TRY(ms_discovered_format_settings(findings->skip_masked, text, error));
    for (int64_t i = 0; i < findings->motifs->count; i++) {
        const ms_finding *finding = &findings->discovery->findings.at[i];
        char p_value[MS_PROBABILITY_TEXT];
        MS_TRY(ms_meme_format_motif(&findings->motifs->at[i],
                                    ms_spell_log_probability(finding->log_p, p_value), text,
                                    error));
        MS_TRY(ms_discovered_format_threshold(ms_finding_min_score(finding), text, error));
    }
    return MS_OK;
}

ms_status ms_findings_format_generations(const ms_findings *findings, ms_text *text,
                                         ms_error *error)
{
    MS_TRY(ms_text_printf(
        text, error, "#motif\tgeneration\tbest_fitness\tmean_fitness\tseconds\twidth\tniches\n"));
    for (int64_t i = 0; i < findings->motifs->count; i++) {
        const ms_finding *finding = &findings->discovery->findings.at[i];
        for (int64_t j = 0; j < finding->history.count; j++) {
            const ms_generation *row = &finding->history.at[j];
            MS_TRY(ms_text_printf(text, error, "%s\t%lld\t%.6f\t%.6f\t%.6f\t%d\t%d\n",
                                  findings->motifs->at[i].id, (long long)row->number, row->best,
                                  row->mean, row->seconds, row->width, row->niches));
        }
    }
    return MS_OK;
}

static void tabulate_motif(ms_markup *out, const ms_findings *findings, int64_t index, int columns)
{
    const ms_finding *finding = &findings->discovery->findings.at[index];
    const ms_motif *motif = &findings->motifs->at[index];
    const ms_matches *matches = &findings->matches[index];
    char p_value[MS_PROBABILITY_TEXT];
    ms_mark(out, "%-9s %-*s %9lld  %-9s", motif->id, columns, motif->name,
            (long long)finding->sequences, ms_spell_log_probability(finding->log_p, p_value));
    if (!ms_finding_is_significant(finding))
        ms_mark(out, "  (not significant)");
    else if (ms_matches_are_close(matches))
        ms_mark(out, "  %.24s (%.24s, %.2f)", matches->at[0].motif->name, matches->at[0].motif->id,
                matches->at[0].similarity);
    else if (findings->library)
        ms_mark(out, "  none is close");
    ms_mark(out, "\n");
}

ms_status ms_findings_format_table(const ms_findings *findings, ms_text *text, ms_error *error)
{
    const ms_discovery *discovery = findings->discovery;
    const int columns = MS_MAX(ms_motifs_widest(findings->motifs), (int)strlen("consensus"));
    ms_markup out = {text, error, MS_OK};
    ms_mark(&out, "%-9s %-*s %9s  %-9s%s\n", "motif", columns, "consensus", "sequences", "p-value",
            findings->library ? "  closest known" : "");
    for (int64_t i = 0; i < findings->motifs->count; i++)
        tabulate_motif(&out, findings, i, columns);
    if (ms_findings_significant(findings) == 0)
        ms_mark(&out, "No motif is significant at %g: a search finds as much by chance.\n",
                MS_SIGNIFICANCE_LEVEL);
    ms_mark(&out, "%lld sequences, ", (long long)discovery->sequences);
    if (discovery->fitness == MS_LIKELIHOOD)
        ms_mark(&out, "likelihood under an order-%d background from the %s", discovery->order,
                discovery->controls ? "controls" : "input");
    else if (discovery->controls)
        ms_mark(&out, "against %lld controls, uniform background", (long long)discovery->controls);
    else
        ms_mark(&out, "against their shuffles, uniform background");
    ms_mark(&out, "; %.2f s on %s\n", findings->seconds, findings->device);
    return out.status;
}
