#include "sequence/fasta.h"

#include "io/words.h"
#include "sequence/bases.h"
#include "sequence/letters.h"

#include <string.h>

/* Reading ahead pays only for a large file, and only where cores would otherwise wait. */
enum { SMALLEST_READ_AHEAD = 2 << 20, CORES_PER_READER = 4 };

/* How much of a record is looked at to see whether it is a protein. */
enum { PROTEIN_SAMPLE = 400 };

enum { LONGEST_HEADER = 2 * MS_MAX_NAME };

static ms_status refuse_byte(const ms_fasta *fasta, int byte, ms_error *error)
{
    const char *name = fasta->cursor.name;
    const long long line = fasta->cursor.line;
    if (fasta->is_fastq && (byte == '@' || byte == '>'))
        return MS_FAIL(error, INPUT, "%s:%lld: a new record, but '%.80s' has had no '+' line", name,
                       line, fasta->name.at);
    if (byte >= '0' && byte <= '9')
        return MS_FAIL(error, INPUT,
                       "%s:%lld: digit '%c' in a sequence line; is this a GenBank or a motif file?",
                       name, line, byte);
    if (byte == '>')
        return MS_FAIL(error, INPUT,
                       "%s:%lld: '>' inside a sequence line; were files joined without a newline?",
                       name, line);
    if (byte == '[')
        return MS_FAIL(error, INPUT,
                       "%s:%lld: '[' in a sequence line; is this a motif file? Motifs come first, "
                       "then sequences",
                       name, line);
    if (byte > ' ' && byte < 127)
        return MS_FAIL(error, INPUT, "%s:%lld: '%c' in a sequence line, which is no base", name,
                       line, byte);
    return MS_FAIL(error, INPUT, "%s:%lld: byte 0x%02X in a sequence line; is the file damaged?",
                   name, line, (unsigned)byte);
}

/* Passes blank lines, comments and spaces, and gives what starts the next line that has content. */
static ms_status pass_any_filler(ms_cursor *cursor, int *next, ms_error *error)
{
    for (;;) {
        MS_TRY(ms_cursor_peek(cursor, next, error));
        if (*next == 0xEF) {
            MS_TRY(ms_cursor_skip_mark(cursor, error));
            MS_TRY(ms_cursor_peek(cursor, next, error));
        }
        if (*next == ' ' || *next == '\t')
            cursor->at++;
        else if (*next == '\n' || *next == '\r' || *next == ';')
            MS_TRY(ms_cursor_skip_line(cursor, error));
        else
            return MS_OK;
    }
}

/* The usual filler is one LF or nothing, and files of short records have much of it. */
static inline ms_status pass_filler(ms_cursor *cursor, int *next, ms_error *error)
{
    if (cursor->end - cursor->at < 2)
        return pass_any_filler(cursor, next, error);
    const bool line_ends = cursor->at[0] == '\n';
    cursor->at += line_ends;
    cursor->line += line_ends;
    *next = cursor->at[0];
    return *next >= '>' && *next <= 'z' ? MS_OK : pass_any_filler(cursor, next, error);
}

/* Takes one byte of a sequence line, whatever it is. */
static inline ms_status encode_byte(ms_fasta *fasta, bool as_letter, uint8_t **codes,
                                    ms_error *error)
{
    int byte;
    MS_TRY(ms_cursor_peek(&fasta->cursor, &byte, error));
    if (byte == '\n' || byte == '\r' || byte == MS_END_OF_TEXT) {
        fasta->at_line_start = true;
        return MS_OK;
    }
    const uint8_t code = ms_encode_base(byte, fasta->skip_masked);
    if (code != MS_NOT_A_BASE)
        *(*codes)++ = as_letter ? (uint8_t)byte : code;
    else if (byte != ' ' && byte != '\t')
        return refuse_byte(fasta, byte, error);
    fasta->cursor.at++;
    return MS_OK;
}

/* Adds the characters of the rest of the line to `count`, and passes its end. */
static ms_status count_qualities(ms_cursor *cursor, int64_t *count, ms_error *error)
{
    for (;;) {
        const uint8_t *at = cursor->at;
        while (at<cursor->end && * at> ' ')
            at++;
        *count += at - cursor->at;
        cursor->at = at;
        int next;
        MS_TRY(ms_cursor_peek(cursor, &next, error));
        if (next == '\n' || next == '\r' || next == MS_END_OF_TEXT)
            return ms_cursor_skip_line(cursor, error);
        if (next == ' ' || next == '\t')
            cursor->at++;
        else if (next < ' ')
            return MS_FAIL(error, INPUT,
                           "%s:%lld: byte 0x%02X among qualities; is the file damaged?",
                           cursor->name, (long long)cursor->line, (unsigned)next);
    }
}

/* A line of qualities may start with '@' or '+', so only their number shows where they end. */
static ms_status pass_qualities(ms_fasta *fasta, int64_t bases, ms_error *error)
{
    ms_cursor *cursor = &fasta->cursor;
    int64_t count = 0;
    int next;
    MS_TRY(ms_cursor_skip_line(cursor, error));
    while (count < bases) {
        MS_TRY(ms_cursor_peek(cursor, &next, error));
        if (next == MS_END_OF_TEXT)
            break;
        MS_TRY(count_qualities(cursor, &count, error));
    }
    if (count == bases)
        return MS_OK;
    return MS_FAIL(error, INPUT,
                   "%s:%lld: '%.80s' has %lld bases, but not as many qualities; is the file "
                   "truncated or damaged?",
                   cursor->name, (long long)fasta->header_line, fasta->name.at, (long long)bases);
}

/* Moves to the next line of bases, or ends the record, which has so many bases by now. */
static inline ms_status start_line(ms_fasta *fasta, int64_t bases, ms_error *error)
{
    int byte;
    MS_TRY(pass_filler(&fasta->cursor, &byte, error));
    fasta->at_line_start = false;
    if (!fasta->is_fastq) {
        fasta->in_record = byte != '>' && byte != '@' && byte != MS_END_OF_TEXT;
        return MS_OK;
    }
    if (byte == MS_END_OF_TEXT)
        return MS_FAIL(error, INPUT, "%s:%lld: '%.80s' has no '+' line; is the file truncated?",
                       fasta->cursor.name, (long long)fasta->header_line, fasta->name.at);
    fasta->in_record = byte != '+';
    return fasta->in_record ? MS_OK : pass_qualities(fasta, bases, error);
}

ms_status ms_fasta_read(ms_fasta *fasta, uint8_t *codes, int64_t wanted, int64_t *count,
                        ms_error *error)
{
    uint8_t *next = codes;
    uint8_t *end = codes + wanted;
    ms_cursor *cursor = &fasta->cursor;
    while (next < end && fasta->in_record) {
        if (fasta->ahead && cursor->at == cursor->end) {
            const int64_t ready =
                ms_read_ahead_codes(fasta->ahead, next, end - next, &fasta->at_line_start);
            next += ready;
            if (ready > 0)
                continue;
        }
        if (fasta->at_line_start) {
            MS_TRY(start_line(fasta, fasta->length + (next - codes), error));
            continue;
        }
        ms_letters work = {cursor->at, cursor->end, next, end, cursor->line};
        ms_encode_letters(&work, fasta->skip_masked);
        cursor->at = work.at;
        cursor->line = work.lines;
        next = work.codes;
        if (next < end)
            MS_TRY(encode_byte(fasta, false, &next, error));
    }
    *count = next - codes;
    fasta->length += *count;
    return MS_OK;
}

ms_status ms_fasta_read_letters(ms_fasta *fasta, char *letters, int64_t wanted, int64_t *count,
                                ms_error *error)
{
    uint8_t *const first = (uint8_t *)letters, *next = first;
    while (next < first + wanted && fasta->in_record)
        MS_TRY(fasta->at_line_start ? start_line(fasta, fasta->length + (next - first), error)
                                    : encode_byte(fasta, true, &next, error));
    *count = next - first;
    fasta->length += *count;
    return MS_OK;
}

static ms_status refuse_start(ms_fasta *fasta, int byte, ms_error *error)
{
    const char *name = fasta->cursor.name;
    const long long line = fasta->cursor.line;
    if (byte == MS_END_OF_TEXT)
        return MS_FAIL(error, INPUT, "%s: no sequences: the file is empty", name);
    MS_TRY(ms_cursor_take_line(&fasta->cursor, 32, &fasta->header, error));
    const char *text = fasta->header.at, *hint = "is a line like '>name' missing?";
    if (text[0] == '<')
        hint = "is this an HTML or XML page from a failed download?";
    else if (ms_starts_with(text, "LOCUS") || ms_starts_with(text, "ID  "))
        hint = "is this a GenBank or EMBL file? Convert it to FASTA";
    else if (ms_starts_with(text, "MEME") || ms_starts_with(text, "***"))
        hint = "is this a motif file? Motifs come first, then sequences";
    else if (ms_starts_with(text, "##fileformat=VCF"))
        hint = "this is a VCF file, and sequences are needed here";
    else if (strchr(text, '\t'))
        hint = "is this a table of regions or of a motif? Sequences are needed here";
    else if (strpbrk(text, " #:,0123456789"))
        hint = "is a '>' missing, or is this a motif file? Motifs come first, then sequences";
    return MS_FAIL(error, INPUT, "%s:%lld: text before the first header; %s", name, line, hint);
}

/* E, F, I, L, P and Q are a third of a protein, and no IUPAC code for bases. */
static ms_status refuse_protein(ms_fasta *fasta, ms_error *error)
{
    int letters = 0, amino_acids = 0;
    MS_TRY(ms_cursor_fill(&fasta->cursor, PROTEIN_SAMPLE, error));
    const uint8_t *at = fasta->cursor.at,
                  *end = at + MS_MIN(fasta->cursor.end - at, PROTEIN_SAMPLE);
    for (; at < end && !strchr(">;@+", *at); at++) {
        const int upper = *at & ~0x20;
        if (upper < 'A' || upper > 'Z')
            continue;
        letters++;
        amino_acids += strchr("EFILPQ", upper) != NULL;
    }
    if (amino_acids >= 5 && amino_acids * 6 > letters)
        return MS_FAIL(error, INPUT, "%s:%lld: '%.80s' is a protein; DNA or RNA is needed",
                       fasta->cursor.name, (long long)fasta->header_line, fasta->name.at);
    return MS_OK;
}

static ms_status take_name(ms_fasta *fasta, ms_error *error)
{
    const char *name = fasta->header.at + strspn(fasta->header.at, " \t");
    const int64_t length = (int64_t)strcspn(name, " \t");
    if (memchr(fasta->header.at, '\0', fasta->header.count))
        return MS_FAIL(error, INPUT, "%s:%lld: byte 0x00 in a header; is the file damaged?",
                       fasta->cursor.name, (long long)fasta->header_line);
    if (length > MS_MAX_NAME || name + length == fasta->header.at + LONGEST_HEADER)
        return MS_FAIL(error, INPUT, "%s:%lld: the name is longer than the limit of 64 KB",
                       fasta->cursor.name, (long long)fasta->header_line);
    fasta->name.count = 0;
    return ms_text_append(&fasta->name, length ? name : ".", MS_MAX(length, 1), error);
}

static ms_status read_header(ms_fasta *fasta, ms_error *error)
{
    ms_cursor *cursor = &fasta->cursor;
    const bool first = fasta->header_line == 0;
    fasta->header_line = cursor->line;
    fasta->is_fastq = *cursor->at++ == '@';
    fasta->length = 0;
    MS_TRY(ms_cursor_take_line(cursor, LONGEST_HEADER, &fasta->header, error));
    MS_TRY(take_name(fasta, error));
    if (fasta->header.count == LONGEST_HEADER)
        MS_TRY(ms_cursor_skip_line(cursor, error));
    fasta->in_record = fasta->at_line_start = true;
    int next;
    MS_TRY(ms_cursor_peek(cursor, &next, error));
    const bool starts_as_dna = ms_encode_base(next, false) < MS_UNKNOWN || (next | 0x20) == 'n';
    return first || !starts_as_dna ? refuse_protein(fasta, error) : MS_OK;
}

ms_status ms_fasta_next(ms_fasta *fasta, bool *found, ms_error *error)
{
    while (fasta->in_record) {
        uint8_t ignored[1 << 14];
        int64_t count;
        MS_TRY(ms_fasta_read(fasta, ignored, sizeof ignored, &count, error));
    }
    int byte;
    MS_TRY(pass_filler(&fasta->cursor, &byte, error));
    *found = byte == '>' || byte == '@';
    if (*found)
        return read_header(fasta, error);
    if (fasta->header_line == 0)
        return refuse_start(fasta, byte, error);
    if (byte == MS_END_OF_TEXT)
        return MS_OK;
    return MS_FAIL(error, INPUT,
                   "%s:%lld: expected a line like '@name' after the qualities of '%.80s'",
                   fasta->cursor.name, (long long)fasta->cursor.line, fasta->name.at);
}

ms_status ms_fasta_start(ms_fasta *fasta, int64_t size, int threads, bool skip_masked,
                         ms_error *error)
{
    fasta->skip_masked = skip_masked;
    if (threads < CORES_PER_READER || size < SMALLEST_READ_AHEAD || fasta->cursor.decoder)
        return MS_OK;
    return ms_read_ahead_start(&fasta->cursor, threads / CORES_PER_READER, skip_masked,
                               &fasta->ahead, error);
}

void ms_fasta_close(ms_fasta *fasta)
{
    ms_read_ahead_stop(fasta->ahead);
    ms_cursor_close(&fasta->cursor);
    free(fasta->header.at);
    free(fasta->name.at);
    *fasta = (ms_fasta){0};
}
