/* htslib trusts an index, and with a stale one returns the wrong bases. So an index is used only if
 * it is no older than its file, and if the file has a record's end and the right header wherever
 * the index says that one record gives way to the next. */
#include "sequence/fasta_index.h"

#include "io/lines.h"
#include "sequence/bases.h"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/faidx.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name;
    int64_t length, offset, line_bases, line_bytes;
} entry;

static bool parse_entry(char *line, entry *record)
{
    const int64_t most = (int64_t)1 << 48;
    record->name = ms_next_word(&line);
    int64_t *numbers[] = {&record->length, &record->offset, &record->line_bases,
                          &record->line_bytes};
    for (int i = 0; i < MS_COUNT_OF(numbers); i++)
        if (!ms_parse_integer(ms_next_word(&line), numbers[i]) || *numbers[i] <= 0 ||
            *numbers[i] > most)
            return false;
    const int64_t line_end = record->line_bytes - record->line_bases;
    return !ms_next_word(&line) && line_end >= 1 && line_end <= 2 &&
           record->line_bytes <= INT32_MAX;
}

static bool is_line_end(int byte)
{
    return byte == '\n' || byte == '\r';
}

/* The first byte that ends no line; htslib gives -1 at the end of the file. */
static int next_content(BGZF *file)
{
    int byte;
    do
        byte = bgzf_getc(file);
    while (is_line_end(byte));
    return byte;
}

static bool header_comes(BGZF *file, const entry *record)
{
    if (next_content(file) != '>')
        return false;
    for (const char *letter = record->name; *letter; letter++)
        if (bgzf_getc(file) != (uint8_t)*letter)
            return false;
    int byte = bgzf_getc(file);
    if (byte != ' ' && byte != '\t' && !is_line_end(byte))
        return false;
    while (byte >= 0 && byte != '\n')
        byte = bgzf_getc(file);
    return bgzf_utell(file) == record->offset;
}

static bool line_ends_at(BGZF *file, int64_t last_base)
{
    if (bgzf_useek(file, last_base, SEEK_SET) != 0 ||
        ms_encode_base(bgzf_getc(file), false) == MS_NOT_A_BASE)
        return false;
    const int byte = bgzf_getc(file);
    return is_line_end(byte) || byte == -1;
}

/* Leaves the file after the record's last base. */
static bool record_fits(BGZF *file, const entry *record)
{
    const int64_t last = record->length - 1;
    return header_comes(file, record) &&
           line_ends_at(file, record->offset + MS_MIN(last, record->line_bases - 1)) &&
           line_ends_at(file, record->offset + last / record->line_bases * record->line_bytes +
                                  last % record->line_bases);
}

/* An index that cannot be read is unsound, and only a lack of memory is an error. */
static ms_status check_entries(ms_fasta_index *index, BGZF *file, ms_lines *lines, bool *sound,
                               ms_error *error)
{
    while (lines->text) {
        entry record;
        int64_t number;
        if (!parse_entry(lines->text, &record) || !record_fits(file, &record))
            return MS_OK;
        MS_TRY(ms_names_add(&index->names, record.name, &number, error));
        if (number != index->lengths.count || ms_lines_next(lines, NULL) != MS_OK)
            return MS_OK;
        MS_TRY_APPEND(index->lengths, record.length, error);
    }
    *sound = index->lengths.count > 0 && next_content(file) == -1;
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

static bool can_seek(BGZF *file, const char *path)
{
    if (bgzf_compression(file) == no_compression)
        return true;
    return bgzf_compression(file) == bgzf && bgzf_check_EOF(file) == 1 && is_fresh(path, ".gzi") &&
           bgzf_index_load(file, path, ".gzi") == 0;
}

static ms_status check_index(ms_fasta_index *index, BGZF *file, bool *sound, ms_error *error)
{
    ms_text name = {0};
    ms_lines lines = {0};
    ms_status status = ms_text_printf(&name, error, "%s.fai", index->path.at);
    if (status == MS_OK && ms_lines_open(&lines, name.at, NULL, NULL) == MS_OK)
        status = check_entries(index, file, &lines, sound, error);
    ms_lines_close(&lines);
    free(name.at);
    return status;
}

/* htslib knows no byte order marks or CR line ends, and may find other names than we did. */
static faidx_t *load(const ms_fasta_index *index)
{
    faidx_t *handle = fai_load3(index->path.at, NULL, NULL, 0);
    for (int64_t i = 0; handle && i < index->lengths.count; i++)
        if (!faidx_has_seq(handle, ms_name(&index->names, i))) {
            fai_destroy(handle);
            return NULL;
        }
    return handle;
}

ms_status ms_fasta_index_open(ms_fasta_index *index, const char *path, ms_error *error)
{
    *index = (ms_fasta_index){0};
    if (strcmp(path, "-") == 0 || !is_fresh(path, ".fai"))
        return MS_OK;
    /* A leading "/" or "./" keeps htslib from taking a name for a URL. */
    MS_TRY(ms_text_printf(&index->path, error, "%s%s", path[0] == '/' ? "" : "./", path));
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    BGZF *file = descriptor < 0 ? NULL : bgzf_dopen(descriptor, "r");
    if (!file)
        return MS_OK;
    bool sound = false;
    const ms_status status =
        can_seek(file, index->path.at) ? check_index(index, file, &sound, error) : MS_OK;
    bgzf_close(file);
    if (sound)
        index->handle = load(index);
    return status;
}

void ms_fasta_index_close(ms_fasta_index *index)
{
    if (index->handle)
        fai_destroy(index->handle);
    ms_names_free(&index->names);
    free(index->lengths.at);
    free(index->path.at);
    *index = (ms_fasta_index){0};
}

ms_status ms_fasta_index_fetch(const ms_fasta_index *index, const char *name, int64_t start,
                               int64_t count, bool skip_masked, uint8_t *codes, ms_error *error)
{
    uint8_t table[256];
    for (int character = 0; character < 256; character++)
        table[character] = ms_encode_base(character, skip_masked);
    hts_pos_t got = 0;
    char *letters = faidx_fetch_seq64(index->handle, name, start, start + count - 1, &got);
    const bool whole = letters && got == count;
    for (int64_t i = 0; whole && i < count; i++)
        codes[i] = table[(uint8_t)letters[i]];
    free(letters);
    if (whole && !memchr(codes, MS_NOT_A_BASE, count))
        return MS_OK;
    return MS_FAIL(error, INPUT,
                   "%s: %s:%lld-%lld is not readable as bases; remove the .fai to see why",
                   index->path.at, name, (long long)start, (long long)(start + count));
}
