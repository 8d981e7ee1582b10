/* P-values, against a count over all words. */
#include "motif/tail.h"
#include "support/test.h"

#include <math.h>

static const double B0[4] = {0.4, 0.1, 0.2, 0.3};

/* at[d] is the probability of a depth of at most d. */
static double *tail_by_enumeration(const int32_t *cells, int width, int64_t size)
{
    double *at = calloc(size, sizeof *at);
    for (int word = 0; word < 1 << 2 * width; word++) {
        double probability = 1;
        int32_t depth = ms_best_possible(cells, width);
        for (int k = 0; k < width; k++) {
            probability *= B0[word >> 2 * k & 3];
            depth -= cells[4 * k + (word >> 2 * k & 3)];
        }
        at[depth] += probability;
    }
    for (int64_t d = 1; d < size; d++)
        at[d] += at[d - 1];
    return at;
}

TEST_RUNS(the_tail_holds_exactly_the_p_values_within_the_limit, 9)
{
    static const double limits[] = {1e-8, 1e-5, 1e-4, 1e-3, 0.02, 0.5, 1};
    const int width = run + 1;
    ms_random random = ms_random_stream(4, run);
    ms_thetas thetas = {0};
    ms_fixed_tables tables = {0};
    ms_tail tail = {0};
    test_add_theta(&thetas, width, run % 3 ? 5 : 0.1, run % 2 * 0.2, &random);
    OK(ms_fixed_tables_build(&tables, &thetas, B0, 1, NULL, &test_error));
    const int32_t *cells = tables.matrices.cells;
    const int64_t size = ms_best_possible(cells, width) - ms_worst_possible(cells, width) + 1;
    double *exact = tail_by_enumeration(cells, width, size);
    for (int i = 0; i < MS_COUNT_OF(limits); i++) {
        int64_t count = 0;
        while (count < size && exact[count] <= limits[i] * (1 + 1e-9))
            count++;
        OK(ms_tail_to_limit(&tail, cells, width, B0, limits[i], &test_error));
        ck_assert_int_eq(tail.p_values.count, count);
        for (int64_t d = 0; d < count; d++)
            EXPECT(fabs(tail.p_values.at[d] / exact[d] - 1) < 1e-11, "depth %d", (int)d);
    }
    free(exact);
    ms_tail_free(&tail);
    ms_fixed_tables_free(&tables);
    ms_thetas_free(&thetas);
}
