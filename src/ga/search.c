#include "ga/search.h"

#include "base/clock.h"
#include "ga/likeness.h"
#include "ga/operators.h"

#include <math.h>

enum { FORESEEN_GENERATIONS = 100, FOUNDER_STEPS = 3 };

/* Generations without a gain that end a search. A random start may wander before it climbs. */
enum { PATIENCE = 6, LIKELIHOOD_PATIENCE = 12, RANDOM_PATIENCE_FACTOR = 3 };

/* The likelihood is cheap and has many local peaks, so it starts from more founders. */
enum { LIKELIHOOD_BROODS = 4, SHORTEST_WINDOW = 8, WINDOW_LENGTHS = 16 };

/* The least gain that counts: in the area, or in nats and as a share of the evidence. */
static const double LEAST_GAIN = 0.001, LEAST_NATS = 0.1;

/* The cosine to its start that a refined matrix keeps. */
static const double LEAST_KINSHIP = 0.7;

/* In nats. */
static const double FOUNDER_COLUMN_COST = 0.1;

void ms_searcher_free(ms_searcher *searcher)
{
    ms_judge_free(&searcher->judge);
    ms_population_free(searcher->population);
    ms_seeds_free(&searcher->seeds);
}

/* A stretch of a positive: in a small input, a site is a better lead than any word count. */
static void copy_window(ms_candidate *founder, const ms_sample *sample, const ms_bounds *bounds,
                        ms_random *random)
{
    const int64_t record = ms_random_below(random, sample->positives);
    const int64_t length = ms_record_length(&sample->sequences, record);
    const int64_t wanted = SHORTEST_WINDOW + ms_random_below(random, WINDOW_LENGTHS);
    const int64_t width = MS_MIN(wanted, length);
    const int64_t start = ms_random_below(random, length - width + 1);
    ms_candidate_from_word(founder, ms_record_codes(&sample->sequences, record) + start, (int)width,
                           bounds);
}

static void make_founder(const ms_searcher *searcher, const ms_search_plan *plan, int number,
                         ms_random *random, ms_candidate *founder)
{
    const ms_bounds *bounds = &searcher->judge.bounds;
    if (plan->init == MS_FROM_RANDOM) {
        ms_randomise(founder, bounds, random);
    } else if (number < searcher->seeds.list.count) {
        const ms_seed *seed = &searcher->seeds.list.at[number];
        ms_candidate_from_word(founder, seed->codes, seed->length, bounds);
    } else {
        copy_window(founder, searcher->judge.sample, bounds, random);
    }
}

/* A raw founder's fitness says little of where it leads, so each takes a few steps before it has
 * to compete. */
static ms_status raise_founders(ms_judge *judge, ms_brood brood, int steps, ms_error *error)
{
    MS_TRY(ms_judge_brood(judge, brood, error));
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < brood.count; i++) {
            ms_candidate child;
            const ms_frame frame =
                step == 0 ? ms_frame_informative(brood.at[i], &judge->bounds, FOUNDER_COLUMN_COST)
                          : (ms_frame){0, brood.at[i]->width};
            ms_inherit(&child, brood.at[i], frame, 1, &judge->bounds);
            ms_candidate_copy(brood.at[i], &child);
        }
        MS_TRY(ms_judge_brood(judge, brood, error));
    }
    return MS_OK;
}

static ms_status found_population(ms_searcher *searcher, const ms_search_plan *plan,
                                  ms_random *random, ms_error *error)
{
    ms_judge *judge = &searcher->judge;
    if (plan->start) {
        const ms_brood brood = {ms_population_ask(searcher->population).at, 1};
        ms_candidate_copy(brood.at[0], plan->start);
        MS_TRY(ms_judge_brood(judge, brood, error));
        ms_population_tell(searcher->population, 1);
        return MS_OK;
    }
    const int broods = plan->fitness == MS_LIKELIHOOD ? LIKELIHOOD_BROODS : 1;
    if (plan->init == MS_FROM_WORDS)
        MS_TRY(ms_seeds_find(&searcher->seeds, judge->sample, &judge->bounds,
                             (broods + 1) / 2 * plan->population, judge->pool, error));
    for (int round = 0; round < broods; round++) {
        const ms_brood brood = ms_population_ask(searcher->population);
        for (int i = 0; i < brood.count; i++)
            make_founder(searcher, plan, round * brood.count + i, random, brood.at[i]);
        const int steps = plan->operators == MS_GENETIC_OPERATORS ? 0 : FOUNDER_STEPS;
        MS_TRY(raise_founders(judge, brood, steps, error));
        ms_population_tell(searcher->population, brood.count);
    }
    return MS_OK;
}

/* A search from a start refines it, and must not wander off to a stronger motif. */
static void replace_strays(const ms_searcher *searcher, const ms_candidate *start, ms_brood brood)
{
    const ms_bounds *bounds = &searcher->judge.bounds;
    ms_sketch anchor, sketch;
    ms_sketch_make(&anchor, start, bounds->b0);
    for (int i = 0; i < brood.count; i++) {
        ms_sketch_make(&sketch, brood.at[i], bounds->b0);
        if (ms_sketch_compare(&anchor, &sketch, bounds->strands).cosine < LEAST_KINSHIP)
            ms_candidate_copy(brood.at[i], ms_population_best(searcher->population));
    }
}

static ms_status advance(ms_searcher *searcher, const ms_search_plan *plan, ms_error *error)
{
    const ms_brood brood = ms_population_ask(searcher->population);
    if (plan->start)
        replace_strays(searcher, plan->start, brood);
    MS_TRY(ms_judge_brood(&searcher->judge, brood, error));
    ms_population_tell(searcher->population, brood.count);
    return MS_OK;
}

/* The last generation that brought a gain worth having, and the best fitness then. */
typedef struct {
    int64_t generation;
    double fitness;
} milestone;

static bool is_over(const ms_search_plan *plan, const ms_generation *now, milestone *last)
{
    if (plan->generations != MS_UNTIL_CONVERGED)
        return now->number >= plan->generations;
    const bool likelihood = plan->fitness == MS_LIKELIHOOD;
    const double gain = likelihood ? LEAST_NATS + LEAST_GAIN * fabs(now->best) : LEAST_GAIN;
    if (now->best > last->fitness + gain)
        *last = (milestone){now->number, now->best};
    int patience = likelihood ? LIKELIHOOD_PATIENCE : PATIENCE;
    if (plan->init == MS_FROM_RANDOM && !plan->start)
        patience *= RANDOM_PATIENCE_FACTOR;
    return now->number >= MS_MIN(last->generation + patience, MS_MOST_GENERATIONS);
}

ms_status ms_search(ms_searcher *searcher, const ms_search_plan *plan, ms_sample *sample,
                    ms_random *random, ms_candidate *winner, ms_error *error)
{
    ms_population *population = searcher->population;
    double began = ms_now();
    MS_TRY(ms_judge_load(&searcher->judge, sample, plan->fitness, plan->population, error));
    ms_population_restart(population, plan->population, &searcher->judge.bounds, plan->operators,
                          (ms_random){ms_random_bits(random)});
    ms_engine_foresee(searcher->judge.engine,
                      (double)MS_MAX(plan->generations, FORESEEN_GENERATIONS), 1);
    MS_TRY(found_population(searcher, plan, random, error));
    milestone last = {0, -INFINITY};
    for (int64_t number = 0;; number++) {
        const ms_candidate *best = ms_population_best(population);
        const ms_generation now = {number,
                                   best->fitness,
                                   ms_population_mean_fitness(population),
                                   best->width,
                                   ms_population_niches(population),
                                   ms_now() - began};
        if (plan->observe)
            MS_TRY(plan->observe(plan->context, &now, error));
        if (is_over(plan, &now, &last))
            break;
        began = ms_now();
        MS_TRY(advance(searcher, plan, error));
    }
    *winner = *ms_population_best(population);
    return MS_OK;
}
