#include "backend/device.h"

#include "backend/cpu/cpu.h"
#include "backend/cuda.h"
#include "base/allotment.h"
#include "io/words.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

typedef enum { UNTOUCHED, STARTING, READY, GIVEN_UP } gpu_state;

struct ms_device {
    ms_device_kind choice;
    int ordinal;
    ms_simd_path path;
    ms_warner warner;
    ms_cuda_facts facts;
    _Atomic gpu_state state;
    atomic_llong regret_ns;
    atomic_bool gpu_was_used;
    pthread_mutex_t lock; /* of the starter */
    pthread_t starter;
    bool starter_runs;
    char description[320];
    ms_error refusal; /* why the GPU was given up */
};

static ms_status parse_choice(ms_device *device, const char *choice, ms_error *error)
{
    int64_t ordinal = 0;
    if (!choice || strcmp(choice, "auto") == 0)
        device->choice = ms_gpus_are_withheld() ? MS_CPU : MS_AUTO;
    else if (strcmp(choice, "cpu") == 0)
        device->choice = MS_CPU;
    else if (strcmp(choice, "cuda") == 0 || (ms_starts_with(choice, "cuda:") &&
                                             ms_parse_integer(choice + strlen("cuda:"), &ordinal) &&
                                             ordinal >= 0 && ordinal <= INT32_MAX))
        device->choice = MS_CUDA;
    else
        return MS_FAIL(error, ARGUMENT, "unknown device '%.40s'; use auto, cpu, cuda or cuda:N",
                       choice);
    device->ordinal = (int)ordinal;
    return MS_OK;
}

static ms_status start(ms_device *device, const char *choice, ms_error *error)
{
    MS_TRY(parse_choice(device, choice, error));
    MS_TRY(ms_simd_choose(&device->path, error));
    if (device->choice != MS_CUDA)
        return MS_OK;
    ms_error why;
    if (ms_cuda_start(device->ordinal, &device->facts, &why) != MS_OK)
        return MS_FAIL(error, DEVICE, "cannot use the GPU: %s", why.message);
    atomic_store(&device->state, READY);
    return MS_OK;
}

ms_status ms_device_open(const char *choice, const ms_warner *warner, ms_device **device,
                         ms_error *error)
{
    ms_device *made;
    MS_TRY(MS_NEW(made, 1, error));
    pthread_mutex_init(&made->lock, NULL);
    if (warner)
        made->warner = *warner;
    const ms_status status = start(made, choice, error);
    if (status == MS_OK)
        *device = made;
    else
        ms_device_close(made);
    return status;
}

static void await_starter(ms_device *device)
{
    pthread_mutex_lock(&device->lock);
    if (device->starter_runs)
        pthread_join(device->starter, NULL);
    device->starter_runs = false;
    pthread_mutex_unlock(&device->lock);
}

void ms_device_close(ms_device *device)
{
    if (!device)
        return;
    await_starter(device);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

ms_device_kind ms_device_choice(const ms_device *device)
{
    return device->choice;
}

const char *ms_device_describe(ms_device *device)
{
    if (device->choice == MS_CUDA)
        return device->facts.name;
    if (!atomic_load(&device->gpu_was_used))
        return device->path.name;
    snprintf(device->description, sizeof device->description, "%s and %s", device->path.name,
             device->facts.name);
    return device->description;
}

ms_status ms_device_open_cpu(const ms_device *device, ms_pool *pool, ms_backend **backend,
                             ms_error *error)
{
    return device->path.kernels ? ms_cpu_open(device->path.kernels, pool, backend, error)
                                : ms_reference_open(pool, backend, error);
}

ms_status ms_device_open_gpu(ms_device *device, ms_pool *pool, ms_backend **backend,
                             ms_error *error)
{
    MS_TRY(ms_cuda_open(device->ordinal, pool, backend, error));
    atomic_store(&device->gpu_was_used, true);
    return MS_OK;
}

bool ms_device_gpu_is_ready(ms_device *device)
{
    return atomic_load(&device->state) == READY;
}

void ms_device_give_up_gpu(ms_device *device, const ms_error *why)
{
    if (atomic_exchange(&device->state, GIVEN_UP) == GIVEN_UP)
        return;
    device->refusal = *why;
    ms_warn(&device->warner, "using the CPU: %s", why->message);
}

/* Whether this process was forked and has run no program since. Starting CUDA there fails if the
 * parent had started it, and can hang if the parent was just doing so. */
static bool is_forked(void)
{
    enum { FLAGS_AFTER_NAME = 7, FORKED_WITHOUT_EXEC = 0x40 }; /* see proc(5) */
    char line[1024];
    FILE *file = fopen("/proc/self/stat", "re");
    if (!file)
        return false;
    const char *field = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    for (int i = 0; field && i < FLAGS_AFTER_NAME; i++)
        field = strchr(field + 1, ' ');
    return field && strtoul(field, NULL, 10) & FORKED_WITHOUT_EXEC;
}

static void *start_in_background(void *argument)
{
    ms_device *device = argument;
    ms_error why = {MOTIFSCAN_ERROR_DEVICE, "'auto' does not start CUDA after fork()"};
    if (!is_forked() && ms_cuda_start(device->ordinal, &device->facts, &why) == MS_OK)
        atomic_store(&device->state, READY);
    else
        ms_device_give_up_gpu(device, &why);
    return NULL;
}

void ms_device_start_gpu(ms_device *device, bool wait)
{
    gpu_state untouched = UNTOUCHED;
    if (atomic_compare_exchange_strong(&device->state, &untouched, STARTING)) {
        pthread_mutex_lock(&device->lock);
        const bool runs = pthread_create(&device->starter, NULL, start_in_background, device) == 0;
        device->starter_runs = runs;
        pthread_mutex_unlock(&device->lock);
        if (!runs)
            start_in_background(device);
    }
    if (wait)
        await_starter(device);
}

ms_status ms_device_need_gpu(ms_device *device, ms_error *error)
{
    if (device->choice == MS_CPU)
        return MS_FAIL(error, ARGUMENT, "this needs a GPU, but the work is kept to the CPU");
    ms_device_start_gpu(device, true);
    return ms_device_gpu_is_ready(device)
               ? MS_OK
               : MS_FAIL(error, DEVICE, "cannot use the GPU: %s", device->refusal.message);
}

void ms_device_regret(ms_device *device, double seconds)
{
    const long long more = (long long)(1e9 * seconds);
    if (1e-9 * (double)(atomic_fetch_add(&device->regret_ns, more) + more) > MS_CUDA_START_SECONDS)
        ms_device_start_gpu(device, false);
}
