/* A caller's population as theta, with the score tables that calls have needed of it. */
#ifndef MS_API_BATCH_H
#define MS_API_BATCH_H

#include "api/structs.h"
#include "motif/matrices.h"

/* What a table was built for. */
typedef struct {
    int strands; /* 0 if there is no table */
    bool scaled, by_position;
    double b0[4];
} ms_table_key;

/* A zeroed one is empty. A bad candidate's theta is flat, so that kernels can take it. */
typedef struct motifscan_prepared {
    ms_thetas thetas;
    MS_ARRAY(uint8_t) faults; /* for each candidate, of the kinds below */
    ms_thetas scaled;         /* with columns that sum to 1, when fitness has needed them */
    ms_fixed_tables fixed_tables;
    ms_float_tables float_tables;
    ms_table_key fixed_key, float_key;
} ms_batch;

enum { MS_BAD_GENE = 1, MS_EMPTY_COLUMN = 2 };

/* Points *batch at the population's prepared batch, or else reads it into `own`. `pool` may be
 * NULL.
 */
ms_status ms_batch_take(const motifscan_population *population, ms_batch *own, ms_pool *pool,
                        ms_batch **batch, ms_error *error);
void ms_batch_free(ms_batch *batch);

static inline int64_t ms_batch_count(const ms_batch *batch)
{
    return ms_theta_count(&batch->thetas);
}

static inline bool ms_batch_is_bad(const ms_batch *batch, int64_t candidate)
{
    return batch->faults.at[candidate] & MS_BAD_GENE;
}

/* These build the tables unless they are there. `b0` is NULL where the background goes by position.
 */
ms_status ms_batch_fix(ms_batch *batch, const double b0[4], int strands, bool scaled, ms_pool *pool,
                       ms_error *error);
ms_status ms_batch_float(ms_batch *batch, const double *b0, int strands, ms_error *error);

#endif
