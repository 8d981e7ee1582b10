#ifndef MS_API_HANDLE_H
#define MS_API_HANDLE_H

#include "api/structs.h"
#include "backend/engine.h"
#include "sequence/background.h"

struct motifscan_handle {
    int strands;
    bool skip_masked;
    ms_warner warner;
    ms_background background;
    ms_pool *pool;
    ms_device *device;
    ms_engine *engine;

    ms_sequences sequences;
    bool own_background; /* the caller's is laid over the sequences */
    bool loaded;         /* the engine has seen the sequences as they are */

    /* A call's population and results, kept so that the next call allocates nothing. */
    ms_thetas thetas;
    ms_fixed_tables fixed_tables;
    ms_float_tables float_tables;
    MS_ARRAY(ms_best) best;
    MS_ARRAY(bool) unfit;
};

/* Lays the background over the sequences and loads them, unless that is done. */
ms_status ms_handle_load(motifscan_handle *handle, ms_error *error);

#endif
