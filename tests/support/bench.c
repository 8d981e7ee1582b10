#include "support/bench.h"

void bench_open(test_bench *bench, int run)
{
    *bench = (test_bench){.random = ms_random_stream(2024, run),
                          .strands = 2 - run % 2,
                          .b0 = {0.25, 0.25, 0.25, 0.25}};
    if (run % 4 >= 2)
        memcpy(bench->b0, (const double[]){0.35, 0.15, 0.15, 0.35}, sizeof bench->b0);
    OK(ms_pool_create(1 + run % 3, &bench->pool, &test_error));
    OK(ms_device_open(test_device(), NULL, &bench->device, &test_error));
    OK(ms_engine_create(bench->device, bench->pool, &bench->engine, &test_error));
    OK(ms_reference_open(NULL, &bench->reference, &test_error));
    bench->reference->sequences = &bench->sequences;
}

void bench_close(test_bench *bench)
{
    bench->reference->calls->close(bench->reference);
    ms_engine_free(bench->engine);
    ms_device_close(bench->device);
    ms_pool_free(bench->pool);
    ms_fixed_tables_free(&bench->fixed);
    ms_thetas_free(&bench->thetas);
    ms_sequences_free(&bench->sequences);
}

void bench_add_awkward_records(test_bench *bench)
{
    static const int lengths[] = {1, 0, 5, 16, 17, 63, 100, 255, 256, 257, 512, 513, 0, 1025, 2200};
    for (int i = 0; i < MS_COUNT_OF(lengths); i++)
        test_add_random(&bench->sequences, lengths[i], 0, &bench->random);
    test_add_text(&bench->sequences, "NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN");
    test_add_text(&bench->sequences, "ATATATATATATATATATATATATATATATATATATATATATATATATATAT");
    test_add_random(&bench->sequences, 700, 0.02, &bench->random);
    test_add_random(&bench->sequences, 1500, 0.002, &bench->random);
    test_add_random(&bench->sequences, 300, 0, &bench->random);
}

void bench_lay_background(test_bench *bench, double lowest)
{
    const ms_sequences *sequences = &bench->sequences;
    double *values = calloc(sequences->codes.count, sizeof *values);
    const void **rows = calloc(ms_record_count(sequences), sizeof *rows);
    for (int64_t i = 0; i < sequences->codes.count; i++)
        values[i] = pow(lowest, ms_random_unit(&bench->random));
    for (int64_t i = 0; i < ms_record_count(sequences); i++)
        rows[i] = values + ms_record_start(sequences, i);
    OK(ms_background_lay_rows(rows, MOTIFSCAN_DOUBLE, &bench->sequences, &test_error));
    free(rows);
    free(values);
}

void bench_load(test_bench *bench)
{
    OK(ms_engine_load(bench->engine, &bench->sequences, &test_error));
    OK(ms_fixed_tables_build(&bench->fixed, &bench->thetas, bench->b0, bench->strands, bench->pool,
                             &test_error));
}
