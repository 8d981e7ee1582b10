/* AUROC's count of wins, by a histogram of the controls' scores in place of a sort. Where the
 * scores span more than its bins, it is moved up over them in several passes. */
#include "backend/cpu/cpu.h"

#include <string.h>

enum { MOST_RESULTS = 1 << 22 };

typedef struct {
    ms_cpu *cpu;
    int64_t positives, records;
    uint64_t *doubled_wins;
} wins_job;

/* The wins of the positives with `bins` ranks from `low` on. `below` counts the controls under
 * those ranks, and is moved past them. */
static uint64_t count_pass(const wins_job *job, const ms_best *best, uint32_t low, uint32_t bins,
                           uint32_t *histogram, uint64_t *below)
{
    memset(histogram, 0, (bins + 1) * sizeof *histogram);
    for (int64_t i = job->positives; i < job->records; i++) {
        const uint32_t bin = ms_best_rank(best[i]) - low;
        if (bin < bins)
            histogram[bin + 1]++;
    }
    for (uint32_t bin = 1, sum = 0; bin <= bins; bin++)
        histogram[bin] = sum += histogram[bin];
    uint64_t wins = 0;
    for (int64_t i = 0; i < job->positives; i++) {
        const uint32_t bin = ms_best_rank(best[i]) - low;
        if (bin < bins)
            wins += 2 * *below + histogram[bin] + histogram[bin + 1];
    }
    *below += histogram[bins];
    return wins;
}

static void wins_task(void *context, int64_t motif, int worker)
{
    const wins_job *job = context;
    const ms_best *best = job->cpu->best.at + motif * job->records;
    uint64_t wins = 0, below = 0;
    for (uint32_t from = 0, high = 0; from <= high;) {
        uint32_t low = UINT32_MAX;
        for (int64_t i = 0; i < job->records; i++) {
            const uint32_t rank = ms_best_rank(best[i]);
            low = MS_MIN(low, rank >= from ? rank : UINT32_MAX);
            high = MS_MAX(high, rank);
        }
        const uint32_t bins = MS_MIN(high - low + 1, MS_HISTOGRAM_BINS);
        wins += count_pass(job, best, low, bins, job->cpu->workers[worker].histogram, &below);
        from = low + bins;
    }
    job->doubled_wins[motif] = wins;
}

ms_status ms_cpu_wins(ms_backend *backend, const ms_matrices *matrices, int64_t positives,
                      uint64_t *doubled_wins, ms_error *error)
{
    ms_cpu *cpu = (ms_cpu *)backend;
    const ms_range records = ms_all_records(backend->sequences);
    const int64_t motifs = matrices->shape.motifs;
    const int64_t round = ms_motifs_per_round(MOST_RESULTS, records.count);
    MS_TRY(MS_RESERVE(cpu->best, MS_MIN(round, motifs) * records.count, error));
    for (int64_t first = 0; first < motifs; first += round) {
        const ms_matrices part = ms_matrices_part(matrices, first, MS_MIN(round, motifs - first));
        MS_TRY(ms_cpu_best(backend, &part, records, cpu->best.at, error));
        wins_job job = {cpu, positives, records.count, doubled_wins + first};
        const double effort = (double)part.shape.motifs * (double)(8 * records.count + 4096);
        ms_pool_run(ms_cpu_tasks_for(cpu, effort) > 1 ? backend->pool : NULL, part.shape.motifs,
                    wins_task, &job);
    }
    return MS_OK;
}
