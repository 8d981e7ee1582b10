/* fitness POSITIVES.fa CONTROLS.fa: which of the 256 words of four bases best tells them apart? */
#include <motifscan.h>
#include <stdio.h>

enum { WIDTH = 4, CANDIDATES = 256 };

static motifscan_status judge(motifscan_handle *handle, char **paths, double *fitness,
                              motifscan_error *error)
{
    static double theta[CANDIDATES][WIDTH][4];
    for (int word = 0; word < CANDIDATES; word++)
        for (int k = 0; k < WIDTH; k++)
            for (int base = 0; base < 4; base++)
                theta[word][k][base] = base == (word >> 2 * k & 3) ? 0.85 : 0.05;

    if (motifscan_add_file(handle, paths[0], error) != MOTIFSCAN_OK)
        return error->status;
    const int64_t positives = motifscan_sequence_count(handle);
    if (motifscan_add_file(handle, paths[1], error) != MOTIFSCAN_OK)
        return error->status;

    /* A genetic algorithm would repeat these two calls for each generation. */
    motifscan_population population;
    motifscan_population_init(&population, sizeof population, theta, MOTIFSCAN_DOUBLE, CANDIDATES,
                              WIDTH);
    return motifscan_fitness(handle, &population, positives, fitness, error);
}

int main(int argc, char **argv)
{
    motifscan_handle *handle = NULL;
    motifscan_error error = {.message = "usage: fitness POSITIVES.fa CONTROLS.fa"};
    double fitness[CANDIDATES] = {0};
    const int failed = argc != 3 || motifscan_create(NULL, &handle, &error) != MOTIFSCAN_OK ||
                       judge(handle, argv + 1, fitness, &error) != MOTIFSCAN_OK;
    motifscan_free(handle);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int best = 0;
    for (int word = 1; word < CANDIDATES; word++)
        if (fitness[word] > fitness[best])
            best = word;
    for (int k = 0; k < WIDTH; k++)
        putchar("ACGT"[best >> 2 * k & 3]);
    printf(" %.3f\n", fitness[best]);
    return 0;
}
