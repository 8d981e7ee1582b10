#include "ga/likelihood.h"

#include "ga/tally.h"

enum { SEGMENT_STARTS = 32, LOGS_PER_COUNT = 5, FEWEST_SITES = 2 };

/* The Dirichlet prior's weight in a column, in sites. */
static const double PRIOR = 3;

/* In nats. It only sets the order in which sites are tried; the evidence is exact. */
static const double SECOND_SITE_HANDICAP = 2;

/* The fitness of a matrix that finds too few sites. */
static const double NO_EVIDENCE = -1000;

struct ms_placed_site {
    int64_t record;
    int32_t start, score, strand;
    bool is_first; /* in its record, by score */
    int32_t merit; /* its score less the cost of its place */
    float cost;    /* in nats */
};

static ms_status add_segment(ms_likelihood *likelihood, ms_segment place, int64_t length,
                             ms_error *error)
{
    const ms_sequences *whole = &likelihood->sample->sequences;
    ms_sequences *segments = &likelihood->segments;
    const int64_t position = ms_record_start(whole, place.record) + place.start;
    MS_TRY(ms_sequences_add(segments, whole->codes.at + position, length, error));
    MS_TRY_APPEND(likelihood->places, place, error);
    if (whole->term_sums.count == 0)
        return MS_OK;
    /* Only differences within a record matter, so the sums may jump between records. */
    MS_TRY(MS_RESERVE(segments->term_sums, segments->codes.count + MS_PADDING, error));
    uint32_t *sums = segments->term_sums.at + segments->codes.count - (length + 1);
    memcpy(sums, whole->term_sums.at + position, (length + 1) * sizeof *sums);
    memset(sums + length + 1, 0, MS_PADDING * sizeof *sums);
    segments->term_sums.count = segments->codes.count;
    return MS_OK;
}

ms_status ms_likelihood_load(ms_likelihood *likelihood, ms_sample *sample,
                             const ms_background *background, const ms_bounds *bounds, int workers,
                             ms_error *error)
{
    likelihood->sample = sample;
    likelihood->bounds = *bounds;
    likelihood->places.count = 0;
    ms_sequences_truncate(&likelihood->segments, 0);
    MS_TRY(ms_background_lay_terms(background, (ms_context){0}, &sample->sequences, error));
    for (int64_t record = 0; record < sample->positives; record++) {
        const int64_t length = ms_record_length(&sample->sequences, record);
        for (int64_t start = 0, end = -1; end < length; start += SEGMENT_STARTS) {
            end = MS_MIN(start + SEGMENT_STARTS + bounds->widest - 1, length);
            MS_TRY(add_segment(likelihood, (ms_segment){record, start}, end - start, error));
        }
    }
    const int64_t most = likelihood->places.count;
    MS_TRY(MS_RESERVE(likelihood->sites, 2 * most * workers, error));
    MS_TRY(MS_RESERVE(likelihood->logs, LOGS_PER_COUNT * most, error));
    for (int64_t count = 0; count < most; count++) {
        double *logs = likelihood->logs.at + LOGS_PER_COUNT * count;
        for (int base = 0; base < 4; base++)
            logs[base] = log((double)count / bounds->b0[base] + PRIOR);
        logs[4] = log((double)count + PRIOR);
    }
    return MS_OK;
}

void ms_likelihood_free(ms_likelihood *likelihood)
{
    ms_sequences_free(&likelihood->segments);
    free(likelihood->places.at);
    free(likelihood->logs.at);
    free(likelihood->sites.at);
}

/* A stable merge sort, best first: qsort may allocate, and orders ties as it likes. */
static void sort_by_merit(ms_placed_site *list, ms_placed_site *spare, int64_t count)
{
    for (int64_t run = 1; run < count; run *= 2) {
        for (int64_t first = 0; first < count; first += 2 * run) {
            const int64_t middle = MS_MIN(first + run, count), end = MS_MIN(middle + run, count);
            for (int64_t i = first, left = first, right = middle; i < end; i++) {
                const bool from_left =
                    right == end || (left < middle && list[left].merit >= list[right].merit);
                spare[i] = from_left ? list[left++] : list[right++];
            }
        }
        memcpy(list, spare, count * sizeof *list);
    }
}

/* The segments' best windows that beat the background, less those that overlap a better one. */
static int64_t list_sites(const ms_likelihood *likelihood, int width, const ms_best *best,
                          ms_placed_site *sites)
{
    int64_t count = 0;
    for (int64_t i = 0; i < likelihood->places.count; i++) {
        if (!best[i] || ms_best_score(best[i]) <= 0)
            continue;
        const ms_segment *place = &likelihood->places.at[i];
        const ms_placed_site site = {.record = place->record,
                                     .start = (int32_t)(place->start + ms_best_start(best[i])),
                                     .score = ms_best_score(best[i]),
                                     .strand = ms_best_strand(best[i]),
                                     .merit = ms_best_score(best[i])};
        ms_placed_site *last = count > 0 ? &sites[count - 1] : NULL;
        if (!last || last->record != site.record || site.start >= last->start + width)
            sites[count++] = site;
        else if (site.score > last->score)
            *last = site;
    }
    return count;
}

/* The n-th site of a record could lie in any window, but the sites' order means nothing. */
static void price_places(const ms_likelihood *likelihood, int width, ms_placed_site *sites,
                         ms_placed_site *spare, int64_t count)
{
    for (int64_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sites[end].record == sites[first].record)
            end++;
        sort_by_merit(sites + first, spare, end - first);
        const int64_t length =
            ms_record_length(&likelihood->sample->sequences, sites[first].record);
        const double windows = (double)(length - width + 1) * likelihood->bounds.strands;
        for (int64_t i = first; i < end; i++) {
            const double number = (double)(i - first + 1);
            sites[i].is_first = i == first;
            sites[i].cost = (float)log(windows / number);
            const double cost = log(windows) + (i > first ? SECOND_SITE_HANDICAP : 0);
            sites[i].merit -= (int32_t)(MS_UNITS_PER_NAT * cost);
        }
    }
}

/* What the Markov background adds to a site's score under b0. */
static int32_t markov_term(const ms_likelihood *likelihood, const ms_placed_site *site, int width)
{
    const ms_sequences *sequences = &likelihood->sample->sequences;
    const int64_t position = ms_record_start(sequences, site->record) + site->start;
    const uint32_t *sums = sequences->term_sums.at;
    return sequences->term_sums.count ? (int32_t)(sums[position + width] - sums[position]) : 0;
}

/* The sites so far. A record has a first site with one unknown probability, and one more after any
 * site with another; both are integrated out under uniform priors. */
typedef struct {
    double evidence;
    int64_t firsts, others;
    int32_t counts[MS_MAX_WIDTH][4];
} alignment;

static void align_site(const ms_likelihood *likelihood, int width, const ms_placed_site *site,
                       alignment *aligned)
{
    const ms_sequences *sequences = &likelihood->sample->sequences;
    const int64_t position = ms_record_start(sequences, site->record) + site->start;
    const uint8_t *codes = sequences->codes.at + position;
    const double *logs = likelihood->logs.at;
    const int64_t before = aligned->firsts + aligned->others;
    double gain = -width * logs[LOGS_PER_COUNT * before + 4] - site->cost;
    for (int k = 0; k < width; k++) {
        const int base = site->strand ? 3 - codes[width - 1 - k] : codes[k];
        gain += logs[LOGS_PER_COUNT * aligned->counts[k][base]++ + base];
    }
    gain += (double)markov_term(likelihood, site, width) / MS_UNITS_PER_NAT;
    const double firsts = (double)aligned->firsts, records = (double)likelihood->sample->positives;
    const double odds = site->is_first ? (firsts + 1) * (firsts + 1) / (records - firsts)
                                       : (double)aligned->others + 1;
    aligned->evidence += gain + log(odds / (double)(before + 2));
    aligned->firsts += site->is_first;
    aligned->others += !site->is_first;
}

/* The sites that were not taken count a little too, which lets a poor alignment grow. */
static void estimate(const ms_likelihood *likelihood, ms_candidate *candidate,
                     const ms_placed_site *sites, int64_t count)
{
    enum { WHOLE = 256 };
    const double *b0 = likelihood->bounds.b0;
    ms_tally tally;
    ms_tally_start(&tally, candidate->width);
    for (int64_t i = 0; i < count; i++) {
        const double odds = exp((double)sites[i].merit / MS_UNITS_PER_NAT);
        const int weight = i < candidate->sites ? WHOLE : (int)(WHOLE * odds / (1 + odds));
        if (weight == 0)
            break;
        ms_tally_add(&tally, &likelihood->sample->sequences, sites[i].record, sites[i].start,
                     sites[i].strand, weight);
    }
    for (int k = 0; k < tally.columns; k++) {
        const double *theta = ms_framed_column(candidate, k, b0);
        ms_column column;
        for (int base = 0; base < 4; base++)
            column[base] = (double)ms_tally_count(&tally, k, base) / WHOLE + PRIOR * b0[base];
        ms_column_settle(column);
        for (int base = 0; base < 4; base++)
            candidate->step[k][base] = log(column[base] / theta[base]);
    }
}

void ms_likelihood_judge(const ms_likelihood *likelihood, ms_candidate *candidate,
                         const ms_best *best, int worker)
{
    ms_placed_site *sites = likelihood->sites.at + 2 * likelihood->places.count * worker;
    ms_placed_site *spare = sites + likelihood->places.count;
    const int64_t count = list_sites(likelihood, candidate->width, best, sites);
    price_places(likelihood, candidate->width, sites, spare, count);
    sort_by_merit(sites, spare, count);

    /* Without a floor, a poor matrix would always do best with hardly any sites. */
    const int64_t fewest =
        MS_MAX(FEWEST_SITES, (int64_t)sqrt((double)likelihood->sample->positives));
    alignment aligned = {0};
    candidate->fitness = NO_EVIDENCE;
    candidate->sites = 0;
    for (int64_t i = 0; i < count; i++) {
        align_site(likelihood, candidate->width, &sites[i], &aligned);
        if (i + 1 >= fewest && aligned.evidence > candidate->fitness) {
            candidate->fitness = aligned.evidence;
            candidate->sites = i + 1;
        }
    }
    estimate(likelihood, candidate, sites, count);
}

int32_t ms_likelihood_threshold(const ms_likelihood *likelihood, const ms_candidate *candidate,
                                const ms_best *best)
{
    ms_placed_site *sites = likelihood->sites.at;
    const int64_t count = list_sites(likelihood, candidate->width, best, sites);
    for (int64_t i = 0; i < count; i++)
        sites[i].merit -= markov_term(likelihood, &sites[i], candidate->width);
    sort_by_merit(sites, sites + likelihood->places.count, count);
    if (count == 0)
        return 1;
    const int64_t last = ms_clamp(candidate->sites, 1, count) - 1;
    const int32_t next = last + 1 < count ? sites[last + 1].merit : 0;
    /* The margin outlasts the rounding of theta in a file. */
    return sites[last].merit - MS_MAX(MS_MIN((sites[last].merit - next) / 2, MS_UNITS_PER_NAT), 4);
}
