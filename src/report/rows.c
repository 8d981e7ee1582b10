#include "report/rows.h"

static bool is_plain(uint8_t character, bool is_sequence)
{
    const int lower = character | 0x20;
    if (!is_sequence)
        return character >= ' ' && character != 127 && !strchr(";=&,%", character);
    return (lower >= 'a' && lower <= 'z') || strchr("0123456789.:^*$@!+_?-|", character);
}

ms_status ms_escape_for_gff(ms_text *escaped, const char *text, bool is_sequence, ms_error *error)
{
    for (; *text; text++)
        MS_TRY(is_plain((uint8_t)*text, is_sequence)
                   ? ms_text_append(escaped, text, 1, error)
                   : ms_text_printf(escaped, error, "%%%02X", (unsigned)(uint8_t)*text));
    return ms_text_append(escaped, "", 1, error);
}

static ms_phrase next_phrase(const char **text)
{
    const ms_phrase phrase = ms_phrase_of(*text, (int64_t)strlen(*text));
    *text += phrase.length + 1;
    return phrase;
}

ms_status ms_row_motifs_build(ms_row_motifs *rows, const ms_motifs *motifs, bool for_gff,
                              ms_error *error)
{
    *rows = (ms_row_motifs){0};
    MS_TRY(MS_NEW(rows->motifs, motifs->count, error));
    for (int64_t i = 0; for_gff && i < motifs->count; i++) {
        MS_TRY(ms_escape_for_gff(&rows->escaped, motifs->at[i].id, false, error));
        MS_TRY(ms_escape_for_gff(&rows->escaped, motifs->at[i].name, false, error));
    }
    const char *escaped = rows->escaped.at;
    for (int64_t i = 0; i < motifs->count; i++) {
        const ms_motif *motif = &motifs->at[i];
        ms_row_motif *row = &rows->motifs[i];
        row->id = for_gff ? next_phrase(&escaped) : ms_phrase_of(motif->id, motif->id_length);
        row->name = for_gff ? next_phrase(&escaped) : ms_phrase_of(motif->name, motif->name_length);
        row->width = motif->width;
        rows->longest = MS_MAX(rows->longest, row->id.length + row->name.length + row->width);
    }
    return MS_OK;
}

void ms_row_motifs_free(ms_row_motifs *rows)
{
    free(rows->motifs);
    free(rows->escaped.at);
    *rows = (ms_row_motifs){0};
}
