#include "sequence/background.h"

#include "base/elements.h"

#include <math.h>
#include <string.h>

static int word_count(int length)
{
    return 1 << 2 * length;
}

ms_status ms_background_start(ms_background *background, int order, ms_error *error)
{
    *background = (ms_background){.order = order};
    return MS_NEW(background->words, ms_first_word(order + 2), error);
}

void ms_background_free(ms_background *background)
{
    free(background->words);
    background->words = NULL;
}

static int reverse_complement(int word, int length)
{
    int mirrored = 0;
    for (int i = 0; i < length; i++, word >>= 2)
        mirrored = mirrored << 2 | (3 - (word & 3));
    return mirrored;
}

static void scale_words(ms_word *words, int length, int strands)
{
    double total = 0;
    for (int word = 0; word < word_count(length); word++)
        total += words[word].frequency;
    for (int word = 0; word < word_count(length); word++) {
        const int twin = strands == 2 ? reverse_complement(word, length) : word;
        if (twin >= word)
            words[word].frequency = words[twin].frequency =
                (words[word].frequency + words[twin].frequency) / (2 * total);
    }
}

static int32_t fixed_term(double b0, double b)
{
    return (int32_t)rint(MS_UNITS_PER_NAT * log(b0 / b));
}

/* The slack lets a stated 1e-6 survive rounding, to float too. */
static bool is_allowed(double b)
{
    return b >= MS_LOWEST_BACKGROUND * (1 - 1e-7) && b <= 1;
}

ms_status ms_background_settle(ms_background *background, int strands, const char *name,
                               ms_error *error)
{
    for (int length = 1; length <= background->order + 1; length++) {
        ms_word *words = background->words + ms_first_word(length);
        scale_words(words, length, strands);
        for (int word = 0; word < word_count(length); word++) {
            const ms_word *kin = &words[word & ~3];
            const double b = words[word].frequency / (kin[0].frequency + kin[1].frequency +
                                                      kin[2].frequency + kin[3].frequency);
            if (!is_allowed(b))
                return MS_FAIL(error, INPUT,
                               "%s: the background gives %c a probability of %g at order %d; it "
                               "must be between 1e-6 and 1",
                               name, MS_LETTERS[word & 3], isnan(b) ? 0 : b, length - 1);
            if (length == 1)
                background->b0[word] = words[word].frequency;
            words[word].inverse = (float)(1 / b);
            words[word].fixed_term = fixed_term(background->b0[word & 3], b);
        }
    }
    return MS_OK;
}

/* Each base is counted once, in the longest word that it ends. */
void ms_background_count(ms_background *background, const uint8_t *codes, int64_t count,
                         ms_context *context)
{
    ms_context here = *context;
    for (int64_t i = 0; i < count; i++) {
        here = ms_context_after(here, codes[i], background->order + 1);
        if (here.length > 0)
            background->words[ms_first_word(here.length) + here.word].frequency++;
    }
    *context = here;
}

ms_status ms_background_estimate(ms_background *background, int strands, ms_error *error)
{
    for (int length = background->order + 1; length >= 1; length--) {
        ms_word *words = background->words + ms_first_word(length);
        for (int word = 0; word < word_count(length); word++) {
            if (length > 1)
                background->words[ms_first_word(length - 1) + word % word_count(length - 1)]
                    .frequency += words[word].frequency;
            words[word].frequency++;
        }
    }
    return ms_background_settle(background, strands, "the input", error);
}

/* The word that ends at the next base, or NULL at an unknown one. */
static inline const ms_word *next_word(const ms_background *background, ms_context *context,
                                       uint8_t code)
{
    *context = ms_context_after(*context, code, background->order + 1);
    return context->length ? &background->words[ms_first_word(context->length) + context->word]
                           : NULL;
}

static ms_status reserve_inverse(ms_sequences *sequences, ms_error *error)
{
    const int64_t count = sequences->codes.count;
    MS_TRY(MS_RESERVE(sequences->inverse, count + MS_PADDING, error));
    for (int i = 0; i < MS_PADDING; i++)
        sequences->inverse.at[count + i] = 1;
    return MS_OK;
}

static ms_status reserve_terms(ms_sequences *sequences, ms_error *error)
{
    const int64_t count = sequences->codes.count;
    MS_TRY(MS_RESERVE(sequences->term_sums, count + MS_PADDING, error));
    memset(sequences->term_sums.at + count, 0, MS_PADDING * sizeof(uint32_t));
    return MS_OK;
}

ms_status ms_background_lay_inverse(const ms_background *background, ms_context context,
                                    ms_sequences *sequences, ms_error *error)
{
    if (background->order == 0)
        return MS_OK;
    MS_TRY(reserve_inverse(sequences, error));
    for (int64_t i = 0; i < sequences->codes.count; i++) {
        const ms_word *word = next_word(background, &context, sequences->codes.at[i]);
        sequences->inverse.at[i] = word ? word->inverse : 1;
    }
    sequences->inverse.count = sequences->codes.count;
    return MS_OK;
}

ms_status ms_background_lay_terms(const ms_background *background, ms_context context,
                                  ms_sequences *sequences, ms_error *error)
{
    if (background->order == 0)
        return MS_OK;
    MS_TRY(reserve_terms(sequences, error));
    uint32_t sum = 0;
    for (int64_t i = 0; i < sequences->codes.count; i++) {
        const ms_word *word = next_word(background, &context, sequences->codes.at[i]);
        sequences->term_sums.at[i] = sum;
        sum += word ? (uint32_t)word->fixed_term : 0;
    }
    sequences->term_sums.count = sequences->codes.count;
    return MS_OK;
}

static ms_status check_rows(const void *const *rows, motifscan_type type,
                            const ms_sequences *sequences, ms_error *error)
{
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const uint8_t *codes = ms_record_codes(sequences, record);
        const int64_t length = ms_record_length(sequences, record);
        if (length > 0 && !rows[record])
            return MS_FAIL(error, ARGUMENT, "background row %lld is NULL", (long long)record);
        for (int64_t i = 0; i < length; i++)
            if (codes[i] != MS_UNKNOWN && !is_allowed(ms_element(rows[record], type, i)))
                return MS_FAIL(error, ARGUMENT,
                               "the background of sequence %lld at %lld is %g; it must be between "
                               "1e-6 and 1",
                               (long long)record, (long long)i, ms_element(rows[record], type, i));
    }
    return MS_OK;
}

ms_status ms_background_lay_rows(const void *const *rows, motifscan_type type,
                                 ms_sequences *sequences, ms_error *error)
{
    MS_TRY(check_rows(rows, type, sequences, error));
    MS_TRY(reserve_inverse(sequences, error));
    MS_TRY(reserve_terms(sequences, error));
    uint32_t sum = 0;
    for (int64_t record = 0; record < ms_record_count(sequences); record++) {
        const int64_t start = ms_record_start(sequences, record);
        for (int64_t i = start; i < sequences->ends.at[record]; i++) {
            const bool known = sequences->codes.at[i] != MS_UNKNOWN;
            const double b = known ? ms_element(rows[record], type, i - start) : 0.25;
            sequences->inverse.at[i] = (float)(1 / b);
            sequences->term_sums.at[i] = sum;
            sum += (uint32_t)fixed_term(0.25, b);
        }
    }
    sequences->inverse.count = sequences->term_sums.count = sequences->codes.count;
    return MS_OK;
}
