#include "sequence/shuffle.h"
#include "support/test.h"

static void count_pairs(const ms_sequences *sequences, int64_t record, int counts[25])
{
    const uint8_t *codes = sequences->codes.at + ms_record_start(sequences, record);
    memset(counts, 0, 25 * sizeof *counts);
    for (int64_t i = 1; i < ms_record_length(sequences, record); i++)
        counts[5 * codes[i - 1] + codes[i]]++;
}

TEST(a_shuffle_keeps_the_dinucleotides)
{
    ms_random random = {6};
    ms_sequences sequences = {0};
    for (int length = 0; length < 300; length++) {
        int before[25], after[25];
        ms_sequences_truncate(&sequences, 0);
        test_add_random(&sequences, length, length % 2 * 0.03, &random);
        OK(ms_sequences_add_shuffle(&sequences, 0, &random, &test_error));
        count_pairs(&sequences, 0, before);
        count_pairs(&sequences, 1, after);
        ck_assert_mem_eq(before, after, sizeof before);
    }
    ms_sequences_free(&sequences);
}

/* ACAGATA's dinucleotides allow the six orders of C, G and T between the As. */
TEST(every_possible_shuffle_is_equally_likely)
{
    ms_random random = {7};
    ms_sequences sequences = {0};
    int seen[16] = {0};
    test_add_text(&sequences, "ACAGATA");
    for (int i = 0; i < 6000; i++) {
        ms_sequences_truncate(&sequences, 1);
        OK(ms_sequences_add_shuffle(&sequences, 0, &random, &test_error));
        seen[4 * sequences.codes.at[9] + sequences.codes.at[11]]++;
    }
    for (int first = 1; first < 4; first++)
        for (int second = 1; second < 4; second++)
            ck_assert_int_lt(abs(seen[4 * first + second] - (first == second ? 0 : 1000)), 100);
    ms_sequences_free(&sequences);
}
