/* htslib tells the formats apart, inflates, and decodes BCF. A line of text is split here, because
 * vcf_parse reads a POS of "12x" as 12, lets short lines through, and parses every sample. */
#include "sequence/vcf.h"

#include "io/input.h"
#include "io/words.h"

#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/kseq.h>
#include <htslib/vcf.h>
#include <string.h>
#include <unistd.h>

enum { CHROM, POS, ID, REF, ALT, COLUMNS };

/* htslib may look for an index by the name that it is given, and none can have this one. */
static const char NO_NAME[] = "/dev/null/variants";

struct ms_vcf {
    const char *name;
    int64_t size;
    hFILE *stream; /* belongs to `file` once that is open */
    htsFile *file;
    bcf_hdr_t *header; /* these two are for BCF */
    bcf1_t *record;
    kstring_t line;
    MS_ARRAY(const char *) alts;
    ms_variant variant;
    bool ended;
};

/* By descriptor, since htslib would fetch a name that looks like a URL. */
static ms_status open_stream(ms_vcf *reader, const char *path, ms_error *error)
{
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return MS_FAIL_ERRNO(error, reader->name, "open");
    reader->stream = hdopen(descriptor, "r");
    if (reader->stream)
        return MS_OK;
    close(descriptor);
    return MS_FAIL(error, MEMORY, "out of memory");
}

/* Nothing else may reach hts_hopen, which follows the URLs in some kinds of file. */
static ms_status check_format(const ms_vcf *reader, ms_error *error)
{
    htsFormat format;
    if (hts_detect_format(reader->stream, &format) < 0)
        return MS_FAIL_ERRNO(error, reader->name, "read");
    if (format.compression != no_compression && format.compression != gzip &&
        format.compression != bgzf)
        return MS_FAIL(error, INPUT, "%s: the compression is not gzip or BGZF; unpack it first",
                       reader->name);
    switch (format.format) {
    case vcf:
    case bcf:
        return MS_OK;
    case empty_format:
        return MS_FAIL(error, INPUT, "%s: no variants: the file is empty", reader->name);
    case fasta_format:
        return MS_FAIL(error, INPUT,
                       "%s: this is FASTA; the reference comes first, then the variants",
                       reader->name);
    default:
        return MS_FAIL(error, INPUT,
                       "%s: this is neither VCF nor BCF; a VCF file starts with a line such as "
                       "'##fileformat=VCFv4.2'",
                       reader->name);
    }
}

static ms_status refuse_damage(const ms_vcf *reader, ms_error *error)
{
    return MS_FAIL(error, INPUT, "%s: the file is damaged or cut short after %s %lld", reader->name,
                   reader->record ? "record" : "line", (long long)reader->variant.line);
}

ms_status ms_vcf_open(const char *path, ms_vcf **reader, ms_error *error)
{
    MS_TRY(MS_NEW(*reader, 1, error));
    ms_vcf *made = *reader;
    made->name = ms_display_name(path);
    made->size = ms_origin_size(&(ms_origin){.path = path});
    MS_TRY(open_stream(made, path, error));
    MS_TRY(check_format(made, error));
    if (!(made->file = hts_hopen(made->stream, NO_NAME, "r")))
        return MS_FAIL_ERRNO(error, made->name, "read");
    if (hts_get_format(made->file)->format != bcf)
        return MS_OK;
    if (!(made->record = bcf_init()))
        return MS_FAIL(error, MEMORY, "out of memory");
    made->header = bcf_hdr_read(made->file);
    return made->header ? MS_OK : refuse_damage(made, error);
}

void ms_vcf_close(ms_vcf *reader)
{
    if (!reader)
        return;
    if (reader->record)
        bcf_destroy(reader->record);
    if (reader->header)
        bcf_hdr_destroy(reader->header);
    if (reader->file)
        hts_close(reader->file);
    else if (reader->stream)
        hclose_abruptly(reader->stream);
    ks_free(&reader->line);
    free(reader->alts.at);
    free(reader);
}

/* `result` is htslib's: -1 at the end, and less after a failure. A BGZF file that is cut between
 * two blocks ends like a whole one. */
static ms_status check_read(ms_vcf *reader, int result, ms_error *error)
{
    const BGZF *blocks = reader->file->is_bgzf ? reader->file->fp.bgzf : NULL;
    reader->ended = result < 0;
    if (result < -1 || (blocks && (blocks->errcode || blocks->no_eof_block)))
        return refuse_damage(reader, error);
    reader->variant.line += !reader->ended;
    return MS_OK;
}

static ms_status split_line(ms_vcf *reader, ms_error *error)
{
    ms_variant *variant = &reader->variant;
    char *fields[COLUMNS], *rest = reader->line.s;
    for (int i = 0; i < COLUMNS; i++)
        if (!(fields[i] = strsep(&rest, "\t")) || !*fields[i])
            return MS_FAIL(error, INPUT,
                           "%s:%lld: column %d is missing; CHROM, POS, ID, REF and ALT are needed, "
                           "with tabs between them",
                           reader->name, (long long)variant->line, i + 1);
    if (!ms_parse_integer(fields[POS], &variant->start) || variant->start < 0)
        return MS_FAIL(error, INPUT, "%s:%lld: POS is '%.40s', which is no position", reader->name,
                       (long long)variant->line, fields[POS]);
    variant->start--;
    variant->sequence = fields[CHROM];
    variant->id = fields[ID];
    variant->ref = fields[REF];
    reader->alts.count = 0;
    for (rest = strcmp(fields[ALT], ".") == 0 ? NULL : fields[ALT]; rest;)
        MS_TRY_APPEND(reader->alts, strsep(&rest, ","), error);
    variant->alts = reader->alts.at;
    variant->alt_count = reader->alts.count;
    return MS_OK;
}

/* htslib drops the CR of a CRLF, and would take a file with CR alone for one line of header. */
static ms_status next_line(ms_vcf *reader, ms_error *error)
{
    kstring_t *line = &reader->line;
    do {
        MS_TRY(check_read(reader, hts_getline(reader->file, KS_SEP_LINE, line), error));
        if (reader->ended)
            return MS_OK;
        if (line->l > 1 && memchr(line->s, '\r', line->l - 1))
            return MS_FAIL(error, INPUT,
                           "%s:%lld: a CR inside a line; VCF's lines end with LF or CRLF",
                           reader->name, (long long)reader->variant.line);
    } while (line->l == 0 || line->s[0] == '#');
    return split_line(reader, error);
}

static ms_status next_record(ms_vcf *reader, ms_error *error)
{
    bcf1_t *record = reader->record;
    MS_TRY(check_read(reader, bcf_read(reader->file, reader->header, record), error));
    if (reader->ended)
        return MS_OK;
    const char *sequence = bcf_seqname(reader->header, record);
    if (!sequence || record->n_allele == 0 || record->pos < -1 ||
        bcf_unpack(record, BCF_UN_STR) < 0)
        return refuse_damage(reader, error);
    reader->variant = (ms_variant){.sequence = sequence,
                                   .id = record->d.id,
                                   .ref = record->d.allele[0],
                                   .alts = (const char *const *)record->d.allele + 1,
                                   .alt_count = record->n_allele - 1,
                                   .start = record->pos,
                                   .line = reader->variant.line};
    return MS_OK;
}

ms_status ms_vcf_next(ms_vcf *reader, const ms_variant **variant, ms_error *error)
{
    if (!reader->ended)
        MS_TRY(reader->record ? next_record(reader, error) : next_line(reader, error));
    *variant = reader->ended ? NULL : &reader->variant;
    return MS_OK;
}

double ms_vcf_progress(const ms_vcf *reader)
{
    if (reader->ended)
        return 1;
    return reader->size > 0 ? MS_MIN((double)htell(reader->stream) / (double)reader->size, 1) : -1;
}
