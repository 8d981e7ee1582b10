#include "ga/planted.h"

/* The scalar reference on one thread gives the expected values. */
TEST_RUNS(one_seed_gives_one_result_on_every_back_end_and_thread_count, 2)
{
    ms_random random = {5};
    ms_sequences positives = {0}, controls = {0};
    test_add_records(&positives, 600, 30, &random);
    for (int length = 0; length < 60; length++)
        test_add_random(&positives, length, 0.02, &random);
    test_add_records(&controls, 500, 60, &random);
    ms_discovery_options options = ms_discovery_defaults();
    options.motifs = 2;
    options.population = 8;
    options.generations = 3;
    options.fitness = run ? MS_FITNESS_LIKELIHOOD : MS_FITNESS_DISCRIMINATIVE;
    ms_discovery found, expected = {0};
    OK(test_discover(&options, &positives, run ? NULL : &controls, 3, &found));

    ms_device *reference;
    setenv("MOTIFSCAN_SIMD", "scalar", 1);
    OK(ms_device_open("cpu", NULL, &reference, &test_error));
    OK(ms_discover(&options, &positives, run ? NULL : &controls, reference, NULL, &expected,
                   &test_error));
    for (int i = 0; i < 2; i++) {
        const ms_finding *own = &found.findings.at[i], *other = &expected.findings.at[i];
        ck_assert_int_eq(own->motif.width, other->motif.width);
        ck_assert_mem_eq(own->motif.theta, other->motif.theta,
                         own->motif.width * sizeof(ms_column));
        ck_assert_int_eq(own->threshold, other->threshold);
        ck_assert_double_eq(own->log_p, other->log_p);
    }
    ms_device_close(reference);
    ms_discovery_free(&found);
    ms_discovery_free(&expected);
    ms_sequences_free(&positives);
    ms_sequences_free(&controls);
}
