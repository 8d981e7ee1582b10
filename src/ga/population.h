/* Breeding and selection. A population knows nothing of sequences: it is asked for children,
 * someone judges them, and it is told to go on. It allocates only when it is created. */
#ifndef MS_GA_POPULATION_H
#define MS_GA_POPULATION_H

#include "base/random.h"
#include "ga/candidate.h"

typedef struct ms_population ms_population;

typedef enum {
    MS_ALL_OPERATORS,
    MS_GENETIC_OPERATORS, /* no local step */
    MS_LOCAL_OPERATORS    /* no mutation, crossover or competition: each member climbs alone */
} ms_operators;

/* The children of one generation. They are the population's. */
typedef struct {
    ms_candidate **at;
    int count;
} ms_brood;

ms_status ms_population_create(int size, ms_population **population, ms_error *error);
void ms_population_free(ms_population *population);

/* Empties the population, and sets how many members it will have, up to the size it was made
 * with. */
void ms_population_restart(ms_population *population, int size, const ms_bounds *bounds,
                           ms_operators operators, ms_random random);

/* Children of the members, or random matrices while there are none. The caller may replace any. */
ms_brood ms_population_ask(ms_population *population);

/* Takes the first `count` children back, judged, and selects among them and the members. The best
 * always survives, and no one motif fills the population while there are others. */
void ms_population_tell(ms_population *population, int count);

const ms_candidate *ms_population_best(const ms_population *population);
double ms_population_mean_fitness(const ms_population *population);

/* How many different motifs the members are. */
int ms_population_niches(const ms_population *population);

#endif
