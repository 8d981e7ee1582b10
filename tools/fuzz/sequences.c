/* FASTA, FASTQ and .2bit, through inflating and decoding. What is read must not depend on how many
 * bases are asked for at a time, nor on whether they come as letters. */
#include "fuzz.h"
#include "sequence/bases.h"
#include "sequence/reader.h"

#include <string.h>

enum { LONGEST_STEP = 1000 };

static ms_status read_codes(ms_reader *reader, bool skip_masked, uint8_t *codes, int step,
                            int64_t *count, ms_error *error)
{
    if (step == LONGEST_STEP)
        return ms_reader_read(reader, codes, step, count, error);
    MS_TRY(ms_reader_read_letters(reader, (char *)codes, step, count, error));
    for (int64_t i = 0; i < *count; i++)
        codes[i] = ms_encode_base(codes[i], skip_masked);
    return MS_OK;
}

/* Appends each record's name and codes. */
static ms_status spell(ms_reader *reader, bool skip_masked, int step, ms_text *text,
                       ms_error *error)
{
    for (;;) {
        bool found;
        MS_TRY(ms_reader_next(reader, &found, error));
        if (!found)
            return MS_OK;
        FUZZ_REQUIRE(reader->name[0] && !strpbrk(reader->name, " \t\r\n"));
        MS_TRY(ms_text_append(text, reader->name, (int64_t)strlen(reader->name) + 1, error));
        for (int64_t count = step; count == step;) {
            uint8_t codes[LONGEST_STEP];
            MS_TRY(read_codes(reader, skip_masked, codes, step, &count, error));
            for (int64_t i = 0; i < count; i++)
                FUZZ_REQUIRE(codes[i] <= MS_UNKNOWN);
            MS_TRY(ms_text_append(text, codes, count, error));
        }
    }
}

static bool read_file(const char *path, bool skip_masked, int step, ms_text *text, ms_error *error)
{
    ms_reader reader;
    ms_status status =
        ms_reader_open(&reader, &(ms_origin){.path = path}, 1, skip_masked, NULL, error);
    if (status == MS_OK)
        status = spell(&reader, skip_masked, step, text, error);
    ms_reader_close(&reader);
    return fuzz_accepted(status, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const fuzz_file file = fuzz_file_of(data, size);
    ms_text one = {0}, other = {0};
    ms_error first = {0}, second = {0};
    const bool accepted = read_file(file.path, size % 2, LONGEST_STEP, &one, &first);
    FUZZ_REQUIRE(accepted == read_file(file.path, size % 2, 7 + (int)(size % 29), &other, &second));
    FUZZ_REQUIRE(!accepted || (one.count == other.count && one.at && other.at &&
                               memcmp(one.at, other.at, one.count) == 0));
    free(one.at);
    free(other.at);
    close(file.descriptor);
    return 0;
}
