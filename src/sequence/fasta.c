#include "sequence/fasta.h"

#include "io/lines.h"
#include "sequence/bases.h"
#include "sequence/letters.h"

#include <string.h>

/* Reading ahead pays only for a large file, and only where cores would otherwise wait. */
enum { SMALLEST_READ_AHEAD = 2 << 20, CORES_PER_READER = 4 };

static ms_status refuse_byte(const ms_fasta *fasta, int byte, ms_error *error)
{
    const char *name = fasta->cursor.name;
    const long long line = fasta->cursor.line;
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
static ms_status pass_filler(ms_cursor *cursor, int *next, ms_error *error)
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

/* Takes one byte of a sequence line, whatever it is. */
static ms_status encode_byte(ms_fasta *fasta, uint8_t **codes, ms_error *error)
{
    int byte;
    MS_TRY(ms_cursor_peek(&fasta->cursor, &byte, error));
    if (byte == '\n' || byte == '\r' || byte == MS_END_OF_TEXT) {
        fasta->at_line_start = true;
        return MS_OK;
    }
    const uint8_t code = ms_encode_base(byte, fasta->skip_masked);
    if (code != MS_NOT_A_BASE)
        *(*codes)++ = code;
    else if (byte != ' ' && byte != '\t')
        return refuse_byte(fasta, byte, error);
    fasta->cursor.at++;
    return MS_OK;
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
            int byte;
            MS_TRY(pass_filler(&fasta->cursor, &byte, error));
            fasta->in_record = byte != '>' && byte != MS_END_OF_TEXT;
            fasta->at_line_start = false;
            continue;
        }
        ms_letters work = {cursor->at, cursor->end, next, end, cursor->line};
        ms_encode_letters(&work, fasta->skip_masked);
        cursor->at = work.at;
        cursor->line = work.lines;
        next = work.codes;
        if (next < end)
            MS_TRY(encode_byte(fasta, &next, error));
    }
    *count = next - codes;
    return MS_OK;
}

static ms_status refuse_start(ms_fasta *fasta, int byte, ms_error *error)
{
    const char *name = fasta->cursor.name;
    const long long line = fasta->cursor.line;
    if (byte == MS_END_OF_TEXT)
        return MS_FAIL(error, INPUT, "%s: no sequences: the file is empty", name);
    MS_TRY(ms_cursor_take_line(&fasta->cursor, 16, &fasta->header, error));
    const char *text = fasta->header.at, *hint = "a FASTA record starts with a line like '>name'";
    if (text[0] == '@')
        hint = "is this FASTQ? Convert it to FASTA";
    else if (text[0] == '<')
        hint = "is this an HTML page from a failed download?";
    else if (ms_starts_with(text, "LOCUS") || ms_starts_with(text, "ID  "))
        hint = "is this a GenBank or EMBL file? Convert it to FASTA";
    else if (ms_starts_with(text, "MEME") || ms_starts_with(text, "***"))
        hint = "is this a motif file? Motifs come first, then sequences";
    else if (ms_starts_with(text, "BAM\1"))
        hint = "this is a BAM file; convert it to FASTA";
    return MS_FAIL(error, INPUT, "%s:%lld: text before the first header; %s", name, line, hint);
}

/* E, F, I, L, P and Q are a third of a protein, and no IUPAC code for bases. */
static ms_status refuse_protein(const ms_fasta *fasta, ms_error *error)
{
    int letters = 0, amino_acids = 0;
    const uint8_t *at = fasta->cursor.at, *end = at + MS_MIN(fasta->cursor.end - at, 400);
    for (; at < end && *at != '>' && *at != ';'; at++) {
        const int upper = *at & ~0x20;
        if (upper < 'A' || upper > 'Z')
            continue;
        letters++;
        amino_acids += strchr("EFILPQ", upper) != NULL;
    }
    if (amino_acids >= 5 && amino_acids * 6 > letters)
        return MS_FAIL(error, INPUT, "%s:%lld: '%.80s' is a protein; DNA or RNA is needed",
                       fasta->cursor.name, (long long)fasta->header_line, fasta->name);
    return MS_OK;
}

static ms_status read_header(ms_fasta *fasta, ms_error *error)
{
    const bool first = fasta->header_line == 0;
    fasta->header_line = fasta->cursor.line;
    fasta->cursor.at++;
    MS_TRY(ms_cursor_take_line(&fasta->cursor, 2 * (int64_t)MS_MAX_NAME, &fasta->header, error));
    if (fasta->header.count == 2 * (int64_t)MS_MAX_NAME)
        MS_TRY(ms_cursor_skip_line(&fasta->cursor, error));
    char *rest = fasta->header.at;
    const char *name = ms_next_word(&rest);
    if (rest - fasta->header.at > MS_MAX_NAME && (!name || strlen(name) > MS_MAX_NAME))
        return MS_FAIL(error, INPUT, "%s:%lld: the name is longer than the limit of 64 KB",
                       fasta->cursor.name, (long long)fasta->header_line);
    fasta->name = name ? name : ".";
    fasta->in_record = fasta->at_line_start = true;
    return first ? refuse_protein(fasta, error) : MS_OK;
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
    *found = byte == '>';
    if (*found)
        return read_header(fasta, error);
    return fasta->header_line == 0 ? refuse_start(fasta, byte, error) : MS_OK;
}

ms_status ms_fasta_open(ms_fasta *fasta, const ms_origin *origin, int threads, bool skip_masked,
                        const ms_warner *warner, ms_error *error)
{
    *fasta = (ms_fasta){.skip_masked = skip_masked};
    MS_TRY(ms_cursor_open(&fasta->cursor, origin, threads, warner, error));
    if (threads < CORES_PER_READER || ms_origin_size(origin) < SMALLEST_READ_AHEAD ||
        fasta->cursor.supply)
        return MS_OK;
    return ms_read_ahead_start(&fasta->cursor, threads / CORES_PER_READER, skip_masked,
                               &fasta->ahead, error);
}

void ms_fasta_close(ms_fasta *fasta)
{
    ms_read_ahead_stop(fasta->ahead);
    ms_cursor_close(&fasta->cursor);
    free(fasta->header.at);
    *fasta = (ms_fasta){0};
}
