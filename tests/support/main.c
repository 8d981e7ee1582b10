/* motifscan_tests [--on PATH] PART...: runs the tests in the files whose names hold one of the
 * parts. PATH is a value of MOTIFSCAN_SIMD, or cuda. The exit status is 77 if this machine lacks
 * it. */
#include "backend/cuda.h"
#include "backend/simd/simd.h"
#include "support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TESTS = 1024, EXIT_SKIPPED = 77, TIMEOUT_SECONDS = 300 };

ms_error test_error;

static struct {
    const TTest *test;
    int runs;
} tests[MOST_TESTS];
static int test_count;
static bool on_gpu;

void test_register(const TTest *test, int runs)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count].test = test;
    tests[test_count++].runs = runs;
}

const char *test_device(void)
{
    return on_gpu ? "cuda" : "cpu";
}

/* A child does the probing, because CUDA cannot be used after a fork that follows its start. */
static bool has_gpu(void)
{
    int status = 1;
    const pid_t child = fork();
    if (child == 0) {
        ms_cuda_facts facts;
        if (ms_cuda_start(0, &facts, &test_error) == MS_OK)
            _exit(0);
        fprintf(stderr, "no GPU: %s\n", test_error.message);
        _exit(1);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Gives 0, or the status to exit with. */
static int choose_path(const char *path)
{
    on_gpu = strcmp(path, "cuda") == 0;
    if (on_gpu) {
        const char *required = getenv("MOTIFSCAN_REQUIRE_GPU");
        return has_gpu() ? 0 : required && strcmp(required, "1") == 0 ? EXIT_FAILURE : EXIT_SKIPPED;
    }
    ms_simd_path chosen;
    setenv("MOTIFSCAN_SIMD", path, 1);
    const ms_status status = ms_simd_choose(&chosen, &test_error);
    if (status == MS_OK)
        return 0;
    fprintf(stderr, "%s\n", test_error.message);
    return status == MOTIFSCAN_ERROR_DEVICE ? EXIT_SKIPPED : EXIT_FAILURE;
}

static int run_tests(char **parts, int count)
{
    Suite *suite = suite_create("motifscan");
    TCase *chosen = tcase_create("all");
    tcase_set_timeout(chosen, TIMEOUT_SECONDS);
    for (int i = 0; i < test_count; i++) {
        bool wanted = count == 0;
        for (int part = 0; part < count; part++)
            wanted |= strstr(tests[i].test->file, parts[part]) ||
                      strcmp(tests[i].test->name, parts[part]) == 0;
        if (wanted && (on_gpu || !strstr(tests[i].test->file, "_gpu_test.c")))
            tcase_add_loop_test(chosen, tests[i].test, 0, tests[i].runs);
    }
    suite_add_tcase(suite, chosen);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    int first = 1;
    if (argc > 2 && strcmp(argv[1], "--on") == 0) {
        const int refusal = choose_path(argv[2]);
        if (refusal)
            return refusal;
        first = 3;
    }
    char folder[] = "/tmp/motifscan-tests.XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror("cannot make a scratch folder");
        return EXIT_FAILURE;
    }
    const int status = run_tests(argv + first, argc - first);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
