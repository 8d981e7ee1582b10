/* Background models, from uniform to Markov, and what they give at each position. */
#ifndef MS_SEQUENCE_BACKGROUND_H
#define MS_SEQUENCE_BACKGROUND_H

#include "sequence/sequences.h"

enum { MS_UNITS_PER_NAT = 256 };

#define MS_LOWEST_BACKGROUND 1e-6

/* Words of every length share one table, shortest first. In a word's number the last base is the
 * lowest two bits. */
static inline int ms_first_word(int length)
{
    return ((1 << 2 * length) - 4) / 3;
}

typedef struct {
    double frequency;   /* among the words of its length */
    float inverse;      /* 1 / P(last base, given the others) */
    int32_t fixed_term; /* rint(256 ln(b0 / that probability)) */
} ms_word;

typedef struct {
    int order;
    double b0[4];
    ms_word *words; /* of length 1 to order + 1 */
} ms_background;

/* The last bases before some place, up to an unknown one. A zeroed one is a record's start. */
typedef struct {
    uint32_t word;
    int length;
} ms_context;

static inline ms_context ms_context_after(ms_context context, uint8_t code, int longest)
{
    if (code == MS_UNKNOWN)
        return (ms_context){0, 0};
    const int length = MS_MIN(context.length + 1, longest);
    return (ms_context){(context.word << 2 | code) & ((1U << 2 * length) - 1), length};
}

/* A model whose frequencies are all zero, for the caller to fill in and settle. */
ms_status ms_background_start(ms_background *background, int order, ms_error *error);

/* Scales the frequencies, averages them over `strands`, and works out the rest. `name` is what
 * messages call the model. */
ms_status ms_background_settle(ms_background *background, int strands, const char *name,
                               ms_error *error);

void ms_background_free(ms_background *background);

/* Counts the words of some bases into an unsettled model, and moves the context past them. */
void ms_background_count(ms_background *background, const uint8_t *codes, int64_t count,
                         ms_context *context);

/* Turns those counts into an estimate, with 1 added to each word's. */
ms_status ms_background_estimate(ms_background *background, int strands, ms_error *error);

/* Fill sequences->inverse and sequences->term_sums, unless the order is 0. `context` precedes the
 * first record. */
ms_status ms_background_lay_inverse(const ms_background *background, ms_context context,
                                    ms_sequences *sequences, ms_error *error);
ms_status ms_background_lay_terms(const ms_background *background, ms_context context,
                                  ms_sequences *sequences, ms_error *error);

/* Fills both from a caller's own b, one row for each record, against a uniform b0. */
ms_status ms_background_lay_rows(const void *const *rows, motifscan_type type,
                                 ms_sequences *sequences, ms_error *error);

#endif
