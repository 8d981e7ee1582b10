/* A group of matrices, one in each 16-bit lane, one window at a time.
 *
 * The table has a row for each word of four bases at each fourth column: that word's penalty in
 * every matrix. A window of width 16 is thus four loads for the whole group. Sums saturate, so a
 * least depth below 65535 is exact. */

static void list_rows(const uint8_t *restrict codes, int64_t count, uint16_t *restrict rows)
{
    for (int64_t j = 0; j < count; j++) {
        const uint8_t word =
            (codes[j] & 3) | (codes[j + 1] & 3) << 2 | (codes[j + 2] & 3) << 4 | codes[j + 3] << 6;
        rows[j] = word * VECTOR_BYTES;
    }
}

MS_INLINE halves lanes_of(const ms_lanes *lanes)
{
    return *(const halves *)lanes->lane;
}

static void build_group(const ms_lanes *penalties, int words, void *table)
{
    halves *row = table;
    for (int word = 0; word < words; word++, penalties += 16) {
        halves front[16], back[16];
        for (int pair = 0; pair < 16; pair++) {
            const ms_lanes *first = &penalties[pair & 3], *second = &penalties[4 + (pair >> 2)];
            front[pair] = add_halves(lanes_of(first), lanes_of(second));
            back[pair] = add_halves(lanes_of(first + 8), lanes_of(second + 8));
        }
        for (int last = 0; last < 16; last++)
            for (int first = 0; first < 16; first++)
                *row++ = add_halves(front[first], back[last]);
    }
}

typedef struct {
    halves depths, places, place;
} running_best;

MS_INLINE halves group_depths(const char *table, int words, const uint16_t *rows)
{
    halves depths = *(const halves *)(table + rows[0]);
    for (ptrdiff_t word = 1; word < words; word++)
        depths = add_halves(depths, *(const halves *)(table + word * MS_WORDS * VECTOR_BYTES +
                                                      rows[MS_WORD_BASES * word]));
    return depths;
}

MS_INLINE void keep_best(running_best *best, halves depths)
{
    const halves least = least_halves(best->depths, depths);
    best->places = mark_changes(best->places, best->place, best->depths, least);
    best->depths = least;
    best->place += 1;
}

MS_INLINE running_best search_words(const char *table, int words, const uint16_t *rows,
                                    halves windows, int fewest, int most)
{
    running_best best = {~(halves){0}, {0}, {0}};
    int j = 0;
#pragma GCC unroll 4
    for (; j < fewest; j++)
        keep_best(&best, group_depths(table, words, rows + j));
    for (; j < most; j++)
        keep_best(&best, group_depths(table, words, rows + j) | (halves)(best.place >= windows));
    return best;
}

static void search_group(const void *table, int words, const uint16_t *rows,
                         const ms_lanes *windows, int fewest, int most, ms_lanes *depths,
                         ms_lanes *places)
{
    running_best best;
    switch (words) {
#define WITH_WORDS(count)                                                         \
    case count:                                                                   \
        best = search_words(table, count, rows, lanes_of(windows), fewest, most); \
        break
        WITH_WORDS(2);
        WITH_WORDS(3);
        WITH_WORDS(4);
        WITH_WORDS(5);
        WITH_WORDS(6);
        WITH_WORDS(7);
        WITH_WORDS(8);
#undef WITH_WORDS
    default:
        best = search_words(table, words, rows, lanes_of(windows), fewest, most);
    }
    *(halves *)depths->lane = best.depths;
    *(halves *)places->lane = best.places;
}
