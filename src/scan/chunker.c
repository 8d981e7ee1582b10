#include "scan/chunker.h"

#include <string.h>

void ms_chunk_free(ms_chunk *chunk)
{
    ms_sequences_free(&chunk->sequences);
    ms_labels_free(&chunk->labels);
    free(chunk->letters.at);
    chunk->letters = (ms_text){0};
}

static void pass_bases(ms_chunker *chunker, const uint8_t *codes, int64_t count)
{
    for (int64_t i = MS_MAX(count - MS_MAX_ORDER, 0); i < count; i++)
        chunker->context = ms_context_after(chunker->context, codes[i], MS_MAX_ORDER);
    chunker->offset += count;
    chunker->seen += count;
}

/* Passes what the open record has before the shard, and closes the record if that is all of it. */
static ms_status skip_to_shard(ms_chunker *chunker, ms_error *error)
{
    const int64_t until = chunker->rules.whole_records ? INT64_MAX : chunker->rules.from;
    while (chunker->record && chunker->seen < until) {
        uint8_t codes[1 << 14];
        const int64_t wanted = MS_MIN(until - chunker->seen, (int64_t)sizeof codes);
        int64_t count;
        char letters[sizeof codes];
        MS_TRY(chunker->rules.keep_letters
                   ? ms_source_read_letters(chunker->source, codes, letters, wanted, &count, error)
                   : ms_source_read(chunker->source, codes, wanted, &count, error));
        pass_bases(chunker, codes, count);
        if (count < wanted)
            chunker->record = NULL;
    }
    return MS_OK;
}

static ms_status open_record(ms_chunker *chunker, ms_error *error)
{
    while (!chunker->record && !chunker->ended) {
        if (chunker->seen < chunker->rules.to)
            MS_TRY(ms_source_next(chunker->source, &chunker->record, error));
        if (!chunker->record)
            break;
        chunker->offset = 0;
        chunker->context = chunker->record->context;
        if (chunker->seen < chunker->rules.from)
            MS_TRY(skip_to_shard(chunker, error));
    }
    chunker->ended = !chunker->record;
    return MS_OK;
}

/* Gives the carried bases and those that follow, and carries all after the first `wanted`. */
static ms_status read_bases(ms_chunker *chunker, ms_chunk *chunk, uint8_t *codes, int64_t wanted,
                            int64_t *count, ms_error *error)
{
    const int64_t most = wanted + chunker->rules.widest, held = chunker->carried;
    char *letters = NULL;
    memcpy(codes, chunker->carry, held);
    if (chunker->rules.keep_letters) {
        MS_TRY(MS_RESERVE(chunk->letters, chunk->sequences.codes.count + most + 1, error));
        letters = chunk->letters.at + chunk->sequences.codes.count;
        memcpy(letters, chunker->carried_letters, held);
        MS_TRY(ms_source_read_letters(chunker->source, codes + held, letters + held, most - held,
                                      count, error));
    } else {
        MS_TRY(ms_source_read(chunker->source, codes + held, most - held, count, error));
    }
    *count += held;
    chunker->carried = (int)MS_MAX(*count - wanted, 0);
    memcpy(chunker->carry, codes + *count - chunker->carried, chunker->carried);
    if (letters)
        memcpy(chunker->carried_letters, letters + *count - chunker->carried, chunker->carried);
    return MS_OK;
}

/* Adds as much of the open record as belongs in the chunk. A tail of at least one base shows
 * whether the record goes on. */
static ms_status add_record(ms_chunker *chunker, ms_chunk *chunk, ms_error *error)
{
    const ms_chunking *rules = &chunker->rules;
    const int64_t in_shard = rules->whole_records ? INT64_MAX : rules->to - chunker->seen;
    const int64_t wanted = MS_MIN(rules->most_bases - chunk->bases, in_shard);
    uint8_t *codes;
    int64_t count;
    MS_TRY(ms_labels_add(&chunk->labels, chunker->record, error));
    MS_TRY(ms_sequences_room(&chunk->sequences, wanted + rules->widest, &codes, error));
    MS_TRY(read_bases(chunker, chunk, codes, wanted, &count, error));
    pass_bases(chunker, codes, count - chunker->carried);
    if (rules->longest_record > 0 && chunker->offset > rules->longest_record)
        return MS_FAIL(
            error, INPUT,
            "'%.200s' is longer than the limit of %lld bases; cut it up, as with --regions",
            chunker->record->name, (long long)rules->longest_record);
    chunk->bases += count - chunker->carried;
    chunk->sequences.codes.count += count;
    chunk->sequences.tail = chunker->carried;
    chunk->unfinished = chunker->continued = chunker->carried > 0 && wanted < in_shard;
    if (!chunk->unfinished)
        chunker->record = NULL;
    chunker->ended = chunker->carried > 0 && !chunk->unfinished;
    return ms_sequences_end_record(&chunk->sequences, error);
}

ms_status ms_chunker_next(ms_chunker *chunker, ms_chunk *chunk, ms_error *error)
{
    const ms_chunking *rules = &chunker->rules;
    ms_sequences_truncate(&chunk->sequences, 0);
    chunk->labels.list.count = chunk->labels.text.count = chunk->bases = 0;
    chunk->unfinished = false;
    MS_TRY(open_record(chunker, error));
    chunk->offset = chunker->offset;
    chunk->context = chunker->context;
    chunk->continued = chunker->continued;
    while (!chunker->ended) {
        MS_TRY(add_record(chunker, chunk, error));
        if (chunk->unfinished)
            break;
        MS_TRY(open_record(chunker, error));
        if (chunk->bases >= rules->most_bases || chunk->labels.list.count >= rules->most_records ||
            chunk->labels.text.count > rules->most_bases + (1 << 20) ||
            (rules->needs_context && chunker->context.length > 0))
            break;
    }
    return MS_OK;
}
