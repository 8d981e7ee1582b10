#include "io/foreign.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

#define REPACK "unpack it, or compress it with gzip or bgzip"
#define AS_TEXT "save it as plain text"
#define AS_FASTQ "convert it, as with 'samtools fastq'"
#define SIGN(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const struct {
    int offset, size;
    const char *bytes, *kind, *advice;
} SIGNS[] = {
    {SIGN(0, "BZh"), "a bzip2 file", REPACK},
    {SIGN(0, "\xfd\x37zXZ"), "an xz file", REPACK},
    {SIGN(0, "\x28\xb5\x2f\xfd"), "a zstd file", REPACK},
    {SIGN(0, "\x04\x22\x4d\x18"), "an lz4 file", REPACK},
    {SIGN(0, "7z\xbc\xaf"), "a 7-Zip file", REPACK},
    {SIGN(0, "\x1f\x9d"), "a .Z file", REPACK},
    {SIGN(0, "\x1f\x8b"), "a file that was gzipped twice", "gunzip it once"},
    {SIGN(0, "PK\x03\x04"), "a zip file or an Office document", "unpack it, or " AS_TEXT},
    {SIGN(257, "ustar\0"), "a tar archive", "unpack it"},
    {SIGN(257, "ustar  \0"), "a tar archive", "unpack it"},
    {SIGN(0, "\xd0\xcf\x11\xe0"), "an Office document", AS_TEXT},
    {SIGN(0, "{\\rtf"), "rich text (RTF)", AS_TEXT},
    {SIGN(0, "%PDF-"), "a PDF document", AS_TEXT},
    {SIGN(0, "BAM\1"), "a BAM file", AS_FASTQ},
    {SIGN(0, "CRAM\2"), "a CRAM file", AS_FASTQ},
    {SIGN(0, "CRAM\3"), "a CRAM file", AS_FASTQ},
    {SIGN(0, "@HD\tVN:"), "a SAM file", AS_FASTQ},
    {SIGN(0, "@SQ\tSN:"), "a SAM file", AS_FASTQ},
    {SIGN(0, "\xeb\xf2\x89\x87"), "a bigBed file", "convert it with bigBedToBed"},
    {SIGN(0, "\x26\xfc\x8f\x88"), "a bigWig file", "it holds a signal, not sequences or regions"},
    {SIGN(0, "version https://git-lfs"), "a Git LFS pointer", "run 'git lfs pull'"},
};

static bool is_html(const uint8_t *at, const uint8_t *end)
{
    static const char *const starts[] = {"<!doctype html", "<html"};
    while (at < end && *at <= ' ')
        at++;
    for (int i = 0; i < MS_COUNT_OF(starts); i++)
        if (end - at >= (int64_t)strlen(starts[i]) &&
            strncasecmp((const char *)at, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Every second byte of ASCII in UTF-16 is zero. */
static bool is_unmarked_utf16(const uint8_t *first, int64_t count)
{
    if (count < 8)
        return false;
    for (int i = 0; i < 7; i++)
        if (!first[i] == !first[i + 1])
            return false;
    return true;
}

bool ms_starts_twobit(const uint8_t *first, int64_t count)
{
    return count >= 4 &&
           (memcmp(first, "\x1a\x41\x27\x43", 4) == 0 || memcmp(first, "\x43\x27\x41\x1a", 4) == 0);
}

ms_status ms_refuse_foreign(const char *name, const uint8_t *first, int64_t count, ms_error *error)
{
    for (int i = 0; i < MS_COUNT_OF(SIGNS); i++)
        if (count >= SIGNS[i].offset + SIGNS[i].size &&
            memcmp(first + SIGNS[i].offset, SIGNS[i].bytes, SIGNS[i].size) == 0)
            return MS_FAIL(error, INPUT, "%s: this is %s; %s", name, SIGNS[i].kind,
                           SIGNS[i].advice);
    if (is_html(first, first + count))
        return MS_FAIL(error, INPUT,
                       "%s: this is an HTML page, such as a report or what a failed download "
                       "leaves; give the data as plain text",
                       name);
    if (is_unmarked_utf16(first, count))
        return MS_FAIL(error, INPUT,
                       "%s: this looks like UTF-16 without a byte order mark; save it as UTF-8",
                       name);
    return MS_OK;
}
