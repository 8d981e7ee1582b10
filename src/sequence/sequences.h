/* Encoded records in one array, as the kernels read them.
 *
 * One unknown code follows each record. A window that would span two records therefore holds an
 * unknown base, and kernels need only that one rule. A *position* is an index into the array. */
#ifndef MS_SEQUENCE_SEQUENCES_H
#define MS_SEQUENCE_SEQUENCES_H

#include "base/memory.h"
#include "sequence/bases.h"

/* Kernels may read this far past the last position of any array here. */
enum { MS_PADDING = 512 };

/* A zeroed one is empty. */
typedef struct {
    MS_ARRAY(uint8_t) codes;
    MS_ARRAY(int64_t) ends; /* for each record, the position after its closing unknown */
    int64_t tail; /* bases at the last record's end that complete windows but start none */

    /* The background by position, each empty where it is of order 0 or was not asked for. */
    MS_ARRAY(float) inverse;      /* 1 / b */
    MS_ARRAY(uint32_t) term_sums; /* fixed terms of all earlier positions, summed modulo 2^32 */
} ms_sequences;

/* Some consecutive records, or positions. */
typedef motifscan_range ms_range;

static inline int64_t ms_record_count(const ms_sequences *sequences)
{
    return sequences->ends.count;
}

/* `record` may be the record count. */
static inline int64_t ms_record_start(const ms_sequences *sequences, int64_t record)
{
    return record > 0 ? sequences->ends.at[record - 1] : 0;
}

static inline int64_t ms_record_length(const ms_sequences *sequences, int64_t record)
{
    return sequences->ends.at[record] - 1 - ms_record_start(sequences, record);
}

static inline uint8_t *ms_record_codes(const ms_sequences *sequences, int64_t record)
{
    return sequences->codes.at + ms_record_start(sequences, record);
}

/* How many of the record's bases may start a window. */
static inline int64_t ms_record_starts(const ms_sequences *sequences, int64_t record)
{
    return ms_record_length(sequences, record) -
           (record == ms_record_count(sequences) - 1 ? sequences->tail : 0);
}

static inline ms_range ms_all_records(const ms_sequences *sequences)
{
    return (ms_range){0, ms_record_count(sequences)};
}

/* The positions of the records that may start a window, with the closing unknowns between. */
ms_range ms_positions_of(const ms_sequences *sequences, ms_range records);

/* The record that holds a position. */
int64_t ms_record_at(const ms_sequences *sequences, int64_t position);

/* Room for `count` more codes of the open record. The caller adds those it wrote to codes.count. */
ms_status ms_sequences_room(ms_sequences *sequences, int64_t count, uint8_t **room,
                            ms_error *error);

ms_status ms_sequences_end_record(ms_sequences *sequences, ms_error *error);

/* A whole record. Codes above 3 are unknown. */
ms_status ms_sequences_add(ms_sequences *sequences, const uint8_t *codes, int64_t length,
                           ms_error *error);

/* Appends some records of another set, or of the same. */
ms_status ms_sequences_append(ms_sequences *to, const ms_sequences *from, ms_range records,
                              ms_error *error);

/* Fills the padding with unknowns, which kernels rely on. */
ms_status ms_sequences_pad(ms_sequences *sequences, ms_error *error);

/* Keeps the first records and all the memory, and drops the background. */
void ms_sequences_truncate(ms_sequences *sequences, int64_t records);

void ms_sequences_free(ms_sequences *sequences);

#endif
