/* Finding and starting a GPU, and a session's life. */
#include "session.cuh"

#include <stdio.h>

enum { LONE_STAGING_BYTES = 4 << 20, POOLED_STAGING_BYTES = 32 << 20 };

ms_status ms_cuda_fail(cudaError_t result, const char *doing, ms_error *error)
{
    cudaGetLastError(); /* clears it, unless it is of the kind that stays */
    if (result == cudaErrorInitializationError)
        return MS_FAIL(error, DEVICE,
                       "CUDA cannot be initialised, as happens after fork() if the parent has used "
                       "it; start workers with spawn, or let them use the CPU");
    return MS_FAIL(error, DEVICE, "CUDA failed while %s: %s", doing, cudaGetErrorString(result));
}

ms_status ms_cuda_count(int *count, ms_error *error)
{
    int driver = 0;
    *count = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return MS_FAIL(error, DEVICE, "no NVIDIA driver was found");
    const cudaError_t counted = cudaGetDeviceCount(count);
    if (counted == cudaErrorInsufficientDriver)
        return MS_FAIL(error, DEVICE,
                       "the NVIDIA driver is for CUDA %d.%d, and this build needs one for %d.0",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (counted == cudaErrorNoDevice || (counted == cudaSuccess && *count == 0))
        return MS_FAIL(error, DEVICE, "the NVIDIA driver shows no GPU (see CUDA_VISIBLE_DEVICES)");
    CUDA_TRY(counted, "counting GPUs");
    return MS_OK;
}

static __global__ void probe()
{
}

ms_status ms_cuda_start(int ordinal, ms_cuda_facts *facts, ms_error *error)
{
    int count;
    MS_TRY(ms_cuda_count(&count, error));
    if (ordinal >= count)
        return MS_FAIL(error, DEVICE, "there is no cuda:%d; the last GPU is cuda:%d", ordinal,
                       count - 1);
    cudaDeviceProp properties;
    CUDA_TRY(cudaGetDeviceProperties(&properties, ordinal), "describing the GPU");
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    facts->major = properties.major;
    facts->minor = properties.minor;
    facts->multiprocessors = properties.multiProcessorCount;
    facts->memory = (int64_t)properties.totalGlobalMem;
    if (10 * properties.major + properties.minor < 75)
        return MS_FAIL(error, DEVICE, "%s has compute capability %d.%d, and 7.5 or more is needed",
                       properties.name, properties.major, properties.minor);
    CUDA_TRY(cudaSetDevice(ordinal), "starting the GPU");
    probe<<<1, WARP>>>();
    CUDA_TRY(cudaGetLastError(), "starting the GPU");
    CUDA_TRY(cudaStreamSynchronize(0), "starting the GPU");
    return MS_OK;
}

ms_status enter(ms_backend *backend, session **self, ms_error *error)
{
    *self = reinterpret_cast<session *>(backend);
    CUDA_TRY(cudaSetDevice((*self)->ordinal), "selecting the GPU");
    return MS_OK;
}

ms_status grid_for(const session *self, const void *kernel, int threads, int64_t items, int *blocks,
                   ms_error *error)
{
    int resident;
    CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, 0),
             "sizing a grid");
    *blocks =
        (int)ms_clamp(ms_divide_up(items, threads), 1, (int64_t)resident * self->multiprocessors);
    return MS_OK;
}

static void close_session(ms_backend *backend)
{
    session *self = reinterpret_cast<session *>(backend);
    cudaSetDevice(self->ordinal);
    for (auto &each : self->buffers)
        cudaFree(each.at);
    cudaFreeHost(self->staging);
    for (cudaEvent_t event : self->arrived)
        if (event)
            cudaEventDestroy(event);
    if (self->stream)
        cudaStreamDestroy(self->stream);
    free(self->pieces.list.at);
    free(self->order.at);
    free(self->host_scratch.at);
    free(self);
}

static ms_status start_session(session *self, ms_error *error)
{
    CUDA_TRY(cudaSetDevice(self->ordinal), "selecting the GPU");
    CUDA_TRY(cudaDeviceGetAttribute(&self->multiprocessors, cudaDevAttrMultiProcessorCount,
                                    self->ordinal),
             "describing the GPU");
    CUDA_TRY(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking), "making a stream");
    for (cudaEvent_t &event : self->arrived)
        CUDA_TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
    self->staging_bytes = self->base.pool ? POOLED_STAGING_BYTES : LONE_STAGING_BYTES;
    CUDA_TRY(cudaMallocHost(&self->staging, self->staging_bytes), "pinning host memory");
    return MS_OK;
}

ms_status ms_cuda_open(int ordinal, ms_pool *pool, ms_backend **backend, ms_error *error)
{
    static const ms_backend_calls calls = {cuda_load, cuda_windows, cuda_occupancy, cuda_best,
                                           cuda_wins, cuda_hits,    close_session};
    session *self = static_cast<session *>(ms_allocate(1, sizeof(session), error));
    if (!self)
        return MOTIFSCAN_ERROR_MEMORY;
    self->base = {&calls, NULL, pool};
    self->ordinal = ordinal;
    const ms_status status = start_session(self, error);
    if (status == MS_OK)
        *backend = &self->base;
    else
        close_session(&self->base);
    return status;
}
