#include "ga/sample.h"

#include "sequence/shuffle.h"

#include <string.h>

enum { RECORDS_PER_TASK = 256 };

ms_status ms_sequences_append(ms_sequences *to, const ms_sequences *from, ms_range records,
                              ms_error *error)
{
    const int64_t first = ms_record_start(from, records.first);
    const int64_t count = ms_record_start(from, records.first + records.count) - first;
    const int64_t shift = to->codes.count - first;
    MS_TRY(MS_RESERVE(to->codes, to->codes.count + count + MS_PADDING, error));
    MS_TRY(MS_RESERVE(to->ends, to->ends.count + records.count, error));
    if (count > 0)
        memcpy(to->codes.at + to->codes.count, from->codes.at + first, count);
    to->codes.count += count;
    for (int64_t i = 0; i < records.count; i++)
        to->ends.at[to->ends.count++] = from->ends.at[records.first + i] + shift;
    return MS_OK;
}

typedef struct {
    ms_sequences *sequences;
    ms_range records;
    uint64_t seed;
} shuffle_job;

static void shuffle_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const shuffle_job *job = context;
    ms_random random = ms_random_stream(job->seed, task);
    const int64_t end = MS_MIN((task + 1) * RECORDS_PER_TASK, job->records.count);
    for (int64_t i = task * RECORDS_PER_TASK; i < end; i++)
        ms_shuffle_codes(ms_record_codes(job->sequences, job->records.first + i),
                         ms_record_length(job->sequences, job->records.first + i), &random);
}

void ms_shuffle_records(ms_sequences *sequences, ms_range records, ms_random *random, ms_pool *pool)
{
    shuffle_job job = {sequences, records, ms_random_bits(random)};
    ms_pool_run(pool, ms_divide_up(records.count, RECORDS_PER_TASK), shuffle_task, &job);
}

ms_status ms_sample_take(ms_sample *sample, const ms_sequences *from, ms_range records,
                         ms_error *error)
{
    ms_sequences_truncate(&sample->sequences, 0);
    sample->positives = records.count;
    sample->most_tallied = 0;
    return ms_sequences_append(&sample->sequences, from, records, error);
}

ms_status ms_sample_add_shuffles(ms_sample *sample, int shuffles, ms_random *random, ms_pool *pool,
                                 ms_error *error)
{
    ms_sequences *sequences = &sample->sequences;
    const ms_range added = {ms_record_count(sequences), shuffles * sample->positives};
    for (int i = 0; i < shuffles; i++)
        MS_TRY(ms_sequences_append(sequences, sequences, (ms_range){0, sample->positives}, error));
    ms_shuffle_records(sequences, added, random, pool);
    return MS_OK;
}

ms_status ms_sample_relabel(ms_sample *sample, const ms_sample *from, ms_random *random,
                            ms_error *error)
{
    const int64_t records = ms_record_count(&from->sequences);
    const uint64_t seed = ms_random_bits(random);
    ms_sequences_truncate(&sample->sequences, 0);
    sample->positives = from->positives;
    /* Both passes make the same draws: the first takes the chosen, the second the rest. */
    for (int pass = 0; pass < 2; pass++) {
        ms_random draws = {seed};
        for (int64_t i = 0, wanted = from->positives; i < records; i++) {
            const bool chosen = ms_random_below(&draws, records - i) < wanted;
            wanted -= chosen;
            if (chosen == (pass == 0))
                MS_TRY(ms_sequences_append(&sample->sequences, &from->sequences, (ms_range){i, 1},
                                           error));
        }
    }
    return MS_OK;
}
