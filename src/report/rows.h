/* The pieces that all table rows are made of. A caller reserves room for a whole row, with
 * MS_ROW_OVERHEAD for its numbers and separators, and then writes without checks. */
#ifndef MS_REPORT_ROWS_H
#define MS_REPORT_ROWS_H

#include "io/numbers.h"
#include "motif/motifs.h"

enum { MS_ROW_OVERHEAD = 160 + MS_SCRIBBLE };

#define MS_BED_COLUMNS "#sequence\tstart\tend\tmotif\tscore\tstrand"

/* Text that many rows repeat. It is copied in whole blocks, so a short one has its own. */
typedef struct {
    char block[MS_SCRIBBLE];
    const char *text;
    int64_t length;
} ms_phrase;

/* `text` must outlive the phrase. */
static inline ms_phrase ms_phrase_of(const char *text, int64_t length)
{
    ms_phrase phrase = {.text = text, .length = length};
    memcpy(phrase.block, text, MS_MIN(length, MS_SCRIBBLE));
    return phrase;
}

static inline char *ms_put_phrase(char *out, const ms_phrase *phrase)
{
    if (phrase->length <= MS_SCRIBBLE)
        memcpy(out, phrase->block, MS_SCRIBBLE);
    else
        memcpy(out, phrase->text, phrase->length);
    return out + phrase->length;
}

/* Ends a field. */
static inline char *ms_tab(char *out)
{
    *out = '\t';
    return out + 1;
}

static inline char *ms_end_row(char *out)
{
    *out = '\n';
    return out + 1;
}

/* A record, for the rows that begin with its name. */
typedef struct {
    ms_phrase name;
    ms_counter starts, ends;
} ms_row_place;

static inline ms_row_place ms_row_place_of(const char *name)
{
    return (ms_row_place){.name = ms_phrase_of(name, (int64_t)strlen(name))};
}

/* The first three columns of BED, and the tab after them. */
static inline char *ms_put_interval(char *out, ms_row_place *place, int64_t start, int64_t end)
{
    out = ms_tab(ms_put_phrase(out, &place->name));
    out = ms_tab(ms_put_coordinate(out, start, &place->starts));
    return ms_tab(ms_put_coordinate(out, end, &place->ends));
}

/* A tab, and the strand's sign. */
static inline char *ms_put_strand(char *out, int strand)
{
    out[0] = '\t';
    out[1] = (char)('+' + 2 * strand);
    return out + 2;
}

typedef uint8_t ms_sixteen __attribute__((vector_size(16)));

/* A is 65, and C, G and T are 2, 6 and 19 further on. */
static inline ms_sixteen ms_spell_sixteen(ms_sixteen codes)
{
    return 65 + codes + codes + ((ms_sixteen)(codes == 2) & 2) + ((ms_sixteen)(codes == 3) & 13);
}

/* A window's bases in the motif's direction. It reads up to sixteen codes past the window. Strands
 * and widths come in no order, so neither costs a branch below 17 columns. */
static inline char *ms_put_site(char *out, const uint8_t *window, int width, int strand)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    for (int done = 0; done < width; done += 16) {
        /* The reverse strand takes the window's last sixteen, or what is left at its start. */
        const int left = width - done;
        uint64_t words[2];
        ms_sixteen forward;
        memcpy(&forward, window + done, sizeof forward);
        for (int i = 0; i < 2; i++) {
            const int end = left - 8 * i, missing = MS_MAX(8 - end, 0);
            memcpy(&words[i], window + MS_MAX(end - 8, 0), sizeof words[i]);
            words[i] = __builtin_bswap64(words[i]) >> (8 * missing & 63);
        }
        const ms_sixteen reverse = (ms_sixteen)(halves){words[0], words[1]} ^ 3;
        const ms_sixteen chosen = forward ^ ((forward ^ reverse) & (uint8_t)-strand);
        const ms_sixteen letters = ms_spell_sixteen(chosen);
        memcpy(out + done, &letters, sizeof letters);
    }
    return out + width;
}

/* A motif, as rows name it. */
typedef struct {
    ms_phrase id, name;
    int width;
} ms_row_motif;

typedef struct {
    ms_row_motif *motifs;
    int64_t longest; /* the most that an ID, a name and a site add to a row */
    ms_text escaped;
} ms_row_motifs;

/* With `for_gff`, IDs and names are escaped as attribute values. The motifs must outlive the
 * result. Free it even if this fails. */
ms_status ms_row_motifs_build(ms_row_motifs *rows, const ms_motifs *motifs, bool for_gff,
                              ms_error *error);
void ms_row_motifs_free(ms_row_motifs *rows);

/* Appends `text` with GFF3's percent escapes, those of column 1 or else of an attribute's value. */
ms_status ms_escape_for_gff(ms_text *escaped, const char *text, bool is_sequence, ms_error *error);

#endif
