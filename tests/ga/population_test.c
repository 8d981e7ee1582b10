#include "ga/likeness.h"
#include "ga/operators.h"
#include "ga/planted.h"

static const ms_bounds BOUNDS = {6, 20, 2, {0.25, 0.25, 0.25, 0.25}};

static ms_candidate from_letters(const char *letters)
{
    uint8_t codes[MS_MAX_WIDTH];
    for (int k = 0; letters[k]; k++)
        codes[k] = ms_encode_base(letters[k], false);
    ms_candidate candidate = {0};
    ms_candidate_from_word(&candidate, codes, (int)strlen(letters), &BOUNDS);
    return candidate;
}

/* A judge that has no sequences and offers no local step. */
static double closeness(const ms_candidate *candidate, const char *word)
{
    double sum = -abs(candidate->width - (int)strlen(word));
    for (int k = 0; k < candidate->width && word[k]; k++)
        sum += candidate->theta[k][ms_encode_base(word[k], false)];
    return sum;
}

TEST(a_population_climbs_the_callers_own_fitness_within_its_bounds)
{
    const char *word = "TTGACCGATAGCTAG";
    ms_population *population;
    OK(ms_population_create(24, &population, &test_error));
    ms_population_restart(population, 24, &BOUNDS, MS_GENETIC_OPERATORS, (ms_random){3});
    for (int generation = 0; generation < 300; generation++) {
        const ms_brood brood = ms_population_ask(population);
        for (int i = 0; i < brood.count; i++) {
            ms_candidate *child = brood.at[i];
            EXPECT(child->width >= 6 && child->width <= 20, "a child is %d wide", child->width);
            for (int k = 0; k < child->width; k++)
                EXPECT(fabs(ms_column_sum(child->theta[k]) - 1) < 1e-12, "a column is off");
            child->fitness = closeness(child, word);
        }
        ms_population_tell(population, brood.count);
    }
    ck_assert(test_spells(ms_population_best(population), word));
    ms_population_free(population);
}

TEST(a_motif_is_like_its_shifted_reverse_complement_and_unlike_another)
{
    const ms_candidate candidates[] = {from_letters("NNTTGACCGA"), from_letters("NNNTCGGTCAAN"),
                                       from_letters("GGGACTTTCC")};
    ms_sketch sketches[3];
    for (int i = 0; i < 3; i++)
        ms_sketch_make(&sketches[i], &candidates[i], BOUNDS.b0);
    const ms_likeness likeness = ms_sketch_compare(&sketches[0], &sketches[1], 2);
    ck_assert(likeness.reversed);
    ck_assert_int_eq(likeness.offset, 1); /* NTTGACCGANNN under NNTTGACCGA */
    ck_assert_double_eq_tol(likeness.cosine, 1, 1e-9);
    ck_assert(!ms_sketches_are_alike(&sketches[0], &sketches[1], 1));
    ck_assert(!ms_sketches_are_alike(&sketches[0], &sketches[2], 2));
}

TEST(crossover_can_join_the_two_ends_of_a_motif)
{
    const ms_candidate mate = from_letters("ATGCTCGGTCAA"); /* TTGACCGAGCAT reversed */
    ms_random random = {1};
    int joined = 0;
    for (int i = 0; i < 40; i++) {
        ms_candidate child = from_letters("CCTTGACCGA");
        ms_cross(&child, &mate, &BOUNDS, &random);
        joined += test_spells(&child, "CCTTGACCGAGCAT");
    }
    ck_assert_int_gt(joined, 5);
}
