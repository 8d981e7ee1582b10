#include "ga/population.h"

#include "ga/likeness.h"
#include "ga/operators.h"

#include <math.h>
#include <string.h>

enum { FEWEST_NICHES = 4, TOURNAMENT = 2 };

/* A child draws its share of the local step, and the nats that a column must be worth, between
 * these, so that selection finds the right ones. */
static const double SHORTEST_STEP = 0.4, LONGEST_STEP = 2;
static const double CHEAPEST_COLUMN = 0.003, DEAREST_COLUMN = 0.3;

typedef struct {
    ms_candidate candidate;
    ms_sketch sketch;
    int niche_size; /* members like it, if it leads a niche */
    bool kept;
} individual;

struct ms_population {
    int size, members, niches;
    ms_bounds bounds;
    ms_operators operators;
    ms_random random;
    individual *storage;
    individual **ranking; /* the members, best first, and then the children */
    individual **spare, **leaders;
    ms_candidate **children;
};

ms_status ms_population_create(int size, ms_population **population, ms_error *error)
{
    MS_TRY(MS_NEW(*population, 1, error));
    MS_TRY(MS_NEW((*population)->storage, 2 * (int64_t)size, error));
    MS_TRY(MS_NEW((*population)->ranking, 2 * (int64_t)size, error));
    MS_TRY(MS_NEW((*population)->spare, 2 * (int64_t)size, error));
    MS_TRY(MS_NEW((*population)->leaders, size, error));
    return MS_NEW((*population)->children, size, error);
}

void ms_population_free(ms_population *population)
{
    if (!population)
        return;
    free(population->storage);
    free((void *)population->ranking);
    free((void *)population->spare);
    free((void *)population->leaders);
    free((void *)population->children);
    free(population);
}

void ms_population_restart(ms_population *population, int size, const ms_bounds *bounds,
                           ms_operators operators, ms_random random)
{
    population->size = size;
    population->members = population->niches = 0;
    population->bounds = *bounds;
    population->operators = operators;
    population->random = random;
    for (int i = 0; i < 2 * size; i++)
        population->ranking[i] = &population->storage[i];
}

/* ---- Breeding ---- */

static const ms_candidate *hold_tournament(ms_population *population)
{
    int64_t winner = population->members;
    for (int round = 0; round < TOURNAMENT; round++) {
        const int64_t rival = ms_random_below(&population->random, population->members);
        winner = MS_MIN(winner, rival);
    }
    return &population->ranking[winner]->candidate;
}

/* Uniform in the logarithm. */
static double draw_between(double least, double most, ms_random *random)
{
    return least * pow(most / least, ms_random_unit(random));
}

typedef enum { STEP, REFRAME, RESIZE, SHIFT, MUTATE, CROSS } operation;

/* Each comes as often as it is listed. */
static const operation OPERATIONS[] = {STEP,   STEP,   STEP,  REFRAME, REFRAME, RESIZE,
                                       RESIZE, RESIZE, SHIFT, MUTATE,  CROSS,   CROSS};
static const operation LOCAL_OPERATIONS[] = {STEP, REFRAME};
static const operation GENETIC_OPERATIONS[] = {MUTATE, MUTATE, MUTATE, CROSS, RESIZE, SHIFT};

static operation draw_operation(ms_operators operators, ms_random *random)
{
    if (operators == MS_LOCAL_OPERATORS)
        return LOCAL_OPERATIONS[ms_random_below(random, MS_COUNT_OF(LOCAL_OPERATIONS))];
    if (operators == MS_GENETIC_OPERATORS)
        return GENETIC_OPERATIONS[ms_random_below(random, MS_COUNT_OF(GENETIC_OPERATIONS))];
    return OPERATIONS[ms_random_below(random, MS_COUNT_OF(OPERATIONS))];
}

static void breed(ms_population *population, const ms_candidate *parent, ms_candidate *child)
{
    const ms_bounds *bounds = &population->bounds;
    ms_random *random = &population->random;
    const operation chosen = draw_operation(population->operators, random);
    ms_frame frame = {0, parent->width};
    if (chosen == REFRAME)
        frame = ms_frame_informative(parent, bounds,
                                     draw_between(CHEAPEST_COLUMN, DEAREST_COLUMN, random));
    else if (chosen == RESIZE)
        frame = ms_frame_resized(parent, bounds, random);
    else if (chosen == SHIFT)
        frame = ms_frame_shifted(parent, random);
    const bool steps = population->operators != MS_GENETIC_OPERATORS;
    ms_inherit(child, parent, frame, steps ? draw_between(SHORTEST_STEP, LONGEST_STEP, random) : 0,
               bounds);
    if (chosen == MUTATE)
        ms_mutate(child, random);
    else if (chosen == CROSS)
        ms_cross(child, hold_tournament(population), bounds, random);
}

ms_brood ms_population_ask(ms_population *population)
{
    for (int i = 0; i < population->size; i++) {
        ms_candidate *child = &population->ranking[population->members + i]->candidate;
        if (population->members == 0)
            ms_randomise(child, &population->bounds, &population->random);
        else if (population->operators == MS_LOCAL_OPERATORS)
            breed(population, &population->ranking[i % population->members]->candidate, child);
        else
            breed(population, hold_tournament(population), child);
        memset(child->step, 0, (child->width + 2 * MS_FLANK) * sizeof(ms_column));
        population->children[i] = child;
    }
    return (ms_brood){population->children, population->size};
}

/* ---- Selection ---- */

/* A stable merge sort: qsort may allocate, and orders ties as it likes. */
static void sort_by_fitness(individual **list, individual **spare, int count)
{
    for (int run = 1; run < count; run *= 2) {
        for (int first = 0; first < count; first += 2 * run) {
            const int middle = MS_MIN(first + run, count), end = MS_MIN(middle + run, count);
            for (int i = first, left = first, right = middle; i < end; i++) {
                const bool from_left =
                    right == end || (left < middle && list[left]->candidate.fitness >=
                                                          list[right]->candidate.fitness);
                spare[i] = from_left ? list[left++] : list[right++];
            }
        }
        memcpy((void *)list, (void *)spare, count * sizeof *list);
    }
}

/* Whether the niche of the next best individual, which may be a new one, has room for it. */
static bool admit(ms_population *population, individual *next)
{
    const int room = (int)ms_divide_up(population->size, FEWEST_NICHES);
    for (int i = 0; i < population->niches; i++) {
        individual *leader = population->leaders[i];
        if (ms_sketches_are_alike(&leader->sketch, &next->sketch, population->bounds.strands))
            return leader->niche_size++ < room;
    }
    next->niche_size = 1;
    population->leaders[population->niches++] = next;
    return true;
}

static void select_survivors(ms_population *population, int count)
{
    individual **ranking = population->ranking;
    const int survivors = MS_MIN(count, population->size);
    int kept = 0;
    population->niches = 0;
    for (int i = 0; i < count; i++) {
        const bool twin =
            i > 0 && ranking[i]->candidate.fitness == ranking[i - 1]->candidate.fitness;
        ranking[i]->kept = kept < survivors && !twin && admit(population, ranking[i]);
        kept += ranking[i]->kept;
    }
    for (int i = 0; kept < survivors; i++) {
        kept += !ranking[i]->kept;
        ranking[i]->kept = true;
    }
    for (int i = 0, front = 0, back = survivors; i < count; i++)
        population->spare[ranking[i]->kept ? front++ : back++] = ranking[i];
    memcpy((void *)ranking, (void *)population->spare, count * sizeof *ranking);
    population->members = survivors;
}

/* Each child meets its own parent and no one else. */
static void replace_parents(ms_population *population, int count)
{
    individual **members = population->ranking, **children = members + population->members;
    for (int i = 0; i < count; i++) {
        individual **parent = &members[i % population->members], *child = children[i];
        if (child->candidate.fitness > (*parent)->candidate.fitness) {
            children[i] = *parent;
            *parent = child;
        }
    }
}

void ms_population_tell(ms_population *population, int count)
{
    for (int i = 0; i < count; i++) {
        individual *child = population->ranking[population->members + i];
        ms_sketch_make(&child->sketch, &child->candidate, population->bounds.b0);
    }
    if (population->operators == MS_LOCAL_OPERATORS && population->members > 0) {
        replace_parents(population, count);
        count = 0;
    }
    sort_by_fitness(population->ranking, population->spare, population->members + count);
    select_survivors(population, population->members + count);
}

const ms_candidate *ms_population_best(const ms_population *population)
{
    return &population->ranking[0]->candidate;
}

double ms_population_mean_fitness(const ms_population *population)
{
    double sum = 0;
    for (int i = 0; i < population->members; i++)
        sum += population->ranking[i]->candidate.fitness;
    return sum / population->members;
}

int ms_population_niches(const ms_population *population)
{
    return population->niches;
}
