/* Device buffers, and copies to and from them through pinned memory. */
#include "session.cuh"

#include <initializer_list>
#include <string.h>

enum { BYTES_PER_TASK = 128 << 10, SMALLEST_PART = 512 << 10, PARTS = 4, ALIGNMENT = 256 };

/* Results take at most this fraction of the free memory, which leaves room for other threads. */
enum { RESULT_SHARE = 8, LEAST_RESULT_ROOM = 1 << 20 };

ms_status reserve_bytes(session *self, buffer_name name, int64_t bytes, ms_error *error)
{
    auto &chosen = self->buffers[name];
    if (bytes <= chosen.bytes)
        return MS_OK;
    /* Some room to spare saves an allocation when the next call is a little larger. */
    const int64_t grown = MS_MAX(bytes + MS_MIN(bytes, (int64_t)16 << 20), (int64_t)1 << 20);
    MS_TRY(finish(self, error));
    CUDA_TRY(cudaFree(chosen.at), "freeing memory");
    chosen = {NULL, 0};
    for (const int64_t size : {self->result_room ? bytes : grown, bytes}) {
        if (cudaMalloc(&chosen.at, size) == cudaSuccess) {
            chosen.bytes = size;
            return MS_OK;
        }
        cudaGetLastError();
    }
    chosen.at = NULL;
    return MS_FAIL(error, DEVICE, "the GPU has no room for another %.1f MB", (double)bytes / 1e6);
}

int64_t room_for_results(session *self, int64_t wanted)
{
    const int64_t held = self->buffers[RESULTS].bytes;
    size_t unused, total;
    if (!self->result_room && wanted > MS_MAX(held, (int64_t)LEAST_RESULT_ROOM) &&
        cudaMemGetInfo(&unused, &total) == cudaSuccess) {
        const int64_t share = held + (int64_t)unused / RESULT_SHARE;
        if (wanted > share)
            self->result_room = MS_MAX(share, (int64_t)LEAST_RESULT_ROOM);
    }
    return self->result_room ? MS_MIN(wanted, self->result_room) : wanted;
}

ms_status finish(session *self, ms_error *error)
{
    self->staged = 0;
    CUDA_TRY(cudaGetLastError(), "launching a kernel");
    CUDA_TRY(cudaStreamSynchronize(self->stream), "running a kernel");
    return MS_OK;
}

struct copy_job {
    char *to;
    const char *from;
    int64_t bytes;
};

static void copy_task(void *context, int64_t task, int)
{
    const copy_job *job = static_cast<const copy_job *>(context);
    const int64_t offset = task * BYTES_PER_TASK;
    memcpy(job->to + offset, job->from + offset,
           MS_MIN(job->bytes - offset, (int64_t)BYTES_PER_TASK));
}

static void copy_on_all_cores(ms_pool *pool, void *to, const void *from, int64_t bytes)
{
    copy_job job = {static_cast<char *>(to), static_cast<const char *>(from), bytes};
    ms_pool_run(pool, ms_divide_up(bytes, BYTES_PER_TASK), copy_task, &job);
}

ms_status upload(session *self, buffer_name name, const void *host, int64_t bytes, ms_error *error)
{
    MS_TRY(reserve_bytes(self, name, bytes, error));
    for (int64_t done = 0, part; done < bytes; done += part) {
        if (self->staged == self->staging_bytes)
            MS_TRY(finish(self, error));
        part = MS_MIN(bytes - done,
                      MS_MIN(self->staging_bytes - self->staged, self->staging_bytes / PARTS));
        char *pinned = self->staging + self->staged;
        copy_on_all_cores(self->base.pool, pinned, static_cast<const char *>(host) + done, part);
        CUDA_TRY(cudaMemcpyAsync(buffer<char>(self, name) + done, pinned, part,
                                 cudaMemcpyHostToDevice, self->stream),
                 "copying to the GPU");
        self->staged += ms_divide_up(part, ALIGNMENT) * ALIGNMENT;
    }
    return MS_OK;
}

/* The stream runs in order, so earlier uploads have left the pinned memory before a part arrives.
 */
ms_status download_parts(session *self, const void *device, int64_t bytes, part_taker *take,
                         void *context, ms_error *error)
{
    const int64_t half = self->staging_bytes / 2;
    const int64_t size = ms_clamp(bytes / PARTS / ALIGNMENT * ALIGNMENT, SMALLEST_PART, half);
    const int64_t parts = ms_divide_up(bytes, size);
    CUDA_TRY(cudaGetLastError(), "launching a kernel");
    for (int64_t next = 0; next <= parts; next++) {
        if (next < parts) {
            CUDA_TRY(cudaMemcpyAsync(self->staging + next % 2 * half,
                                     static_cast<const char *>(device) + next * size,
                                     MS_MIN(size, bytes - next * size), cudaMemcpyDeviceToHost,
                                     self->stream),
                     "copying from the GPU");
            CUDA_TRY(cudaEventRecord(self->arrived[next % 2], self->stream),
                     "copying from the GPU");
        }
        if (const int64_t part = next - 1; part >= 0) {
            CUDA_TRY(cudaEventSynchronize(self->arrived[part % 2]), "running a kernel");
            take(context, part * size, self->staging + part % 2 * half,
                 MS_MIN(size, bytes - part * size));
            self->staged = 0;
        }
    }
    return MS_OK;
}

ms_status download(session *self, const void *device, int64_t bytes, void *host, ms_error *error)
{
    struct destination {
        ms_pool *pool;
        char *host;
    } place = {self->base.pool, static_cast<char *>(host)};
    const auto take = [](void *context, int64_t offset, const void *part, int64_t size) {
        const destination *to = static_cast<const destination *>(context);
        copy_on_all_cores(to->pool, to->host + offset, part, size);
    };
    return download_parts(self, device, bytes, take, &place, error);
}
