/* The bases of some files, or those under a set of regions, in any order.
 *
 * A .2bit file, and a FASTA file with a sound index, are read in place. Any other is streamed once,
 * and the bases that may be asked for are kept in a scratch file. */
#ifndef MS_SEQUENCE_GENOME_H
#define MS_SEQUENCE_GENOME_H

#include "io/input.h"
#include "sequence/regions.h"

typedef struct ms_genome ms_genome;

/* How the files of sequences are read. */
typedef struct {
    const ms_origin *origins;
    int count;
    int threads;
    bool skip_masked;
    const ms_warner *warner;
} ms_fasta_files;

/* Finds every region's chromosome, and cuts centred regions off at its end. A chromosome that is
 * missing or there twice, and a region past its end, are errors. Without regions, all records are
 * kept. The regions and the paths must outlive the genome. */
ms_status ms_genome_open(const ms_fasta_files *files, ms_regions *regions, ms_genome **genome,
                         ms_error *error);
void ms_genome_close(ms_genome *genome);

/* The regions' chromosomes, as their numbers in the order of the files. */
const int64_t *ms_genome_order(const ms_genome *genome);

/* A record's number and length. One that is missing or there twice is an error at `file`:`line`. */
ms_status ms_genome_find(const ms_genome *genome, const char *name, const char *file, int64_t line,
                         int64_t *chromosome, int64_t *length, ms_error *error);

/* Bases that the regions cover, or the MS_MAX_ORDER bases before them; without regions, any. */
ms_status ms_genome_fetch(ms_genome *genome, int64_t chromosome, int64_t start, int64_t count,
                          uint8_t *codes, ms_error *error);

#endif
