#include "base/allotment.h"
#include "base/memory.h"
#include "base/pool.h"
#include "support/test.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>

static void write_under(const char *mount, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", mount, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    test_write_text(path, text);
}

static int quota(const char *mount, const char *membership)
{
    return ms_cores_by_quota(test_write_text("membership", membership), mount);
}

TEST(the_tightest_quota_of_a_group_and_its_ancestors_counts)
{
    write_under("v2", "jobs/cpu.max", "650000 100000\n");
    write_under("v2", "jobs/a:1/cpu.max", "max 100000\n");
    write_under("v2", "jobs/a:1/step/cpu.max", "900000 100000\n");
    write_under("v2", "jobs/b/cpu.max", "10000 100000\n");
    ck_assert_int_eq(quota("v2", "0::/jobs/a:1/step\n"), 7);
    ck_assert_int_eq(quota("v2", "0::/jobs/b"), 1);
    ck_assert_int_eq(quota("v2", "0::/other\n"), INT_MAX);
    ck_assert_int_eq(quota("v2", "0::/\n"), INT_MAX);
}

TEST(version_1_has_its_quota_under_the_cpu_controller)
{
    write_under("v1", "cpu/cpu.cfs_quota_us", "-1\n");
    write_under("v1", "cpu/cpu.cfs_period_us", "100000\n");
    write_under("v1", "cpu/job/cpu.cfs_quota_us", "150000\n");
    write_under("v1", "cpu/job/cpu.cfs_period_us", "50000\n");
    ck_assert_int_eq(quota("v1", "3:memory:/\n2:cpuacct,cpu:/job\n0::/\n"), 3);
    ck_assert_int_eq(quota("v1", "3:cpuset:/job\n2:cpu:/\n"), INT_MAX);
}

TEST(a_container_finds_its_quota_at_the_top_of_the_mount)
{
    write_under("container", "cpu.max", "200000 100000\n");
    ck_assert_int_eq(quota("container", "0::/\n"), 2);
    ck_assert_int_eq(quota("container", "0::/docker/f00d\n"), 2);
}

TEST(unreadable_control_groups_limit_nothing)
{
    write_under("odd", "cpu.max", "200000\n");
    ck_assert_int_eq(quota("odd", "\nwords\n1:cpu\n0::/\n"), INT_MAX);
    ck_assert_int_eq(ms_cores_by_quota("absent", "odd"), INT_MAX);
}

static void set(const char *variable, const char *value)
{
    ck_assert_int_eq(value ? setenv(variable, value, 1) : unsetenv(variable), 0);
}

TEST(slurm_states_the_cores_of_a_task_or_of_the_job)
{
    const struct {
        const char *per_task, *on_node;
        int cores;
    } cases[] = {{"4", "16", 4}, {"8", "2", 2},        {"3", NULL, 3},      {NULL, "6", 6},
                 {"", "5", 5},   {"0", "-2", INT_MAX}, {"2x", "", INT_MAX}, {NULL, NULL, INT_MAX}};
    for (int i = 0; i < MS_COUNT_OF(cases); i++) {
        set("SLURM_CPUS_PER_TASK", cases[i].per_task);
        set("SLURM_CPUS_ON_NODE", cases[i].on_node);
        ck_assert_int_eq(ms_cores_by_scheduler(), cases[i].cores);
    }
    set("SLURM_CPUS_PER_TASK", "1");
    ck_assert_int_eq(ms_usable_cores(), 1);
    set("SLURM_CPUS_PER_TASK", NULL);
}

TEST(affinity_limits_a_job_that_slurm_gave_more)
{
    cpu_set_t before, one;
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    set("SLURM_CPUS_PER_TASK", "64");
    ck_assert_int_eq(ms_usable_cores(), 1);
    set("SLURM_CPUS_PER_TASK", NULL);
    ck_assert_int_eq(sched_setaffinity(0, sizeof before, &before), 0);
}

TEST(a_slurm_job_has_only_the_gpus_that_are_named_to_it)
{
    set("CUDA_VISIBLE_DEVICES", NULL);
    set("SLURM_JOB_ID", "12");
    ck_assert(ms_gpus_are_withheld());
    set("CUDA_VISIBLE_DEVICES", "0");
    ck_assert(!ms_gpus_are_withheld());
    set("CUDA_VISIBLE_DEVICES", NULL);
    set("SLURM_JOB_ID", NULL);
    ck_assert(!ms_gpus_are_withheld());
}
