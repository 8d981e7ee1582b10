#include "ga/sample.h"

#include "sequence/shuffle.h"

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
