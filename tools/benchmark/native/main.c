#include "timings.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *operands;
    int count;
    void (*run)(char **arguments);
} JOBS[] = {
    {"small-call", "", 0, time_small_call},
    {"one-core", "", 0, time_one_core},
    {"sizes", "", 0, time_sizes},
    {"auroc-call", "", 0, time_auroc_call},
    {"fitness-call", " DEVICE SEQUENCES", 2, time_fitness_call},
    {"steady", " DEVICE same|new", 2, time_steady_calls},
#ifdef WITH_CUDA
    {"dense-kernels", "", 0, time_dense_kernels},
    {"population-kernel", "", 0, time_population_kernel},
    {"scan-kernel", " MOTIFS FASTA", 2, time_scan_kernel},
#endif
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++)
        if (argc == 2 + JOBS[i].count && strcmp(argv[1], JOBS[i].name) == 0) {
            JOBS[i].run(argv + 2);
            return 0;
        }
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++)
        fprintf(stderr, "usage: motifscan_timings %s%s\n", JOBS[i].name, JOBS[i].operands);
    return 2;
}
