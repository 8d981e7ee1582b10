#include "ga/blend.h"

enum { WORDS = MS_BLEND_SITES / 64 };

/* The squared correlation that a column of one motif may have with one other and with two others,
 * and what few sites add by chance. Two columns of one motif often do depend on each other. */
static const double TOLERATED_WITH_ONE = 0.15, TOLERATED_WITH_TWO = 0.04, CHANCE = 8;

/* Which sites have the column's likeliest base. */
typedef struct {
    uint64_t bits[WORDS];
    int count;
    double strongest, second; /* of its squared correlations with the other columns */
} column_marks;

static int count_common(const column_marks *one, const column_marks *other)
{
    int count = 0;
    for (int word = 0; word < WORDS; word++)
        count += __builtin_popcountll(one->bits[word] & other->bits[word]);
    return count;
}

static void mark_columns(const ms_candidate *candidate, const ms_sequences *sequences,
                         const ms_site_list *sites, column_marks *columns)
{
    const int width = candidate->width;
    uint8_t likeliest[MS_MAX_WIDTH] = {0};
    memset(columns, 0, width * sizeof *columns);
    for (int k = 0; k < width; k++)
        for (int base = 1; base < 4; base++)
            if (candidate->theta[k][base] > candidate->theta[k][likeliest[k]])
                likeliest[k] = (uint8_t)base;
    for (int i = 0; i < sites->count; i++) {
        const ms_best best = sites->best[sites->records[i]];
        const uint8_t *codes = ms_record_codes(sequences, sites->records[i]) + ms_best_start(best);
        for (int k = 0; k < width; k++) {
            const int base = ms_best_strand(best) ? 3 - codes[width - 1 - k] : codes[k];
            columns[k].bits[i / 64] |= (uint64_t)(base == likeliest[k]) << i % 64;
        }
    }
    for (int k = 0; k < width; k++)
        columns[k].count = count_common(&columns[k], &columns[k]);
}

static void note_correlation(column_marks *column, double squared)
{
    column->second = MS_MAX(column->second, MS_MIN(column->strongest, squared));
    column->strongest = MS_MAX(column->strongest, squared);
}

/* The 1 keeps two rare mismatches that meet in one site from counting. */
static void correlate(column_marks *one, column_marks *other, double sites)
{
    const double covariance = count_common(one, other) - (double)one->count * other->count / sites;
    const double squared = covariance * covariance / (one->count * (1 - one->count / sites) + 1) /
                           (other->count * (1 - other->count / sites) + 1);
    note_correlation(one, squared);
    note_correlation(other, squared);
}

double ms_blend_measure(const ms_candidate *candidate, const ms_sequences *sequences,
                        const ms_site_list *sites, ms_tally *larger)
{
    if (sites->count == 0)
        return 0;
    column_marks columns[MS_MAX_WIDTH];
    mark_columns(candidate, sequences, sites, columns);
    for (int k = 0; k < candidate->width; k++)
        for (int other = 0; other < k; other++)
            correlate(&columns[k], &columns[other], sites->count);

    double excess = 0, most = 0;
    const column_marks *telling = &columns[0];
    for (int k = 0; k < candidate->width; k++) {
        const double own = MS_MAX(columns[k].strongest - TOLERATED_WITH_ONE,
                                  columns[k].second - TOLERATED_WITH_TWO) -
                           CHANCE / sites->count;
        excess += MS_MAX(own, 0);
        telling = own > most ? &columns[k] : telling;
        most = MS_MAX(most, own);
    }
    ms_tally_start(larger, candidate->width);
    for (int i = 0; excess > 0 && i < sites->count; i++) {
        const ms_best best = sites->best[sites->records[i]];
        if (telling->bits[i / 64] >> i % 64 & 1)
            ms_tally_add(larger, sequences, sites->records[i], ms_best_start(best),
                         ms_best_strand(best), 1);
    }
    return excess;
}
