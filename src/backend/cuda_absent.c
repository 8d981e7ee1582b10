#include "backend/cuda.h"

static ms_status absent(ms_error *error)
{
    return MS_FAIL(error, DEVICE,
                   "this build has no CUDA code; install the CUDA Toolkit and build again");
}

ms_status ms_cuda_count(int *count, ms_error *error)
{
    *count = 0;
    return absent(error);
}

ms_status ms_cuda_start(int ordinal, ms_cuda_facts *facts, ms_error *error)
{
    (void)ordinal;
    (void)facts;
    return absent(error);
}

ms_status ms_cuda_open(int ordinal, ms_pool *pool, ms_backend **backend, ms_error *error)
{
    (void)ordinal;
    (void)pool;
    (void)backend;
    return absent(error);
}

ms_status ms_cuda_blank(ms_backend *backend, const motifscan_scores *scores, int64_t first,
                        int64_t count, ms_error *error)
{
    (void)backend;
    (void)scores;
    (void)first;
    (void)count;
    return absent(error);
}
