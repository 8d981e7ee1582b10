/* Cuts a source into chunks of bounded size, whatever the lengths of its records.
 *
 * A record that does not fit goes on in the next chunk. Its first part then has a tail, the bases
 * that the widest motif needs to complete its windows, and the next part has the context that a
 * Markov background needs. Every window starts in exactly one chunk. */
#ifndef MS_SCAN_CHUNKER_H
#define MS_SCAN_CHUNKER_H

#include "sequence/collect.h"

/* A zeroed one is ready to be filled. */
typedef struct {
    ms_sequences sequences;
    ms_labels labels;
    ms_text letters;    /* with `keep_letters`, each base as it is written, at its position */
    int64_t offset;     /* of the first record's first base, in the whole record */
    ms_context context; /* before that base */
    int64_t bases;      /* without the tail */
    bool continued;     /* the first record began in the chunk before */
    bool unfinished;    /* the last record goes on in the chunk after */
} ms_chunk;

void ms_chunk_free(ms_chunk *chunk);

/* How far into the whole record a record of the chunk begins. */
static inline int64_t ms_chunk_offset(const ms_chunk *chunk, int64_t record)
{
    return record == 0 ? chunk->offset : 0;
}

typedef struct {
    int64_t most_bases, most_records;
    int64_t longest_record; /* if positive, a longer one is an error */
    int widest;
    bool keep_letters;  /* for whole records only */
    bool needs_context; /* a record that has a context must start its chunk */
    /* The shard, in bases from the start of the input. With `whole_records`, a record belongs to
     * the shard that holds its first base. */
    int64_t from, to;
    bool whole_records;
} ms_chunking;

/* Zero all but the first two members to start. */
typedef struct {
    ms_source *source;
    ms_chunking rules;
    const ms_record *record; /* the one that is open, or NULL */
    int64_t offset;          /* of its next base */
    ms_context context;
    int64_t seen; /* bases before that one, in all records */
    bool continued, ended;
    int carried;
    uint8_t carry[MOTIFSCAN_MAX_WIDTH]; /* the last chunk's tail */
    char carried_letters[MOTIFSCAN_MAX_WIDTH];
} ms_chunker;

/* The chunk has no records once the input has ended. */
ms_status ms_chunker_next(ms_chunker *chunker, ms_chunk *chunk, ms_error *error);

#endif
