#include "motif/fimo_scores.h"

#include "io/lines.h"
#include "motif/tail.h"
#include "sequence/bases.h"

#include <math.h>
#include <string.h>

enum { CELL_RANGE = 1000 };

static const double NRDB[4] = {0.281774, 0.222020, 0.228876, 0.267330};
static const double BACKGROUND_PSEUDOCOUNT = 5e-7, COLUMN_TOLERANCE = 1e-5;
static const double BITS_PER_NAT = 1.44269504;

/* ---- The background ---- */

/* Longer words play no part, so unlike other commands this takes any order, and zeros. */
static ms_status read_letters(ms_lines *lines, double b[4], ms_error *error)
{
    b[0] = b[1] = b[2] = b[3] = -1;
    while (lines->text) {
        char *rest = lines->text;
        const char *word = ms_next_word(&rest);
        if (word[0] != '#' && !word[1]) {
            const uint8_t base = ms_encode_base(word[0], false);
            if (base >= MS_UNKNOWN || !ms_parse_real(ms_next_word(&rest), &b[base]) ||
                b[base] < 0 || b[base] > 1)
                return MS_FAIL_LINE(lines, error,
                                    "expected a base and its probability, such as 'A 0.3'");
        }
        MS_TRY(ms_lines_next(lines, error));
    }
    for (int base = 0; base < 4; base++)
        if (b[base] < 0)
            return MS_FAIL(error, INPUT, "%s: the background has no probability for %c",
                           lines->cursor.name, MS_LETTERS[base]);
    return MS_OK;
}

static ms_status choose_background(const char *choice, const ms_motifs *motifs,
                                   const ms_warner *warner, double b[4], ms_error *error)
{
    static const double uniform[4] = {0.25, 0.25, 0.25, 0.25};
    const double *stated = motifs->count > 0 ? motifs->at[0].background : uniform, *named = NULL;
    if (!choice || strcmp(choice, "--nrdb--") == 0)
        named = NRDB;
    else if (strcmp(choice, "--uniform--") == 0)
        named = uniform;
    else if (strcmp(choice, "--motif--") == 0 || strcmp(choice, "motif-file") == 0)
        named = ms_column_sum(stated) > 0 ? stated : uniform;
    if (named) {
        memcpy(b, named, sizeof uniform);
        return MS_OK;
    }
    ms_lines lines;
    ms_status status = ms_lines_open(&lines, choice, warner, error);
    if (status == MS_OK)
        status = read_letters(&lines, b, error);
    ms_lines_close(&lines);
    return status;
}

ms_status ms_fimo_background(const char *choice, const ms_motifs *motifs, int strands,
                             const ms_warner *warner, double b[4], ms_error *error)
{
    MS_TRY(choose_background(choice, motifs, warner, b, error));
    for (int base = 0; strands == 2 && base < 2; base++)
        b[base] = b[3 - base] = (b[base] + b[3 - base]) / 2;
    for (int base = 0; base < 4; base++)
        b[base] += BACKGROUND_PSEUDOCOUNT;
    const double sum = ms_column_sum(b);
    for (int base = 0; base < 4; base++)
        b[base] /= sum;
    return MS_OK;
}

/* ---- Matrices ---- */

static double sites_of(const ms_motif *motif)
{
    double total = 0;
    for (int k = 0; k < motif->width; k++)
        total += ms_column_sum(motif->counts[k]);
    const double sites = floor(motif->probabilities ? motif->sites : total / motif->width + 1e-9);
    return sites > 0 ? sites : MS_UNSTATED_SITES;
}

static void find_log_odds(const ms_motif *motif, const ms_fimo_rules *rules, double *bits)
{
    const double sites = sites_of(motif), pseudocount = rules->pseudocount;
    for (int k = 0; k < motif->width; k++) {
        const double *column = motif->probabilities ? motif->probabilities[k] : motif->counts[k];
        const double sum = ms_column_sum(column);
        for (int base = 0; base < 4; base++) {
            const double share =
                fabs(sum - 1) > COLUMN_TOLERANCE ? column[base] / sum : column[base];
            const double theta =
                (share * sites + pseudocount * rules->b[base]) / (sites + pseudocount);
            /* A base that never occurs costs nothing in FIMO. */
            *bits++ = theta > 0 ? log(theta / rules->b[base]) * BITS_PER_NAT : 0;
        }
    }
}

/* With two strands b is symmetric, so the cells in reverse order are the other strand's. */
static void round_cells(const ms_motif *motif, const ms_fimo_rules *rules, int strands,
                        int32_t *cells, ms_fimo_motif *own)
{
    const int count = 4 * motif->width;
    double bits[4 * MS_MAX_WIDTH] = {0}, lowest = INFINITY, highest = -INFINITY;
    find_log_odds(motif, rules, bits);
    for (int i = 0; i < count; i++) {
        lowest = fmin(lowest, bits[i]);
        highest = fmax(highest, bits[i]);
    }
    const double offset = floor(lowest == highest ? lowest - 1 : lowest);
    own->scale = fmax(floor(CELL_RANGE / (highest - offset)), 1);
    own->offset = motif->width * offset;
    for (int i = 0; i < count; i++)
        cells[i] = (int32_t)floor((bits[i] - offset) * own->scale + 0.5);
    for (int i = 0; strands == 2 && i < count; i++)
        cells[2 * count - 1 - i] = cells[i];
    own->best_score = ms_best_possible(cells, motif->width);
}

/* ---- P- and q-values ---- */

/* The strands' p-values differ by rounding, so the reverse one's are worked out too. */
static ms_status find_p_values(ms_fimo_scores *scores, int64_t motif, const ms_fimo_rules *rules,
                               ms_tail *tail, ms_error *error)
{
    const ms_shape *shape = &scores->matrices->shape;
    const int width = ms_motif_width(shape, motif);
    ms_fimo_motif *own = &scores->motifs[motif];
    for (int strand = 0; strand < shape->strands; strand++) {
        const int64_t matrix = motif * shape->strands + strand;
        const int32_t *cells = ms_matrix_cells(scores->matrices, matrix);
        MS_TRY(strand == 0
                   ? ms_tail_to_limit(tail, cells, width, rules->b, rules->limit, error)
                   : ms_tail_to_depth(tail, cells, width, rules->b, own->depths - 1, error));
        int32_t count = own->depths = (int32_t)tail->p_values.count;
        MS_TRY(MS_NEW(own->p_values[strand], count, error));
        memcpy(own->p_values[strand], tail->p_values.at, count * sizeof(double));
        while (count > 0 && tail->p_values.at[count - 1] > rules->limit)
            count--;
        scores->budgets[matrix] = count - 1;
        scores->hits_per_position += count > 0 ? tail->p_values.at[count - 1] : 0;
    }
    if (!rules->q_values)
        return MS_OK;
    MS_TRY(MS_NEW(own->hit_counts, own->depths, error));
    return MS_NEW(own->q_values, own->depths, error);
}

static void warn_of_silent_motifs(const ms_fimo_scores *scores, const ms_motifs *motifs,
                                  const ms_fimo_rules *rules)
{
    long long count = 0;
    const char *first = NULL;
    for (int64_t i = 0; i < motifs->count; i++)
        if (scores->motifs[i].depths == 0 && count++ == 0)
            first = motifs->at[i].id;
    if (count > 0)
        ms_warn(
            rules->warner,
            "%lld of %lld motifs (%.100s%s) cannot reach p <= %g even with a perfect match, and "
            "so have no hits; see --thresh",
            count, (long long)motifs->count, first, count > 1 ? " and others" : "", rules->limit);
}

ms_status ms_fimo_scores_build(ms_fimo_scores *scores, ms_fixed_tables *tables, ms_shape shape,
                               const ms_motifs *motifs, const ms_fimo_rules *rules, ms_error *error)
{
    const int64_t matrices = ms_matrix_count(&shape);
    MS_TRY(MS_RESERVE(tables->storage, matrices ? ms_matrix_offset(&shape, matrices) : 0, error));
    tables->matrices = (ms_matrices){shape, tables->storage.at};
    *scores = (ms_fimo_scores){.matrices = &tables->matrices};
    MS_TRY(MS_NEW(scores->motifs, shape.motifs, error));
    MS_TRY(MS_NEW(scores->budgets, matrices, error));
    ms_tail tail = {0};
    ms_status status = MS_OK;
    for (int64_t i = 0; i < shape.motifs && status == MS_OK; i++) {
        round_cells(&motifs->at[i], rules, shape.strands,
                    tables->storage.at + ms_matrix_offset(&shape, i * shape.strands),
                    &scores->motifs[i]);
        status = find_p_values(scores, i, rules, &tail, error);
    }
    ms_tail_free(&tail);
    if (status == MS_OK)
        warn_of_silent_motifs(scores, motifs, rules);
    return status;
}

void ms_fimo_scores_free(ms_fimo_scores *scores)
{
    for (int64_t i = 0; scores->motifs && i < scores->matrices->shape.motifs; i++) {
        free(scores->motifs[i].p_values[0]);
        free(scores->motifs[i].p_values[1]);
        free(scores->motifs[i].hit_counts);
        free(scores->motifs[i].q_values);
    }
    free(scores->motifs);
    free(scores->budgets);
}

void ms_fimo_find_q_values(ms_fimo_scores *scores, const uint64_t *tests)
{
    const ms_shape *shape = &scores->matrices->shape;
    for (int64_t i = 0; i < shape->motifs; i++) {
        ms_fimo_motif *own = &scores->motifs[i];
        ms_q_values_by_depth(own->p_values[0], own->hit_counts, own->depths,
                             (float)tests[ms_motif_width(shape, i)], own->q_values);
    }
}
