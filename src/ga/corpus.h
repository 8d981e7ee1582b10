/* The input as searches use it: in random order, cut to lengths that can be compared, and with a
 * part held out for tests. */
#ifndef MS_GA_CORPUS_H
#define MS_GA_CORPUS_H

#include "ga/sample.h"

typedef enum { MS_POSITIVES, MS_CONTROLS } ms_kind;
typedef enum { MS_TRAINING, MS_HELD_OUT, MS_EVERYTHING } ms_part;

/* A zeroed one is empty. */
typedef struct {
    ms_sequences sets[2]; /* by kind; without controls, shuffles stand in */
    int64_t held_out[2];  /* the last so many of each; none in an input too small to split */
    int longest;
} ms_corpus;

/* `controls` may be NULL. Too few sequences with room for a window are an error. Free the corpus
 * even if this fails. */
ms_status ms_corpus_build(ms_corpus *corpus, const ms_sequences *positives,
                          const ms_sequences *controls, int narrowest, uint64_t seed,
                          const ms_warner *warner, ms_error *error);

ms_status ms_corpus_copy(ms_corpus *to, const ms_corpus *from, ms_error *error);
void ms_corpus_free(ms_corpus *corpus);

static inline bool ms_corpus_has_controls(const ms_corpus *corpus)
{
    return ms_record_count(&corpus->sets[MS_CONTROLS]) > 0;
}

/* Replaces the sample by a part. Where shuffles stand in, there are about `wanted_controls`, and at
 * least one for each positive. */
ms_status ms_corpus_sample(const ms_corpus *corpus, ms_part part, int64_t wanted_controls,
                           ms_random *random, ms_pool *pool, ms_sample *sample, ms_error *error);

#endif
