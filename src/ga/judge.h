/* Gives candidates their fitness and their local step, from the windows that the engine finds. One
 * thread works out all of a candidate's figures, so they depend on neither the device, the thread
 * count nor the batch. */
#ifndef MS_GA_JUDGE_H
#define MS_GA_JUDGE_H

#include "backend/engine.h"
#include "ga/likelihood.h"
#include "ga/population.h"

typedef enum { MS_DISCRIMINATIVE, MS_LIKELIHOOD } ms_fitness;

/* Zero it and set the first four. What they point to must outlive it. */
typedef struct {
    ms_engine *engine;
    ms_pool *pool;
    const ms_background *background; /* for the likelihood */
    ms_bounds bounds;

    ms_fitness fitness;
    ms_sample *sample;
    ms_likelihood likelihood;
    ms_thetas thetas;
    ms_fixed_tables tables;
    MS_ARRAY(ms_best) best;
} ms_judge;

/* Takes the sample that candidates are judged on from now, in broods of up to `brood`. */
ms_status ms_judge_load(ms_judge *judge, ms_sample *sample, ms_fitness fitness, int brood,
                        ms_error *error);
void ms_judge_free(ms_judge *judge);

ms_status ms_judge_brood(ms_judge *judge, ms_brood brood, ms_error *error);

/* One candidate's best window in each record of a sample that was loaded as discriminative. They
 * are the judge's, until its next call. */
ms_status ms_judge_best(ms_judge *judge, const ms_candidate *candidate, const ms_best **best,
                        ms_error *error);

/* Judges one candidate, and gives the fixed score under b0 from which its windows are sites. */
ms_status ms_judge_threshold(ms_judge *judge, ms_candidate *candidate, int32_t *threshold,
                             ms_error *error);

#endif
