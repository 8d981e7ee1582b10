/* Adding, replacing and reading a handle's sequences. */
#include "api/arrays.h"
#include "api/handle.h"
#include "sequence/shuffle.h"

#include <string.h>

static void note_change(motifscan_handle *handle)
{
    ms_sequences_truncate(&handle->sequences, ms_record_count(&handle->sequences));
    if (handle->background_state == MS_OWN_BACKGROUND)
        handle->background_state = MS_STALE_BACKGROUND;
    handle->loaded = false;
}

/* Keeps the records that a call added, or drops them if it failed. */
static ms_status settle(motifscan_handle *handle, int64_t records_before, ms_status status)
{
    ms_sequences *sequences = &handle->sequences;
    if (status == MS_OK && ms_record_count(sequences) > records_before) {
        note_change(handle);
        return MS_OK;
    }
    const int64_t laid =
        handle->background_state == MS_OWN_BACKGROUND ? sequences->inverse.count : 0;
    ms_sequences_truncate(sequences, records_before);
    sequences->inverse.count = sequences->term_sums.count = laid;
    handle->labels.list.count = MS_MIN(handle->labels.list.count, records_before);
    handle->loaded = false; /* the padding may be gone */
    return status;
}

motifscan_status motifscan_add_file(motifscan_handle *handle, const char *path,
                                    motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(path, error);
    const ms_source_options options = {.paths = &path,
                                       .path_count = 1,
                                       .skip_masked = handle->skip_masked,
                                       .threads = 1,
                                       .warner = handle->warner};
    const int64_t before = ms_record_count(&handle->sequences);
    while (handle->labels.list.count < before)
        MS_TRY_APPEND(handle->labels.list, (ms_label){.name = -1}, error);
    ms_source *source;
    MS_TRY(ms_source_open(&options, &source, error));
    const ms_status status = ms_source_collect(source, &handle->sequences, &handle->labels, error);
    ms_source_close(source);
    return settle(handle, before, status);
}

motifscan_status motifscan_add_text(motifscan_handle *handle, const char *const *texts,
                                    int64_t count, motifscan_error *error)
{
    MS_ENTER(handle, error);
    const int64_t before = ms_record_count(&handle->sequences);
    return settle(handle, before,
                  ms_encode_texts(texts, count, handle->skip_masked, &handle->sequences, error));
}

motifscan_status motifscan_add_sequences(motifscan_handle *handle,
                                         const motifscan_sequences *sequences,
                                         motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(sequences, error);
    const int64_t before = ms_record_count(&handle->sequences);
    return settle(handle, before,
                  ms_encode_sequences(sequences, handle->skip_masked, &handle->sequences, error));
}

motifscan_status motifscan_add_shuffles(motifscan_handle *handle, const motifscan_range *range,
                                        uint64_t seed, motifscan_error *error)
{
    MS_ENTER(handle, error);
    ms_sequences *sequences = &handle->sequences;
    ms_range records;
    MS_TRY(ms_handle_range(handle, range, &records, error));
    const ms_range added = {ms_record_count(sequences), records.count};
    if (records.count == 0)
        return MS_OK;
    MS_TRY(settle(handle, added.first, ms_sequences_append(sequences, sequences, records, error)));
    ms_random random = ms_random_stream(seed, 0);
    ms_shuffle_records(sequences, added, &random, handle->pool);
    return MS_OK;
}

/* Puts all records of `from` in the place of as many of `to`. */
static ms_status splice(ms_sequences *to, int64_t first, const ms_sequences *from, ms_error *error)
{
    const int64_t after = first + ms_record_count(from);
    const int64_t start = ms_record_start(to, first), end = ms_record_start(to, after);
    const int64_t growth = from->codes.count - (end - start);
    MS_TRY(MS_RESERVE(to->codes, to->codes.count + growth + MS_PADDING, error));
    if (growth != 0) {
        memmove(to->codes.at + end + growth, to->codes.at + end, to->codes.count - end);
        for (int64_t record = after; record < ms_record_count(to); record++)
            to->ends.at[record] += growth;
    }
    memcpy(to->codes.at + start, from->codes.at, from->codes.count);
    for (int64_t record = first; record < after; record++)
        to->ends.at[record] = start + from->ends.at[record - first];
    to->codes.count += growth;
    return MS_OK;
}

motifscan_status motifscan_replace_sequences(motifscan_handle *handle, int64_t first,
                                             const motifscan_sequences *sequences,
                                             motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(sequences, error);
    ms_sequences *replacements = &handle->replacements;
    ms_range records;
    ms_sequences_truncate(replacements, 0);
    MS_TRY(ms_encode_sequences(sequences, handle->skip_masked, replacements, error));
    MS_TRY(ms_handle_range(handle, &(ms_range){first, ms_record_count(replacements)}, &records,
                           error));
    if (records.count == 0)
        return MS_OK;
    MS_TRY(splice(&handle->sequences, first, replacements, error));
    for (int64_t i = first; i < MS_MIN(first + records.count, handle->labels.list.count); i++)
        handle->labels.list.at[i].name = -1;
    note_change(handle);
    return MS_OK;
}

void motifscan_clear(motifscan_handle *handle)
{
    if (!handle)
        return;
    ms_sequences_truncate(&handle->sequences, 0);
    handle->labels.list.count = handle->labels.text.count = 0;
    handle->background_state = MS_MODEL_BACKGROUND;
    handle->loaded = false;
}

int64_t motifscan_sequence_count(const motifscan_handle *handle)
{
    return handle ? ms_record_count(&handle->sequences) : 0;
}

static bool has_sequence(const motifscan_handle *handle, int64_t sequence)
{
    return sequence >= 0 && sequence < motifscan_sequence_count(handle);
}

int64_t motifscan_sequence_length(const motifscan_handle *handle, int64_t sequence)
{
    return has_sequence(handle, sequence) ? ms_record_length(&handle->sequences, sequence) : -1;
}

const char *motifscan_sequence_name(const motifscan_handle *handle, int64_t sequence)
{
    if (!has_sequence(handle, sequence) || sequence >= handle->labels.list.count)
        return NULL;
    const int64_t name = handle->labels.list.at[sequence].name;
    return name < 0 ? NULL : handle->labels.text.at + name;
}

const uint8_t *motifscan_sequence_codes(const motifscan_handle *handle, int64_t sequence)
{
    return has_sequence(handle, sequence) ? ms_record_codes(&handle->sequences, sequence) : NULL;
}
