/* What a forked child can do. */
#include "api/fixture.h"

#include <sys/wait.h>
#include <unistd.h>

/* Gives the number of the first step that went wrong, or 0. */
static int act_as_child(fixture *f, const double *expected)
{
    double fitness[CANDIDATES];
    motifscan_error error;
    if (motifscan_fitness(f->handle, &f->population, 5, fitness, &error) !=
            MOTIFSCAN_ERROR_FORKED ||
        !strstr(error.message, "fork()"))
        return 1;
    if (motifscan_add_text(f->handle, (const char *[]){"A"}, 1, NULL) != MOTIFSCAN_ERROR_FORKED)
        return 2;
    motifscan_sequences array;
    motifscan_handle *own;
    motifscan_sequences_init(&array, sizeof array, motifscan_sequence_codes(f->handle, 0),
                             MOTIFSCAN_CODES, MOTIFSCAN_UINT8, SEQUENCES, LENGTH);
    array.sequence_stride = motifscan_sequence_codes(f->handle, 1) - (const uint8_t *)array.data;
    if (motifscan_create(NULL, &own, NULL) != MOTIFSCAN_OK ||
        motifscan_add_sequences(own, &array, NULL) != MOTIFSCAN_OK ||
        motifscan_fitness(own, &f->population, 5, fitness, NULL) != MOTIFSCAN_OK)
        return 3;
    for (int c = 0; c < CANDIDATES; c++)
        if (fitness[c] != expected[c])
            return 4;
    motifscan_scores scores;
    motifscan_scores_init(&scores, sizeof scores, fitness, MOTIFSCAN_FLOAT, 2, POSITIONS);
    scores.on_device = 1;
    if (motifscan_window_scores(own, &f->population, NULL, &scores, NULL) != MOTIFSCAN_ERROR_DEVICE)
        return 5;
    motifscan_free(f->handle);
    motifscan_free(own);
    motifscan_options options;
    motifscan_options_init(&options, sizeof options);
    options.device = "cuda";
    const bool parent_used_gpu = strcmp(test_device(), "cuda") == 0;
    if (parent_used_gpu && (motifscan_create(&options, &own, &error) != MOTIFSCAN_ERROR_DEVICE ||
                            !strstr(error.message, "fork()")))
        return 6;
    return 0;
}

TEST(a_child_is_refused_the_parents_handle_and_can_make_its_own)
{
    static fixture f;
    static double many[1000];
    double expected[CANDIDATES], again[CANDIDATES];
    set_up(&f, 2);
    motifscan_population crowd = f.population; /* enough to start the handle's threads */
    crowd.count = MS_COUNT_OF(many);
    crowd.candidate_stride = 0;
    OK(motifscan_fitness(f.handle, &crowd, 5, many, &test_error));
    OK(motifscan_fitness(f.handle, &f.population, 5, expected, &test_error));
    const pid_t child = fork();
    if (child == 0)
        _exit(act_as_child(&f, expected));
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "step %d, signal %d", WEXITSTATUS(status), WTERMSIG(status));
    OK(motifscan_fitness(f.handle, &f.population, 5, again, &test_error));
    ck_assert_mem_eq(again, expected, sizeof again);
    motifscan_free(f.handle);
}
