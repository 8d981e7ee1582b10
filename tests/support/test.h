/* Tests register themselves, and main.c runs those of the files that it is given. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "base/random.h"
#include "motif/matrices.h"
#include "sequence/sequences.h"

#include <check.h>
#include <string.h>

void test_register(const TTest *test, int runs);

/* A test that is run so many times, each in a process of its own, with `run` counting from 0. */
#define TEST_RUNS(name, runs)                                        \
    static void name(int run);                                       \
    __attribute__((constructor)) static void register_##name(void)   \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        test_register(&test, runs);                                  \
    }                                                                \
    static void name(__attribute__((unused)) int run)

#define TEST(name) TEST_RUNS(name, 1)

/* What OK and FAILS expect the call to be given. */
extern ms_error test_error;

#define OK(call)                                                      \
    do {                                                              \
        if ((call) != MS_OK)                                          \
            ck_abort_msg("%s failed: %s", #call, test_error.message); \
    } while (0)

/* The call fails with this kind of status, and a message that holds `words`. */
#define FAILS(call, kind, words)                                               \
    do {                                                                       \
        ck_assert_int_eq(call, MOTIFSCAN_ERROR_##kind);                        \
        ck_assert_msg(strstr(test_error.message, words), "the message is: %s", \
                      test_error.message);                                     \
    } while (0)

/* As ck_assert_msg, for inner loops: Check writes to a file at every assertion of its own. */
#define EXPECT(condition, ...)         \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

/* "cuda" when the tests run on the GPU, and otherwise "cpu". */
const char *test_device(void);

/* Writes a file in the scratch folder, which is the working folder, and gives its name back. */
const char *test_write(const char *name, const void *bytes, size_t size);

static inline const char *test_write_text(const char *name, const char *text)
{
    return test_write(name, text, strlen(text));
}

/* A record from letters. */
void test_add_text(ms_sequences *sequences, const char *letters);

/* A random record; `unknown` is the share of its bases that begin a short stretch of unknowns. */
void test_add_random(ms_sequences *sequences, int64_t length, double unknown, ms_random *random);

/* A random theta whose columns sum to 1. A larger `sharpness` makes one base stand out more, and
 * `zeros` is the share of the other cells that are 0. */
void test_add_theta(ms_thetas *thetas, int width, double sharpness, double zeros,
                    ms_random *random);

/* The bound of the float precision. */
bool test_is_close(double score, double exact);

#endif
