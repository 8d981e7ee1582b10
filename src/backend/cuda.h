/* The C boundary of the CUDA back end. In a build without nvcc, cuda_absent.c stands behind it. */
#ifndef MS_BACKEND_CUDA_H
#define MS_BACKEND_CUDA_H

#include "backend/backend.h"

typedef struct {
    char name[256];
    int major, minor, multiprocessors;
    int64_t memory;
} ms_cuda_facts;

/* The number of GPUs. Having none is an error that says why. */
ms_status ms_cuda_count(int *count, ms_error *error);

/* Starts a GPU, which takes a third of a second, and proves it with a launch. */
ms_status ms_cuda_start(int ordinal, ms_cuda_facts *facts, ms_error *error);

/* A back end on a GPU that has been started. It has a stream of its own. */
ms_status ms_cuda_open(int ordinal, ms_pool *pool, ms_backend **backend, ms_error *error);

/* Makes `count` scores in the caller's device memory NaN, from the index `first` on. */
ms_status ms_cuda_blank(ms_backend *backend, const motifscan_scores *scores, int64_t first,
                        int64_t count, ms_error *error);

/* The kernels alone, with their results left in the GPU's memory. */

/* scores[matrix * stride + position - positions.first], in device memory. */
ms_status ms_cuda_windows_on_device(ms_backend *backend, const ms_float_tables *tables,
                                    ms_range positions, float *scores, int64_t stride,
                                    ms_error *error);
ms_status ms_cuda_best_on_device(ms_backend *backend, const ms_matrices *matrices, ms_range records,
                                 ms_error *error);
ms_status ms_cuda_hits_on_device(ms_backend *backend, const ms_hit_plan *plan, ms_range positions,
                                 int64_t capacity, int64_t *count, ms_error *error);

#endif
