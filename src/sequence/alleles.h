/* Each alternative allele of a VCF file as two records: REF and ALT, without the bases that they
 * share, between the same flanks of the reference. */
#ifndef MS_SEQUENCE_ALLELES_H
#define MS_SEQUENCE_ALLELES_H

#include "sequence/genome.h"
#include "sequence/sequences.h"

typedef struct ms_allele_reader ms_allele_reader;

typedef struct {
    int64_t sequence, id, ref, alt; /* offsets of the record's strings in a text */
    int64_t start, end;             /* of REF as written */
    int64_t record;                 /* its place in the file, from 0 */
    int32_t number;                 /* its place in ALT, from 1 */
    int16_t lead, trail;            /* the flanks' lengths, which a sequence's end may cut short */
} ms_allele;

/* `reference` and `path` must outlive the reader. Close it even if this fails. */
ms_status ms_alleles_open(const ms_fasta_files *reference, const char *path, int flank,
                          ms_allele_reader **reader, ms_error *error);
void ms_alleles_close(ms_allele_reader *reader);

/* Appends the next allele's records to `sequences` and its strings to `text`, unless there is none.
 * At the end it warns, once, of those that were skipped. */
ms_status ms_alleles_next(ms_allele_reader *reader, ms_allele *allele, ms_sequences *sequences,
                          ms_text *text, bool *found, ms_error *error);

/* As ms_vcf_progress. */
double ms_alleles_progress(const ms_allele_reader *reader);

#endif
