/* The first five columns of a local VCF, gzipped VCF or BCF file, through htslib. */
#ifndef MS_SEQUENCE_VCF_H
#define MS_SEQUENCE_VCF_H

#include "base/memory.h"

typedef struct ms_vcf ms_vcf;

/* Its strings are valid until the next record is read. */
typedef struct {
    const char *sequence, *id, *ref;
    const char *const *alts;
    int64_t alt_count;
    int64_t start; /* POS - 1, and so -1 at a telomere */
    int64_t line;  /* in BCF, the record's number, from 1 */
} ms_variant;

/* "-" is standard input. The path must outlive the reader. Close it even if this fails. */
ms_status ms_vcf_open(const char *path, ms_vcf **reader, ms_error *error);
void ms_vcf_close(ms_vcf *reader);

/* The variant is NULL after the last. */
ms_status ms_vcf_next(ms_vcf *reader, const ms_variant **variant, ms_error *error);

/* The share of the file that has been read, from 0 to 1; negative for a pipe. */
double ms_vcf_progress(const ms_vcf *reader);

#endif
