/* Scores that stay in the GPU's memory, and a GPU that has little of it left. */
#include "api/fixture.h"

#include <math.h>

/* The CUDA runtime's own. They are weak so that a build without it links. */
#define RUNTIME __attribute__((weak)) int
RUNTIME cudaMalloc(void **memory, size_t bytes);
RUNTIME cudaFree(void *memory);
RUNTIME cudaMemcpy(void *to, const void *from, size_t bytes, int kind);
RUNTIME cudaMemGetInfo(size_t *unused, size_t *total);
RUNTIME cudaDeviceSynchronize(void);
enum { EITHER_WAY = 4, MB = 1 << 20 };

/* Scores into the same layout on the host and on the device, and compares all of the memory. */
static void expect_same_on_device(fixture *f, const motifscan_range *range, motifscan_scores scores)
{
    static double host[2 * CANDIDATES * 2 * POSITIONS], back[2 * CANDIDATES * 2 * POSITIONS];
    void *device;
    memset(host, 0, sizeof host);
    ck_assert_int_eq(cudaMalloc(&device, sizeof host), 0);
    ck_assert_int_eq(cudaMemcpy(device, host, sizeof host, EITHER_WAY), 0);
    ck_assert_int_eq(cudaDeviceSynchronize(), 0);
    scores.values = host;
    OK(motifscan_window_scores(f->handle, &f->population, range, &scores, &test_error));
    scores.on_device = 1;
    FAILS(motifscan_window_scores(f->handle, &f->population, range, &scores, &test_error), ARGUMENT,
          "not in the memory of cuda:0");
    scores.values = device;
    OK(motifscan_window_scores(f->handle, &f->population, range, &scores, &test_error));
    ck_assert_int_eq(cudaMemcpy(back, device, sizeof back, EITHER_WAY), 0);
    const bool floats = scores.type == MOTIFSCAN_FLOAT;
    for (int i = 0; i < MS_COUNT_OF(host) * (floats ? 2 : 1); i++) {
        const double one = floats ? ((float *)host)[i] : host[i];
        const double other = floats ? ((float *)back)[i] : back[i];
        EXPECT(one == other || (isnan(one) && isnan(other)), "at %d: %g and %g", i, one, other);
    }
    cudaFree(device);
}

TEST_RUNS(scores_on_the_device_are_those_on_the_host, 4)
{
    static fixture f;
    const int strands = 1 + run % 2;
    set_up(&f, strands);
    if (run >= 2)
        OK(set_background(&f));
    f.theta[4][1][1] = NAN;
    motifscan_scores scores;
    motifscan_scores_init(&scores, sizeof scores, NULL, MOTIFSCAN_FLOAT, strands, POSITIONS + 1);
    expect_same_on_device(&f, NULL, scores);
    expect_same_on_device(&f, &(motifscan_range){7, 1}, scores);
    scores.type = MOTIFSCAN_DOUBLE;
    scores.candidate_stride = 1;
    scores.strand_stride = CANDIDATES;
    scores.position_stride = (int64_t)3 * CANDIDATES;
    expect_same_on_device(&f, &(motifscan_range){2, 9}, scores);
    motifscan_free(f.handle);
}

/* Takes the GPU's memory, all but about so many bytes, until the test's process ends. */
static void leave_only(size_t bytes)
{
    size_t unused, total;
    void *taken;
    for (size_t step = (size_t)1024 * MB; step >= (size_t)2 * MB; step /= 2)
        while (cudaMemGetInfo(&unused, &total) == 0 && unused >= bytes + step &&
               cudaMalloc(&taken, step) == 0)
            continue;
    ck_assert_uint_lt(unused, bytes + (size_t)16 * MB);
}

enum { MANY = 20000, SHORT = 40, CROWD = 1024, FEW = 24 };

typedef struct {
    double fitness[CROWD];
    motifscan_site sites[CROWD][MANY];
    float scores[FEW][2][MANY * SHORT];
} results;

static void score_all(motifscan_handle *handle, motifscan_population crowd, results *into)
{
    motifscan_scores scores;
    motifscan_scores_init(&scores, sizeof scores, into->scores, MOTIFSCAN_FLOAT, 2,
                          (int64_t)MANY * SHORT);
    OK(motifscan_fitness(handle, &crowd, MANY / 2, into->fitness, &test_error));
    OK(motifscan_best_windows(handle, &crowd, NULL, into->sites[0], &test_error));
    crowd.count = FEW;
    OK(motifscan_window_scores(handle, &crowd, NULL, &scores, &test_error));
}

TEST(a_gpu_with_little_free_memory_gives_the_same_results_in_smaller_rounds)
{
    static uint8_t codes[MANY][SHORT];
    static double genes[CROWD][WIDTH][4];
    ms_random random = {3};
    for (int i = 0; i < MANY * SHORT; i++)
        codes[i / SHORT][i % SHORT] = (uint8_t)ms_random_below(&random, 4);
    for (int i = 0; i < CROWD * WIDTH * 4; i++)
        genes[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = ms_random_unit(&random);
    motifscan_sequences array;
    motifscan_population crowd;
    motifscan_sequences_init(&array, sizeof array, codes, MOTIFSCAN_CODES, MOTIFSCAN_UINT8, MANY,
                             SHORT);
    motifscan_population_init(&crowd, sizeof crowd, genes, MOTIFSCAN_DOUBLE, CROWD, WIDTH);
    results *both;
    OK(MS_NEW(both, 2, &test_error));
    motifscan_handle *handles[2];
    for (int i = 0; i < 2; i++) {
        handles[i] = open_handle(2);
        OK(motifscan_add_sequences(handles[i], &array, &test_error));
        if (i == 1)
            leave_only((size_t)40 * MB); /* each call would like over 100 */
        score_all(handles[i], crowd, &both[i]);
    }
    ck_assert(memcmp((char *)&both[0], (char *)&both[1], sizeof *both) == 0);

    array.sequence_stride = array.position_stride = 0;
    array.length = 5000;
    OK(motifscan_add_sequences(handles[1], &array, &test_error));
    FAILS(motifscan_fitness(handles[1], &crowd, 1, both->fitness, &test_error), DEVICE, "no room");
    motifscan_free(handles[0]);
    motifscan_free(handles[1]);
    free(both);
}

static int hash_hits(void *hash, const motifscan_hit *hits, int64_t count)
{
    uint64_t *sums = hash;
    for (const motifscan_hit *hit = hits; hit < hits + count; hit++)
        sums[0] = 31 * sums[0] + (uint64_t)(2000 * hit->start + 2L * hit->motif + hit->strand);
    sums[1] += count;
    return 0;
}

TEST(a_scan_on_a_gpu_with_little_free_memory_gives_the_same_hits)
{
    static char text[3000000] = ">a\n";
    ms_random random = {4};
    for (size_t i = strlen(text); i < sizeof text; i++)
        text[i] = MS_LETTERS[ms_random_below(&random, 4)];
    const char *path = test_write("a.fa", text, sizeof text);
    uint64_t hashes[2][2] = {0};
    motifscan_motifs *motifs;
    motifscan_options options;
    motifscan_scan_options scan;
    motifscan_options_init(&options, sizeof options);
    motifscan_scan_options_init(&scan, sizeof scan);
    options.device = "cuda";
    options.threads = 1;
    scan.on_hits = hash_hits;
    OK(motifscan_motifs_create(&motifs, &test_error));
    OK(motifscan_motifs_add_default(motifs, &test_error));
    for (int i = 0; i < 2; i++) {
        if (i == 1)
            leave_only((size_t)16 * MB); /* the hits alone would like 17 */
        scan.context = hashes[i];
        OK(motifscan_scan(motifs, &path, 1, &options, &scan, &test_error));
    }
    ck_assert_uint_gt(hashes[0][1], 300000);
    ck_assert_mem_eq(hashes[0], hashes[1], sizeof hashes[0]);
    motifscan_motifs_free(motifs);
}
