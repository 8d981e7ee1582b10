/* The fast formatters, against printf. */
#include "io/numbers.h"
#include "support/test.h"

#include <stdio.h>

static void expect_text(char *text, char *end, const char *expected)
{
    *end = '\0';
    EXPECT(strcmp(text, expected) == 0, "%s, not %s", text, expected);
}

TEST(coordinates_print_as_printf_does_whatever_came_before)
{
    ms_random random = {1};
    ms_counter counter = {0};
    uint64_t value = 0;
    for (int i = 0; i < 200000; i++) {
        char text[64], expected[64];
        value = i % 50 ? value + ms_random_below(&random, 900)
                       : ms_random_bits(&random) >> (4 + i / 50 % 60);
        snprintf(expected, sizeof expected, "%llu", (unsigned long long)value);
        expect_text(text, ms_put_coordinate(text, value, &counter), expected);
    }
}

TEST(scores_print_with_four_decimals_and_ties_to_even)
{
    ms_random random = {2};
    for (int units = -60000; units <= 60000; units++) {
        char text[64], expected[64];
        const double scores[] = {units / 256.0, (float)(8000 * (ms_random_unit(&random) - 0.5))};
        for (int i = 0; i < 2; i++) {
            snprintf(expected, sizeof expected, "%.4f", scores[i]);
            expect_text(text, ms_put_score(text, scores[i]), expected);
            if (i == 0)
                expect_text(text, ms_put_fixed_score(text, units), expected);
        }
    }
    char text[64];
    expect_text(text, ms_put_score(text, -1e-6), "0.0000");
}

TEST(probabilities_print_with_three_significant_digits)
{
    ms_random random = {3};
    ms_decade decade = {0};
    for (int i = 0; i < 300000; i++) {
        char text[64], expected[64];
        const double edges[] = {1, 0.1, 1e-4, 9.995e-5, 0.99951, 0.03125, 1e-100, 0};
        const double probability =
            i < MS_COUNT_OF(edges) ? edges[i]
            : i % 2                ? pow(10, -(i % 7 ? 8 : 200) * ms_random_unit(&random))
                                   : ldexp((double)(1 + ms_random_below(&random, 64)), -6 - i % 14);
        snprintf(expected, sizeof expected, "%.3g", probability);
        expect_text(text, ms_put_rounded(text, ms_round_probability(probability, &decade)),
                    expected);
    }
}
