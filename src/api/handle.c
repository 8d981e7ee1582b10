/* A handle's life, and its sequences. */
#include "api/handle.h"

#include "sequence/background_file.h"
#include "sequence/collect.h"

#include <string.h>

static ms_status start(motifscan_handle *handle, const motifscan_options *options, ms_error *error)
{
    handle->strands = options->strands;
    handle->skip_masked = options->skip_masked != 0;
    handle->warner = (ms_warner){options->warn, options->warn_context};
    if (options->background && strcmp(options->background, "input") == 0)
        return MS_FAIL(error, ARGUMENT,
                       "a handle's background cannot be \"input\"; give frequencies, or a file "
                       "from 'motifscan background'");
    MS_TRY(ms_background_parse(&handle->background, options->background, options->strands,
                               &handle->warner, error));
    MS_TRY(ms_pool_create(options->threads, &handle->pool, error));
    MS_TRY(ms_device_open(options->device, &handle->warner, &handle->device, error));
    return ms_engine_create(handle->device, handle->pool, &handle->engine, error);
}

motifscan_status motifscan_create(const motifscan_options *options, motifscan_handle **handle,
                                  motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    *handle = NULL;
    motifscan_options taken;
    motifscan_handle *made;
    MS_TRY(ms_options_take(&taken, options, error));
    MS_TRY(MS_NEW(made, 1, error));
    const ms_status status = start(made, &taken, error);
    if (status == MS_OK)
        *handle = made;
    else
        motifscan_free(made);
    return status;
}

void motifscan_free(motifscan_handle *handle)
{
    if (!handle)
        return;
    ms_engine_free(handle->engine);
    ms_device_close(handle->device);
    ms_pool_free(handle->pool);
    ms_background_free(&handle->background);
    ms_sequences_free(&handle->sequences);
    ms_thetas_free(&handle->thetas);
    ms_fixed_tables_free(&handle->fixed_tables);
    ms_float_tables_free(&handle->float_tables);
    free(handle->best.at);
    free(handle->unfit.at);
    free(handle);
}

/* Keeps the records that a call added, or drops them if it failed. */
static ms_status settle(motifscan_handle *handle, int64_t records_before, ms_status status)
{
    ms_sequences *sequences = &handle->sequences;
    const int64_t laid = status != MS_OK && handle->own_background ? sequences->inverse.count : 0;
    ms_sequences_truncate(sequences, status == MS_OK ? ms_record_count(sequences) : records_before);
    sequences->inverse.count = sequences->term_sums.count = laid;
    handle->own_background = laid > 0;
    handle->loaded = false;
    return status;
}

motifscan_status motifscan_add_file(motifscan_handle *handle, const char *path,
                                    motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    MS_REQUIRE(path, error);
    const ms_source_options options = {.paths = &path,
                                       .path_count = 1,
                                       .skip_masked = handle->skip_masked,
                                       .threads = 1,
                                       .warner = handle->warner};
    const int64_t before = ms_record_count(&handle->sequences);
    ms_source *source;
    MS_TRY(ms_source_open(&options, &source, error));
    const ms_status status = ms_source_collect(source, &handle->sequences, NULL, error);
    ms_source_close(source);
    return settle(handle, before, status);
}

static ms_status add_rows(ms_sequences *sequences, const uint8_t *const *rows,
                          const int64_t *lengths, int64_t count, ms_error *error)
{
    for (int64_t i = 0; i < count; i++) {
        if (lengths[i] < 0 || lengths[i] >= (int64_t)1 << (MS_PLACE_BITS - 1) ||
            (lengths[i] > 0 && !rows[i]))
            return MS_FAIL(error, ARGUMENT,
                           "sequence %lld is NULL, or its length of %lld is out of range",
                           (long long)i, (long long)lengths[i]);
        MS_TRY(ms_sequences_add(sequences, rows[i], lengths[i], error));
    }
    return MS_OK;
}

motifscan_status motifscan_add_codes(motifscan_handle *handle, const uint8_t *const *rows,
                                     const int64_t *lengths, int64_t count, motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    if (count <= 0)
        return count == 0 ? MS_OK : MS_FAIL(error, ARGUMENT, "the count of sequences is negative");
    MS_REQUIRE(rows, error);
    MS_REQUIRE(lengths, error);
    const int64_t before = ms_record_count(&handle->sequences);
    return settle(handle, before, add_rows(&handle->sequences, rows, lengths, count, error));
}

void motifscan_clear(motifscan_handle *handle)
{
    if (!handle)
        return;
    ms_sequences_truncate(&handle->sequences, 0);
    handle->own_background = handle->loaded = false;
}

motifscan_status motifscan_set_background(motifscan_handle *handle, const void *const *rows,
                                          motifscan_real type, motifscan_error *error)
{
    MS_REQUIRE(handle, error);
    MS_REQUIRE(rows, error);
    if (type != MOTIFSCAN_DOUBLE && type != MOTIFSCAN_FLOAT)
        return MS_FAIL(error, ARGUMENT,
                       "the background's type is neither MOTIFSCAN_DOUBLE nor MOTIFSCAN_FLOAT");
    MS_TRY(ms_background_lay_rows(rows, type, &handle->sequences, error));
    handle->own_background = true;
    handle->loaded = false;
    return MS_OK;
}

int64_t motifscan_sequence_count(const motifscan_handle *handle)
{
    return handle ? ms_record_count(&handle->sequences) : 0;
}

int64_t motifscan_sequence_length(const motifscan_handle *handle, int64_t sequence)
{
    return sequence >= 0 && sequence < motifscan_sequence_count(handle)
               ? ms_record_length(&handle->sequences, sequence)
               : -1;
}

ms_status ms_handle_load(motifscan_handle *handle, ms_error *error)
{
    if (handle->loaded)
        return MS_OK;
    if (!handle->own_background) {
        MS_TRY(ms_background_lay_inverse(&handle->background, (ms_context){0}, &handle->sequences,
                                         error));
        MS_TRY(ms_background_lay_terms(&handle->background, (ms_context){0}, &handle->sequences,
                                       error));
    }
    MS_TRY(ms_engine_load(handle->engine, &handle->sequences, error));
    handle->loaded = true;
    return MS_OK;
}
