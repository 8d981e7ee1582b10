#include "ga/planted.h"
#include "support/allocations.h"

static ms_random random_numbers = {11};
static ms_sequences positives, controls;
static ms_discovery found;

static ms_discovery_options one_motif(void)
{
    ms_discovery_options options = ms_discovery_defaults();
    options.motifs = 1;
    return options;
}

static const ms_finding *discover(const ms_discovery_options *options)
{
    OK(test_discover(options, &positives, controls.ends.count ? &controls : NULL, 1, &found));
    return found.findings.at;
}

/* The first two share half of their bases, and a blend of them would cover more sequences. */
TEST(three_planted_motifs_are_found_as_three)
{
    const char *words[] = {"TGACGTAATC", "GGGACTTTCC", "CCAATNNNNNNAGGCT"};
    test_add_records(&positives, 600, 80, &random_numbers);
    for (int i = 0; i < 3; i++)
        test_plant(&positives, words[i], 0.5 - 0.1 * i, &random_numbers);
    const ms_discovery_options options = ms_discovery_defaults();
    const ms_finding *findings = discover(&options);
    for (int i = 0; i < 3; i++) {
        int finders = 0;
        for (int finding = 0; finding < 3; finding++)
            finders += test_spells(&findings[finding].motif, words[i]);
        ck_assert_int_eq(finders, 1);
        ck_assert(ms_finding_is_significant(&findings[i]));
    }
}

TEST_RUNS(the_data_choose_the_width, 2)
{
    const char *word = run ? "TTGACCGATAGCTAGGCATCCGTA" : "GATAAGC";
    test_add_records(&positives, 400, 60, &random_numbers);
    test_plant(&positives, word, 0.6, &random_numbers);
    const ms_discovery_options options = one_motif();
    const ms_candidate *motif = &discover(&options)->motif;
    ck_assert_int_le(abs(motif->width - (int)strlen(word)), 4);
}

TEST(evolution_finds_a_motif_from_random_matrices)
{
    test_add_records(&positives, 300, 50, &random_numbers);
    test_plant(&positives, "GTCACGTGAC", 0.8, &random_numbers);
    ms_discovery_options options = one_motif();
    options.init = MS_FROM_RANDOM;
    const ms_finding *finding = discover(&options);
    ck_assert(test_spells(&finding->motif, "CACGTG"));
    ck_assert_double_gt(finding->fitness, finding->history.at[0].best);
}

TEST(the_best_fitness_never_falls_and_several_motifs_stay_in_the_population)
{
    test_add_records(&positives, 300, 50, &random_numbers);
    test_plant(&positives, "GTCACGTGAC", 0.8, &random_numbers);
    ms_discovery_options options = one_motif();
    options.generations = 25;
    const ms_finding *finding = discover(&options);
    ck_assert_int_eq(finding->history.count, 26);
    for (int i = 1; i <= 25; i++)
        ck_assert_double_ge(finding->history.at[i].best, finding->history.at[i - 1].best);
    ck_assert_int_ge(finding->history.at[25].niches, 2);
}

TEST(a_motif_that_the_controls_share_is_passed_over)
{
    test_add_records(&positives, 400, 60, &random_numbers);
    test_add_records(&controls, 400, 60, &random_numbers);
    test_plant(&positives, "TTGACCGATAGC", 0.9, &random_numbers);
    test_plant(&controls, "TTGACCGATAGC", 0.9, &random_numbers);
    test_plant(&positives, "GGGACTTTCC", 0.4, &random_numbers);
    const ms_discovery_options options = one_motif();
    const ms_finding *finding = discover(&options);
    ck_assert(ms_finding_is_significant(finding));
    ck_assert(test_spells(&finding->motif, "GGACTTTC"));
}

/* Unmatched, any matrix would tell these apart with an AUROC near 0.8 or 0.2. */
TEST_RUNS(controls_of_other_lengths_bring_no_motif, 2)
{
    test_add_records(&positives, 2500, run ? 20 : 80, &random_numbers);
    test_add_records(&controls, 2000, run ? 80 : 20, &random_numbers);
    const ms_discovery_options options = one_motif();
    const ms_finding *finding = discover(&options);
    ck_assert(!ms_finding_is_significant(finding));
    ck_assert_double_eq_tol(finding->trial.auroc, 0.5, 0.1);
}

TEST(the_likelihood_takes_zero_one_or_several_sites_from_a_sequence)
{
    test_add_records(&positives, 10, 300, &random_numbers);
    for (int i = 0; i < 3; i++)
        test_plant(&positives, "TTGACCGATAGCTAGG", 1, &random_numbers);
    test_add_records(&positives, 6, 300, &random_numbers);
    ms_discovery_options options = one_motif();
    options.population = 8;
    const ms_finding *finding = discover(&options);
    ck_assert_int_eq(found.fitness, MS_LIKELIHOOD);
    ck_assert(test_spells(&finding->motif, "TTGACCGATAGCTAGG"));
    ck_assert_int_le(llabs(finding->motif.sites - 28), 2); /* some of the 30 overlap */
    ck_assert_int_le(llabs(finding->sequences - 10), 1);
    ck_assert_int_eq(found.held_out, 0);
    ck_assert(ms_finding_is_significant(finding));
}

TEST_RUNS(random_sequences_have_no_significant_motif, 3)
{
    test_add_records(&positives, run == 0 ? 300 : 20, 60, &random_numbers);
    if (run == 2)
        test_add_records(&controls, 20, 60, &random_numbers);
    const ms_discovery_options options = one_motif();
    ck_assert(!ms_finding_is_significant(discover(&options)));
}

TEST(one_strand_keeps_a_motif_apart_from_its_reverse_complement)
{
    test_add_records(&positives, 300, 40, &random_numbers);
    test_plant(&positives, "TTGACCGA", 1, &random_numbers);
    ms_discovery_options options = ms_discovery_defaults();
    options.motifs = 2;
    options.strands = 1;
    const ms_finding *findings = discover(&options);
    for (int i = 0; i < 2; i++) {
        ck_assert(test_spells(&findings[i].motif, "TGACCG"));
        ck_assert_int_lt(findings[i].sequences, 170); /* each strand has half of the 300 */
    }
}

static bool count_allocations(void *counts, const ms_discovery_progress *progress)
{
    if (progress->stage == MOTIFSCAN_SEARCHING)
        ((long long *)counts)[progress->generation->number >= 5] = test_allocations();
    return true;
}

TEST_RUNS(a_warm_search_allocates_nothing, 2)
{
    long long counts[2] = {0};
    test_add_records(&positives, 100, 40, &random_numbers);
    ms_discovery_options options = one_motif();
    options.fitness = run ? MS_FITNESS_LIKELIHOOD : MS_FITNESS_DISCRIMINATIVE;
    options.narrowest = options.widest = 10;
    options.population = 8;
    options.generations = 300;
    options.progress = count_allocations;
    options.context = counts;
    discover(&options);
    ck_assert_int_gt(counts[0], 0);
    ck_assert_int_eq(counts[1], counts[0]);
}

static bool stop_early(void *context, const ms_discovery_progress *progress)
{
    (void)context;
    return progress->generation->number < 2;
}

TEST(the_progress_callback_can_cancel)
{
    test_add_records(&positives, 100, 40, &random_numbers);
    ms_discovery_options options = one_motif();
    options.progress = stop_early;
    FAILS(test_discover(&options, &positives, NULL, 1, &found), CANCELLED, "cancelled");
}

TEST(every_failed_allocation_is_an_error)
{
    test_add_records(&positives, 60, 12, &random_numbers);
    ms_discovery_options options = ms_discovery_defaults();
    options.motifs = options.population = 2;
    options.generations = 1;
    options.fitness = MS_FITNESS_LIKELIHOOD;
    ms_status status = MOTIFSCAN_ERROR_MEMORY;
    int allowed = 0;
    for (; status == MOTIFSCAN_ERROR_MEMORY; allowed++) {
        test_fail_allocation_after(allowed);
        status = test_discover(&options, &positives, NULL, 1, &found);
        ms_discovery_free(&found);
    }
    OK(status);
    ck_assert_int_gt(allowed, 30);
}
