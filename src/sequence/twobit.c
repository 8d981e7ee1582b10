/* The file is a header, an index of names and offsets, and the records. A record is its length, the
 * blocks that are N, the blocks that are masked, a spare word, and four bases to a byte. A list of
 * blocks is its count, all their starts, and then all their sizes. Blocks are searched where they
 * lie, so memory depends on the number of records alone. */
#include "sequence/twobit.h"

#include "io/file.h"
#include "io/foreign.h"
#include "sequence/bases.h"

#include <string.h>
#include <unistd.h>

enum { WORD = 4, WINDOW_BYTES = 4096, PACKED_BYTES = 1 << 14 };

/* The part of the file that was last read for one purpose. */
typedef struct {
    int64_t offset, size;
    uint8_t bytes[WINDOW_BYTES];
} window;

typedef struct {
    int64_t count, starts; /* `starts` is an offset into the file */
} block_list;

typedef struct {
    int64_t name; /* an offset into ms_twobit.names */
    int64_t length, bases;
    block_list unknown, masked;
} record_facts;

struct ms_twobit {
    const char *name;
    int descriptor;
    int64_t size;
    int64_t unclaimed; /* bytes that no record has yet been seen to take */
    bool big_endian, skip_masked;
    ms_text names;
    MS_ARRAY(record_facts) records;
    window index, starts, sizes;
    uint8_t unpacked[256][4];
};

bool ms_twobit_comes(const ms_cursor *cursor)
{
    return cursor->at == cursor->buffer && !cursor->decoder &&
           ms_starts_twobit(cursor->at, cursor->end - cursor->at);
}

static ms_status fail_truncated(const ms_twobit *file, ms_error *error)
{
    return MS_FAIL(error, INPUT, "%s: the .2bit file is truncated or corrupt; get it again",
                   file->name);
}

static ms_status fail_record(const ms_twobit *file, const record_facts *record, const char *fault,
                             ms_error *error)
{
    return MS_FAIL(error, INPUT, "%s: the .2bit file is corrupt: '%.200s' %s", file->name,
                   file->names.at + record->name, fault);
}

static ms_status read_exactly(const ms_twobit *file, int64_t offset, void *bytes, int64_t size,
                              ms_error *error)
{
    int64_t count;
    MS_TRY(ms_file_read_at(file->descriptor, file->name, offset, bytes, size, &count, error));
    return count == size ? MS_OK : fail_truncated(file, error);
}

/* Points `bytes` at `size` bytes of the file, no more than a window holds. */
static ms_status view(const ms_twobit *file, window *through, int64_t offset, int64_t size,
                      const uint8_t **bytes, ms_error *error)
{
    if (offset < 0 || offset > file->size - size)
        return fail_truncated(file, error);
    if (offset < through->offset || offset + size > through->offset + through->size) {
        const int64_t wanted = MS_MIN(file->size - offset, WINDOW_BYTES);
        through->size = 0;
        MS_TRY(read_exactly(file, offset, through->bytes, wanted, error));
        through->offset = offset;
        through->size = wanted;
    }
    *bytes = through->bytes + (offset - through->offset);
    return MS_OK;
}

static ms_status read_number(const ms_twobit *file, window *through, int64_t offset, int size,
                             int64_t *number, ms_error *error)
{
    const uint8_t *bytes;
    uint64_t value = 0;
    MS_TRY(view(file, through, offset, size, &bytes, error));
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[file->big_endian ? i : size - 1 - i];
    *number = (int64_t)value;
    return MS_OK;
}

static ms_status read_block(ms_twobit *file, block_list list, int64_t block, int64_t *start,
                            int64_t *end, ms_error *error)
{
    const int64_t offset = list.starts + WORD * block;
    MS_TRY(read_number(file, &file->starts, offset, WORD, start, error));
    MS_TRY(read_number(file, &file->sizes, offset + WORD * list.count, WORD, end, error));
    *end += *start;
    return MS_OK;
}

/* ---- Opening ---- */

static ms_status check_blocks(ms_twobit *file, const record_facts *record, block_list list,
                              ms_error *error)
{
    for (int64_t block = 0, reached = 0; block < list.count; block++) {
        int64_t start, end;
        MS_TRY(read_block(file, list, block, &start, &end, error));
        if (start < reached || end > record->length)
            return fail_record(file, record, "has blocks out of order or past its end", error);
        reached = end;
    }
    return MS_OK;
}

/* Moves `offset` past the list. */
static ms_status locate_blocks(ms_twobit *file, int64_t *offset, block_list *list, ms_error *error)
{
    MS_TRY(read_number(file, &file->starts, *offset, WORD, &list->count, error));
    list->starts = *offset + WORD;
    *offset = list->starts + list->count * 2 * WORD;
    return MS_OK;
}

/* Records that shared their bytes would let a small file ask for any amount of work. */
static ms_status locate_record(ms_twobit *file, int64_t first, record_facts *record,
                               ms_error *error)
{
    MS_TRY(read_number(file, &file->starts, first, WORD, &record->length, error));
    int64_t offset = first + WORD;
    MS_TRY(locate_blocks(file, &offset, &record->unknown, error));
    MS_TRY(locate_blocks(file, &offset, &record->masked, error));
    record->bases = offset + WORD;
    const int64_t end = record->bases + ms_divide_up(record->length, 4);
    if (end > file->size)
        return fail_truncated(file, error);
    file->unclaimed -= end - first;
    if (file->unclaimed < 0)
        return fail_record(file, record, "overlaps another record", error);
    MS_TRY(check_blocks(file, record, record->unknown, error));
    return file->skip_masked ? check_blocks(file, record, record->masked, error) : MS_OK;
}

/* The name is the first word, as in FASTA. Moves `offset` past it. */
static ms_status read_name(ms_twobit *file, int64_t *offset, ms_error *error)
{
    const uint8_t *name;
    int64_t size, word = 0;
    MS_TRY(read_number(file, &file->index, *offset, 1, &size, error));
    MS_TRY(view(file, &file->index, *offset + 1, size, &name, error));
    *offset += 1 + size;
    while (word < size && name[word] > ' ')
        word++;
    MS_TRY(
        ms_text_append(&file->names, word ? name : (const uint8_t *)".", MS_MAX(word, 1), error));
    file->names.count++;
    return MS_OK;
}

static ms_status read_index(ms_twobit *file, ms_error *error)
{
    enum { VERSION_AT = 4, COUNT_AT = 8, INDEX_AT = 16 };
    int64_t version, count, offset = INDEX_AT;
    MS_TRY(read_number(file, &file->index, VERSION_AT, WORD, &version, error));
    MS_TRY(read_number(file, &file->index, COUNT_AT, WORD, &count, error));
    if (version > 1)
        return MS_FAIL(error, INPUT, "%s: this .2bit file is of version %lld; 0 and 1 are read",
                       file->name, (long long)version);
    if (count == 0)
        return MS_FAIL(error, INPUT, "%s: no sequences: the .2bit file is empty", file->name);
    const int offset_size = version == 1 ? 2 * WORD : WORD;
    file->unclaimed = file->size - INDEX_AT;
    for (int64_t i = 0; i < count; i++, offset += offset_size) {
        record_facts record = {.name = file->names.count};
        int64_t first;
        MS_TRY(read_name(file, &offset, error));
        MS_TRY(read_number(file, &file->index, offset, offset_size, &first, error));
        MS_TRY(locate_record(file, first, &record, error));
        MS_TRY_APPEND(file->records, record, error);
    }
    return MS_OK;
}

ms_status ms_twobit_open(ms_cursor *cursor, bool skip_masked, ms_twobit **file, ms_error *error)
{
    static const uint8_t codes_of_tcag[] = {3, 1, 0, 2};
    MS_TRY(MS_NEW(*file, 1, error));
    ms_twobit *self = *file;
    self->name = cursor->name;
    self->descriptor = -1;
    self->big_endian = cursor->at[0] == 0x1a;
    self->skip_masked = skip_masked;
    for (int byte = 0; byte < 256; byte++)
        for (int i = 0; i < 4; i++)
            self->unpacked[byte][i] = codes_of_tcag[byte >> (6 - 2 * i) & 3];
    MS_TRY(ms_input_as_file(cursor->input, cursor->at, cursor->end - cursor->at, &self->descriptor,
                            &self->size, error));
    return read_index(self, error);
}

void ms_twobit_close(ms_twobit *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->names.at);
    free(file->records.at);
    free(file);
}

int64_t ms_twobit_count(const ms_twobit *file)
{
    return file->records.count;
}

const char *ms_twobit_name(const ms_twobit *file, int64_t record)
{
    return file->names.at + file->records.at[record].name;
}

int64_t ms_twobit_length(const ms_twobit *file, int64_t record)
{
    return file->records.at[record].length;
}

double ms_twobit_share(const ms_twobit *file, int64_t record, int64_t position)
{
    const int64_t offset = file->records.at[record].bases + position / 4;
    return (double)offset / (double)file->size;
}

/* ---- Fetching ---- */

static ms_status unpack(const ms_twobit *file, const record_facts *record, int64_t start,
                        int64_t end, uint8_t *codes, ms_error *error)
{
    while (start < end) {
        uint8_t packed[PACKED_BYTES];
        const int64_t first = start / 4, stop = MS_MIN(end, (first + PACKED_BYTES) * 4);
        MS_TRY(read_exactly(file, record->bases + first, packed, ms_divide_up(stop, 4) - first,
                            error));
        for (; start < stop && start % 4; start++)
            *codes++ = file->unpacked[packed[0]][start % 4];
        for (; start + 4 <= stop; start += 4, codes += 4)
            memcpy(codes, file->unpacked[packed[start / 4 - first]], 4);
        for (; start < stop; start++)
            *codes++ = file->unpacked[packed[start / 4 - first]][start % 4];
    }
    return MS_OK;
}

static void make_unknown(uint8_t *codes, int64_t count)
{
    memset(codes, MS_UNKNOWN, count);
}

static void make_lower_case(uint8_t *letters, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        letters[i] |= 'a' - 'A';
}

/* Changes the bases that lie under the blocks. */
static ms_status cover(ms_twobit *file, block_list list, int64_t start, int64_t end, uint8_t *bases,
                       void (*change)(uint8_t *, int64_t), ms_error *error)
{
    int64_t low = 0, from, to;
    for (int64_t high = list.count; low < high;) {
        const int64_t middle = (low + high) / 2;
        MS_TRY(read_block(file, list, middle, &from, &to, error));
        if (to > start)
            high = middle;
        else
            low = middle + 1;
    }
    for (int64_t block = low; block < list.count; block++) {
        MS_TRY(read_block(file, list, block, &from, &to, error));
        if (from >= end)
            break;
        from = MS_MAX(from, start);
        change(bases + (from - start), ms_clamp(to, from, end) - from);
    }
    return MS_OK;
}

ms_status ms_twobit_fetch(ms_twobit *file, int64_t record, int64_t start, int64_t count,
                          uint8_t *codes, ms_error *error)
{
    const record_facts *facts = &file->records.at[record];
    const int64_t end = start + count;
    MS_TRY(unpack(file, facts, start, end, codes, error));
    MS_TRY(cover(file, facts->unknown, start, end, codes, make_unknown, error));
    return file->skip_masked ? cover(file, facts->masked, start, end, codes, make_unknown, error)
                             : MS_OK;
}

ms_status ms_twobit_fetch_letters(ms_twobit *file, int64_t record, int64_t start, int64_t count,
                                  char *letters, ms_error *error)
{
    const record_facts *facts = &file->records.at[record];
    uint8_t *bases = (uint8_t *)letters;
    MS_TRY(unpack(file, facts, start, start + count, bases, error));
    MS_TRY(cover(file, facts->unknown, start, start + count, bases, make_unknown, error));
    for (int64_t i = 0; i < count; i++)
        letters[i] = MS_LETTERS[bases[i]];
    return cover(file, facts->masked, start, start + count, bases, make_lower_case, error);
}
