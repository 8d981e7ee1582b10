/* summary.json. Jansson's calls take NULL for a value that could not be made, and fail in turn, so
 * one check at the end sees every failed allocation. */
#include "report/findings.h"
#include "report/markup.h"

#include <jansson.h>
#include <string.h>

static json_t *push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* Names come from files in any encoding, and JSON must be UTF-8. */
static json_t *text_of(const char *text)
{
    char *copy = strdup(text);
    for (char *at = copy; at && *at; at += ms_character_length(at))
        if (ms_character_length(at) == 0)
            *at = '?';
    json_t *value = json_string(copy);
    free(copy);
    return value;
}

static json_t *reals_of(const double *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = push(array, json_real(values[i]));
    return array;
}

static json_t *matches_of(const ms_matches *matches)
{
    json_t *array = json_array();
    for (int i = 0; i < matches->count; i++) {
        const ms_match *match = &matches->at[i];
        array =
            push(array, json_pack("{so so sf sb ss si}", "id", text_of(match->motif->id), "name",
                                  text_of(match->motif->name), "similarity", match->similarity,
                                  "close", match->similarity >= MS_CLOSE_SIMILARITY, "strand",
                                  match->reversed ? "-" : "+", "offset", match->offset));
    }
    return array;
}

static json_t *trial_of(const ms_trial *trial)
{
    if (trial->positives == 0)
        return json_null();
    return json_pack("{sI sI sI sI sf so}", "sequences", (json_int_t)trial->positives,
                     "sequences_with_site", (json_int_t)trial->positives_hit, "controls",
                     (json_int_t)trial->controls, "controls_with_site",
                     (json_int_t)trial->controls_hit, "auroc", trial->auroc, "roc",
                     reals_of(trial->roc, MS_ROC_STEPS + 1));
}

static json_t *motif_of(const ms_findings *findings, int64_t index)
{
    const ms_finding *finding = &findings->discovery->findings.at[index];
    const ms_motif *motif = &findings->motifs->at[index];
    const ms_motifs *start = findings->options->start;
    json_t *theta = json_array(), *places = json_array();
    for (int k = 0; k < motif->width; k++)
        theta = push(theta, reals_of(finding->motif.theta[k], 4));
    for (int bin = 0; bin < MS_PLACE_BINS; bin++)
        places = push(places, json_integer(finding->places[bin]));
    /* clang-format off */
    return json_pack("{ss ss si so sf sf sb sf sI sf sI so so so so}",
        "id", motif->id,
        "consensus", motif->name,
        "width", motif->width,
        "start", start ? text_of(start->at[finding->search].id) : json_null(),
        "p_value", exp(finding->log_p),
        "log10_p_value", finding->log_p / M_LN10,
        "significant", ms_finding_is_significant(finding),
        "min_score", ms_finding_min_score(finding),
        "sequences_with_site", (json_int_t)finding->sequences,
        "fitness", finding->fitness,
        "generations", (json_int_t)finding->history.count - 1,
        "held_out", trial_of(&finding->trial),
        "site_positions", places,
        "known", matches_of(&findings->matches[index]),
        "theta", theta);
    /* clang-format on */
}

static json_t *settings_of(const ms_findings *findings)
{
    const ms_discovery_options *options = findings->options;
    const ms_discovery *discovery = findings->discovery;
    /* clang-format off */
    return json_pack("{ss si sb s[ii] sI ss ss si so ss so si so}",
        "alphabet", findings->rna ? "ACGU" : "ACGT",
        "strands", discovery->bounds.strands,
        "skip_masked", findings->skip_masked,
        "widths", discovery->bounds.narrowest, discovery->bounds.widest,
        "seed", (json_int_t)options->seed,
        "init", ms_init_name(options),
        "operators", ms_operators_name(options->operators),
        "population", options->population,
        "generations", options->generations < 0 ? json_null() : json_integer(options->generations),
        "fitness", ms_fitness_name(discovery->fitness),
        "background", reals_of(discovery->bounds.b0, 4),
        "background_order", discovery->order,
        "known", findings->library ? text_of(findings->library) : json_null());
    /* clang-format on */
}

ms_status ms_findings_format_json(const ms_findings *findings, ms_text *text, ms_error *error)
{
    const ms_discovery *discovery = findings->discovery;
    json_t *motifs = json_array();
    for (int64_t i = 0; i < findings->motifs->count; i++)
        motifs = push(motifs, motif_of(findings, i));
    /* clang-format off */
    json_t *root = json_pack("{si ss so so s{sI sI sI si} s{so si sf} sf si sI so}",
        "format_version", MS_SUMMARY_VERSION,
        "motifscan_version", MOTIFSCAN_VERSION,
        "command", text_of(findings->command),
        "settings", settings_of(findings),
        "input",
            "sequences", (json_int_t)discovery->sequences,
            "controls", (json_int_t)discovery->controls,
            "held_out", (json_int_t)discovery->held_out,
            "shuffled_searches", discovery->shuffled_searches,
        "run",
            "device", text_of(findings->device),
            "threads", findings->threads,
            "seconds", findings->seconds,
        "significance_level", MS_SIGNIFICANCE_LEVEL,
        "significant_motifs", ms_findings_significant(findings),
        "sites", (json_int_t)findings->sites,
        "motifs", motifs);
    /* clang-format on */
    char *dump = root ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(7)) : NULL;
    json_decref(root);
    const ms_status status = dump ? ms_text_printf(text, error, "%s\n", dump)
                                  : MS_FAIL(error, MEMORY, "out of memory for summary.json");
    free(dump);
    return status;
}
