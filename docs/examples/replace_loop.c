/* Replaces a hand-written scoring loop, checks that the numbers are the same, and evolves theta
 * from the window scores. The sequences are random, with TTGACGCA planted in each. */
#include <math.h>
#include <motifscan.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 60, L = 30, W = 8, CANDIDATES = 100, GENERATIONS = 150 };

static double *rbackground[N];

/* The loop to replace: the window of sequence i that starts at j. */
static double score(int **r, double **theta, int i, int j)
{
    double sum = 0;
    for (int k = 0; k < W; k++)
        sum += log(theta[r[i][j + k]][k] / rbackground[i][j + k] + 1e-7);
    return sum;
}

static motifscan_error error;

static void must(motifscan_status status)
{
    if (status != MOTIFSCAN_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Once: the arrays go in as they are. */
static motifscan_handle *load(int **r)
{
    motifscan_options options;
    motifscan_sequences sequences;
    motifscan_handle *handle;
    motifscan_options_init(&options, sizeof options);
    options.strands = 1;
    must(motifscan_create(&options, &handle, &error));
    motifscan_sequences_init(&sequences, sizeof sequences, NULL, MOTIFSCAN_CODES, MOTIFSCAN_INT32,
                             N, L);
    sequences.rows = (const void *const *)r;
    must(motifscan_add_sequences(handle, &sequences, &error));
    must(motifscan_set_background(handle, (const void *const *)rbackground, MOTIFSCAN_DOUBLE,
                                  &error));
    return handle;
}

static double scores[CANDIDATES][N][L];

/* Each generation: scores[c][i][j] is score(r, theta of candidate c, i, j). */
static void score_all(motifscan_handle *handle, const motifscan_population *population)
{
    motifscan_scores layout;
    motifscan_scores_init(&layout, sizeof layout, scores, MOTIFSCAN_DOUBLE, 1, (int64_t)N * L);
    must(motifscan_window_scores(handle, population, NULL, &layout, &error));
}

static double largest_difference(motifscan_handle *handle, int **r)
{
    double cells[4][W], *theta[4] = {cells[0], cells[1], cells[2], cells[3]}, largest = 0;
    for (int k = 0; k < W; k++)
        for (int base = 0; base < 4; base++)
            theta[base][k] = 0.1 * (1 + (base + k) % 4);
    motifscan_population one;
    motifscan_population_init(&one, sizeof one, cells, MOTIFSCAN_DOUBLE, 1, W);
    one.base_stride = W; /* this theta is [base][column] */
    one.column_stride = 1;
    score_all(handle, &one);
    for (int i = 0; i < N; i++)
        for (int j = 0; j + W <= L; j++) {
            const double difference = fabs(scores[0][i][j] - score(r, theta, i, j));
            largest = difference <= largest ? largest : difference;
        }
    return largest;
}

/* A fitness of our own: the log likelihood of one site in each sequence. */
static double likelihood(int candidate)
{
    double total = 0;
    for (int i = 0; i < N; i++) {
        double sum = 0;
        for (int j = 0; j + W <= L; j++)
            sum += exp(scores[candidate][i][j]);
        total += log(sum / (L - W + 1));
    }
    return total;
}

static void evolve(motifscan_handle *handle, double theta[W][4])
{
    motifscan_evolver_options options;
    motifscan_evolver *evolver;
    double fitness[CANDIDATES];
    int32_t width;
    motifscan_evolver_options_init(&options, sizeof options);
    options.population = CANDIDATES;
    options.narrowest = options.widest = W;
    options.strands = 1;
    must(motifscan_evolver_create(&options, &evolver, &error));
    for (int generation = 0; generation < GENERATIONS; generation++) {
        const motifscan_population *children;
        must(motifscan_ask(evolver, &children, &error));
        score_all(handle, children);
        for (int c = 0; c < CANDIDATES; c++)
            fitness[c] = likelihood(c);
        must(motifscan_tell(evolver, fitness, CANDIDATES, &error));
    }
    must(motifscan_evolver_best(evolver, theta[0], &width, fitness, &error));
    motifscan_evolver_free(evolver);
}

int main(void)
{
    static const int word[W] = {3, 3, 2, 0, 1, 2, 1, 0};
    static int bases[N][L], *r[N];
    static double frequencies[N][L];
    for (int i = 0; i < N; i++) {
        r[i] = bases[i];
        rbackground[i] = frequencies[i];
        for (int j = 0, start = i % (L - W); j < L; j++) {
            r[i][j] = j >= start && j < start + W ? word[j - start] : (int)(4 * drand48());
            rbackground[i][j] = 0.24 + 0.02 * drand48();
        }
    }
    motifscan_handle *handle = load(r);
    printf("largest difference %.1e\n", largest_difference(handle, r));
    double theta[W][4];
    evolve(handle, theta);
    motifscan_free(handle);
    for (int k = 0; k < W; k++) {
        int best = 0;
        for (int base = 1; base < 4; base++)
            best = theta[k][base] > theta[k][best] ? base : best;
        putchar("ACGT"[best]);
    }
    putchar('\n');
    return 0;
}
