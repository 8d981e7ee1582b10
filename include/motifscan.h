/* motifscan: score DNA sequences against motif matrices, on the CPU or a CUDA GPU.
 *
 * Create a handle, add sequences to it once, and score as many populations of matrices as you
 * like. For a matrix theta of width w, bases r and background b, the window at j scores
 *
 *     S(j) = sum over k < w of ln(theta[r[j+k]][k] / b[j+k] + 1e-7)
 *
 * Every call that can fail returns a status and, unless `error` is NULL, describes the failure
 * there. The library never prints or exits. Arrays are the caller's unless a call says otherwise,
 * and strides count elements, not bytes. Fill a struct that begins with `size` by its init call,
 * and then change what you need.
 *
 * A handle serves one thread at a time; separate handles share nothing. After fork(), a handle that
 * the child inherited can be read and freed there, but any other use is MOTIFSCAN_ERROR_FORKED. The
 * child can create its own: "auto" then means the CPU, and "cuda" works only if the parent never
 * started CUDA. */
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
    MOTIFSCAN_ERROR_DEVICE = 5,    /* the GPU is absent or failed */
    MOTIFSCAN_ERROR_CANCELLED = 6, /* a callback asked to stop */
    MOTIFSCAN_ERROR_FORKED = 7     /* the handle belongs to the parent process */
} motifscan_status;

typedef struct {
    motifscan_status status;
    char message[1020]; /* one line, without a newline */
} motifscan_error;

/* ---- Options ---- */

typedef struct {
    size_t size;
    const char *device; /* "auto" (default), "cpu", "cuda" or "cuda:N" */
    /* "uniform" (default), order-0 frequencies as "A,C,G,T", or a MEME background file */
    const char *background;
    int32_t threads;     /* 0 (default): the cores that this process may use */
    int32_t strands;     /* 2 (default): both; 1: forward only */
    int32_t skip_masked; /* non-zero: lower-case bases are unknown */
    int32_t reserved;
    /* Told what is worth knowing but is no failure, perhaps from another thread. May be NULL. */
    void (*warn)(void *context, const char *message);
    void *warn_context;
} motifscan_options;

/* Fills in the defaults. `size` is sizeof *options. */
MOTIFSCAN_API void motifscan_options_init(motifscan_options *options, size_t size);

/* ---- A handle and its sequences ---- */

typedef struct motifscan_handle motifscan_handle;

/* Genes, backgrounds and results are one of the first two. Sequences may be any. */
typedef enum {
    MOTIFSCAN_DOUBLE = 0,
    MOTIFSCAN_FLOAT = 1,
    MOTIFSCAN_UINT8 = 2,
    MOTIFSCAN_INT32 = 3,
    MOTIFSCAN_INT64 = 4
} motifscan_type;

/* Some of a handle's sequences, counted from 0. Where a call takes a range, NULL is all of them. */
typedef struct {
    int64_t first, count;
} motifscan_range;

/* Makes a handle without sequences. NULL options are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_create(const motifscan_options *options,
                                                motifscan_handle **handle, motifscan_error *error);

/* Like every call that frees, this accepts NULL. */
MOTIFSCAN_API void motifscan_free(motifscan_handle *handle);

/* What has done the handle's work so far, such as "avx2" or "avx2 and NVIDIA H100". The text lasts
 * until the handle's next call. */
MOTIFSCAN_API const char *motifscan_device_name(motifscan_handle *handle);

/* The calls that add or replace sequences copy them, and change nothing if they fail. */

/* Appends the records of a FASTA, FASTQ or .2bit file, plain or gzip; "-" is standard input. */
MOTIFSCAN_API motifscan_status motifscan_add_file(motifscan_handle *handle, const char *path,
                                                  motifscan_error *error);

/* Appends `count` sequences from C strings of letters. */
MOTIFSCAN_API motifscan_status motifscan_add_text(motifscan_handle *handle,
                                                  const char *const *texts, int64_t count,
                                                  motifscan_error *error);

typedef enum {
    MOTIFSCAN_CODES = 0,  /* A, C, G and T are 0, 1, 2 and 3; any other value is an unknown base */
    MOTIFSCAN_TEXT = 1,   /* ASCII, as in a file: letters other than ACGTU are unknown */
    MOTIFSCAN_ONE_HOT = 2 /* four values for a base, which is the largest; a tie is unknown */
} motifscan_encoding;

/* Sequences in the caller's memory. Base j of sequence i is at
 * data[i * sequence_stride + j * position_stride] or, if `rows` is set, at
 * rows[i][j * position_stride]. One-hot values are base_stride apart. */
typedef struct {
    size_t size;
    const void *data;
    const void *const *rows;
    motifscan_encoding encoding;
    motifscan_type type;
    int64_t count;
    int64_t length;         /* of every sequence, unless `lengths` is given */
    const int64_t *lengths; /* NULL, or one for each sequence */
    int64_t sequence_stride, position_stride, base_stride;
} motifscan_sequences;

/* Describes the C array data[count][length], or data[count][length][4] for one-hot. For rows of
 * their own, pass NULL and then set `rows` and `lengths`. `size` is sizeof *sequences. */
MOTIFSCAN_API void motifscan_sequences_init(motifscan_sequences *sequences, size_t size,
                                            const void *data, motifscan_encoding encoding,
                                            motifscan_type type, int64_t count, int64_t length);

MOTIFSCAN_API motifscan_status motifscan_add_sequences(motifscan_handle *handle,
                                                       const motifscan_sequences *sequences,
                                                       motifscan_error *error);

/* Puts these in the place of as many of the handle's, from `first` on. Lengths may differ. */
MOTIFSCAN_API motifscan_status motifscan_replace_sequences(motifscan_handle *handle, int64_t first,
                                                           const motifscan_sequences *sequences,
                                                           motifscan_error *error);

/* Appends a shuffle of each sequence in the range that keeps its dinucleotides, as controls for
 * motifscan_fitness. One seed gives one result on every machine. */
MOTIFSCAN_API motifscan_status motifscan_add_shuffles(motifscan_handle *handle,
                                                      const motifscan_range *range, uint64_t seed,
                                                      motifscan_error *error);

/* Drops the sequences and their own background, and keeps the memory for the next ones. */
MOTIFSCAN_API void motifscan_clear(motifscan_handle *handle);

/* Replaces the options' background by b itself: rows[i] is an array of `type`, as long as sequence
 * i, with values in [1e-6, 1]; those at unknown bases are ignored. NULL rows bring the options'
 * background back. Once sequences are added or replaced, scoring fails until this is called again.
 */
MOTIFSCAN_API motifscan_status motifscan_set_background(motifscan_handle *handle,
                                                        const void *const *rows,
                                                        motifscan_type type,
                                                        motifscan_error *error);

MOTIFSCAN_API int64_t motifscan_sequence_count(const motifscan_handle *handle);

/* These give -1, NULL and NULL if there is no such sequence. Only one from a file has a name. Codes
 * are 0 to 3, and 4 for unknown. The pointers last until the next call that changes sequences. */
MOTIFSCAN_API int64_t motifscan_sequence_length(const motifscan_handle *handle, int64_t sequence);
MOTIFSCAN_API const char *motifscan_sequence_name(const motifscan_handle *handle, int64_t sequence);
MOTIFSCAN_API const uint8_t *motifscan_sequence_codes(const motifscan_handle *handle,
                                                      int64_t sequence);

/* ---- Named motifs ---- */

typedef struct motifscan_motifs motifscan_motifs;

/* Makes an empty set of motifs. Calls that take it as const may share it between threads. */
MOTIFSCAN_API motifscan_status motifscan_motifs_create(motifscan_motifs **motifs,
                                                       motifscan_error *error);

MOTIFSCAN_API void motifscan_motifs_free(motifscan_motifs *motifs);

/* The calls that add motifs change nothing if they fail. */

/* Appends the motifs of a file, of a folder of files, or of an IUPAC word. `format` is a value of
 * the command's --motif-format, or NULL to go by the content. Of `options`, which may be NULL, only
 * `warn` is used. */
MOTIFSCAN_API motifscan_status motifscan_motifs_add_file(motifscan_motifs *motifs, const char *path,
                                                         const char *format,
                                                         const motifscan_options *options,
                                                         motifscan_error *error);

/* Appends the built-in library, JASPAR's CORE vertebrate motifs. */
MOTIFSCAN_API motifscan_status motifscan_motifs_add_default(motifscan_motifs *motifs,
                                                            motifscan_error *error);

/* Appends a motif from counts[width][4]. `name` may be NULL. */
MOTIFSCAN_API motifscan_status motifscan_motifs_add_counts(motifscan_motifs *motifs, const char *id,
                                                           const char *name, const double *counts,
                                                           int32_t width, motifscan_error *error);

MOTIFSCAN_API int64_t motifscan_motif_count(const motifscan_motifs *motifs);

/* These give -1 or NULL if there is no such motif. Counts are [width][4]. The pointers last as long
 * as the set. */
MOTIFSCAN_API int32_t motifscan_motif_width(const motifscan_motifs *motifs, int64_t motif);
MOTIFSCAN_API const char *motifscan_motif_id(const motifscan_motifs *motifs, int64_t motif);
MOTIFSCAN_API const char *motifscan_motif_name(const motifscan_motifs *motifs, int64_t motif);
MOTIFSCAN_API const double *motifscan_motif_counts(const motifscan_motifs *motifs, int64_t motif);

/* The set as the text of a file: "meme", "jaspar", "homer", "transfac", or "svg" for logos. Like
 * snprintf, it sets *length to the text's whole length, and writes at most `capacity` bytes, the
 * terminating zero included. `text` may be NULL if `capacity` is 0. */
MOTIFSCAN_API motifscan_status motifscan_motifs_format(const motifscan_motifs *motifs,
                                                       const char *format, char *text,
                                                       int64_t capacity, int64_t *length,
                                                       motifscan_error *error);

/* ---- Level 1: a population's scores or fitness, in one call ---- */

typedef enum {
    MOTIFSCAN_PROBABILITIES = 0, /* the genes are theta */
    MOTIFSCAN_LOGITS = 1         /* theta is the softmax of each column's genes */
} motifscan_scale;

typedef struct motifscan_prepared motifscan_prepared;

/* Candidate i has its gene for a base and a column at
 * genes[i * candidate_stride + column * column_stride + base * base_stride].
 *
 * A candidate is *bad* if it has a gene that is NaN, a probability that is negative or above 1e30,
 * a logit of +infinity, or a column of logits that are all -infinity. That is no error: it has no
 * windows, and the worst fitness. No candidate's results depend on the others. */
typedef struct {
    size_t size;
    const void *genes;
    motifscan_type type;
    motifscan_scale scale; /* default: probabilities */
    int64_t count;         /* may be 0 */
    int64_t candidate_stride, column_stride, base_stride;
    const int32_t *widths; /* NULL, or one width for each candidate */
    int32_t width;         /* of every candidate, unless `widths` is given */
    int32_t reserved;
    motifscan_prepared *prepared; /* if set, it stands for all of the above */
} motifscan_population;

/* Describes the C array genes[count][width][4]. Change the strides for any other layout. `size` is
 * sizeof *population. */
MOTIFSCAN_API void motifscan_population_init(motifscan_population *population, size_t size,
                                             const void *genes, motifscan_type type, int64_t count,
                                             int32_t width);

/* A copy of a population that keeps its score tables from call to call, for motifs that stay while
 * the sequences change. It serves any handle, but one thread at a time. */
MOTIFSCAN_API motifscan_status motifscan_prepare(const motifscan_population *population,
                                                 motifscan_prepared **prepared,
                                                 motifscan_error *error);

/* The same from named motifs. As in the commands, theta is the counts with a pseudocount (theirs is
 * 0.1) that is shared out as the background of this handle. */
MOTIFSCAN_API motifscan_status motifscan_prepare_motifs(const motifscan_handle *handle,
                                                        const motifscan_motifs *motifs,
                                                        double pseudocount,
                                                        motifscan_prepared **prepared,
                                                        motifscan_error *error);

MOTIFSCAN_API void motifscan_prepared_free(motifscan_prepared *prepared);

/* A score belongs at
 * values[candidate * candidate_stride + strand * strand_stride + position * position_stride]. */
typedef struct {
    size_t size;
    void *values;
    motifscan_type type;
    /* Non-zero: `values` is memory of the handle's GPU, on which no other work is pending. The
     * scores never visit the host, and are complete when the call returns. "auto" then starts the
     * GPU. */
    int32_t on_device;
    int64_t candidate_stride, strand_stride, position_stride;
    int64_t strands, positions; /* that there is room for; a call that needs more fails */
} motifscan_scores;

/* Describes the C array values[candidates][strands][positions], where `strands` is the handle's.
 * `size` is sizeof *scores. */
MOTIFSCAN_API void motifscan_scores_init(motifscan_scores *scores, size_t size, void *values,
                                         motifscan_type type, int32_t strands, int64_t positions);

/* Every window's score, within 1e-4 + 1e-5 * |S| of the formula. Positions run through the range's
 * sequences, joined, one for each base. A window that holds an unknown base or passes its
 * sequence's end is NaN. */
MOTIFSCAN_API motifscan_status motifscan_window_scores(motifscan_handle *handle,
                                                       const motifscan_population *population,
                                                       const motifscan_range *range,
                                                       const motifscan_scores *scores,
                                                       motifscan_error *error);

/* The next three calls work in whole 1/256ths of a nat, and give the same bits on every device. */

typedef struct {
    int64_t start;  /* 0-based, on the forward strand; -1 if the sequence has no window */
    float score;    /* NaN if the sequence has no window */
    int32_t strand; /* 0 forward, 1 reverse */
} motifscan_site;

/* Each candidate's best window in each sequence of the range, as sites[candidate][sequence]. Of
 * equal windows the leftmost wins, then the forward strand. */
MOTIFSCAN_API motifscan_status motifscan_best_windows(motifscan_handle *handle,
                                                      const motifscan_population *population,
                                                      const motifscan_range *range,
                                                      motifscan_site *sites,
                                                      motifscan_error *error);

/* A count belongs at
 * values[candidate * candidate_stride + column * column_stride + base * base_stride]. */
typedef struct {
    size_t size;
    void *values;
    motifscan_type type;
    int32_t width; /* that there is room for; a wider candidate is an error */
    int64_t candidate_stride, column_stride, base_stride;
    double min_score;         /* a best window below this is no site; default -infinity */
    const double *min_scores; /* NULL, or one for each candidate in its place */
    const double *weights;    /* NULL for 1, or what a site counts in each sequence of the range */
} motifscan_counts;

/* Describes the C array values[candidates][width][4]. `size` is sizeof *counts. */
MOTIFSCAN_API void motifscan_counts_init(motifscan_counts *counts, size_t size, void *values,
                                         motifscan_type type, int32_t width);

/* For each candidate, how often each base stands in each column of its best windows, read in the
 * motif's direction. Scaled to sum to 1, that is the next theta of a re-estimation. */
MOTIFSCAN_API motifscan_status motifscan_site_counts(motifscan_handle *handle,
                                                     const motifscan_population *population,
                                                     const motifscan_range *range,
                                                     const motifscan_counts *counts,
                                                     motifscan_error *error);

/* Each candidate's AUROC: how well its best scores tell the first `positives` sequences from the
 * rest. Higher is better; 0.5 is chance. Here alone, columns are first scaled to sum to 1. A bad
 * candidate, or one with a column of zeros, gets 0. */
MOTIFSCAN_API motifscan_status motifscan_fitness(motifscan_handle *handle,
                                                 const motifscan_population *population,
                                                 int64_t positives, double *fitness,
                                                 motifscan_error *error);

/* ---- Level 2: the library breeds, and the caller judges ---- */

typedef struct motifscan_evolver motifscan_evolver;

typedef struct {
    size_t size;
    int32_t population;        /* children in a generation, from 2 to 10,000; default 100 */
    int32_t strands;           /* 2 (default): a matrix and its reverse complement are one motif */
    int32_t narrowest, widest; /* default 6 and 30 */
    uint64_t seed;             /* default 1 */
    const motifscan_population *start; /* NULL, or the first children; random ones fill the rest */
} motifscan_evolver_options;

/* Fills in the defaults. `size` is sizeof *options. */
MOTIFSCAN_API void motifscan_evolver_options_init(motifscan_evolver_options *options, size_t size);

/* An evolver knows no sequences, and serves one thread at a time. NULL options are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_evolver_create(const motifscan_evolver_options *options,
                                                        motifscan_evolver **evolver,
                                                        motifscan_error *error);

MOTIFSCAN_API void motifscan_evolver_free(motifscan_evolver *evolver);

/* The children to be judged, ready for the calls of level 1: probabilities, as doubles
 * [population][widest][4], with `widths`. They are the evolver's, and last until the next tell.
 * Asking again before that gives the same ones. */
MOTIFSCAN_API motifscan_status motifscan_ask(motifscan_evolver *evolver,
                                             const motifscan_population **children,
                                             motifscan_error *error);

/* Takes one fitness for each of the `count` children, and selects the next parents. Higher is
 * better, and NaN is worst. The best always survives, and is not judged again. */
MOTIFSCAN_API motifscan_status motifscan_tell(motifscan_evolver *evolver, const double *fitness,
                                              int64_t count, motifscan_error *error);

/* The best matrix that has been told, as theta[width][4], which needs room for `widest` columns. */
MOTIFSCAN_API motifscan_status motifscan_evolver_best(const motifscan_evolver *evolver,
                                                      double *theta, int32_t *width,
                                                      double *fitness, motifscan_error *error);

/* ---- Level 3: a whole discovery run ---- */

/* What callbacks are given lasts until they return. A later version may add members at its end. */

typedef enum {
    MOTIFSCAN_SEARCHING = 0,
    MOTIFSCAN_SEARCHING_SHUFFLES = 1, /* for the p-values of a small input */
    MOTIFSCAN_FITTING = 2
} motifscan_stage;

typedef struct {
    motifscan_stage stage;
    int32_t search, searches; /* which of the stage's, from 1 */
    int32_t width;            /* of the best matrix */
    const double *theta;      /* that matrix, as [width][4] */
    int64_t number;           /* 0 is the seeded population */
    double best, mean;        /* fitness */
} motifscan_generation;

typedef struct {
    int64_t motif;     /* its place in the set that it was appended to */
    int64_t sequences; /* positives that have a site */
    double fitness;
    double p_value;       /* corrected for the number of motifs; 0 if below a double's range */
    double log_p_value;   /* natural */
    double min_score;     /* from which a window is a site, under `background` */
    double background[4]; /* A, C, G, T */
} motifscan_finding;

typedef struct {
    size_t size;
    /* The first so many sequences are searched, and the rest are controls. With 0 (default), all
     * are searched, against their shuffles. */
    int64_t positives;
    int32_t motifs;            /* how many to find, from 1 to 100; default 3 */
    int32_t population;        /* from 2 to 10,000; default 32 */
    int32_t narrowest, widest; /* from 3 on; default 6 and 30 */
    int64_t generations;       /* for each motif; -1 (default): until the search has converged */
    uint64_t seed;             /* default 1 */
    const char *fitness;       /* "auto" (default), "discriminative" or "likelihood" */
    const char *init;          /* "words" (default) or "random" */
    const motifscan_motifs *start; /* NULL, or motifs to refine, in place of `motifs` and `init` */

    /* Both may be NULL, run on the calling thread, and cancel the run by returning non-zero. */
    int (*on_generation)(void *context, const motifscan_generation *generation);
    int (*on_finding)(void *context, const motifscan_finding *finding); /* at the end, best first */
    void *context;
} motifscan_discover_options;

/* Fills in the defaults. `size` is sizeof *options. */
MOTIFSCAN_API void motifscan_discover_options_init(motifscan_discover_options *options,
                                                   size_t size);

/* The search of `motifscan discover`, on the handle's sequences, strands and device. It chooses its
 * own background. The motifs are appended to `found`, the best first, unless the call fails. NULL
 * options are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_discover(motifscan_handle *handle,
                                                  const motifscan_discover_options *options,
                                                  motifscan_motifs *found, motifscan_error *error);

/* ---- Scanning files of any size for hits ---- */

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
    size_t size;
    motifscan_threshold threshold_kind;
    int32_t q_values;   /* non-zero: Benjamini-Hochberg q-values, by a second reading */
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

/* Finds every hit in some sequence files, in bounded memory, by sequence, start, motif and strand.
 * Only the background's order-0 frequencies count, and here it may also be "input", which estimates
 * them from the files. NULL `options` are the defaults. */
MOTIFSCAN_API motifscan_status motifscan_scan(const motifscan_motifs *motifs,
                                              const char *const *paths, int32_t path_count,
                                              const motifscan_options *options,
                                              const motifscan_scan_options *scan,
                                              motifscan_error *error);

/* ---- The other commands. Their manual pages define the options and the results. ---- */

typedef struct {
    int64_t motif; /* its place in the set */
    double auroc;
    double fold;         /* the ratio of the two shares that have a site, each count plus 1 */
    double log_p, log_q; /* natural logarithms, since the values can pass a double's range */
    double min_score;    /* a site's, in nats; NaN if the scores offer no threshold */
    int64_t sequences_with_site, sequences;
    int64_t controls_with_site, controls;
} motifscan_enrichment;

typedef struct {
    size_t size;
    motifscan_threshold threshold_kind;
    int32_t reserved;
    double threshold;    /* NaN (default): each motif's best */
    double pseudocount;  /* default 0.1 */
    const char *regions; /* as in motifscan_scan_options, like `center` */
    int64_t center;
    const char *control;         /* a sequence file, or NULL */
    const char *control_regions; /* on `control` if there is one, and else on the input */
    uint64_t seed;               /* of the shuffles that stand in without either; default 1 */

    /* The rows, the most significant first, go to one of `on_rows` and `output`. */
    int (*on_rows)(void *context, const motifscan_enrichment *rows, int64_t count);
    int (*on_progress)(void *context, const motifscan_progress *progress); /* may be NULL */
    void *context;
    const char *output;
    const char *format; /* "tsv" or "html"; NULL goes by the output's name */
} motifscan_enrich_options;

/* Fills in the defaults. `size` is sizeof *enrich. */
MOTIFSCAN_API void motifscan_enrich_options_init(motifscan_enrich_options *enrich, size_t size);

/* Ranks the motifs by how much more they occur in a file's sequences than in controls. */
MOTIFSCAN_API motifscan_status motifscan_enrich(const motifscan_motifs *motifs, const char *path,
                                                const motifscan_options *options,
                                                const motifscan_enrich_options *enrich,
                                                motifscan_error *error);

typedef struct {
    const char *sequence, *id, *ref, *alt; /* as in the file */
    int64_t start, end;                    /* of REF, 0-based and half-open */
    int64_t record;                        /* its place in the file, from 0 */
    int32_t allele;                        /* its place in ALT, from 1 */
    int32_t motif;                         /* its place in the set */
    /* REF's and then ALT's. The numbers are NaN for an allele that touches no window. */
    double p_values[2];
    float scores[2];
    uint8_t is_hit[2];
    int16_t strand; /* of the better allele's window; REF's on a tie */
    int32_t reserved;
} motifscan_effect;

typedef struct {
    size_t size;
    motifscan_threshold threshold_kind;
    int32_t index;      /* non-zero: a tabix index beside a BGZF output */
    double threshold;   /* default: a p-value of 1e-4 */
    double pseudocount; /* default 0.1 */

    /* The rows go to one of `on_rows` and `output`. Callbacks behave as a scan's do. */
    int (*on_rows)(void *context, const motifscan_effect *rows, int64_t count);
    int (*on_progress)(void *context, const motifscan_progress *progress); /* may be NULL */
    void *context;
    const char *output;
} motifscan_variants_options;

/* Fills in the defaults. `size` is sizeof *variants. */
MOTIFSCAN_API void motifscan_variants_options_init(motifscan_variants_options *variants,
                                                   size_t size);

/* A row for each record of a VCF or BCF file, alternative allele and motif where either allele has
 * a hit. */
MOTIFSCAN_API motifscan_status motifscan_variants(const motifscan_motifs *motifs,
                                                  const char *reference, const char *vcf,
                                                  const motifscan_options *options,
                                                  const motifscan_variants_options *variants,
                                                  motifscan_error *error);

typedef enum {
    MOTIFSCAN_FIMO_FOLDER = 0,   /* fimo.tsv, fimo.gff and best_site.narrowPeak */
    MOTIFSCAN_FIMO_TEXT = 1,     /* one table without q-values, as --text */
    MOTIFSCAN_FIMO_BEST_SITE = 2 /* as --best-site */
} motifscan_fimo_mode;

/* Each member is FIMO's flag of that name, and has its default. */
typedef struct {
    size_t size;
    motifscan_fimo_mode mode;
    int32_t qv_thresh, no_qvalue, max_strand, skip_matched_sequence, parse_genomic_coord;
    double thresh, motif_pseudo;
    const char *bfile;
    const char *output; /* the folder, or the file of the other modes; "-" is standard output */
    int (*on_progress)(void *context, const motifscan_progress *progress); /* may be NULL */
    void *context;
} motifscan_fimo_options;

/* Fills in the defaults. `size` is sizeof *fimo. */
MOTIFSCAN_API void motifscan_fimo_options_init(motifscan_fimo_options *fimo, size_t size);

/* FIMO's numbers, in FIMO's files. `bfile` takes the place of the options' background. */
MOTIFSCAN_API motifscan_status motifscan_fimo(const motifscan_motifs *motifs, const char *path,
                                              const motifscan_options *options,
                                              const motifscan_fimo_options *fimo,
                                              motifscan_error *error);

#ifdef __cplusplus
}
#endif

#endif
