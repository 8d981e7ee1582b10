/* The records that a job reads: those of some files of sequences, or regions of them. */
#ifndef MS_SEQUENCE_SOURCE_H
#define MS_SEQUENCE_SOURCE_H

#include "sequence/background.h"

typedef struct ms_source ms_source;

/* The strings must outlive the source. */
typedef struct {
    const char *const *paths;
    int path_count;
    bool skip_masked;
    bool whole_headers;  /* a whole record has its header line in place of a region's label */
    int threads;         /* for reading ahead and for inflating BGZF; see ms_input_open */
    const char *regions; /* a BED file, or NULL for whole records */
    int64_t center;      /* see ms_regions_read */
    bool merge_regions;  /* sorted and merged, in place of one record for each line */
    bool follow_strands; /* a region that has a strand is read on that strand alone */
    bool rereadable;     /* ms_source_rewind will be called, so pipes are kept */
    int first_copy;      /* if positive, the caller's ms_origin.copy of the first path */
    int regions_copy;    /* and of the regions */
    ms_warner warner;
} ms_source_options;

typedef struct {
    const char *name;   /* of the FASTA record */
    const char *region; /* the region's label, or NULL unless each BED line is a record */
    int64_t chromosome; /* for ms_source_count_allowed */
    int64_t start, end; /* a region's place in the FASTA record; both 0 for a whole one */
    bool reversed;      /* the bases come as their reverse complement */
    ms_context context; /* the bases before a merged region */
} ms_record;

ms_status ms_source_open(const ms_source_options *options, ms_source **source, ms_error *error);
void ms_source_close(ms_source *source);

/* Moves to the next record. It is NULL after the last, and valid until the next call. */
ms_status ms_source_next(ms_source *source, const ms_record **record, ms_error *error);

/* The record's next bases. Gives fewer than `wanted` only at its end. */
ms_status ms_source_read(ms_source *source, uint8_t *codes, int64_t wanted, int64_t *count,
                         ms_error *error);

/* As ms_source_read but slower, and gives the letters as they are written too. Only for whole
 * records, each read one way or the other. */
ms_status ms_source_read_letters(ms_source *source, uint8_t *codes, char *letters, int64_t wanted,
                                 int64_t *count, ms_error *error);

/* Goes back to before the first record. Warnings are not repeated. */
void ms_source_rewind(ms_source *source);

/* The bases of all records. This may read them all, and so leaves the source rewound. */
ms_status ms_source_count_bases(ms_source *source, int64_t *bases, ms_error *error);

/* The share of the input that has been read, from 0 to 1; negative for a pipe. */
double ms_source_progress(const ms_source *source);

/* About how many bases there are; negative for a pipe. */
int64_t ms_source_guess_bases(const ms_source *source);

/* Merged regions that follow their strands come on the forward strand all the same, to keep rows in
 * order. The job then scores both strands, and asks how many of the windows at some
 * coordinates count. */
bool ms_source_filters_strands(const ms_source *source);
int64_t ms_source_count_allowed(const ms_source *source, int64_t chromosome, ms_range starts,
                                int width, int strand);

#endif
