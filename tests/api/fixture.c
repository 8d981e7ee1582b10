#include "api/fixture.h"

#include <math.h>

motifscan_handle *open_handle(int strands)
{
    motifscan_options options;
    motifscan_handle *handle;
    motifscan_options_init(&options, sizeof options);
    options.device = test_device();
    options.strands = strands;
    OK(motifscan_create(&options, &handle, &test_error));
    return handle;
}

void add_codes(fixture *f)
{
    motifscan_sequences array;
    motifscan_sequences_init(&array, sizeof array, f->codes, MOTIFSCAN_CODES, MOTIFSCAN_UINT8,
                             SEQUENCES, LENGTH);
    OK(motifscan_add_sequences(f->handle, &array, &test_error));
}

ms_status set_background(fixture *f)
{
    const void *rows[SEQUENCES];
    for (int i = 0; i < SEQUENCES; i++)
        rows[i] = f->b[i];
    return motifscan_set_background(f->handle, rows, MOTIFSCAN_DOUBLE, &test_error);
}

void set_up(fixture *f, int strands)
{
    ms_random random = {8};
    for (int i = 0; i < SEQUENCES * LENGTH; i++) {
        f->codes[i / LENGTH][i % LENGTH] = (uint8_t)ms_random_below(&random, 4);
        f->b[i / LENGTH][i % LENGTH] = 0.1 + 0.3 * ms_random_unit(&random);
    }
    for (int i = 0; i < CANDIDATES * WIDTH * 4; i++)
        f->theta[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (float)ms_random_unit(&random);
    f->handle = open_handle(strands);
    add_codes(f);
    motifscan_population_init(&f->population, sizeof f->population, f->theta, MOTIFSCAN_DOUBLE,
                              CANDIDATES, WIDTH);
}

double by_hand(const fixture *f, int candidate, int sequence, int start)
{
    double sum = 0;
    for (int k = 0; k < WIDTH; k++) {
        if (start + k >= LENGTH || f->codes[sequence][start + k] > 3)
            return NAN;
        sum +=
            log(f->theta[candidate][k][f->codes[sequence][start + k]] / f->b[sequence][start + k] +
                1e-7);
    }
    return sum;
}
