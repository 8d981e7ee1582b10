/* The chooser is fed made-up times, so nothing here depends on this machine's speed. */
#include "backend/chooser.h"
#include "support/test.h"

/* The time of 20,000 calls, after a few to settle, over what the faster processor alone would take.
 */
static double slowdown(ms_chooser *chooser, ms_call_size size, double cpu_seconds,
                       double gpu_seconds)
{
    double total = 0;
    for (int call = -400; call < 20000; call++) {
        const ms_processor processor = ms_chooser_pick(chooser, &size);
        const double seconds = processor == MS_ON_GPU ? gpu_seconds : cpu_seconds;
        ms_chooser_learn(chooser, &size, processor, seconds);
        total += call >= 0 ? seconds : 0;
    }
    return total / 20000 / MS_MIN(cpu_seconds, gpu_seconds);
}

TEST(each_size_goes_to_the_processor_that_was_measured_faster)
{
    static ms_chooser chooser;
    const ms_call_size small = {MS_BEST, 1e5, 0, 1}, large = {MS_BEST, 1e9, 0, 1};
    ck_assert_double_lt(slowdown(&chooser, small, 10e-6, 40e-6), 1.04);
    ck_assert_double_lt(slowdown(&chooser, large, 0.1, 1e-3), 1.04);
    ck_assert_double_lt(slowdown(&chooser, (ms_call_size){MS_SUMS, 1e8, 4e8, 16}, 0.016, 0.010),
                        1.04);
    ck_assert_double_lt(slowdown(&chooser, small, 10e-6, 40e-6), 1.04);
}

TEST(a_gpu_that_is_slower_than_guessed_loses_its_work)
{
    static ms_chooser chooser;
    ck_assert_double_lt(slowdown(&chooser, (ms_call_size){MS_BEST, 1e9, 0, 1}, 0.1, 0.5), 1.04);
}

TEST(a_gpu_that_becomes_busy_loses_its_work_and_later_regains_it)
{
    static ms_chooser chooser;
    const ms_call_size size = {MS_BEST, 1e8, 0, 16};
    ck_assert_double_lt(slowdown(&chooser, size, 1e-3, 1e-4), 1.04);
    ck_assert_double_lt(slowdown(&chooser, size, 1e-3, 1e-2), 1.04);
    ck_assert_double_lt(slowdown(&chooser, size, 1e-3, 1e-4), 1.04);
}
