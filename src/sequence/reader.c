#include "sequence/reader.h"

ms_status ms_reader_open(ms_reader *reader, const ms_origin *origin, int threads, bool skip_masked,
                         const ms_warner *warner, ms_error *error)
{
    *reader = (ms_reader){
        .file = ms_display_name(origin->path), .record = -1, .stored_size = ms_origin_size(origin)};
    ms_cursor *cursor = &reader->fasta.cursor;
    MS_TRY(ms_cursor_open(cursor, origin, threads, warner, error));
    if (!ms_twobit_comes(cursor))
        return ms_fasta_start(&reader->fasta, reader->stored_size, threads, skip_masked, error);
    MS_TRY(ms_twobit_open(cursor, skip_masked, &reader->twobit, error));
    ms_cursor_close(cursor);
    return MS_OK;
}

void ms_reader_close(ms_reader *reader)
{
    ms_fasta_close(&reader->fasta);
    ms_twobit_close(reader->twobit);
    *reader = (ms_reader){0};
}

ms_status ms_reader_next(ms_reader *reader, bool *found, ms_error *error)
{
    if (!reader->twobit) {
        MS_TRY(ms_fasta_next(&reader->fasta, found, error));
        reader->name = reader->fasta.name.at;
        reader->header = reader->fasta.header.at;
        reader->line = reader->fasta.header_line;
        return MS_OK;
    }
    *found = reader->record + 1 < ms_twobit_count(reader->twobit);
    if (*found)
        reader->header = reader->name = ms_twobit_name(reader->twobit, ++reader->record);
    reader->position = *found ? 0 : ms_twobit_length(reader->twobit, reader->record);
    return MS_OK;
}

/* Moves past the next bases of a .2bit record, and gives where they start. */
static int64_t take_bases(ms_reader *reader, int64_t wanted, int64_t *count)
{
    *count = MS_MIN(wanted, ms_twobit_length(reader->twobit, reader->record) - reader->position);
    reader->position += *count;
    return reader->position - *count;
}

ms_status ms_reader_read(ms_reader *reader, uint8_t *codes, int64_t wanted, int64_t *count,
                         ms_error *error)
{
    if (!reader->twobit)
        return ms_fasta_read(&reader->fasta, codes, wanted, count, error);
    const int64_t start = take_bases(reader, wanted, count);
    return ms_twobit_fetch(reader->twobit, reader->record, start, *count, codes, error);
}

ms_status ms_reader_read_letters(ms_reader *reader, char *letters, int64_t wanted, int64_t *count,
                                 ms_error *error)
{
    if (!reader->twobit)
        return ms_fasta_read_letters(&reader->fasta, letters, wanted, count, error);
    const int64_t start = take_bases(reader, wanted, count);
    return ms_twobit_fetch_letters(reader->twobit, reader->record, start, *count, letters, error);
}

int64_t ms_reader_position(const ms_reader *reader)
{
    if (!reader->twobit || reader->record < 0)
        return reader->fasta.cursor.position;
    return (int64_t)((double)reader->stored_size *
                     ms_twobit_share(reader->twobit, reader->record, reader->position));
}
