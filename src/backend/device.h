/* The user's choice of device, and the GPU's state, shared by all the engines of one job or handle.
 */
#ifndef MS_BACKEND_DEVICE_H
#define MS_BACKEND_DEVICE_H

#include "backend/backend.h"

typedef struct ms_device ms_device;

typedef enum { MS_AUTO, MS_CPU, MS_CUDA } ms_device_kind;

/* What starting and ending CUDA costs a process. */
#define MS_CUDA_START_SECONDS 0.5

/* `choice` is "auto" (or NULL), "cpu", "cuda" or "cuda:N". A GPU that is asked for by name is
 * started here, and is an error if it cannot be. */
ms_status ms_device_open(const char *choice, const ms_warner *warner, ms_device **device,
                         ms_error *error);
void ms_device_close(ms_device *device);

ms_device_kind ms_device_choice(const ms_device *device);

/* What has done the work so far, such as "avx2" or "avx2 and NVIDIA H100". */
const char *ms_device_describe(ms_device *device);

ms_status ms_device_open_cpu(const ms_device *device, ms_pool *pool, ms_backend **backend,
                             ms_error *error);
ms_status ms_device_open_gpu(ms_device *device, ms_pool *pool, ms_backend **backend,
                             ms_error *error);

/* The rest serves `auto`. */

bool ms_device_gpu_is_ready(ms_device *device);

/* Starts the GPU on a thread of its own, unless that has been done. */
void ms_device_start_gpu(ms_device *device, bool wait);

/* Starts the GPU and waits for it, or says why there is none to use. */
ms_status ms_device_need_gpu(ms_device *device, ms_error *error);

/* Adds to the time that the GPU would have saved so far, and starts it once that exceeds the cost.
 */
void ms_device_regret(ms_device *device, double seconds);

/* Warns, once, and leaves all later work to the CPU. */
void ms_device_give_up_gpu(ms_device *device, const ms_error *why);

#endif
