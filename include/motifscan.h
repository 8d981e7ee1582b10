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

#ifdef __cplusplus
}
#endif

#endif
