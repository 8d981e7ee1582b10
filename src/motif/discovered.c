#include "motif/discovered.h"

#include "io/lines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SKIP_MASKED "# motifscan skip-masked"
#define THRESHOLD "# motifscan min-score"

ms_status ms_discovered_format_settings(bool skip_masked, ms_text *text, ms_error *error)
{
    return skip_masked ? ms_text_printf(text, error, "\n" SKIP_MASKED "\n") : MS_OK;
}

/* Scores are 1/256 apart, so rounding down to a thousandth lets no other score in. */
ms_status ms_discovered_format_threshold(double threshold, ms_text *text, ms_error *error)
{
    return ms_text_printf(text, error, "\n" THRESHOLD " %.3f\n", floor(1000 * threshold) / 1000);
}

static ms_status read_background(ms_discovered *discovered, ms_lines *lines, ms_error *error)
{
    MS_TRY(ms_lines_next(lines, error));
    char *rest = lines->text;
    const char *words[4];
    for (int base = 0; base < 4; base++) {
        double frequency;
        words[base] = rest && ms_next_word(&rest) ? ms_next_word(&rest) : NULL;
        if (!ms_parse_real(words[base], &frequency))
            return MS_FAIL_LINE(lines, error, "expected four letters, each with its frequency");
    }
    snprintf(discovered->background, sizeof discovered->background, "%.30s,%.30s,%.30s,%.30s",
             words[0], words[1], words[2], words[3]);
    return MS_OK;
}

static ms_status read_lines(ms_discovered *discovered, ms_lines *lines, const ms_motifs *motifs,
                            ms_error *error)
{
    double *threshold = NULL; /* of the motif that the lines are in, if it is wanted */
    for (int64_t next = 0; lines->text;) {
        char *rest = lines->text;
        if (ms_starts_with(rest, "strands:")) {
            discovered->strands = strchr(rest, '-') ? 2 : 1;
        } else if (ms_starts_with(rest, "Background letter frequencies")) {
            MS_TRY(read_background(discovered, lines, error));
        } else if (ms_starts_with(rest, SKIP_MASKED)) {
            discovered->skip_masked = true;
        } else if (ms_starts_with(rest, THRESHOLD) && threshold) {
            rest += strlen(THRESHOLD);
            if (!ms_parse_real(ms_next_word(&rest), threshold))
                return MS_FAIL_LINE(lines, error, "expected a score after '" THRESHOLD "'");
        } else if (ms_starts_with(rest, "MOTIF")) {
            rest += strlen("MOTIF");
            const char *id = ms_next_word(&rest);
            const bool wanted = id && next < motifs->count && strcmp(id, motifs->at[next].id) == 0;
            threshold = wanted ? &discovered->thresholds[next++] : NULL;
        }
        MS_TRY(ms_lines_next(lines, error));
    }
    return MS_OK;
}

ms_status ms_discovered_read(ms_discovered *discovered, const char *path, const ms_motifs *motifs,
                             ms_error *error)
{
    *discovered = (ms_discovered){.background = "uniform", .strands = 2};
    if (strcmp(path, "-") == 0 || ms_origin_is_pipe(&(ms_origin){.path = path}))
        return MS_FAIL(error, ARGUMENT, "--as-discovered needs the motifs in a file, not a pipe");
    MS_TRY(MS_NEW(discovered->thresholds, motifs->count, error));
    for (int64_t i = 0; i < motifs->count; i++)
        discovered->thresholds[i] = NAN;
    ms_lines lines;
    ms_status status = ms_lines_open(&lines, path, &(ms_warner){0}, error);
    if (status == MS_OK)
        status = read_lines(discovered, &lines, motifs, error);
    ms_lines_close(&lines);
    for (int64_t i = 0; status == MS_OK && i < motifs->count; i++)
        if (isnan(discovered->thresholds[i]))
            return MS_FAIL(error, INPUT,
                           "%s: motif %.100s has no recorded threshold; --as-discovered takes the "
                           "motifs.meme that 'motifscan discover' writes",
                           path, motifs->at[i].id);
    return status;
}

void ms_discovered_free(ms_discovered *discovered)
{
    free(discovered->thresholds);
    discovered->thresholds = NULL;
}
