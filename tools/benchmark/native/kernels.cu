/* The GPU's kernels, with their input and their results on the device, beside two plain ones. A
 * time is the host's, from before the matrices are uploaded until the stream is idle. */
extern "C" {
#include "backend/cuda.h"
#include "motif/read.h"
#include "motif/thresholds.h"
#include "sequence/collect.h"
#include "timings.h"
}

#include <cuda_runtime.h>

static const double UNIFORM[4] = {0.25, 0.25, 0.25, 0.25};

static void must_succeed(cudaError_t result)
{
    if (result != cudaSuccess)
        must(MS_FAIL(&failure, DEVICE, "%s", cudaGetErrorString(result)));
}

template <class Work> static double time_work(Work work)
{
    return time_call([](void *context) { (*static_cast<Work *>(context))(); }, &work, 0.05);
}

template <class T> static T *upload(const T *host, int64_t count)
{
    T *device;
    must_succeed(cudaMalloc(&device, count * sizeof(T)));
    must_succeed(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

static ms_backend *load(ms_sequences *sequences, ms_cuda_facts *facts)
{
    ms_backend *backend;
    must(ms_sequences_pad(sequences, &failure));
    must(ms_cuda_start(0, facts, &failure));
    must(ms_cuda_open(0, NULL, &backend, &failure));
    backend->sequences = sequences;
    must(backend->calls->load(backend, &failure));
    return backend;
}

static ms_thetas as_thetas(const double *genes, int count)
{
    ms_thetas thetas = {};
    for (int i = 0; i < count; i++)
        must(ms_thetas_add(&thetas, WIDTH, &failure));
    memcpy(thetas.values.at, genes, thetas.values.count * sizeof *genes);
    return thetas;
}

static __global__ void fill(float4 *out, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        out[i] = make_float4(i, 1, 2, 3);
}

static __global__ void log_per_column(const uint8_t *codes, const double *genes, const float *b,
                                      float *out, int count)
{
    __shared__ float theta[4 * WIDTH];
    if (threadIdx.x < 4 * WIDTH)
        theta[threadIdx.x] = (float)genes[threadIdx.x];
    __syncthreads();
    for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < count; j += gridDim.x * blockDim.x) {
        float sum = 0;
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            sum += logf(theta[4 * k + codes[j + k]] / b[j + k] + 1e-7F);
        out[j] = sum;
    }
}

static float last_of(const float *device, int count)
{
    float value;
    must_succeed(cudaMemcpy(&value, device + count - 1, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

void time_dense_kernels(char **)
{
    enum { WINDOWS = 1 << 28, BASES = WINDOWS + WIDTH - 1, THREADS = 256 };
    ms_random random = {5};
    const uint8_t *codes = random_codes(BASES, &random);
    const float *b = random_background(BASES, &random);
    const double *genes = random_thetas(1, &random);
    const ms_thetas thetas = as_thetas(genes, 1);
    ms_sequences sequences = {};
    ms_float_tables tables = {};
    ms_cuda_facts facts;
    const void *rows[] = {b};
    must(ms_sequences_add(&sequences, codes, BASES, &failure));
    must(ms_background_lay_rows(rows, MOTIFSCAN_FLOAT, &sequences, &failure));
    ms_backend *backend = load(&sequences, &facts);
    float *out;
    must_succeed(cudaMalloc(&out, WINDOWS * sizeof *out));
    const int blocks = 8 * facts.multiprocessors;
    const auto ours = [&] {
        must(ms_cuda_windows_on_device(backend, &tables, {0, WINDOWS}, out, WINDOWS, &failure));
    };

    report("fill", WINDOWS / time_work([&] {
                       fill<<<blocks, THREADS>>>(reinterpret_cast<float4 *>(out), WINDOWS / 4);
                       must_succeed(cudaDeviceSynchronize());
                   }));
    must(ms_float_tables_build(&tables, &thetas, UNIFORM, 1, &failure));
    report("order-0", WINDOWS / time_work(ours));
    must(ms_float_tables_build(&tables, &thetas, NULL, 1, &failure));
    report("per-position", WINDOWS / time_work(ours));
    const float our_last = last_of(out, WINDOWS);
    const uint8_t *device_codes = upload(codes, BASES);
    const double *device_genes = upload(genes, 4 * WIDTH);
    const float *device_b = upload(b, BASES);
    report("log-per-column", WINDOWS / time_work([&] {
                                 log_per_column<<<blocks, THREADS>>>(device_codes, device_genes,
                                                                     device_b, out, WINDOWS);
                                 must_succeed(cudaDeviceSynchronize());
                             }));
    if (!(fabsf(last_of(out, WINDOWS) - our_last) < 1e-3F))
        must(MS_FAIL(&failure, INPUT, "the two kernels disagree"));
}

void time_population_kernel(char **)
{
    ms_random random = {6};
    const uint8_t *codes = random_codes((int64_t)SEQUENCES * LENGTH, &random);
    const ms_thetas thetas = as_thetas(random_thetas(CANDIDATES, &random), CANDIDATES);
    ms_sequences sequences = {};
    ms_fixed_tables tables = {};
    ms_cuda_facts facts;
    for (int64_t i = 0; i < SEQUENCES; i++)
        must(ms_sequences_add(&sequences, codes + i * LENGTH, LENGTH, &failure));
    must(ms_fixed_tables_build(&tables, &thetas, UNIFORM, 2, NULL, &failure));
    ms_backend *backend = load(&sequences, &facts);
    const double seconds = time_work([&] {
        must(ms_cuda_best_on_device(backend, &tables.matrices, {0, SEQUENCES}, &failure));
    });
    report("population", 2.0 * CANDIDATES * SEQUENCES * (LENGTH - WIDTH + 1) / seconds);
}

void time_scan_kernel(char **arguments)
{
    ms_motifs motifs = {};
    ms_source_options options = {};
    ms_source *source;
    ms_sequences sequences = {};
    options.paths = arguments + 1;
    options.path_count = 1;
    must(ms_motifs_read(&motifs, arguments[0], NULL, &failure));
    must(ms_source_open(&options, &source, &failure));
    must(ms_source_collect(source, &sequences, NULL, &failure));
    ms_thetas thetas = {};
    ms_fixed_tables tables = {};
    ms_thresholds thresholds;
    ms_hit_plan plan;
    ms_cuda_facts facts;
    must(ms_thetas_from_motifs(&thetas, &motifs, MS_DEFAULT_PSEUDOCOUNT, UNIFORM, &failure));
    must(ms_fixed_tables_build(&tables, &thetas, UNIFORM, 2, NULL, &failure));
    must(ms_thresholds_find(&thresholds, &tables.matrices, UNIFORM,
                            {MOTIFSCAN_P_VALUE, MS_DEFAULT_P_VALUE, NULL}, MS_KEEP_NOTHING, NULL,
                            &failure));
    must(ms_hit_plan_build(&plan, &tables.matrices, thresholds.budgets, 0, &failure));
    ms_backend *backend = load(&sequences, &facts);
    const int64_t positions = sequences.codes.count, step = MS_MOST_HIT_POSITIONS;
    int64_t hits;
    const double seconds = time_work([&] {
        hits = 0;
        for (int64_t first = 0, count; first < positions; first += step, hits += count)
            must(ms_cuda_hits_on_device(backend, &plan, {first, MS_MIN(step, positions - first)},
                                        step, &count, &failure));
    });
    report("scan", 2.0 * (double)motifs.count * (double)positions / seconds);
    report("hits", (double)hits);
}
