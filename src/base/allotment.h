/* What a container or a batch scheduler has given this process. A limit that is not there is
 * INT_MAX. */
#ifndef MS_BASE_ALLOTMENT_H
#define MS_BASE_ALLOTMENT_H

#include <stdbool.h>

int ms_cores_by_affinity(void);

/* The tightest CPU quota, rounded up, of the control groups in `membership` (/proc/self/cgroup) and
 * of their ancestors under `mount` (/sys/fs/cgroup), in either version of the interface. */
int ms_cores_by_quota(const char *membership, const char *mount);

/* Slurm does not always enforce its allocation, but always states it. */
int ms_cores_by_scheduler(void);

/* Whether this is a Slurm job without a GPU. Unless the cluster hides the node's GPUs from such a
 * job, CUDA would offer it those of other jobs. */
bool ms_gpus_are_withheld(void);

#endif
