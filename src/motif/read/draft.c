#include "motif/read/draft.h"

#include "io/file.h"

#include <math.h>
#include <string.h>

/* Text copied from a page has no-break spaces. Between digits, in a line that has separators of its
 * own, one marks thousands, and stays to be refused. */
static void plain_spaces(char *line)
{
    static const char no_break[] = "\xc2\xa0";
    if (!strstr(line, no_break))
        return;
    const bool separated = strpbrk(line, "\t;,") != NULL;
    char *to = line;
    for (const char *from = line; *from; from++) {
        const bool is_space =
            from[0] == no_break[0] && from[1] == no_break[1] &&
            !(separated && to > line && ms_is_digit(to[-1]) && ms_is_digit(from[2]));
        from += is_space;
        *to = is_space ? ' ' : *from;
        to += to > line || !strchr(" \t", *to);
    }
    while (to > line && strchr(" \t", to[-1]))
        to--;
    *to = '\0';
}

/* Comes to a line that is not blank, if the current one is. DOS ends a file with Ctrl-Z. */
static ms_status settle(ms_lines *lines, ms_error *error)
{
    while (lines->text) {
        plain_spaces(lines->text);
        if (*lines->text && strcmp(lines->text, "\x1a") != 0)
            break;
        MS_TRY(ms_lines_next(lines, error));
    }
    return MS_OK;
}

ms_status ms_draft_open(ms_draft *draft, const ms_origin *origin, ms_error *error)
{
    ms_lines_close(&draft->lines);
    draft->held.count = draft->held_at = draft->first_line = draft->width = 0;
    draft->motifs_before = draft->motifs->count;
    memset(draft->background, 0, sizeof draft->background);
    MS_TRY(ms_lines_open_origin(&draft->lines, origin, draft->warner, error));
    return settle(&draft->lines, error);
}

void ms_draft_free(ms_draft *draft)
{
    ms_lines_close(&draft->lines);
    ms_names_free(&draft->ids);
    free(draft->held.at);
    free(draft->row.storage.at);
    free(draft->id.at);
    free(draft->name.at);
}

ms_status ms_draft_next_line(ms_draft *draft, ms_error *error)
{
    ms_lines *lines = &draft->lines;
    if (draft->held_at == draft->held.count) {
        MS_TRY(ms_lines_next(lines, error));
        return settle(lines, error);
    }
    memcpy(&lines->number, draft->held.at + draft->held_at, sizeof lines->number);
    lines->text = draft->held.at + draft->held_at + sizeof lines->number;
    draft->held_at += (int64_t)(sizeof lines->number + strlen(lines->text) + 1);
    return MS_OK;
}

ms_status ms_draft_hold_line(ms_draft *draft, ms_error *error)
{
    const ms_lines *lines = &draft->lines;
    MS_TRY(ms_text_append(&draft->held, &lines->number, sizeof lines->number, error));
    MS_TRY(ms_text_append(&draft->held, lines->text, (int64_t)strlen(lines->text) + 1, error));
    draft->held_at = draft->held.count;
    return MS_OK;
}

ms_status ms_draft_rewind(ms_draft *draft, ms_error *error)
{
    draft->held_at = 0;
    return ms_draft_next_line(draft, error);
}

/* Drops an ending such as ".pfm", but not the version in "MA0139.1". */
static void drop_ending(ms_text *name)
{
    char *dot = strrchr(name->at, '.');
    if (dot && dot > name->at && ms_is_letter(dot[1])) {
        *dot = '\0';
        name->count = dot - name->at;
    }
}

static ms_status name_after_file(ms_draft *draft, ms_error *error)
{
    const char *path = draft->lines.cursor.name, *slash = strrchr(path, '/');
    const long long place = draft->motifs->count - draft->motifs_before + 1;
    ms_text *id = &draft->id;
    MS_TRY(ms_draft_label(draft, id, slash && slash[1] ? slash + 1 : path, "", error));
    if (ms_path_ends_with(id->at, ".gz") || ms_path_ends_with(id->at, ".bgz"))
        drop_ending(id);
    drop_ending(id);
    for (char *space = id->at; (space = strpbrk(space, " \t\r\n"));)
        *space = '_';
    return place > 1 ? ms_text_printf(id, error, "_%lld", place) : MS_OK;
}

ms_status ms_draft_begin(ms_draft *draft, ms_error *error)
{
    if (draft->motifs->count >= MS_MAX_MOTIFS)
        return MS_FAIL_LINE(&draft->lines, error, "more motifs than the limit of %d",
                            MS_MAX_MOTIFS);
    draft->first_line = draft->lines.number;
    draft->width = 0;
    MS_TRY(ms_draft_label(draft, &draft->name, "", "", error));
    return name_after_file(draft, error);
}

ms_status ms_draft_label(ms_draft *draft, ms_text *label, const char *text, const char *stops,
                         ms_error *error)
{
    int64_t length = (int64_t)strcspn(text, stops);
    while (length > 0 && strchr(" \t", text[length - 1]))
        length--;
    if (length > MS_MAX_NAME)
        return MS_FAIL(error, INPUT, "%s:%lld: the motif's name is longer than the limit of 64 KB",
                       draft->lines.cursor.name, (long long)draft->first_line);
    label->count = 0;
    return ms_text_append(label, text, length, error);
}

static bool has_negative(const ms_draft *draft)
{
    for (int k = 0; k < draft->width; k++)
        for (int base = 0; base < 4; base++)
            if (draft->values[k][base] < 0)
                return true;
    return false;
}

/* Where most columns sum to 1, one that does not is a slip, not a reason to read counts. */
static ms_values tell_kind(const ms_draft *draft, ms_values stated)
{
    if (has_negative(draft))
        return MS_WEIGHTS;
    bool fractions = stated == MS_LIKELY_PROBABILITIES;
    int whole = 0;
    for (int k = 0; k < draft->width; k++) {
        if (!ms_sums_to_one(draft->values[k]))
            continue;
        whole++;
        for (int base = 0; base < 4; base++)
            fractions |= draft->values[k][base] != floor(draft->values[k][base]);
    }
    return fractions && 2 * whole > draft->width ? MS_PROBABILITIES : MS_ANY_VALUES;
}

static ms_status check_column(const ms_draft *draft, int k, const double *counts, ms_values kind,
                              ms_error *error)
{
    const double sum = ms_column_sum(counts);
    if (sum <= 0 || !isfinite(sum))
        return MS_FAIL_MOTIF(draft, error, "column %d %s", k + 1,
                             sum <= 0 ? "is all zeros" : "has counts too large to add");
    if (kind == MS_PROBABILITIES && !ms_sums_to_one(draft->values[k]))
        return MS_FAIL_MOTIF(draft, error, "the probabilities of column %d sum to %g, not 1", k + 1,
                             ms_column_sum(draft->values[k]));
    return MS_OK;
}

static ms_status note_id(ms_draft *draft, ms_error *error)
{
    const int64_t known = draft->ids.offsets.count;
    int64_t number;
    if (draft->warned_of_repeat)
        return MS_OK;
    MS_TRY(ms_names_add(&draft->ids, draft->id.at, &number, error));
    draft->warned_of_repeat = number < known;
    if (draft->warned_of_repeat)
        MS_WARN_MOTIF(draft, "an earlier motif has this ID too; all are kept");
    return MS_OK;
}

ms_status ms_draft_end(ms_draft *draft, ms_values kind, double sites, ms_error *error)
{
    if (draft->width == 0)
        return MS_FAIL_MOTIF(draft, error, "no matrix follows the header");
    if (kind == MS_ANY_VALUES || kind == MS_LIKELY_PROBABILITIES)
        kind = tell_kind(draft, kind);
    if (kind == MS_WEIGHTS)
        MS_TRY(ms_draft_convert_weights(draft, error));
    ms_column counts[MS_MAX_WIDTH];
    ms_motif motif = {
        .id = draft->id.at, .name = draft->name.at, .width = draft->width, .counts = counts};
    if (kind != MS_ANY_VALUES) {
        motif.probabilities = draft->values;
        motif.sites = sites > 0 ? sites : MS_UNSTATED_SITES;
    }
    memcpy(motif.background, draft->background, sizeof motif.background);
    for (int k = 0; k < draft->width; k++) {
        /* Adding 0 takes the sign off a "-0". */
        for (int base = 0; base < 4; base++)
            counts[k][base] = draft->values[k][base] * (motif.sites > 0 ? motif.sites : 1) + 0;
        MS_TRY(check_column(draft, k, counts[k], kind, error));
    }
    MS_TRY(note_id(draft, error));
    draft->first_line = 0;
    return ms_motifs_add_copy(draft->motifs, &motif, error);
}
