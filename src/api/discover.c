/* A whole discovery run on a handle's sequences. */
#include "api/handle.h"
#include "api/motifs.h"
#include "ga/discovery.h"
#include "io/words.h"

#include <string.h>

void motifscan_discover_options_init(motifscan_discover_options *options, size_t size)
{
    const ms_discovery_options search = ms_discovery_defaults();
    const motifscan_discover_options defaults = {.motifs = search.motifs,
                                                 .population = search.population,
                                                 .narrowest = search.narrowest,
                                                 .widest = search.widest,
                                                 .generations = search.generations,
                                                 .seed = search.seed,
                                                 .fitness = "auto",
                                                 .init = "words"};
    ms_struct_give(options, size, &defaults, sizeof defaults);
}

static bool relay_generation(void *context, const ms_discovery_progress *progress)
{
    const motifscan_discover_options *options = context;
    const motifscan_generation generation = {.stage = progress->stage,
                                             .search = progress->number,
                                             .searches = progress->count,
                                             .width = progress->best->width,
                                             .theta = progress->best->theta[0],
                                             .number = progress->generation->number,
                                             .best = progress->generation->best,
                                             .mean = progress->generation->mean};
    return options->on_generation(options->context, &generation) == 0;
}

static ms_status take_search(motifscan_discover_options *own, ms_discovery_options *search,
                             ms_error *error)
{
    int fitness, init;
    const int64_t motifs = own->start ? own->start->list.count : own->motifs;
    MS_TRY(ms_check_range("the number of motifs", motifs, 1, MS_MOST_DISCOVERED, error));
    MS_TRY(ms_check_range("population", own->population, 2, MS_LARGEST_POPULATION, error));
    MS_TRY(ms_check_range("narrowest", own->narrowest, MS_NARROWEST, MS_MAX_WIDTH, error));
    MS_TRY(ms_check_range("widest", own->widest, own->narrowest, MS_MAX_WIDTH, error));
    MS_TRY(ms_check_range("generations", own->generations, MS_UNTIL_CONVERGED,
                          MS_MOST_FIXED_GENERATIONS, error));
    MS_TRY(
        ms_choose_word("fitness", own->fitness, "auto|discriminative|likelihood", &fitness, error));
    MS_TRY(ms_choose_word("init", own->init, "words|random", &init, error));
    *search = (ms_discovery_options){.motifs = (int)motifs,
                                     .narrowest = own->narrowest,
                                     .widest = own->widest,
                                     .population = own->population,
                                     .generations = own->generations,
                                     .seed = own->seed,
                                     .fitness = (ms_fitness_choice)fitness,
                                     .init = (ms_init)init,
                                     .start = own->start ? &own->start->list : NULL,
                                     .progress = own->on_generation ? relay_generation : NULL,
                                     .context = own};
    return MS_OK;
}

static ms_status report(const motifscan_discover_options *options, const ms_discovery *discovery,
                        ms_motifs *found, ms_error *error)
{
    for (int64_t i = 0; i < discovery->findings.count; i++) {
        const ms_finding *finding = &discovery->findings.at[i];
        motifscan_finding facts = {.motif = found->count,
                                   .sequences = finding->sequences,
                                   .fitness = finding->fitness,
                                   .p_value = exp(finding->log_p),
                                   .log_p_value = finding->log_p,
                                   .min_score = ms_finding_min_score(finding)};
        memcpy(facts.background, discovery->bounds.b0, sizeof facts.background);
        MS_TRY(ms_discovery_add_motif(discovery, i, false, found, error));
        if (options->on_finding && options->on_finding(options->context, &facts) != 0)
            return MS_FAIL(error, CANCELLED, "discovery was cancelled");
    }
    return MS_OK;
}

/* `sets` are the positives and the controls. */
static ms_status run(motifscan_handle *handle, motifscan_discover_options *options,
                     ms_sequences sets[2], ms_discovery *discovery, ms_error *error)
{
    const ms_sequences *all = &handle->sequences;
    const int64_t count = ms_record_count(all);
    ms_discovery_options search;
    MS_TRY(take_search(options, &search, error));
    MS_TRY(ms_check_range("positives", options->positives, 0, count, error));
    search.strands = handle->strands;
    search.warner = handle->warner;
    if (options->positives == 0 || options->positives == count)
        return ms_discover(&search, all, NULL, handle->device, handle->pool, discovery, error);
    MS_TRY(ms_sequences_append(&sets[0], all, (ms_range){0, options->positives}, error));
    MS_TRY(ms_sequences_append(&sets[1], all,
                               (ms_range){options->positives, count - options->positives}, error));
    return ms_discover(&search, &sets[0], &sets[1], handle->device, handle->pool, discovery, error);
}

motifscan_status motifscan_discover(motifscan_handle *handle,
                                    const motifscan_discover_options *options,
                                    motifscan_motifs *found, motifscan_error *error)
{
    MS_ENTER(handle, error);
    MS_REQUIRE(found, error);
    motifscan_discover_options own;
    motifscan_discover_options_init(&own, sizeof own);
    if (options)
        MS_TRY(ms_struct_take(&own, sizeof own, options, "motifscan_discover_options", error));
    const int64_t before = found->list.count;
    ms_sequences sets[2] = {0};
    ms_discovery discovery = {0};
    ms_status status = run(handle, &own, sets, &discovery, error);
    if (status == MS_OK)
        status = report(&own, &discovery, &found->list, error);
    ms_discovery_free(&discovery);
    ms_sequences_free(&sets[0]);
    ms_sequences_free(&sets[1]);
    if (status != MS_OK)
        ms_motifs_truncate(&found->list, before);
    return status;
}
