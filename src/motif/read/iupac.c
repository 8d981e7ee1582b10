#include "motif/read/iupac.h"

#include "io/words.h"

#include <string.h>

/* A bit for each base that the letter stands for, or 0. */
static int bases_of(char letter)
{
    static const char letters[] = MS_IUPAC_LETTERS;
    const int upper = letter & ~0x20;
    const char *found = ms_is_letter(letter) ? strchr(letters, upper == 'U' ? 'T' : upper) : NULL;
    return found ? (int)(found - letters) : 0;
}

bool ms_is_iupac_word(const char *word)
{
    const char *letter = word;
    while (bases_of(*letter))
        letter++;
    return letter > word && !*letter;
}

ms_status ms_iupac_add(ms_motifs *motifs, const char *word, ms_error *error)
{
    const size_t width = strlen(word);
    if (!ms_is_iupac_word(word))
        return MS_FAIL(error, INPUT, "'%.100s' is no IUPAC word, which has only ACGTURYSWKMBDHVN",
                       word);
    if (width > MS_MAX_WIDTH)
        return MS_FAIL(error, INPUT,
                       "the IUPAC word %.20s... is wider than the limit of %d columns", word,
                       MS_MAX_WIDTH);
    if (motifs->count >= MS_MAX_MOTIFS)
        return MS_FAIL(error, INPUT, "more motifs than the limit of %d", MS_MAX_MOTIFS);
    ms_column probabilities[MS_MAX_WIDTH], counts[MS_MAX_WIDTH];
    for (size_t k = 0; k < width; k++) {
        const int bases = bases_of(word[k]);
        for (int base = 0; base < 4; base++) {
            probabilities[k][base] = (double)(bases >> base & 1) / __builtin_popcount(bases);
            counts[k][base] = probabilities[k][base] * MS_UNSTATED_SITES;
        }
    }
    const ms_motif motif = {.id = (char *)word,
                            .width = (int)width,
                            .counts = counts,
                            .probabilities = probabilities,
                            .sites = MS_UNSTATED_SITES};
    return ms_motifs_add_copy(motifs, &motif, error);
}

ms_status ms_iupac_add_text(ms_motifs *motifs, const char *text, int64_t size, ms_error *error)
{
    char word[MS_MAX_WIDTH + 2] = "";
    while (size > 0 && text[size - 1] && strchr(" \t\r\n", text[size - 1]))
        size--;
    for (int64_t i = 0; i < MS_MIN(size, MS_MAX_WIDTH + 1); i++)
        word[i] = text[i] ? text[i] : '?';
    return ms_iupac_add(motifs, word, error);
}
