/* The generation loop: one motif from one sample. */
#ifndef MS_GA_SEARCH_H
#define MS_GA_SEARCH_H

#include "ga/judge.h"
#include "ga/seeds.h"

/* A search that is left to converge ends by MS_MOST_GENERATIONS all the same. */
enum { MS_UNTIL_CONVERGED = -1, MS_MOST_GENERATIONS = 200 };

typedef enum { MS_FROM_WORDS, MS_FROM_RANDOM } ms_init;

/* Generation 0 is the seeded population. */
typedef struct {
    int64_t number;
    double best, mean; /* fitness */
    int width;         /* of the best */
    int niches;
    double seconds; /* that this generation took */
} ms_generation;

typedef struct {
    ms_fitness fitness;
    ms_init init;
    ms_operators operators;
    const ms_candidate *start; /* if not NULL, the only founder */
    int population;
    int64_t generations; /* or MS_UNTIL_CONVERGED */
    /* Told of every generation, and may end the search with an error. May be NULL. */
    ms_status (*observe)(void *context, const ms_generation *generation, ms_error *error);
    void *context;
} ms_search_plan;

/* What searches reuse. Zero it, set up the judge and create a population that is large enough. */
typedef struct {
    ms_judge judge;
    ms_population *population;
    ms_seeds seeds;
} ms_searcher;

void ms_searcher_free(ms_searcher *searcher);

/* The plan's start may be the winner itself. */
ms_status ms_search(ms_searcher *searcher, const ms_search_plan *plan, ms_sample *sample,
                    ms_random *random, ms_candidate *winner, ms_error *error);

#endif
