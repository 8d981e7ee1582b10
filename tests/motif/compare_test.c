#include "motif/compare.h"
#include "motif/library.h"
#include "motif/write_meme.h"
#include "support/test.h"

#include <math.h>

static ms_motifs motifs, library;

static const ms_motif *add_word(const char *word)
{
    ms_column counts[MS_MAX_WIDTH];
    for (int k = 0; word[k]; k++)
        for (int base = 0; base < 4; base++)
            counts[k][base] = word[k] == 'N' || word[k] == MS_LETTERS[base];
    OK(ms_motifs_add(&motifs, word, NULL, (double *)counts, (int)strlen(word), &test_error));
    return &motifs.at[motifs.count - 1];
}

TEST(a_match_has_its_strand_and_offset_and_blank_flanks_cost_nothing)
{
    add_word("NNNTTGACCGAN");
    add_word("TCGGTCAAN");
    const ms_match match = ms_motif_compare(&motifs.at[0], &motifs.at[1], 2);
    ck_assert_double_eq_tol(match.similarity, 1, 1e-12);
    ck_assert(match.reversed);
    ck_assert_int_eq(match.offset, 2);
    ck_assert_double_lt(ms_motif_compare(&motifs.at[0], &motifs.at[1], 1).similarity, 0.5);
}

TEST(half_of_a_motif_has_a_similarity_of_the_root_of_a_half)
{
    add_word("TTGACCGA");
    add_word("TTGA");
    ck_assert_double_eq_tol(ms_motif_compare(&motifs.at[0], &motifs.at[1], 2).similarity, sqrt(0.5),
                            1e-12);
}

TEST(the_built_in_library_knows_ctcf_and_not_a_made_up_word)
{
    OK(ms_library_read(&library, &test_error));
    ck_assert_int_eq(library.count, 879);
    const ms_matches matches = ms_motifs_closest(add_word("GCCACCAGGGGGCGC"), &library, 2);
    ck_assert_int_eq(matches.count, 5);
    ck_assert_str_eq(matches.at[0].motif->name, "CTCF");
    for (int i = 1; i < 5; i++)
        ck_assert_double_le(matches.at[i].similarity, matches.at[i - 1].similarity);
    const ms_matches none = ms_motifs_closest(add_word("TCGATACGCGATCGTA"), &library, 2);
    ck_assert(ms_matches_are_close(&matches) && !ms_matches_are_close(&none));
}

TEST(a_probability_is_spelt_from_its_logarithm)
{
    char text[MS_PROBABILITY_TEXT];
    ck_assert_str_eq(ms_spell_log_probability(0, text), "1");
    ck_assert_str_eq(ms_spell_log_probability(log(0.025), text), "0.025");
    ck_assert_str_eq(ms_spell_log_probability(log(9.99e-9), text), "1.0e-8");
    ck_assert_str_eq(ms_spell_log_probability(log(3.2) - 1000 * M_LN10, text), "3.2e-1000");
}
