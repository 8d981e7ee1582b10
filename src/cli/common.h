/* The flags that mean the same in every command that has them. */
#ifndef MS_CLI_COMMON_H
#define MS_CLI_COMMON_H

#include "cli/flags.h"
#include "cli/terminal.h"

typedef struct {
    ms_job_options job;
    ms_words motif_ids;
    const char *motif_format; /* as ms_motifs_read_as takes it */
    bool quiet;
    const char *threshold_flag; /* the name of the one that was given, or NULL */
    ms_terminal terminal;
    ms_motifs motifs;
} ms_common;

/* Groups of flags. */
enum {
    MS_OUTPUT_FLAG = 1 << 0,       /* --output */
    MS_INDEX_FLAG = 1 << 1,        /* --index */
    MS_THRESHOLD_FLAGS = 1 << 2,   /* --p-value, --min-score, --relative-score */
    MS_MOTIF_FLAGS = 1 << 3,       /* --motif, --motif-format, --pseudocount */
    MS_BACKGROUND_FLAGS = 1 << 4,  /* --background, --order */
    MS_SEQUENCE_FLAGS = 1 << 5,    /* --strand, --skip-masked, --regions, --center */
    MS_SHARD_FLAGS = 1 << 6,       /* --shard, --chunk-size */
    MS_DEVICE_FLAG = 1 << 7,       /* --device */
    MS_RUN_FLAGS = 1 << 8,         /* --threads, --quiet */
    MS_MOTIF_FORMAT_FLAG = 1 << 9, /* --motif-format alone */
    MS_ALL_FLAGS = (1 << 10) - 1,
};

/* Sets the defaults, and adds some groups of flags after the command's own. */
void ms_common_start(ms_common *common, ms_syntax *syntax, unsigned groups);
void ms_common_free(ms_common *common);

/* After parsing: the sequence files, and warnings and progress on the terminal. */
void ms_common_take_sequences(ms_common *common, char **paths, int count);

/* After that: reads the motifs, and keeps those that --motif names. */
ms_status ms_common_read_motifs(ms_common *common, const char *path, ms_error *error);

#endif
