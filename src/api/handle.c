/* A handle's life, and its background. */
#include "api/handle.h"

#include "api/arrays.h"
#include "sequence/background_file.h"

#include <string.h>

static ms_status start(motifscan_handle *handle, const motifscan_options *options, ms_error *error)
{
    handle->owner = ms_owner_claim();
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
    /* A forked child leaves these alone: it would wait for threads that it does not have. */
    if (ms_owner_is_here(&handle->owner)) {
        ms_engine_free(handle->engine);
        ms_device_close(handle->device);
        ms_pool_free(handle->pool);
    }
    ms_owner_release(&handle->owner);
    ms_background_free(&handle->background);
    ms_sequences_free(&handle->sequences);
    ms_sequences_free(&handle->replacements);
    ms_labels_free(&handle->labels);
    ms_batch_free(&handle->batch);
    free(handle->best.at);
    free(handle);
}

const char *motifscan_device_name(motifscan_handle *handle)
{
    return handle ? ms_device_describe(handle->device) : NULL;
}

motifscan_status motifscan_set_background(motifscan_handle *handle, const void *const *rows,
                                          motifscan_type type, motifscan_error *error)
{
    MS_ENTER(handle, error);
    if (rows) {
        MS_TRY(ms_check_real(type, "background", error));
        MS_TRY(ms_background_lay_rows(rows, type, &handle->sequences, error));
    } else {
        ms_sequences_truncate(&handle->sequences, ms_record_count(&handle->sequences));
    }
    handle->background_state = rows ? MS_OWN_BACKGROUND : MS_MODEL_BACKGROUND;
    handle->loaded = false;
    return MS_OK;
}

ms_status ms_handle_range(const motifscan_handle *handle, const motifscan_range *range,
                          ms_range *records, ms_error *error)
{
    const int64_t count = ms_record_count(&handle->sequences);
    *records = range ? *range : (ms_range){0, count};
    if (records->first >= 0 && records->count >= 0 && records->count <= count - records->first)
        return MS_OK;
    return MS_FAIL(error, ARGUMENT,
                   "the range has %lld sequences from %lld on, but the handle has %lld",
                   (long long)records->count, (long long)records->first, (long long)count);
}

ms_status ms_handle_load(motifscan_handle *handle, ms_error *error)
{
    if (handle->loaded)
        return MS_OK;
    if (handle->background_state == MS_STALE_BACKGROUND)
        return MS_FAIL(error, ARGUMENT,
                       "the sequences have changed since their background was set; set it again, "
                       "or set none");
    if (handle->background_state == MS_MODEL_BACKGROUND) {
        MS_TRY(ms_background_lay_inverse(&handle->background, (ms_context){0}, &handle->sequences,
                                         error));
        MS_TRY(ms_background_lay_terms(&handle->background, (ms_context){0}, &handle->sequences,
                                       error));
    }
    MS_TRY(ms_engine_load(handle->engine, &handle->sequences, error));
    handle->loaded = true;
    return MS_OK;
}
