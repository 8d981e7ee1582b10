#include "sequence/sequences.h"

#include <string.h>

ms_range ms_positions_of(const ms_sequences *sequences, ms_range records)
{
    const int64_t first = ms_record_start(sequences, records.first);
    if (records.count == 0)
        return (ms_range){first, 0};
    const int64_t last = records.first + records.count - 1;
    return (ms_range){first,
                      ms_record_start(sequences, last) + ms_record_starts(sequences, last) - first};
}

int64_t ms_record_at(const ms_sequences *sequences, int64_t position)
{
    int64_t low = 0, high = ms_record_count(sequences) - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (sequences->ends.at[middle] > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

ms_status ms_sequences_room(ms_sequences *sequences, int64_t count, uint8_t **room, ms_error *error)
{
    MS_TRY(MS_RESERVE(sequences->codes, sequences->codes.count + count + 1 + MS_PADDING, error));
    *room = sequences->codes.at + sequences->codes.count;
    return MS_OK;
}

ms_status ms_sequences_end_record(ms_sequences *sequences, ms_error *error)
{
    MS_TRY_APPEND(sequences->codes, MS_UNKNOWN, error);
    MS_TRY_APPEND(sequences->ends, sequences->codes.count, error);
    return MS_OK;
}

ms_status ms_sequences_add(ms_sequences *sequences, const uint8_t *codes, int64_t length,
                           ms_error *error)
{
    uint8_t *room;
    MS_TRY(ms_sequences_room(sequences, length, &room, error));
    for (int64_t i = 0; i < length; i++)
        room[i] = MS_MIN(codes[i], MS_UNKNOWN);
    sequences->codes.count += length;
    return ms_sequences_end_record(sequences, error);
}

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

ms_status ms_sequences_pad(ms_sequences *sequences, ms_error *error)
{
    MS_TRY(MS_RESERVE(sequences->codes, sequences->codes.count + MS_PADDING, error));
    memset(sequences->codes.at + sequences->codes.count, MS_UNKNOWN, MS_PADDING);
    return MS_OK;
}

void ms_sequences_truncate(ms_sequences *sequences, int64_t records)
{
    sequences->codes.count = ms_record_start(sequences, records);
    sequences->ends.count = records;
    sequences->tail = sequences->inverse.count = sequences->term_sums.count = 0;
}

void ms_sequences_free(ms_sequences *sequences)
{
    free(sequences->codes.at);
    free(sequences->ends.at);
    free(sequences->inverse.at);
    free(sequences->term_sums.at);
    *sequences = (ms_sequences){0};
}
