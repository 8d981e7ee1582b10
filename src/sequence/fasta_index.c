/* A stale index gives the wrong bases, and htslib's faidx trusts it. So an index is used only if it
 * is no older than its file, and if the file has a record's end and the right header wherever the
 * index says that one record gives way to the next. Each fetch also checks the line ends that it
 * meets. */
#include "sequence/fasta_index.h"

#include "io/file.h"
#include "io/lines.h"
#include "sequence/bases.h"

#include <endian.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/hts.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A fetch looks this far past its last base for the end of the line. */
enum { FARTHEST_LINE_END = 256 };

typedef ms_index_entry entry;

static bool parse_entry(char *line, const char **name, entry *record)
{
    const int64_t most = (int64_t)1 << 48;
    *name = ms_next_word(&line);
    int64_t *numbers[] = {&record->length, &record->offset, &record->line_bases,
                          &record->line_bytes};
    for (int i = 0; i < MS_COUNT_OF(numbers); i++)
        if (!ms_parse_integer(ms_next_word(&line), numbers[i]) || *numbers[i] <= 0 ||
            *numbers[i] > most)
            return false;
    const int64_t line_end = record->line_bytes - record->line_bases;
    return !ms_next_word(&line) && line_end >= 1 && line_end <= 2;
}

static int64_t offset_of(const entry *record, int64_t position)
{
    return record->offset + position / record->line_bases * record->line_bytes +
           position % record->line_bases;
}

/* For BGZF, htslib's own way ends the process if the offset is not in the block that it expects. */
static bool seek(const ms_fasta_index *index, int64_t offset)
{
    BGZF *file = index->handle;
    if (index->blocks.count == 0)
        return bgzf_useek(file, offset, SEEK_SET) == 0;
    int64_t low = 0;
    for (int64_t high = index->blocks.count - 1; low < high;) {
        const int64_t middle = (low + high + 1) / 2;
        if (index->blocks.at[middle].plain <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    const ms_index_block *block = &index->blocks.at[low];
    if ((file->block_address != block->stored || file->block_length == 0) &&
        (bgzf_seek(file, block->stored << 16, SEEK_SET) != 0 || bgzf_read_block(file) != 0))
        return false;
    if (offset - block->plain >= file->block_length)
        return false;
    file->block_offset = (int)(offset - block->plain);
    return true;
}

static bool is_line_end(int byte)
{
    return byte == '\n' || byte == '\r';
}

/* The first byte that ends no line; htslib gives -1 at the end of the file. */
static int next_content(BGZF *file, int64_t *offset)
{
    for (;;) {
        const int byte = bgzf_getc(file);
        ++*offset;
        if (!is_line_end(byte))
            return byte;
    }
}

/* The file is at `offset`. */
static bool header_comes(BGZF *file, int64_t offset, const char *name, const entry *record)
{
    if (next_content(file, &offset) != '>')
        return false;
    for (const char *letter = name; *letter; letter++, offset++)
        if (bgzf_getc(file) != (uint8_t)*letter)
            return false;
    int byte = bgzf_getc(file);
    if (byte != ' ' && byte != '\t' && !is_line_end(byte))
        return false;
    for (offset++; byte >= 0 && byte != '\n'; offset++)
        byte = bgzf_getc(file);
    return offset == record->offset;
}

/* Leaves the file two bytes after that base. */
static bool line_ends_at(const ms_fasta_index *index, const entry *record, int64_t last_base)
{
    if (!seek(index, offset_of(record, last_base)) ||
        ms_encode_base(bgzf_getc(index->handle), false) == MS_NOT_A_BASE)
        return false;
    const int byte = bgzf_getc(index->handle);
    return is_line_end(byte) || byte == -1;
}

/* Moves the file, and `offset` with it, past the record. */
static bool record_fits(const ms_fasta_index *index, int64_t *offset, const char *name,
                        const entry *record)
{
    const int64_t last = record->length - 1;
    const bool fits = header_comes(index->handle, *offset, name, record) &&
                      line_ends_at(index, record, MS_MIN(last, record->line_bases - 1)) &&
                      line_ends_at(index, record, last);
    *offset = offset_of(record, last) + 2;
    return fits;
}

/* An index that cannot be read is unsound, and only a lack of memory is an error. */
static ms_status check_entries(ms_fasta_index *index, ms_lines *lines, bool *sound, ms_error *error)
{
    int64_t offset = 0;
    while (lines->text) {
        const char *name;
        entry record;
        int64_t number;
        if (!parse_entry(lines->text, &name, &record) ||
            !record_fits(index, &offset, name, &record))
            return MS_OK;
        MS_TRY(ms_names_add(&index->names, name, &number, error));
        if (number != index->entries.count || ms_lines_next(lines, NULL) != MS_OK)
            return MS_OK;
        MS_TRY_APPEND(index->entries, record, error);
    }
    *sound = index->entries.count > 0 && next_content(index->handle, &offset) == -1;
    return MS_OK;
}

static bool is_fresh(const char *path, const char *ending)
{
    struct stat fasta, companion;
    char name[PATH_MAX];
    return snprintf(name, sizeof name, "%s%s", path, ending) < (int)sizeof name &&
           stat(path, &fasta) == 0 && stat(name, &companion) == 0 && S_ISREG(fasta.st_mode) &&
           S_ISREG(companion.st_mode) && companion.st_mtime >= fasta.st_mtime;
}

/* A .gzi is a count, and then each later block's offsets, as stored and as inflated, all in 64
 * little-endian bits. Leaves no blocks if it is not that. */
static ms_status parse_blocks(ms_fasta_index *index, int descriptor, ms_error *error)
{
    uint64_t count, offsets[2];
    int64_t got;
    if (ms_file_read(descriptor, "", &count, sizeof count, &got, NULL) != MS_OK ||
        got != sizeof count)
        return MS_OK;
    ms_index_block block = {0};
    MS_TRY_APPEND(index->blocks, block, error);
    for (count = le64toh(count); count > 0; count--) {
        if (ms_file_read(descriptor, "", offsets, sizeof offsets, &got, NULL) != MS_OK ||
            got != sizeof offsets || le64toh(offsets[0]) >> 47 || le64toh(offsets[1]) >> 62 ||
            (int64_t)le64toh(offsets[1]) < block.plain) {
            index->blocks.count = 0;
            break;
        }
        block = (ms_index_block){(int64_t)le64toh(offsets[0]), (int64_t)le64toh(offsets[1])};
        MS_TRY_APPEND(index->blocks, block, error);
    }
    return MS_OK;
}

static ms_status read_blocks(ms_fasta_index *index, ms_error *error)
{
    if (bgzf_compression(index->handle) != bgzf || bgzf_check_EOF(index->handle) != 1 ||
        !is_fresh(index->path, ".gzi"))
        return MS_OK;
    ms_text name = {0};
    MS_TRY(ms_text_printf(&name, error, "%s.gzi", index->path));
    const int descriptor = open(name.at, O_RDONLY | O_CLOEXEC);
    free(name.at);
    if (descriptor < 0)
        return MS_OK;
    const ms_status status = parse_blocks(index, descriptor, error);
    close(descriptor);
    return status;
}

static ms_status check_index(ms_fasta_index *index, bool *sound, ms_error *error)
{
    MS_TRY(read_blocks(index, error));
    if (bgzf_compression(index->handle) != no_compression && index->blocks.count == 0)
        return MS_OK;
    ms_text name = {0};
    ms_lines lines = {0};
    ms_status status = ms_text_printf(&name, error, "%s.fai", index->path);
    if (status == MS_OK && ms_lines_open(&lines, name.at, NULL, NULL) == MS_OK)
        status = check_entries(index, &lines, sound, error);
    ms_lines_close(&lines);
    free(name.at);
    return status;
}

ms_status ms_fasta_index_open(ms_fasta_index *index, const char *path, ms_error *error)
{
    *index = (ms_fasta_index){.path = path};
    if (strcmp(path, "-") == 0 || !is_fresh(path, ".fai"))
        return MS_OK;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    index->handle = descriptor < 0 ? NULL : bgzf_dopen(descriptor, "r");
    bool sound = false;
    const ms_status status = index->handle ? check_index(index, &sound, error) : MS_OK;
    if (!sound)
        ms_fasta_index_close(index);
    return status;
}

void ms_fasta_index_close(ms_fasta_index *index)
{
    if (index->handle) {
        hclearerr(index->handle->fp); /* after a failed seek, htslib would not free the handle */
        bgzf_close(index->handle);
    }
    ms_names_free(&index->names);
    free(index->entries.at);
    free(index->blocks.at);
    *index = (ms_fasta_index){0};
}

/* Whether the file has the lines that the index says, from `start` to `end`. */
static bool read_letters(const ms_fasta_index *index, const entry *record, int64_t start,
                         int64_t end, uint8_t *letters)
{
    BGZF *file = index->handle;
    if (!seek(index, offset_of(record, start)))
        return false;
    for (;;) {
        const int64_t line_end =
            MS_MIN(start - start % record->line_bases + record->line_bases, record->length);
        const int64_t count = MS_MIN(line_end, end) - start;
        if (bgzf_read(file, letters, count) != count)
            return false;
        if (line_end >= end)
            return line_end - end > FARTHEST_LINE_END || line_ends_at(index, record, line_end - 1);
        for (int64_t i = record->line_bases; i < record->line_bytes; i++)
            if (!is_line_end(bgzf_getc(file)))
                return false;
        letters += count;
        start = line_end;
    }
}

ms_status ms_fasta_index_fetch(const ms_fasta_index *index, int64_t record, int64_t start,
                               int64_t count, bool skip_masked, uint8_t *codes, ms_error *error)
{
    uint8_t table[256];
    for (int character = 0; character < 256; character++)
        table[character] = ms_encode_base(character, skip_masked);
    const bool whole = read_letters(index, &index->entries.at[record], start, start + count, codes);
    for (int64_t i = 0; whole && i < count; i++)
        codes[i] = table[codes[i]];
    if (whole && !memchr(codes, MS_NOT_A_BASE, count))
        return MS_OK;
    return MS_FAIL(
        error, INPUT,
        "%s: %.200s:%lld-%lld is not as the index says; remove the .fai, or make it again",
        index->path, ms_name(&index->names, record), (long long)start, (long long)(start + count));
}
