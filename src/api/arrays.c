#include "api/arrays.h"

#include "api/structs.h"
#include "backend/results.h"

#include <string.h>

static const int64_t LONGEST = ((int64_t)1 << (MS_PLACE_BITS - 1)) - 1;

ms_status ms_check_real(motifscan_type type, const char *what, ms_error *error)
{
    if (type == MOTIFSCAN_DOUBLE || type == MOTIFSCAN_FLOAT)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "the type of the %s is neither MOTIFSCAN_DOUBLE nor MOTIFSCAN_FLOAT", what);
}

void motifscan_sequences_init(motifscan_sequences *sequences, size_t size, const void *data,
                              motifscan_encoding encoding, motifscan_type type, int64_t count,
                              int64_t length)
{
    const int64_t values = encoding == MOTIFSCAN_ONE_HOT ? 4 : 1;
    const motifscan_sequences array = {.data = data,
                                       .encoding = encoding,
                                       .type = type,
                                       .count = count,
                                       .length = length,
                                       .sequence_stride = ms_clamp(length, 0, LONGEST) * values,
                                       .position_stride = values,
                                       .base_stride = 1};
    ms_struct_give(sequences, size, &array, sizeof array);
}

/* One sequence: its base j is at array[first + j * position_stride]. */
typedef struct {
    const motifscan_sequences *layout;
    const void *array;
    int64_t number, first, length;
} row;

static double value_at(const row *from, int64_t position, int base)
{
    const motifscan_sequences *layout = from->layout;
    return ms_element(from->array, layout->type,
                      from->first + position * layout->position_stride +
                          base * layout->base_stride);
}

static void encode_codes(const row *from, uint8_t *codes)
{
    const int64_t length = from->length;
    if (from->layout->type == MOTIFSCAN_UINT8 && from->layout->position_stride == 1) {
        const uint8_t *bytes = (const uint8_t *)from->array + from->first;
        for (int64_t j = 0; j < length; j++)
            codes[j] = MS_MIN(bytes[j], MS_UNKNOWN);
        return;
    }
    for (int64_t j = 0; j < length; j++) {
        const double value = value_at(from, j, 0);
        const uint8_t code = value >= 0 && value <= 3 ? (uint8_t)value : MS_UNKNOWN;
        codes[j] = code == value ? code : MS_UNKNOWN;
    }
}

static void encode_one_hot(const row *from, uint8_t *codes)
{
    for (int64_t j = 0; j < from->length; j++) {
        double values[4];
        uint8_t top = 0;
        for (uint8_t base = 0; base < 4; base++) {
            values[base] = value_at(from, j, base);
            top = values[base] > values[top] ? base : top;
        }
        int beaten = 0; /* a NaN neither beats nor is beaten */
        for (int base = 0; base < 4; base++)
            beaten += values[top] > values[base];
        codes[j] = beaten == 3 ? top : MS_UNKNOWN;
    }
}

static ms_status encode_letters(const row *from, const uint8_t *code_of, uint8_t *codes,
                                ms_error *error)
{
    for (int64_t j = 0; j < from->length; j++) {
        const double value = value_at(from, j, 0);
        const bool printable = value >= ' ' && value <= '~' && value == (int)value;
        codes[j] = printable ? code_of[(int)value] : MS_NOT_A_BASE;
        if (codes[j] == MS_NOT_A_BASE)
            return MS_FAIL(
                error, ARGUMENT, "sequence %lld at %lld: '%c' (%g) is no letter of a base",
                (long long)from->number, (long long)j, printable ? (int)value : '?', value);
    }
    return MS_OK;
}

static ms_status add_row(const row *from, const uint8_t *code_of, ms_sequences *sequences,
                         ms_error *error)
{
    if (from->length < 0 || from->length > LONGEST)
        return MS_FAIL(error, ARGUMENT, "sequence %lld has a length of %lld",
                       (long long)from->number, (long long)from->length);
    if (from->length > 0 && !from->array)
        return MS_FAIL(error, ARGUMENT, "sequence %lld is NULL", (long long)from->number);
    uint8_t *codes;
    MS_TRY(ms_sequences_room(sequences, from->length, &codes, error));
    if (from->layout->encoding == MOTIFSCAN_TEXT)
        MS_TRY(encode_letters(from, code_of, codes, error));
    else if (from->layout->encoding == MOTIFSCAN_ONE_HOT)
        encode_one_hot(from, codes);
    else if (from->length > 0)
        encode_codes(from, codes);
    sequences->codes.count += from->length;
    return ms_sequences_end_record(sequences, error);
}

enum { CHARACTERS = 128 };

static void list_codes(uint8_t code_of[CHARACTERS], bool skip_masked)
{
    for (int character = 0; character < CHARACTERS; character++)
        code_of[character] = ms_encode_base(character, skip_masked);
}

static ms_status check_count(int64_t count, ms_error *error)
{
    return count >= 0 ? MS_OK : MS_FAIL(error, ARGUMENT, "the count of sequences is negative");
}

ms_status ms_encode_sequences(const motifscan_sequences *theirs, bool skip_masked,
                              ms_sequences *sequences, ms_error *error)
{
    motifscan_sequences layout = {0};
    uint8_t code_of[CHARACTERS] = {0};
    MS_TRY(ms_struct_take(&layout, sizeof layout, theirs, "motifscan_sequences", error));
    MS_TRY(check_count(layout.count, error));
    if ((unsigned)layout.encoding > MOTIFSCAN_ONE_HOT || (unsigned)layout.type > MOTIFSCAN_INT64)
        return MS_FAIL(error, ARGUMENT, "the sequences have an unknown encoding or type");
    if (layout.encoding == MOTIFSCAN_TEXT)
        list_codes(code_of, skip_masked);
    for (int64_t i = 0; i < layout.count; i++) {
        const row from = {&layout, layout.rows ? layout.rows[i] : layout.data, i,
                          layout.rows ? 0 : i * layout.sequence_stride,
                          layout.lengths ? layout.lengths[i] : layout.length};
        MS_TRY(add_row(&from, code_of, sequences, error));
    }
    return MS_OK;
}

ms_status ms_encode_texts(const char *const *texts, int64_t count, bool skip_masked,
                          ms_sequences *sequences, ms_error *error)
{
    const motifscan_sequences layout = {
        .encoding = MOTIFSCAN_TEXT, .type = MOTIFSCAN_UINT8, .position_stride = 1};
    uint8_t code_of[CHARACTERS];
    MS_TRY(check_count(count, error));
    list_codes(code_of, skip_masked);
    for (int64_t i = 0; i < count; i++) {
        if (!texts || !texts[i])
            return MS_FAIL(error, ARGUMENT, "sequence %lld is NULL", (long long)i);
        const row from = {&layout, texts[i], i, 0, (int64_t)strlen(texts[i])};
        MS_TRY(add_row(&from, code_of, sequences, error));
    }
    return MS_OK;
}
