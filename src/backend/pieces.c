#include "backend/pieces.h"

#include <string.h>

/* `run` is a stretch of known bases that ends at `run_end`. */
static ms_status cut_run(ms_pieces *pieces, ms_piece run, int64_t run_end, int64_t starts_end,
                         ms_error *error)
{
    for (; run.position < MS_MIN(run_end, starts_end);
         run.position += MS_PIECE_STARTS, run.offset += MS_PIECE_STARTS) {
        run.starts = (int16_t)MS_MIN(MS_MIN(run_end, starts_end) - run.position, MS_PIECE_STARTS);
        run.known = (int16_t)MS_MIN(run_end - run.position, MS_PIECE_STARTS + MOTIFSCAN_MAX_WIDTH);
        MS_TRY_APPEND(pieces->list, run, error);
    }
    return MS_OK;
}

static ms_status cut_record(ms_pieces *pieces, const ms_sequences *sequences, int64_t record,
                            ms_error *error)
{
    const uint8_t *codes = sequences->codes.at;
    const int64_t start = ms_record_start(sequences, record), before = pieces->list.count;
    const int64_t starts_end = start + ms_record_starts(sequences, record);
    for (int64_t position = start; position < starts_end; position++) {
        if (codes[position] == MS_UNKNOWN)
            continue;
        const uint8_t *unknown =
            memchr(codes + position, MS_UNKNOWN, sequences->ends.at[record] - position);
        const ms_piece run = {.position = position, .record = record, .offset = position - start};
        position = unknown - codes;
        MS_TRY(cut_run(pieces, run, position, starts_end, error));
    }
    if (pieces->list.count == before + 1)
        pieces->list.at[before].sole = true;
    else
        pieces->all_sole = false;
    return MS_OK;
}

ms_status ms_pieces_update(ms_pieces *pieces, const ms_sequences *sequences, ms_error *error)
{
    if (pieces->current)
        return MS_OK;
    pieces->list.count = 0;
    pieces->all_sole = true;
    for (int64_t record = 0; record < ms_record_count(sequences); record++)
        MS_TRY(cut_record(pieces, sequences, record, error));
    pieces->current = true;
    return MS_OK;
}

static int64_t first_piece_from(const ms_pieces *pieces, int64_t record)
{
    int64_t low = 0, high = pieces->list.count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (pieces->list.at[middle].record >= record)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

ms_range ms_pieces_of(const ms_pieces *pieces, ms_range records)
{
    const int64_t first = first_piece_from(pieces, records.first);
    return (ms_range){first, first_piece_from(pieces, records.first + records.count) - first};
}
