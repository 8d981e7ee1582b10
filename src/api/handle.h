#ifndef MS_API_HANDLE_H
#define MS_API_HANDLE_H

#include "api/batch.h"
#include "api/owner.h"
#include "backend/engine.h"
#include "sequence/collect.h"

typedef enum {
    MS_MODEL_BACKGROUND, /* the options' */
    MS_OWN_BACKGROUND,   /* the caller's is laid over the sequences */
    MS_STALE_BACKGROUND  /* it was, and then they changed */
} ms_background_state;

struct motifscan_handle {
    int strands;
    bool skip_masked;
    ms_warner warner;
    ms_owner owner;
    ms_background background;
    ms_pool *pool;
    ms_device *device;
    ms_engine *engine;

    ms_sequences sequences;
    ms_labels labels; /* up to the last record from a file; a name of -1 is none */
    ms_background_state background_state;
    bool loaded; /* the engine has seen the sequences as they are */

    /* Kept from call to call, so that a warm one allocates nothing. */
    ms_sequences replacements;
    ms_batch batch;
    MS_ARRAY(ms_best) best;
};

/* How a public call begins: it returns unless this process may use the handle. */
#define MS_ENTER(handle, error)                          \
    do {                                                 \
        MS_REQUIRE(handle, error);                       \
        MS_TRY(ms_owner_check(&(handle)->owner, error)); \
    } while (0)

/* The records that a caller's range, which may be NULL, stands for. */
ms_status ms_handle_range(const motifscan_handle *handle, const motifscan_range *range,
                          ms_range *records, ms_error *error);

/* Lays the background over the sequences and loads them, unless that is done. */
ms_status ms_handle_load(motifscan_handle *handle, ms_error *error);

#endif
