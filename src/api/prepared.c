/* Populations that are prepared once and scored often. */
#include "api/handle.h"
#include "api/motifs.h"

void motifscan_prepared_free(motifscan_prepared *prepared)
{
    if (prepared)
        ms_batch_free(prepared);
    free(prepared);
}

/* Hands the caller what was made, or frees it if that failed. */
static ms_status deliver(ms_batch *made, ms_status status, motifscan_prepared **prepared)
{
    if (status == MS_OK)
        *prepared = made;
    else
        motifscan_prepared_free(made);
    return status;
}

motifscan_status motifscan_prepare(const motifscan_population *population,
                                   motifscan_prepared **prepared, motifscan_error *error)
{
    MS_REQUIRE(prepared, error);
    *prepared = NULL;
    MS_REQUIRE(population, error);
    ms_batch *made, *taken;
    MS_TRY(MS_NEW(made, 1, error));
    ms_status status = ms_batch_take(population, made, NULL, &taken, error);
    if (status == MS_OK && taken != made)
        status = MS_FAIL(error, ARGUMENT, "this population is prepared already");
    return deliver(made, status, prepared);
}

motifscan_status motifscan_prepare_motifs(const motifscan_handle *handle,
                                          const motifscan_motifs *motifs, double pseudocount,
                                          motifscan_prepared **prepared, motifscan_error *error)
{
    MS_REQUIRE(prepared, error);
    *prepared = NULL;
    MS_REQUIRE(handle, error);
    MS_REQUIRE(motifs, error);
    if (!(pseudocount >= 0 && isfinite(pseudocount)))
        return MS_FAIL(error, ARGUMENT, "the pseudocount must be 0 or more, not %g", pseudocount);
    ms_batch *made;
    MS_TRY(MS_NEW(made, 1, error));
    ms_status status = MS_NEW(made->faults.at, motifs->list.count + 1, error);
    if (status == MS_OK)
        status = ms_thetas_from_motifs(&made->thetas, &motifs->list, pseudocount,
                                       handle->background.b0, error);
    return deliver(made, status, prepared);
}
