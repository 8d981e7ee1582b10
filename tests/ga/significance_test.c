#include "ga/significance.h"
#include "support/test.h"

/* The lady who tastes tea: 1 way in 70 to get four of four, and 17 to get three or more. */
TEST(fishers_test_gives_the_textbook_values)
{
    ck_assert_double_eq_tol(exp(ms_fisher_log_p(4, 4, 0, 4)), 1.0 / 70, 1e-12);
    ck_assert_double_eq_tol(exp(ms_fisher_log_p(3, 4, 1, 4)), 17.0 / 70, 1e-12);
    ck_assert_double_eq_tol(ms_fisher_log_p(0, 4, 3, 4), 0, 1e-12);
}

/* One way in C(2n, n), which is 4^n / sqrt(pi n) for a large n. */
TEST(a_p_value_far_below_a_doubles_range_keeps_its_logarithm)
{
    ck_assert_double_eq_tol(ms_fisher_log_p(5000, 5000, 0, 5000),
                            log(M_PI * 5000) / 2 - 5000 * log(4), 1e-3);
}

TEST(a_trial_counts_hits_and_ranks_a_missing_window_last)
{
    const ms_best best[] = {ms_best_pack(900, 0, 0), ms_best_pack(500, 0, 0), 0,
                            ms_best_pack(700, 0, 0), ms_best_pack(100, 0, 0)};
    ms_sample sample = {.positives = 3};
    for (int i = 0; i < 5; i++)
        test_add_text(&sample.sequences, "ACGT");
    ms_trial trial;
    ms_trial_hold(&trial, &sample, best, 500);
    ck_assert_int_eq(trial.positives_hit, 2);
    ck_assert_int_eq(trial.controls_hit, 1);
    ck_assert_double_eq_tol(trial.auroc, 3.0 / 6, 1e-12);
    ck_assert_double_eq_tol(trial.roc[MS_ROC_STEPS / 4], 1.0 / 3, 1e-12);
    ck_assert_double_eq_tol(trial.roc[3 * MS_ROC_STEPS / 4], 2.0 / 3, 1e-12);
    ms_sequences_free(&sample.sequences);
}
