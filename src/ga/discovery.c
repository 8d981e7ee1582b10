#include "ga/discovery.h"

#include "ga/corpus.h"
#include "ga/erase.h"
#include "ga/operators.h"
#include "sequence/shuffle.h"

#include <stdio.h>
#include <string.h>

enum {
    FITTING_POPULATION = 8,
    MOST_SHUFFLED_SEARCHES = 39, /* the least p-value is then 0.025 */
    ENOUGH_DEFEATS = 4
};

/* How many shuffles each stage would like as controls. */
enum { SEARCH_CONTROLS = 2500, TEST_CONTROLS = 5000, FIT_CONTROLS = 12000 };

/* More would hardly change a search's steps, and counting is most of the host's work. Records are
 * in random order, and the last fit counts them all. */
enum { SEARCH_TALLIED = 16000 };

/* A model learnt from fewer bases than this would take in the motif itself. */
enum { BASES_FOR_ORDER_1 = 5000, BASES_FOR_ORDER_2 = 50000 };

typedef struct {
    const ms_discovery_options *options;
    ms_device *device;
    ms_pool *pool;
    ms_discovery *discovery;
    ms_random random;
    ms_background background;
    ms_corpus input, erased; /* the second loses each motif's sites as it is found */
    ms_sample sample, spare;
    ms_searcher searcher;
    ms_discovery_progress progress;
} discovery_run;

ms_discovery_options ms_discovery_defaults(void)
{
    return (ms_discovery_options){.motifs = MS_DEFAULT_MOTIFS,
                                  .narrowest = MS_DEFAULT_NARROWEST,
                                  .widest = MS_DEFAULT_WIDEST,
                                  .strands = 2,
                                  .population = MS_DEFAULT_POPULATION,
                                  .generations = MS_UNTIL_CONVERGED,
                                  .seed = 1};
}

/* ---- Setting up ---- */

static ms_fitness choose_fitness(const discovery_run *run)
{
    if (run->options->fitness != MS_FITNESS_BY_INPUT)
        return run->options->fitness == MS_FITNESS_LIKELIHOOD ? MS_LIKELIHOOD : MS_DISCRIMINATIVE;
    const bool small = run->input.held_out[MS_POSITIVES] == 0;
    return small && !ms_corpus_has_controls(&run->input) ? MS_LIKELIHOOD : MS_DISCRIMINATIVE;
}

/* Shuffles keep dinucleotides, so a model of a higher order than 1 needs real controls. */
static ms_status estimate_background(discovery_run *run, ms_error *error)
{
    const bool controlled = ms_corpus_has_controls(&run->input);
    const ms_sequences *source = &run->input.sets[controlled ? MS_CONTROLS : MS_POSITIVES];
    ms_context context = {0};
    run->discovery->order = (source->codes.count >= BASES_FOR_ORDER_1) +
                            (controlled && source->codes.count >= BASES_FOR_ORDER_2);
    MS_TRY(ms_background_start(&run->background, run->discovery->order, error));
    ms_background_count(&run->background, source->codes.at, source->codes.count, &context);
    MS_TRY(ms_background_estimate(&run->background, run->options->strands, error));
    memcpy(run->discovery->bounds.b0, run->background.b0, sizeof run->background.b0);
    return MS_OK;
}

static ms_status set_up(discovery_run *run, ms_error *error)
{
    const ms_discovery_options *options = run->options;
    ms_discovery *discovery = run->discovery;
    discovery->sequences = ms_record_count(&run->input.sets[MS_POSITIVES]);
    discovery->controls = ms_record_count(&run->input.sets[MS_CONTROLS]);
    discovery->held_out = run->input.held_out[MS_POSITIVES];
    discovery->fitness = choose_fitness(run);
    discovery->bounds = (ms_bounds){options->narrowest,
                                    MS_MIN(options->widest, run->input.longest),
                                    options->strands,
                                    {0.25, 0.25, 0.25, 0.25}};
    if (discovery->fitness == MS_LIKELIHOOD)
        MS_TRY(estimate_background(run, error));

    const int64_t motifs = options->start ? options->start->count : options->motifs;
    MS_TRY(MS_NEW(discovery->findings.at, motifs, error));
    discovery->findings.count = discovery->findings.capacity = motifs;
    run->searcher.judge =
        (ms_judge){.pool = run->pool, .background = &run->background, .bounds = discovery->bounds};
    MS_TRY(ms_engine_create(run->device, run->pool, &run->searcher.judge.engine, error));
    return ms_population_create(options->population, &run->searcher.population, error);
}

/* ---- Searching ---- */

static ms_status observe(void *context, const ms_generation *generation, ms_error *error)
{
    discovery_run *run = context;
    if (run->progress.stage == MOTIFSCAN_SEARCHING)
        MS_TRY_APPEND(run->discovery->findings.at[run->progress.number - 1].history, *generation,
                      error);
    run->progress.generation = generation;
    run->progress.best = ms_population_best(run->searcher.population);
    if (run->options->progress && !run->options->progress(run->options->context, &run->progress))
        return MS_FAIL(error, CANCELLED, "discovery was cancelled");
    return MS_OK;
}

static void enter(discovery_run *run, motifscan_stage stage, int64_t index, int64_t count)
{
    run->progress = (ms_discovery_progress){stage, (int)index + 1, (int)count, NULL, NULL};
}

static ms_search_plan plan_of(discovery_run *run)
{
    return (ms_search_plan){.fitness = run->discovery->fitness,
                            .init = run->options->init,
                            .operators = run->options->operators,
                            .population = run->options->population,
                            .generations = run->options->generations,
                            .observe = observe,
                            .context = run};
}

static void adopt(ms_candidate *candidate, const ms_motif *motif, const ms_bounds *bounds)
{
    ms_candidate given = {.width = motif->width};
    ms_motif_theta(motif, MS_DEFAULT_PSEUDOCOUNT, bounds->b0, (double *)given.theta);
    for (int k = 0; k < given.width; k++)
        ms_column_settle(given.theta[k]);
    const int width = (int)ms_clamp(given.width, bounds->narrowest, bounds->widest);
    const int first = width < given.width ? ms_candidate_core(&given, width, bounds->b0)
                                          : (given.width - width) / 2;
    ms_candidate_cut(candidate, &given, first, width, bounds->b0);
}

/* The search for one motif, on the run's sample. */
static ms_status search(discovery_run *run, int64_t index, ms_candidate *winner, ms_error *error)
{
    ms_search_plan plan = plan_of(run);
    run->sample.most_tallied = SEARCH_TALLIED;
    if (run->options->start) {
        adopt(winner, &run->options->start->at[index], &run->discovery->bounds);
        plan.start = winner;
    }
    return ms_search(&run->searcher, &plan, &run->sample, &run->random, winner, error);
}

static ms_status draw(discovery_run *run, const ms_corpus *corpus, ms_part part, int64_t controls,
                      ms_error *error)
{
    return ms_corpus_sample(corpus, part, controls, &run->random, run->pool, &run->sample, error);
}

/* Given matrices are refined each on its own, however alike they are. */
static ms_status erase(discovery_run *run, int64_t index, ms_error *error)
{
    const ms_finding *finding = &run->discovery->findings.at[index];
    if (run->options->start || index + 1 == run->discovery->findings.count)
        return MS_OK;
    for (int kind = 0; kind < 2; kind++)
        MS_TRY(ms_erase_sites(&run->erased.sets[kind], &finding->motif, finding->motif.threshold,
                              &run->discovery->bounds, run->device, run->pool, error));
    return MS_OK;
}

static ms_status find_best_windows(discovery_run *run, const ms_finding *finding,
                                   const ms_best **best, ms_error *error)
{
    MS_TRY(ms_judge_load(&run->searcher.judge, &run->sample, MS_DISCRIMINATIVE, 1, error));
    return ms_judge_best(&run->searcher.judge, &finding->motif, best, error);
}

static ms_status test_on_held_out(discovery_run *run, ms_finding *finding, ms_error *error)
{
    const ms_best *best;
    MS_TRY(draw(run, &run->erased, MS_HELD_OUT, TEST_CONTROLS, error));
    MS_TRY(find_best_windows(run, finding, &best, error));
    ms_trial_hold(&finding->trial, &run->sample, best, finding->threshold);
    finding->log_p = MS_MIN(finding->trial.log_p + log((double)run->discovery->findings.count), 0);
    return MS_OK;
}

static ms_status find_motif(discovery_run *run, int64_t index, ms_error *error)
{
    ms_finding *finding = &run->discovery->findings.at[index];
    finding->search = (int)index;
    MS_TRY(MS_RESERVE(finding->history, MS_MAX(run->options->generations, MS_MOST_GENERATIONS) + 1,
                      error));
    enter(run, MOTIFSCAN_SEARCHING, index, run->discovery->findings.count);
    MS_TRY(draw(run, &run->erased, MS_TRAINING, SEARCH_CONTROLS, error));
    MS_TRY(search(run, index, &finding->motif, error));
    MS_TRY(ms_judge_threshold(&run->searcher.judge, &finding->motif, &finding->threshold, error));
    finding->fitness = finding->motif.fitness;
    if (run->discovery->held_out > 0)
        MS_TRY(test_on_held_out(run, finding, error));
    return erase(run, index, error);
}

/* ---- The test of an input that is too small to split ---- */

/* The input as it might have been without any motif. */
static ms_status draw_null(discovery_run *run, ms_error *error)
{
    if (ms_corpus_has_controls(&run->input) && run->discovery->fitness == MS_DISCRIMINATIVE) {
        MS_TRY(ms_corpus_sample(&run->input, MS_EVERYTHING, 0, &run->random, run->pool, &run->spare,
                                error));
        return ms_sample_relabel(&run->sample, &run->spare, &run->random, error);
    }
    MS_TRY(draw(run, &run->input, MS_EVERYTHING, SEARCH_CONTROLS, error));
    ms_shuffle_records(&run->sample.sequences, (ms_range){0, run->sample.positives}, &run->random,
                       run->pool);
    return MS_OK;
}

static ms_status search_null(discovery_run *run, double *fitness, ms_error *error)
{
    MS_TRY(draw_null(run, error));
    *fitness = -INFINITY;
    for (int64_t i = 0; i < (run->options->start ? run->options->start->count : 1); i++) {
        ms_candidate winner;
        MS_TRY(search(run, i, &winner, error));
        *fitness = MS_MAX(*fitness, winner.fitness);
    }
    return MS_OK;
}

/* Every motif is held against the best that each shuffled input gives, which is the correction for
 * their number. The searches stop once even the best motif has lost often (Besag and Clifford's
 * sequential test). */
static ms_status test_on_shuffles(discovery_run *run, ms_error *error)
{
    ms_discovery *discovery = run->discovery;
    double rivals[MOST_SHUFFLED_SEARCHES], best = -INFINITY;
    for (int64_t i = 0; i < discovery->findings.count; i++)
        best = MS_MAX(best, discovery->findings.at[i].fitness);
    int count = 0;
    for (int defeats = 0; count < MOST_SHUFFLED_SEARCHES && defeats < ENOUGH_DEFEATS; count++) {
        enter(run, MOTIFSCAN_SEARCHING_SHUFFLES, count, MOST_SHUFFLED_SEARCHES);
        MS_TRY(search_null(run, &rivals[count], error));
        defeats += rivals[count] >= best;
    }
    for (int64_t i = 0; i < discovery->findings.count; i++) {
        int defeats = 0;
        for (int rival = 0; rival < count; rival++)
            defeats += rivals[rival] >= discovery->findings.at[i].fitness;
        discovery->findings.at[i].log_p = log((defeats + 1.0) / (count + 1));
    }
    discovery->shuffled_searches = count;
    return MS_OK;
}

/* ---- The last fit ---- */

static int compare_findings(const void *first, const void *second)
{
    const ms_finding *one = first, *other = second;
    if (ms_finding_is_significant(one) != ms_finding_is_significant(other))
        return ms_finding_is_significant(one) ? -1 : 1;
    if (one->fitness != other->fitness)
        return one->fitness > other->fitness ? -1 : 1;
    return one->search - other->search;
}

static ms_status fit(discovery_run *run, int64_t index, ms_error *error)
{
    ms_finding *finding = &run->discovery->findings.at[index];
    ms_search_plan plan = plan_of(run);
    plan.start = &finding->motif;
    plan.population = MS_MIN(plan.population, FITTING_POPULATION);
    plan.generations = plan.generations == 0 ? 0 : MS_UNTIL_CONVERGED;
    enter(run, MOTIFSCAN_FITTING, index, run->discovery->findings.count);
    MS_TRY(draw(run, &run->erased, MS_EVERYTHING, FIT_CONTROLS, error));
    MS_TRY(ms_search(&run->searcher, &plan, &run->sample, &run->random, &finding->motif, error));
    if (plan.fitness == MS_LIKELIHOOD && plan.operators != MS_GENETIC_OPERATORS) {
        /* This fitness depends only on the sites, so theta may have drifted from their counts. */
        const ms_candidate winner = finding->motif;
        ms_inherit(&finding->motif, &winner, (ms_frame){0, winner.width}, 1,
                   &run->discovery->bounds);
    }
    MS_TRY(ms_judge_threshold(&run->searcher.judge, &finding->motif, &finding->threshold, error));
    return erase(run, index, error);
}

static ms_status locate_sites(discovery_run *run, ms_error *error)
{
    const ms_sequences *positives = &run->input.sets[MS_POSITIVES];
    MS_TRY(ms_sample_take(&run->sample, positives, ms_all_records(positives), error));
    for (int64_t i = 0; i < run->discovery->findings.count; i++) {
        ms_finding *finding = &run->discovery->findings.at[i];
        const ms_best *best;
        MS_TRY(find_best_windows(run, finding, &best, error));
        for (int64_t record = 0; record < run->sample.positives; record++) {
            if (!best[record] || ms_best_score(best[record]) < finding->threshold)
                continue;
            const int64_t middle = 2 * ms_best_start(best[record]) + finding->motif.width;
            finding->places[MS_PLACE_BINS * middle / (2 * ms_record_length(positives, record))]++;
            finding->sequences++;
        }
    }
    return MS_OK;
}

/* All tests come before any fit, so that nothing which has seen the held-out sequences shapes a
 * motif that is yet to be tested. */
static ms_status run_stages(discovery_run *run, ms_error *error)
{
    ms_discovery *discovery = run->discovery;
    MS_TRY(set_up(run, error));
    MS_TRY(ms_corpus_copy(&run->erased, &run->input, error));
    for (int64_t i = 0; i < discovery->findings.count; i++)
        MS_TRY(find_motif(run, i, error));
    if (discovery->held_out == 0)
        MS_TRY(test_on_shuffles(run, error));
    qsort(discovery->findings.at, discovery->findings.count, sizeof(ms_finding), compare_findings);
    MS_TRY(ms_corpus_copy(&run->erased, &run->input, error));
    for (int64_t i = 0; i < discovery->findings.count; i++)
        MS_TRY(fit(run, i, error));
    return locate_sites(run, error);
}

ms_status ms_discover(const ms_discovery_options *options, const ms_sequences *positives,
                      const ms_sequences *controls, ms_device *device, ms_pool *pool,
                      ms_discovery *discovery, ms_error *error)
{
    discovery_run run = {.options = options,
                         .device = device,
                         .pool = pool,
                         .discovery = discovery,
                         .random = ms_random_stream(options->seed, 0)};
    ms_status status = ms_corpus_build(&run.input, positives, controls, options->narrowest,
                                       options->seed, &options->warner, error);
    if (status == MS_OK)
        status = run_stages(&run, error);
    ms_engine_free(run.searcher.judge.engine);
    ms_searcher_free(&run.searcher);
    ms_sequences_free(&run.sample.sequences);
    ms_sequences_free(&run.spare.sequences);
    ms_corpus_free(&run.input);
    ms_corpus_free(&run.erased);
    ms_background_free(&run.background);
    return status;
}

void ms_discovery_free(ms_discovery *discovery)
{
    for (int64_t i = 0; i < discovery->findings.count; i++)
        free(discovery->findings.at[i].history.at);
    free(discovery->findings.at);
    *discovery = (ms_discovery){0};
}

ms_status ms_discovery_add_motif(const ms_discovery *discovery, int64_t index, bool rna,
                                 ms_motifs *motifs, ms_error *error)
{
    const ms_candidate *found = &discovery->findings.at[index].motif;
    ms_column counts[MS_MAX_WIDTH];
    char id[32], consensus[MS_MAX_WIDTH + 1];
    for (int i = 0; i < 4 * found->width; i++)
        counts[i / 4][i % 4] = found->theta[i / 4][i % 4] * (double)MS_MAX(found->sites, 1);
    ms_motif_consensus(&(ms_motif){.width = found->width, .counts = counts}, rna, consensus);
    snprintf(id, sizeof id, "motif-%lld", (long long)index + 1);
    return ms_motifs_add(motifs, id, consensus, (const double *)counts, found->width, error);
}
