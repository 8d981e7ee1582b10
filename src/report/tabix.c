/* htslib builds and writes the index, but the rows are read here: its own reader takes several
 * times as long, and longer than the scan. */
#include "report/tabix.h"

#include "base/names.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/kstring.h>
#include <htslib/tbx.h>
#include <stdio.h>
#include <unistd.h>

enum { BIN_BITS = 14, TBI_LEVELS = 5, BLOCKS_PER_THREAD = 16 };

typedef struct {
    const char *path;
    const tbx_conf_t *columns;
    int levels;
    BGZF *table;
    hts_idx_t *index;
    kstring_t line;
    ms_names names;
    ms_text name, index_path, draft_path, facts;
    int64_t sequence, start; /* of the last row */
} indexer;

static int kind_of(const indexer *self)
{
    return self->levels == TBI_LEVELS ? HTS_FMT_TBI : HTS_FMT_CSI;
}

static ms_status refuse(const indexer *self, const char *why, ms_error *error)
{
    return MS_FAIL(error, SYSTEM, "%s is whole, but cannot be indexed: %s", self->path, why);
}

/* Gives the row's length: -1 at the end, and less for a failure. A row is read where it lies,
 * unless it is the last of its block. */
static int64_t next_row(indexer *self, const char **row)
{
    BGZF *table = self->table;
    const int left = table->block_length - table->block_offset - 1;
    *row = (const char *)table->uncompressed_block + table->block_offset;
    const char *end = left > 0 ? memchr(*row, '\n', left) : NULL;
    if (end) {
        table->block_offset += (int)(end - *row) + 1;
        return end - *row;
    }
    const int length = bgzf_getline(table, '\n', &self->line);
    *row = self->line.s;
    return length;
}

/* Moves past a number and the tab after it. */
static int64_t take_number(const char **at)
{
    int64_t value = 0;
    for (char digit; (digit = *(*at)++) != '\t';)
        value = 10 * value + (digit - '0');
    return value;
}

static ms_status enter_sequence(indexer *self, const char *row, ms_error *error)
{
    const int64_t known = self->names.offsets.count;
    self->name.count = self->start = 0;
    MS_TRY(ms_text_append(&self->name, row, (const char *)rawmemchr(row, '\t') - row, error));
    MS_TRY(ms_names_add(&self->names, self->name.at, &self->sequence, error));
    return self->sequence == known ? MS_OK
                                   : refuse(self,
                                            "one name's rows lie apart; do two sequences share a "
                                            "name, or is the input unsorted?",
                                            error);
}

/* The rows are our own, so each has its columns. */
static ms_status add_row(indexer *self, const char *row, int64_t length, ms_error *error)
{
    const int64_t named = self->name.count;
    if (named == 0 || named >= length || row[named] != '\t' ||
        memcmp(row, self->name.at, named) != 0)
        MS_TRY(enter_sequence(self, row, error));
    const char *at = row + self->name.count + 1;
    for (int column = 2; column < self->columns->bc; column++)
        at = (const char *)rawmemchr(at, '\t') + 1;
    const int64_t start = take_number(&at) - !(self->columns->preset & TBX_UCSC),
                  end = take_number(&at);
    if (start < self->start)
        return refuse(self,
                      "its rows go back; do two sequences share a name, or is the input unsorted?",
                      error);
    self->start = start;
    if (hts_idx_push(self->index, (int)self->sequence, start, end, bgzf_tell(self->table), 1) < 0)
        return MS_FAIL(error, MEMORY, "out of memory: cannot index %s", self->path);
    return MS_OK;
}

static ms_status read_rows(indexer *self, ms_error *error)
{
    for (;;) {
        const uint64_t offset = bgzf_tell(self->table);
        const char *row;
        const int64_t length = next_row(self, &row);
        if (length < -1)
            return refuse(self, "it cannot be read again", error);
        if (length > 0 && row[0] == self->columns->meta_char)
            continue;
        if (!self->index &&
            !(self->index = hts_idx_init(0, kind_of(self), offset, BIN_BITS, self->levels)))
            return MS_FAIL(error, MEMORY, "out of memory: cannot index %s", self->path);
        if (length < 0)
            return MS_OK;
        MS_TRY(add_row(self, row, length, error));
    }
}

/* Tabix keeps the columns and the names in the index's own field, as little-endian integers. */
static ms_status save(indexer *self, ms_error *error)
{
    const int32_t name_bytes = (int32_t)self->names.text.count;
    MS_TRY(ms_text_append(&self->facts, self->columns, sizeof *self->columns, error));
    MS_TRY(ms_text_append(&self->facts, &name_bytes, sizeof name_bytes, error));
    MS_TRY(ms_text_append(&self->facts, name_bytes ? self->names.text.at : "", name_bytes, error));
    /* A leading "/" or "./" keeps htslib from taking a name for a URL. */
    MS_TRY(ms_text_printf(&self->index_path, error, "%s%s.%s", self->path[0] == '/' ? "" : "./",
                          self->path, kind_of(self) == HTS_FMT_TBI ? "tbi" : "csi"));
    MS_TRY(ms_text_printf(&self->draft_path, error, "%s.%ld.part", self->index_path.at,
                          (long)getpid()));
    if (hts_idx_finish(self->index, bgzf_tell(self->table)) == 0 &&
        hts_idx_set_meta(self->index, (uint32_t)self->facts.count, (uint8_t *)self->facts.at, 1) ==
            0 &&
        hts_idx_save_as(self->index, self->path, self->draft_path.at, kind_of(self)) == 0 &&
        rename(self->draft_path.at, self->index_path.at) == 0)
        return MS_OK;
    unlink(self->draft_path.at);
    return refuse(self, "the index cannot be written; is the disk full?", error);
}

static ms_status build(indexer *self, int threads, ms_error *error)
{
    const int descriptor = open(self->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || !(self->table = bgzf_dopen(descriptor, "r")))
        return MS_FAIL_ERRNO(error, self->path, "open it again for its index");
    if (threads > 1)
        bgzf_mt(self->table, threads - 1, BLOCKS_PER_THREAD); /* without them, it is only slower */
    MS_TRY(read_rows(self, error));
    return save(self, error);
}

ms_status ms_tabix_build(const char *path, ms_format format, int64_t farthest, int threads,
                         ms_error *error)
{
    indexer self = {.path = path,
                    .columns = format == MS_GFF ? &tbx_conf_gff : &tbx_conf_bed,
                    .levels = TBI_LEVELS};
    while (farthest >> BIN_BITS >> 3 * self.levels > 0)
        self.levels++;
    const ms_status status = build(&self, threads, error);
    if (self.table)
        bgzf_close(self.table);
    hts_idx_destroy(self.index);
    ms_names_free(&self.names);
    free(self.line.s);
    free(self.name.at);
    free(self.index_path.at);
    free(self.draft_path.at);
    free(self.facts.at);
    return status;
}

ms_status ms_tabix_remove(const char *path, ms_error *error)
{
    static const char *const kinds[] = {"tbi", "csi"};
    ms_status status = MS_OK;
    for (int i = 0; i < MS_COUNT_OF(kinds) && status == MS_OK; i++) {
        ms_text index = {0};
        status = ms_text_printf(&index, error, "%s.%s", path, kinds[i]);
        if (status == MS_OK && unlink(index.at) != 0 && errno != ENOENT && errno != ENAMETOOLONG)
            status = MS_FAIL_ERRNO(error, index.at, "remove the old index");
        free(index.at);
    }
    return status;
}
