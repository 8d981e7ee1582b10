/* A whole discovery run on sequences in memory: several searches, a test of each motif, and a last
 * fit to all of the input. */
#ifndef MS_GA_DISCOVERY_H
#define MS_GA_DISCOVERY_H

#include "ga/search.h"
#include "ga/significance.h"

enum {
    MS_DEFAULT_MOTIFS = 3,
    MS_DEFAULT_NARROWEST = 6,
    MS_DEFAULT_NARROWEST_RNA = 4,
    MS_DEFAULT_WIDEST = 30,
    MS_DEFAULT_POPULATION = 32,
    MS_PLACE_BINS = 20
};

/* The limits of the options. */
enum {
    MS_MOST_DISCOVERED = 100,
    MS_NARROWEST = 3,
    MS_LARGEST_POPULATION = 10000,
    MS_MOST_FIXED_GENERATIONS = 1000000
};

#define MS_SIGNIFICANCE_LEVEL 0.05

typedef enum {
    MS_FITNESS_BY_INPUT,
    MS_FITNESS_DISCRIMINATIVE,
    MS_FITNESS_LIKELIHOOD
} ms_fitness_choice;

typedef struct {
    motifscan_stage stage;
    int number, count; /* which of the stage's searches, from 1 */
    const ms_generation *generation;
    const ms_candidate *best;
} ms_discovery_progress;

typedef struct {
    int motifs;
    int narrowest, widest;
    int strands;
    int population;
    int64_t generations; /* of each search, or MS_UNTIL_CONVERGED */
    uint64_t seed;
    ms_fitness_choice fitness;
    ms_init init;
    ms_operators operators;
    const ms_motifs *start; /* matrices to refine, one for each motif, or NULL */
    ms_warner warner;
    /* Called after every generation, and cancels the run by giving false. May be NULL. */
    bool (*progress)(void *context, const ms_discovery_progress *progress);
    void *context;
} ms_discovery_options;

typedef struct {
    ms_candidate motif; /* after the last fit */
    int32_t threshold;  /* the fixed score under b0 from which a window is a site */
    int search;         /* the search that found it, from 0 */
    double fitness;     /* at the end of that search */
    double log_p;       /* natural, and corrected for the number of motifs */
    ms_trial trial;     /* where sequences were held out */
    int64_t sequences;  /* that have a site */
    /* Where their best sites lie, from the sequences' starts to their ends. */
    int64_t places[MS_PLACE_BINS];
    MS_ARRAY(ms_generation) history;
} ms_finding;

/* A zeroed one is empty. */
typedef struct {
    MS_ARRAY(ms_finding) findings; /* the best first */
    ms_fitness fitness;
    ms_bounds bounds;
    int order;             /* of the background in the fitness */
    int64_t sequences;     /* as searched: long ones are cut, and those without a window left out */
    int64_t controls;      /* likewise; 0 where shuffles stood in */
    int64_t held_out;      /* of the sequences */
    int shuffled_searches; /* that gave the p-values, where none were held out */
} ms_discovery;

ms_discovery_options ms_discovery_defaults(void);

/* `controls` and `pool` may be NULL. The result depends on neither the device nor the pool. Free it
 * even if this fails. */
ms_status ms_discover(const ms_discovery_options *options, const ms_sequences *positives,
                      const ms_sequences *controls, ms_device *device, ms_pool *pool,
                      ms_discovery *discovery, ms_error *error);
void ms_discovery_free(ms_discovery *discovery);

/* Appends a finding as counts, with the ID motif-N and its consensus for a name. */
ms_status ms_discovery_add_motif(const ms_discovery *discovery, int64_t index, bool rna,
                                 ms_motifs *motifs, ms_error *error);

static inline bool ms_finding_is_significant(const ms_finding *finding)
{
    return finding->log_p <= log(MS_SIGNIFICANCE_LEVEL) + 1e-12;
}

static inline double ms_finding_min_score(const ms_finding *finding)
{
    return (double)finding->threshold / MS_UNITS_PER_NAT;
}

#endif
