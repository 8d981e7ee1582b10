#include "io/decoder.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { RAW_BYTES = 1 << 16 };

struct ms_decoder {
    ms_input *input;
    const char *name, *encoding;
    iconv_t converter;
    bool is_open;
    ms_text raw;
    int64_t used; /* of `raw` */
};

static const char *marked_encoding(const uint8_t *first, int64_t count)
{
    static const struct {
        const char *mark;
        int size;
        const char *encoding;
    } marks[] = {{"\xff\xfe\0\0", 4, "UTF-32LE"},
                 {"\0\0\xfe\xff", 4, "UTF-32BE"},
                 {"\xff\xfe", 2, "UTF-16LE"},
                 {"\xfe\xff", 2, "UTF-16BE"}};
    for (int i = 0; i < MS_COUNT_OF(marks); i++)
        if (count >= marks[i].size && memcmp(first, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    return NULL;
}

ms_status ms_decoder_start(ms_input *input, const char *name, const uint8_t *first, int64_t count,
                           ms_decoder **decoder, ms_error *error)
{
    const char *encoding = marked_encoding(first, count);
    if (!encoding)
        return MS_OK;
    MS_TRY(MS_NEW(*decoder, 1, error));
    ms_decoder *self = *decoder;
    *self = (ms_decoder){.input = input, .name = name, .encoding = encoding};
    self->converter = iconv_open("UTF-8", encoding);
    self->is_open = (intptr_t)self->converter != -1;
    if (!self->is_open)
        return MS_FAIL(error, SYSTEM, "%s: this system cannot decode %s; save the file as UTF-8",
                       name, encoding);
    return ms_text_append(&self->raw, first, count, error);
}

void ms_decoder_free(ms_decoder *decoder)
{
    if (!decoder)
        return;
    if (decoder->is_open)
        iconv_close(decoder->converter);
    free(decoder->raw.at);
    free(decoder);
}

/* Keeps the part of a character that is left, and reads on after it. */
static ms_status refill(ms_decoder *self, int64_t *got, ms_error *error)
{
    const int64_t kept = self->raw.count - self->used;
    memmove(self->raw.at, self->raw.at + self->used, kept);
    self->used = 0;
    self->raw.count = kept;
    MS_TRY(MS_RESERVE(self->raw, kept + RAW_BYTES, error));
    MS_TRY(ms_input_read(self->input, self->raw.at + kept, RAW_BYTES, got, error));
    self->raw.count += *got;
    if (*got == 0 && kept > 0)
        return MS_FAIL(error, INPUT, "%s: the %s text ends inside a character; is it truncated?",
                       self->name, self->encoding);
    return MS_OK;
}

ms_status ms_decoder_read(ms_decoder *decoder, void *bytes, int64_t size, int64_t *count,
                          ms_error *error)
{
    for (int64_t got = 1; got > 0;) {
        char *from = decoder->raw.at + decoder->used, *to = bytes;
        size_t left = decoder->raw.count - decoder->used, room = size;
        if (iconv(decoder->converter, &from, &left, &to, &room) == (size_t)-1 && errno == EILSEQ)
            return MS_FAIL(error, INPUT,
                           "%s: the file starts as %s text, but is not; is it damaged?",
                           decoder->name, decoder->encoding);
        decoder->used = from - decoder->raw.at;
        *count = size - (int64_t)room;
        if (*count > 0)
            break;
        MS_TRY(refill(decoder, &got, error));
    }
    return MS_OK;
}
