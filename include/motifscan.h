/* motifscan: score DNA sequences against motif matrices, on the CPU or a CUDA GPU.
 *
 * Create a handle, add sequences to it once, and score as many populations of matrices as you
 * like. For a matrix theta of width w, bases r and background b, the window at j scores
 *
 *     S(j) = sum over k < w of ln(theta[r[j+k]][k] / b[j+k] + 1e-7)
 *
 * Every call that can fail returns a status and, unless `error` is NULL, describes the failure
 * there. The library never prints or exits. A handle serves one thread at a time; separate handles
 * share nothing. Arrays are always the caller's, and strides count elements, not bytes. */
#ifndef MOTIFSCAN_H
#define MOTIFSCAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOTIFSCAN_VERSION "0.1.0"
#define MOTIFSCAN_MAX_WIDTH 256

#if defined(__GNUC__)
#define MOTIFSCAN_API __attribute__((visibility("default")))
#else
#define MOTIFSCAN_API
#endif

/* The version of the library that is linked, which may be later than MOTIFSCAN_VERSION. */
MOTIFSCAN_API const char *motifscan_version(void);

/* ---- Errors ---- */

typedef enum {
    MOTIFSCAN_OK = 0,
    MOTIFSCAN_ERROR_ARGUMENT = 1, /* the call itself is wrong */
    MOTIFSCAN_ERROR_INPUT = 2,    /* a file's content is wrong */
    MOTIFSCAN_ERROR_SYSTEM = 3,   /* a file cannot be opened, read or written */
    MOTIFSCAN_ERROR_MEMORY = 4,
    MOTIFSCAN_ERROR_DEVICE = 5,   /* the GPU is absent or failed */
    MOTIFSCAN_ERROR_CANCELLED = 6 /* a callback asked to stop */
} motifscan_status;

typedef struct {
    motifscan_status status;
    char message[1020]; /* one line, without a newline */
} motifscan_error;

/* ---- Options ---- */

typedef struct {
    size_t size;        /* set by motifscan_options_init */
    const char *device; /* "auto" (default), "cpu", "cuda" or "cuda:N" */
    /* "uniform" (default), order-0 frequencies as "A,C,G,T", or a MEME background file */
    const char *background;
    int32_t threads;     /* 0 (default): the cores that this process may use */
    int32_t strands;     /* 2 (default): both; 1: forward only */
    int32_t skip_masked; /* non-zero: lower-case bases are unknown */
    /* Told what is worth knowing but is no failure, perhaps from another thread. May be NULL. */
    void (*warn)(void *context, const char *message);
    void *warn_context;
} motifscan_options;

/* Fills in the defaults. `size` is sizeof *options. */
MOTIFSCAN_API void motifscan_options_init(motifscan_options *options, size_t size);

/* ---- Sequences ---- */

typedef struct motifscan_handle motifscan_handle;

typedef enum { MOTIFSCAN_DOUBLE = 0, MOTIFSCAN_FLOAT = 1 } motifscan_real;

/* Makes a handle without sequences. NULL options are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_create(const motifscan_options *options,
                                                motifscan_handle **handle, motifscan_error *error);

MOTIFSCAN_API void motifscan_free(motifscan_handle *handle);

/* Appends the records of a FASTA file: plain, gzip or BGZF; "-" is standard input. A call that
 * adds sequences and fails leaves the handle as it was. */
MOTIFSCAN_API motifscan_status motifscan_add_file(motifscan_handle *handle, const char *path,
                                                  motifscan_error *error);

/* Appends `count` sequences. A, C, G and T are 0, 1, 2 and 3; any other code is unknown. */
MOTIFSCAN_API motifscan_status motifscan_add_codes(motifscan_handle *handle,
                                                   const uint8_t *const *rows,
                                                   const int64_t *lengths, int64_t count,
                                                   motifscan_error *error);

/* Drops the sequences and keeps their memory for the next ones. */
MOTIFSCAN_API void motifscan_clear(motifscan_handle *handle);

/* Replaces the options' background by b itself: rows[i] is an array of `type`, as long as sequence
 * i, with values in [1e-6, 1]; those at unknown bases are ignored. It holds until the sequences
 * change. */
MOTIFSCAN_API motifscan_status motifscan_set_background(motifscan_handle *handle,
                                                        const void *const *rows,
                                                        motifscan_real type,
                                                        motifscan_error *error);

MOTIFSCAN_API int64_t motifscan_sequence_count(const motifscan_handle *handle);

/* The number of bases in a sequence, or -1 if there is no such sequence. */
MOTIFSCAN_API int64_t motifscan_sequence_length(const motifscan_handle *handle, int64_t sequence);

/* ---- Scoring a population ---- */

/* Candidate i has theta[base][column] at
 * genes[i * candidate_stride + column * column_stride + base * base_stride]. */
typedef struct {
    size_t size; /* set by motifscan_population_init */
    const void *genes;
    motifscan_real type;
    int32_t width;         /* of every candidate, unless `widths` is given */
    const int32_t *widths; /* NULL, or one width for each candidate */
    int64_t count;
    int64_t candidate_stride, column_stride, base_stride;
} motifscan_population;

/* Describes the C array genes[count][width][4]. Change the strides for any other layout. `size` is
 * sizeof *population. */
MOTIFSCAN_API void motifscan_population_init(motifscan_population *population, size_t size,
                                             const void *genes, motifscan_real type, int64_t count,
                                             int32_t width);

/* Some of a handle's sequences. Where a call takes a range, NULL is all of them. */
typedef struct {
    int64_t first, count;
} motifscan_range;

/* A score belongs at
 * values[candidate * candidate_stride + strand * strand_stride + position * position_stride]. */
typedef struct {
    size_t size; /* set by motifscan_scores_init */
    void *values;
    motifscan_real type;
    int64_t candidate_stride, strand_stride, position_stride;
} motifscan_scores;

/* Describes the C array values[candidates][strands][positions]. `size` is sizeof *scores. */
MOTIFSCAN_API void motifscan_scores_init(motifscan_scores *scores, size_t size, void *values,
                                         motifscan_real type, int32_t strands, int64_t positions);

/* Every window's score, with theta as given, within 1e-4 + 1e-5 * |S| of the formula. Positions run
 * through the range's sequences, joined, one for each base. A window that holds an unknown base or
 * passes its sequence's end is NaN. */
MOTIFSCAN_API motifscan_status motifscan_window_scores(motifscan_handle *handle,
                                                       const motifscan_population *population,
                                                       const motifscan_range *range,
                                                       const motifscan_scores *scores,
                                                       motifscan_error *error);

typedef struct {
    int64_t start;  /* 0-based, on the forward strand; -1 if the sequence has no window */
    float score;    /* a multiple of 1/256; NaN if the sequence has no window */
    int32_t strand; /* 0 forward, 1 reverse */
} motifscan_site;

/* Each candidate's best window in each sequence, as sites[candidate][sequence], with theta as
 * given. Of equal windows the leftmost wins, then the forward strand. Every device gives the same
 * bits. */
MOTIFSCAN_API motifscan_status motifscan_best_windows(motifscan_handle *handle,
                                                      const motifscan_population *population,
                                                      const motifscan_range *range,
                                                      motifscan_site *sites,
                                                      motifscan_error *error);

/* Each candidate's AUROC: how well its best scores tell the first `positives` sequences from the
 * rest. Higher is better. Columns are first scaled to sum to 1. A candidate with a gene that is
 * negative or not finite, or with a column of zeros, gets 0, the worst. Every device and every
 * batch gives the same bits. */
MOTIFSCAN_API motifscan_status motifscan_auroc(motifscan_handle *handle,
                                               const motifscan_population *population,
                                               int64_t positives, double *fitness,
                                               motifscan_error *error);

/* ---- Scanning files of any size for hits ---- */

typedef struct motifscan_motifs motifscan_motifs;

/* Makes an empty set of motifs. Scans only read a set, so they may share one. */
MOTIFSCAN_API motifscan_status motifscan_motifs_create(motifscan_motifs **motifs,
                                                       motifscan_error *error);

MOTIFSCAN_API void motifscan_motifs_free(motifscan_motifs *motifs);

/* Appends the motifs of a MEME or JASPAR file. A call that fails leaves the set as it was. */
MOTIFSCAN_API motifscan_status motifscan_motifs_add_file(motifscan_motifs *motifs, const char *path,
                                                         motifscan_error *error);

/* Appends a motif from counts[width][4]. `name` may be NULL. */
MOTIFSCAN_API motifscan_status motifscan_motifs_add_counts(motifscan_motifs *motifs, const char *id,
                                                           const char *name, const double *counts,
                                                           int32_t width, motifscan_error *error);

MOTIFSCAN_API int64_t motifscan_motif_count(const motifscan_motifs *motifs);

/* NULL, NULL and -1 if there is no such motif. */
MOTIFSCAN_API const char *motifscan_motif_id(const motifscan_motifs *motifs, int64_t motif);
MOTIFSCAN_API const char *motifscan_motif_name(const motifscan_motifs *motifs, int64_t motif);
MOTIFSCAN_API int32_t motifscan_motif_width(const motifscan_motifs *motifs, int64_t motif);

typedef enum {
    MOTIFSCAN_P_VALUE = 0,       /* hits have at most this p-value */
    MOTIFSCAN_MIN_SCORE = 1,     /* hits score at least this, in nats */
    MOTIFSCAN_RELATIVE_SCORE = 2 /* the same, from a motif's worst score (0) to its best (1) */
} motifscan_threshold;

typedef struct {
    const char *sequence; /* its name */
    const uint8_t *codes; /* the window's bases on the forward strand, 0 to 3 */
    int64_t start;        /* 0-based, on the forward strand */
    double p_value;
    double q_value; /* NaN unless asked for */
    float score;
    int32_t motif; /* its place in the set */
    int32_t width;
    int32_t strand; /* 0 forward, 1 reverse */
} motifscan_hit;

typedef struct {
    int64_t sequences, bases, rows; /* so far; a row is a hit, or a line of a table */
    double fraction;                /* of the input, from 0 to 1; negative for a pipe */
} motifscan_progress;

typedef struct {
    size_t size; /* set by motifscan_scan_options_init */
    motifscan_threshold threshold_kind;
    int32_t
        q_values; /* non-zero: Benjamini-Hochberg q-values for each motif, by a second reading */
    double threshold;   /* default: a p-value of 1e-4 */
    double pseudocount; /* default 0.1 */

    const char *regions;   /* a BED or narrowPeak file, or NULL for whole sequences */
    int64_t center;        /* if positive, this many bases around each region's summit or middle */
    int32_t shard, shards; /* the shard-th of so many parts, from 1; both 0 for all */

    /* Results go to `on_hits` or `on_counts` if one is set, and otherwise to a file. Callbacks are
     * called in order and one at a time, but from any thread; what they are given lasts until they
     * return. One that returns non-zero cancels the scan. */
    int (*on_hits)(void *context, const motifscan_hit *hits, int64_t count);
    /* Once for each sequence, or each line of `regions`, with the number of hits of each motif.
     * `region` is NULL without regions. */
    int (*on_counts)(void *context, const char *sequence, const char *region,
                     const int64_t *counts);
    int (*on_progress)(void *context, const motifscan_progress *progress); /* may be NULL */
    void *context;

    const char *output; /* "-" is standard output; a name that ends in .gz is BGZF */
    const char *format; /* "tsv", "bed" or "gff3"; NULL goes by the output's name */
    int32_t index;      /* non-zero: a tabix index beside a BGZF output */
    int32_t reserved;
} motifscan_scan_options;

/* Fills in the defaults. `size` is sizeof *scan. */
MOTIFSCAN_API void motifscan_scan_options_init(motifscan_scan_options *scan, size_t size);

/* Finds every hit in some FASTA files, in bounded memory, by sequence, start, motif and strand.
 * Only the background's order-0 frequencies count, and here it may also be "input", which estimates
 * them from the files. NULL `options` are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_scan(const motifscan_motifs *motifs,
                                              const char *const *paths, int32_t path_count,
                                              const motifscan_options *options,
                                              const motifscan_scan_options *scan,
                                              motifscan_error *error);

#ifdef __cplusplus
}
#endif

#endif
