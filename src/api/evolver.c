/* Ask and tell: the genetic algorithm's breeding and selection, under the caller's own fitness. */
#include "api/batch.h"
#include "ga/discovery.h"

#include <string.h>

enum { DEFAULT_POPULATION = 100 };

struct motifscan_evolver {
    ms_population *population;
    ms_brood brood; /* empty between a tell and the next ask */
    bool told;
    motifscan_population children;
    double *genes;
    int32_t *widths;
};

void motifscan_evolver_options_init(motifscan_evolver_options *options, size_t size)
{
    const motifscan_evolver_options defaults = {.population = DEFAULT_POPULATION,
                                                .strands = 2,
                                                .narrowest = MS_DEFAULT_NARROWEST,
                                                .widest = MS_DEFAULT_WIDEST,
                                                .seed = 1};
    ms_struct_give(options, size, &defaults, sizeof defaults);
}

static ms_status adopt(motifscan_evolver *evolver, const motifscan_evolver_options *options,
                       const ms_batch *start, ms_error *error)
{
    if (ms_batch_count(start) > options->population)
        return MS_FAIL(error, ARGUMENT, "%lld matrices to start from do not fit a population of %d",
                       (long long)ms_batch_count(start), options->population);
    for (int i = 0; i < ms_batch_count(start); i++) {
        ms_candidate *child = evolver->brood.at[i];
        child->width = ms_theta_width(&start->thetas, i);
        if (start->faults.at[i] || child->width < options->narrowest ||
            child->width > options->widest)
            return MS_FAIL(error, ARGUMENT,
                           "matrix %d to start from has a bad gene, a column of zeros, or a width "
                           "outside %d to %d",
                           i, options->narrowest, options->widest);
        memcpy(child->theta, ms_theta(&start->thetas, i), child->width * sizeof(ms_column));
        for (int k = 0; k < child->width; k++)
            ms_column_settle(child->theta[k]);
        memset(child->step, 0, sizeof child->step);
    }
    return MS_OK;
}

static ms_status start(motifscan_evolver *evolver, const motifscan_evolver_options *options,
                       ms_error *error)
{
    const ms_bounds bounds = {
        options->narrowest, options->widest, options->strands, {0.25, 0.25, 0.25, 0.25}};
    MS_TRY(MS_NEW(evolver->genes, (int64_t)options->population * options->widest * 4, error));
    MS_TRY(MS_NEW(evolver->widths, options->population, error));
    motifscan_population_init(&evolver->children, sizeof evolver->children, evolver->genes,
                              MOTIFSCAN_DOUBLE, options->population, options->widest);
    evolver->children.widths = evolver->widths;
    MS_TRY(ms_population_create(options->population, &evolver->population, error));
    ms_population_restart(evolver->population, options->population, &bounds, MS_GENETIC_OPERATORS,
                          ms_random_stream(options->seed, 0));
    evolver->brood = ms_population_ask(evolver->population);
    if (!options->start)
        return MS_OK;
    ms_batch own = {0}, *given;
    ms_status status = ms_batch_take(options->start, &own, NULL, &given, error);
    if (status == MS_OK)
        status = adopt(evolver, options, given, error);
    ms_batch_free(&own);
    return status;
}

motifscan_status motifscan_evolver_create(const motifscan_evolver_options *options,
                                          motifscan_evolver **evolver, motifscan_error *error)
{
    MS_REQUIRE(evolver, error);
    *evolver = NULL;
    motifscan_evolver_options own;
    motifscan_evolver_options_init(&own, sizeof own);
    if (options)
        MS_TRY(ms_struct_take(&own, sizeof own, options, "motifscan_evolver_options", error));
    MS_TRY(ms_check_range("population", own.population, 2, MS_LARGEST_POPULATION, error));
    MS_TRY(ms_check_range("strands", own.strands, 1, 2, error));
    MS_TRY(ms_check_range("narrowest", own.narrowest, MS_NARROWEST, MS_MAX_WIDTH, error));
    MS_TRY(ms_check_range("widest", own.widest, own.narrowest, MS_MAX_WIDTH, error));
    motifscan_evolver *made;
    MS_TRY(MS_NEW(made, 1, error));
    const ms_status status = start(made, &own, error);
    if (status == MS_OK)
        *evolver = made;
    else
        motifscan_evolver_free(made);
    return status;
}

void motifscan_evolver_free(motifscan_evolver *evolver)
{
    if (!evolver)
        return;
    ms_population_free(evolver->population);
    free(evolver->genes);
    free(evolver->widths);
    free(evolver);
}

motifscan_status motifscan_ask(motifscan_evolver *evolver, const motifscan_population **children,
                               motifscan_error *error)
{
    MS_REQUIRE(evolver, error);
    MS_REQUIRE(children, error);
    if (evolver->brood.count == 0)
        evolver->brood = ms_population_ask(evolver->population);
    for (int i = 0; i < evolver->brood.count; i++) {
        const ms_candidate *child = evolver->brood.at[i];
        double *genes = evolver->genes + i * evolver->children.candidate_stride;
        evolver->widths[i] = child->width;
        for (int gene = 0; gene < 4 * evolver->children.width; gene++)
            genes[gene] = gene < 4 * child->width ? child->theta[gene / 4][gene % 4] : 0.25;
    }
    *children = &evolver->children;
    return MS_OK;
}

motifscan_status motifscan_tell(motifscan_evolver *evolver, const double *fitness, int64_t count,
                                motifscan_error *error)
{
    MS_REQUIRE(evolver, error);
    MS_REQUIRE(fitness, error);
    if (evolver->brood.count == 0 || evolver->widths[0] == 0)
        return MS_FAIL(error, ARGUMENT, "each tell must follow an ask");
    if (count != evolver->brood.count)
        return MS_FAIL(error, ARGUMENT, "there are %d children, but %lld values of fitness",
                       evolver->brood.count, (long long)count);
    for (int i = 0; i < count; i++)
        evolver->brood.at[i]->fitness = isnan(fitness[i]) ? -INFINITY : fitness[i];
    ms_population_tell(evolver->population, evolver->brood.count);
    evolver->brood.count = 0;
    evolver->told = true;
    return MS_OK;
}

motifscan_status motifscan_evolver_best(const motifscan_evolver *evolver, double *theta,
                                        int32_t *width, double *fitness, motifscan_error *error)
{
    MS_REQUIRE(evolver, error);
    MS_REQUIRE(theta, error);
    MS_REQUIRE(width, error);
    MS_REQUIRE(fitness, error);
    if (!evolver->told)
        return MS_FAIL(error, ARGUMENT, "there is no best matrix before the first tell");
    const ms_candidate *best = ms_population_best(evolver->population);
    memcpy(theta, best->theta, best->width * sizeof(ms_column));
    *width = best->width;
    *fitness = best->fitness;
    return MS_OK;
}
