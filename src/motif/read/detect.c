/* Which reader a motif file needs. The first line that only one of them could take decides. */
#include "motif/read/draft.h"

#include <string.h>

/* The most text that may come before that line. */
enum { LOOK_AHEAD_BYTES = 1 << 20 };

typedef struct {
    ms_motif_reader *sure;
    ms_motif_reader *likely; /* from a line that could also be a table's title */
} guess;

static ms_status refuse_other_kinds(const ms_lines *lines, ms_error *error)
{
    const char *line = lines->text;
    const bool is_json =
        strcmp(line, "{") == 0 || ms_starts_with(line, "{\"") || ms_starts_with(line, "[{");
    if (is_json || ms_starts_with(line, "<?xml"))
        return MS_FAIL_LINE(lines, error,
                            "this is %s; motifs are read as plain text, such as MEME's meme.txt",
                            is_json ? "JSON" : "XML");
    if (line[0] == '@' || ms_line_after(line, "LOCUS"))
        return MS_FAIL_LINE(lines, error, MS_WRONG_WAY_ROUND);
    return MS_OK;
}

static bool has_any_key(const char *line, const char *const *keys)
{
    while (*keys && !ms_line_after(line, *keys))
        keys++;
    return *keys != NULL;
}

static ms_status look_at_line(ms_draft *draft, guess *found, ms_error *error)
{
    static const char *const meme[] = {"MEME version",
                                       "ALPHABET",
                                       "letter-probability",
                                       "log-odds matrix:",
                                       "Background letter frequencies",
                                       NULL};
    static const char *const transfac[] = {"P0", "PO", "XX", "//", NULL};
    static const char *const transfac_titles[] = {"AC", "ID", "DE", "NA", "VV", NULL};
    const char *line = draft->lines.text;
    const ms_row *row = &draft->row;
    int columns[4];
    if (ms_line_is_comment(line) || ms_line_is_decoration(line))
        return MS_OK;
    MS_TRY(ms_row_split(&draft->row, line, error));
    if (has_any_key(line, meme) || ms_starts_with(line, "ALPHABET="))
        found->sure = ms_read_meme;
    else if (has_any_key(line, transfac))
        found->sure = ms_read_transfac;
    else if (line[0] == '>' || ms_row_is_heading(row, columns))
        found->sure = ms_read_tables;
    else if (ms_line_after(line, "MOTIF"))
        found->likely = ms_read_meme;
    else if (has_any_key(line, transfac_titles) && (found->likely || row->numbers < 4))
        found->likely = ms_read_transfac;
    else if (ms_row_is_data(row))
        found->sure = found->likely == ms_read_transfac && row->count >= 5 && ms_is_digit(line[0])
                          ? ms_read_transfac
                          : ms_read_tables;
    return MS_OK;
}

ms_status ms_detect_reader(ms_draft *draft, ms_motif_reader **reader, ms_error *error)
{
    const ms_lines *lines = &draft->lines;
    guess found = {0};
    MS_TRY(refuse_other_kinds(lines, error));
    while (lines->text) {
        MS_TRY(ms_draft_hold_line(draft, error));
        MS_TRY(look_at_line(draft, &found, error));
        if (found.sure || draft->held.count > LOOK_AHEAD_BYTES)
            break;
        MS_TRY(ms_draft_next_line(draft, error));
    }
    *reader = found.sure ? found.sure : found.likely;
    if (*reader)
        return ms_draft_rewind(draft, error);
    return MS_FAIL(error, INPUT,
                   "%s: no motifs: %s no matrix of MEME, JASPAR, TRANSFAC, HOMER, HOCOMOCO, "
                   "CIS-BP, UniPROBE, Cluster-Buster or a spreadsheet",
                   lines->cursor.name, lines->text ? "its first 1 MB has" : "it has");
}
