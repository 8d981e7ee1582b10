#include "ga/judge.h"

#include "ga/contrast.h"
#include "ga/ranking.h"

/* A batch is cut to hold this many results, but never below what keeps many cores busy. */
enum { MOST_RESULTS = 1 << 23, SMALLEST_BATCH = 16, FEWEST_SHARED_RESULTS = 1 << 13 };

static ms_sequences *searched(ms_judge *judge)
{
    return judge->fitness == MS_LIKELIHOOD ? &judge->likelihood.segments
                                           : &judge->sample->sequences;
}

static int batch_size(ms_judge *judge)
{
    return (int)MS_MAX(MOST_RESULTS / ms_record_count(searched(judge)), SMALLEST_BATCH);
}

ms_status ms_judge_load(ms_judge *judge, ms_sample *sample, ms_fitness fitness, int brood,
                        ms_error *error)
{
    judge->sample = sample;
    judge->fitness = fitness;
    if (fitness == MS_LIKELIHOOD)
        MS_TRY(ms_likelihood_load(&judge->likelihood, sample, judge->background, &judge->bounds,
                                  ms_pool_threads(judge->pool), error));
    const int64_t batch = MS_MIN(brood, batch_size(judge));
    const int64_t cells = 4 * batch * judge->bounds.widest;
    MS_TRY(MS_RESERVE(judge->best, batch * ms_record_count(searched(judge)), error));
    MS_TRY(MS_RESERVE(judge->thetas.values, cells, error));
    MS_TRY(MS_RESERVE(judge->tables.storage, cells * judge->bounds.strands, error));
    return ms_engine_load(judge->engine, searched(judge), error);
}

void ms_judge_free(ms_judge *judge)
{
    ms_likelihood_free(&judge->likelihood);
    ms_thetas_free(&judge->thetas);
    ms_fixed_tables_free(&judge->tables);
    free(judge->best.at);
}

static ms_status add_theta(ms_judge *judge, const ms_candidate *candidate, ms_error *error)
{
    return ms_thetas_add_copy(&judge->thetas, candidate->theta, candidate->width, error);
}

static ms_status find_best(ms_judge *judge, ms_error *error)
{
    MS_TRY(ms_fixed_tables_build(&judge->tables, &judge->thetas, judge->bounds.b0,
                                 judge->bounds.strands, judge->pool, error));
    return ms_engine_best(judge->engine, &judge->tables.matrices, ms_all_records(searched(judge)),
                          judge->best.at, error);
}

typedef struct {
    ms_judge *judge;
    ms_candidate **candidates;
} batch_job;

static void judge_task(void *context, int64_t task, int worker)
{
    const batch_job *job = context;
    ms_judge *judge = job->judge;
    const ms_best *best = judge->best.at + task * ms_record_count(searched(judge));
    if (judge->fitness == MS_LIKELIHOOD)
        ms_likelihood_judge(&judge->likelihood, job->candidates[task], best, worker);
    else
        ms_contrast_judge(job->candidates[task], judge->sample, best, judge->bounds.b0);
}

ms_status ms_judge_brood(ms_judge *judge, ms_brood brood, ms_error *error)
{
    for (int first = 0, count; first < brood.count; first += count) {
        count = MS_MIN(batch_size(judge), brood.count - first);
        ms_thetas_clear(&judge->thetas);
        for (int i = 0; i < count; i++)
            MS_TRY(add_theta(judge, brood.at[first + i], error));
        MS_TRY(find_best(judge, error));
        batch_job job = {judge, brood.at + first};
        const bool shared = count * ms_record_count(searched(judge)) >= FEWEST_SHARED_RESULTS;
        ms_pool_run(shared ? judge->pool : NULL, count, judge_task, &job);
    }
    return MS_OK;
}

ms_status ms_judge_best(ms_judge *judge, const ms_candidate *candidate, const ms_best **best,
                        ms_error *error)
{
    ms_thetas_clear(&judge->thetas);
    MS_TRY(add_theta(judge, candidate, error));
    *best = judge->best.at;
    return find_best(judge, error);
}

ms_status ms_judge_threshold(ms_judge *judge, ms_candidate *candidate, int32_t *threshold,
                             ms_error *error)
{
    MS_TRY(ms_judge_brood(judge, (ms_brood){&candidate, 1}, error));
    if (judge->fitness == MS_LIKELIHOOD) {
        *threshold = ms_likelihood_threshold(&judge->likelihood, candidate, judge->best.at);
        candidate->threshold = *threshold;
        return MS_OK;
    }
    ms_ranking ranking;
    ms_ranking_make(&ranking, judge->sample, judge->best.at);
    *threshold = ms_ranking_threshold(&ranking);
    return MS_OK;
}
