#include "base/allotment.h"

#include "base/memory.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

/* The kernel refuses a mask smaller than its own, which has up to 8,192 bits. */
enum { MASKS = 8192 / CPU_SETSIZE };

int ms_cores_by_affinity(void)
{
    cpu_set_t cores[MASKS];
    return sched_getaffinity(0, sizeof cores, cores) == 0 ? CPU_COUNT_S(sizeof cores, cores) : 1;
}

/* The first two numbers of a group's file, or 0 for each that is not there. */
static void read_numbers(const char *folder, const char *group, const char *name, long numbers[2])
{
    char path[PATH_MAX], line[64] = "", *rest;
    const bool fits = snprintf(path, sizeof path, "%s%s/%s", folder, group, name) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    numbers[0] = strtol(line, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

static int quota_of_group(const char *folder, const char *group, bool unified)
{
    long quota[2], period[2];
    read_numbers(folder, group, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (quota[0] <= 0)
        return INT_MAX;
    if (unified)
        period[0] = quota[1];
    else
        read_numbers(folder, group, "cpu.cfs_period_us", period);
    return period[0] > 0 ? (int)MS_MIN(ms_divide_up(quota[0], period[0]), INT_MAX) : INT_MAX;
}

/* A container often sees its own group at the top of the mount, and nothing under the group's
 * name, so the walk goes on past groups that are missing. */
static int quota_of_lineage(const char *mount, char *group, bool unified)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", mount, unified ? "" : "/cpu");
    int cores = INT_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        const int quota = quota_of_group(folder, group, unified);
        cores = MS_MIN(cores, quota);
    }
    return cores;
}

static bool names_cpu(char *controllers)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

/* A line reads NUMBER:CONTROLLERS:GROUP, and names no controllers in version 2. */
int ms_cores_by_quota(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return INT_MAX;
    int cores = INT_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group)
            continue;
        const bool unified = controllers[0] == '\0';
        const int quota =
            unified || names_cpu(controllers) ? quota_of_lineage(mount, group, unified) : INT_MAX;
        cores = MS_MIN(cores, quota);
    }
    fclose(file);
    return cores;
}

static int count_in(const char *variable)
{
    const char *text = getenv(variable);
    if (!text)
        return INT_MAX;
    char *rest;
    const long count = strtol(text, &rest, 10);
    return *rest == '\0' && count > 0 && count < INT_MAX ? (int)count : INT_MAX;
}

/* The first is only set for a job that asked with --cpus-per-task. */
int ms_cores_by_scheduler(void)
{
    const int per_task = count_in("SLURM_CPUS_PER_TASK"), on_node = count_in("SLURM_CPUS_ON_NODE");
    return MS_MIN(per_task, on_node);
}

/* Slurm names a job's GPUs in CUDA_VISIBLE_DEVICES, and leaves it unset if there are none. */
bool ms_gpus_are_withheld(void)
{
    return getenv("SLURM_JOB_ID") && !getenv("CUDA_VISIBLE_DEVICES");
}
