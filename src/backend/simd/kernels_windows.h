/* One matrix, a vector of consecutive windows at a time.
 *
 * Sums. The sequence is read as words of four bases that do not overlap. A word's row in the table
 * lists what it adds to each window that meets it, from the leftmost window to the rightmost,
 * between zeros. One load from the right place in a row therefore serves a whole vector of windows.
 * The sums are integers, so they do not depend on where the words happen to fall.
 *
 * Products. The factors theta / b + 1e-7 are multiplied in float, and after every fourth the
 * product's exponent moves to an integer. Each step's error is relative, so nothing cancels. */
#include <string.h>

/* Vectors of windows in flight; their count is MS_TILE_SLACK at most. */
enum { IN_FLIGHT = 4, BLOCK = IN_FLIGHT * INTS };

/* The words that a vector of windows meets. */
MS_INLINE int words_met(int width)
{
    return (width + INTS - 1 + MS_WORD_BASES - 1) / MS_WORD_BASES;
}

MS_INLINE int row_length(int width)
{
    return MS_WORD_BASES * (words_met(width) - 1) + INTS;
}

static void build_sums(const int32_t *cells, int width, int32_t *table)
{
    /* For the word's base i, a row's entry e belongs to column last + i - e. */
    const int length = row_length(width), last = length - INTS;
    int32_t reversed[4][MS_MAX_WIDTH + 3 * MS_WIDEST_VECTOR / 4];
    for (int base = 0; base < 4; base++)
        for (int e = -3; e < length; e++)
            reversed[base][e + 3] =
                last - e >= 0 && last - e < width ? cells[4 * (last - e) + base] : 0;
    for (int e = 0; e < length; e += INTS) {
        const int at = MS_MIN(e, last);
        ints front[16], back[16];
        for (int pair = 0; pair < 16; pair++) {
            const int32_t *first = &reversed[pair & 3][at], *second = &reversed[pair >> 2][at];
            front[pair] = *(const ints *)(first + 3) + *(const ints *)(second + 2);
            back[pair] = *(const ints *)(first + 1) + *(const ints *)second;
        }
        for (int word = 0; word < MS_WORDS; word++)
            *(ints *)&table[word * length + at] = front[word & 15] + back[word >> 4];
    }
}

MS_INLINE void sum_windows(const int32_t *table, int width, const uint8_t *codes, int count,
                           void *out, bool as_float)
{
    const int words = words_met(width), length = row_length(width);
    const int listed = (count + BLOCK) / MS_WORD_BASES + words;
    uint32_t rows[(MS_TILE + MS_MAX_WIDTH) / MS_WORD_BASES + 4 * INTS];
    for (int i = 0; i < listed; i += INTS) {
        /* The product gathers a lane's four codes in its top byte. */
        const uints four = *(const uints *)&codes[(size_t)MS_WORD_BASES * i] & 0x03030303;
        *(uints *)&rows[i] = (four * 0x01041040 >> 24) * (uint32_t)length;
    }
    for (int j = 0; j < count; j += BLOCK) {
        ints sums[IN_FLIGHT] = {0};
        const uint32_t *row = rows + j / MS_WORD_BASES;
        const int32_t *shifted = table + length - INTS;
        for (int word = 0; word < words; word++, shifted -= MS_WORD_BASES)
            for (int v = 0; v < IN_FLIGHT; v++)
                sums[v] += *(const ints *)&shifted[row[word + v * INTS / MS_WORD_BASES]];
        for (int v = 0; v < IN_FLIGHT; v++) {
            const floats scaled =
                __builtin_convertvector(sums[v], floats) * (1.0F / (1 << MS_FINE_BITS));
            ((ints *)((int32_t *)out + j))[v] = as_float ? (ints)scaled : sums[v];
        }
    }
}

static void fixed_sums(const int32_t *table, int width, const uint8_t *codes, int count,
                       int32_t *sums)
{
    sum_windows(table, width, codes, count, sums, false);
}

static void fine_sums(const int32_t *table, int width, const uint8_t *codes, int count,
                      float *scores)
{
    sum_windows(table, width, codes, count, scores, true);
}

typedef struct {
    floats mantissas[IN_FLIGHT];
    ints exponents[IN_FLIGHT]; /* each with one bias for every move */
} running_products;

MS_INLINE void multiply_columns(running_products *running, const ms_float_cell *cells,
                                const int32_t *bases, const float *inverse, int columns)
{
    for (int k = 0; k < columns; k++, cells += 4)
        for (int v = 0; v < IN_FLIGHT; v++) {
            const floats ratio = (floats)pick_bytes(cells, *(const bytes *)&bases[k + v * INTS]);
            floats scale = all_floats(1);
            if (inverse)
                scale = *(const floats *)&inverse[k + v * INTS];
            running->mantissas[v] *= fused(ratio, scale, all_floats((float)MS_EPSILON));
        }
    for (int v = 0; v < IN_FLIGHT; v++) {
        const ints bits = (ints)running->mantissas[v];
        running->exponents[v] += bits >> MS_MANTISSA_BITS;
        running->mantissas[v] = (floats)((bits & MS_MANTISSA_MASK) | MS_BITS_OF_ONE);
    }
}

MS_INLINE void multiply_block(const ms_float_cell *cells, int width, const int32_t *bases,
                              const float *inverse, float *scores)
{
    running_products running;
    for (int v = 0; v < IN_FLIGHT; v++) {
        running.mantissas[v] = all_floats(1);
        running.exponents[v] = (ints){0} - MS_EXPONENT_BIAS * ((width + 3) / 4);
    }
    ptrdiff_t k = 0;
    for (; k + 4 <= width; k += 4)
        multiply_columns(&running, cells + 4 * k, bases + k, inverse ? inverse + k : NULL, 4);
    if (k < width)
        multiply_columns(&running, cells + 4 * k, bases + k, inverse ? inverse + k : NULL,
                         width % 4);
    for (int v = 0; v < IN_FLIGHT; v++) {
        const floats x = running.mantissas[v] - 1.5F;
        floats logarithm;
        MS_LOG_POLYNOMIAL(logarithm, x, all_floats, fused);
        ((floats *)scores)[v] = fused(__builtin_convertvector(running.exponents[v], floats),
                                      all_floats((float)M_LN2), logarithm);
    }
}

static void products(const ms_float_cell *cells, int width, const uint8_t *codes,
                     const float *inverse, int count, float *scores)
{
    /* Each base as the indexes of its ratio's four bytes in a column. */
    int32_t bases[MS_TILE + BLOCK + MS_MAX_WIDTH];
    for (int i = 0; i < count + BLOCK + width; i++)
        bases[i] = (codes[i] & 3) * 0x04040404 + 0x03020100;
    for (int j = 0; j < count; j += BLOCK) {
        if (inverse)
            multiply_block(cells, width, bases + j, inverse + j, scores + j);
        else
            multiply_block(cells, width, bases + j, NULL, scores + j);
    }
}

MS_INLINE int32_t largest_lane(ints values)
{
    int32_t largest = values[0];
    for (int lane = 1; lane < INTS; lane++)
        largest = MS_MAX(largest, values[lane]);
    return largest;
}

/* The lanes at `j` that lie before `count`, and INT32_MIN in the others. */
MS_INLINE ints before_end(ints values, int j, int count)
{
    const ints inside = lane_numbers() < count - j;
    return (values & inside) | (~inside & INT32_MIN);
}

/* Adding and taking away 1.5 * 2^23 rounds a float to the nearest integer. */
MS_INLINE floats nearest(floats values)
{
    return (values + 0x1.8p23F) - 0x1.8p23F;
}

/* Each exp(S) is a float times a power of two, and they are added in doubles, so the result hardly
 * depends on how the windows are divided among calls. */
static ms_mass mass(const float *scores, int count)
{
    typedef double doubles __attribute__((vector_size(2 * VECTOR_BYTES)));
    ints highest = (ints){0} + INT32_MIN;
    for (int j = 0; j < count; j += INTS) {
        const floats whole = nearest(*(const floats *)&scores[j] * (float)M_LOG2E);
        highest = most_ints(highest, before_end(__builtin_convertvector(whole, ints), j, count));
    }
    ms_mass total = {0, largest_lane(highest)};
    doubles sums = {0};
    for (int j = 0; j < count; j += INTS) {
        const floats bits = *(const floats *)&scores[j] * (float)M_LOG2E, whole = nearest(bits);
        const floats x = bits - whole;
        floats power;
        MS_EXP2_POLYNOMIAL(power, x, all_floats, fused);
        const uints biased = (uints) __builtin_convertvector(whole, ints) +
                             (uint32_t)(MS_EXPONENT_BIAS - total.exponent);
        /* What lies 2^100 below the largest term is left out. */
        const ints counts = before_end((ints)biased, j, count) > MS_EXPONENT_BIAS - 100;
        const floats scale = (floats)((ints)(biased << MS_MANTISSA_BITS) & counts);
        sums += __builtin_convertvector((floats)((ints)power & counts) * scale, doubles);
    }
    for (int lane = 0; lane < INTS; lane++)
        total.sum += sums[lane];
    return total;
}

static int top(int32_t *sums, const uint32_t *term_sums, int width, int count)
{
    for (int j = 0; term_sums && j < count; j++)
        sums[j] += (int32_t)(term_sums[j + width] - term_sums[j]);
    /* A score has 24 bits, which leaves 8 for the number of its vector, counted down. */
    ints keys = (ints){0} + INT32_MIN;
    for (int j = 0; j < count; j += INTS) {
        const ints key = (ints)(*(const uints *)&sums[j] << 8) | (255 - j / INTS);
        keys = most_ints(keys, before_end(key, j, count));
    }
    const int32_t best = largest_lane(keys);
    const int lane = __builtin_ctzll(open_bytes((bytes)(keys != best))) / 4;
    return (255 - (best & 255)) * INTS + lane;
}
