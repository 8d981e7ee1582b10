#include "sequence/alleles.h"

#include "io/words.h"
#include "sequence/vcf.h"

#include <string.h>

/* Where variants are near each other, one fetch serves many. */
enum { NEAR = 512, AHEAD = 8192 };

typedef struct {
    int64_t count, first_line;
} skips;

struct ms_allele_reader {
    const ms_fasta_files *reference;
    const char *name; /* of the VCF file, for messages */
    int flank;
    ms_vcf *vcf;
    ms_genome *genome;

    const ms_variant *variant;
    int64_t records, ref_length, next_alt;
    skips mismatched, symbolic;

    /* The reference around the variant */
    ms_text sequence;
    int64_t chromosome, length, block_start;
    MS_ARRAY(uint8_t) block;
};

ms_status ms_alleles_open(const ms_fasta_files *reference, const char *path, int flank,
                          ms_allele_reader **reader, ms_error *error)
{
    MS_TRY(MS_NEW(*reader, 1, error));
    **reader =
        (ms_allele_reader){.reference = reference, .name = ms_display_name(path), .flank = flank};
    MS_TRY(ms_vcf_open(path, &(*reader)->vcf, error));
    return ms_genome_open(reference, NULL, &(*reader)->genome, error);
}

void ms_alleles_close(ms_allele_reader *reader)
{
    if (!reader)
        return;
    ms_vcf_close(reader->vcf);
    ms_genome_close(reader->genome);
    free(reader->sequence.at);
    free(reader->block.at);
    free(reader);
}

double ms_alleles_progress(const ms_allele_reader *reader)
{
    return ms_vcf_progress(reader->vcf);
}

static void skip(skips *kind, const ms_variant *variant)
{
    if (kind->count++ == 0)
        kind->first_line = variant->line;
}

static void warn_of_skips(ms_allele_reader *self)
{
    const ms_warner *warner = self->reference->warner;
    if (self->mismatched.count > 0)
        ms_warn(warner,
                "%s:%lld: REF differs from the reference; skipped %lld such of %lld records%s",
                self->name, (long long)self->mismatched.first_line,
                (long long)self->mismatched.count, (long long)self->records,
                self->mismatched.count > self->records / 2 ? "; is this the right assembly?" : "");
    if (self->symbolic.count > 0)
        ms_warn(
            warner,
            "%s:%lld: a symbolic allele, such as <DEL>, * or a breakend, has no bases to score; "
            "skipped %lld such",
            self->name, (long long)self->symbolic.first_line, (long long)self->symbolic.count);
    self->mismatched.count = self->symbolic.count = 0;
}

static bool is_bases(const char *allele)
{
    const char *letter = allele;
    while (ms_is_letter(*letter))
        letter++;
    return letter > allele && !*letter;
}

static ms_status find_sequence(ms_allele_reader *self, ms_error *error)
{
    const ms_variant *variant = self->variant;
    if (self->sequence.at && strcmp(self->sequence.at, variant->sequence) == 0)
        return MS_OK;
    MS_TRY(ms_genome_find(self->genome, variant->sequence, self->name, variant->line,
                          &self->chromosome, &self->length, error));
    self->sequence.count = self->block.count = 0;
    return ms_text_append(&self->sequence, variant->sequence, (int64_t)strlen(variant->sequence),
                          error);
}

/* Leaves REF and its flanks in the block. */
static ms_status fetch(ms_allele_reader *self, ms_error *error)
{
    const ms_variant *variant = self->variant;
    MS_TRY(find_sequence(self, error));
    if (variant->start < 0 || variant->start > self->length - self->ref_length)
        return MS_FAIL(
            error, INPUT,
            "%s:%lld: REF at POS %lld is outside '%.200s', which has %lld bases; is this "
            "the right assembly?",
            self->name, (long long)variant->line, (long long)variant->start + 1, variant->sequence,
            (long long)self->length);
    const int64_t start = MS_MAX(variant->start - self->flank, 0);
    const int64_t end = MS_MIN(variant->start + self->ref_length + self->flank, self->length);
    const int64_t block_end = self->block_start + self->block.count;
    if (start >= self->block_start && end <= block_end)
        return MS_OK;
    const bool near = start >= self->block_start && start < block_end + NEAR;
    const int64_t count = MS_MIN(end + (near ? AHEAD : 0), self->length) - start;
    MS_TRY(MS_RESERVE(self->block, count, error));
    self->block_start = start;
    self->block.count = count;
    return ms_genome_fetch(self->genome, self->chromosome, start, count, self->block.at, error);
}

/* A masked base could be any, so a variant on one is neither checked nor scored. */
static ms_status check_ref(ms_allele_reader *self, bool *usable, ms_error *error)
{
    const ms_variant *variant = self->variant;
    MS_TRY(fetch(self, error));
    const uint8_t *codes = self->block.at + (variant->start - self->block_start);
    if (self->reference->skip_masked && memchr(codes, MS_UNKNOWN, self->ref_length))
        return MS_OK;
    *usable = is_bases(variant->ref);
    for (int64_t i = 0; *usable && i < self->ref_length; i++)
        *usable = ms_encode_base(variant->ref[i], false) == codes[i];
    if (!*usable)
        skip(&self->mismatched, variant);
    return MS_OK;
}

/* Moves to the next record that has an allele to score, or to NULL. */
static ms_status next_variant(ms_allele_reader *self, ms_error *error)
{
    for (bool usable = false; !usable;) {
        MS_TRY(ms_vcf_next(self->vcf, &self->variant, error));
        const ms_variant *variant = self->variant;
        if (!variant)
            break;
        self->records++;
        self->next_alt = 0;
        self->ref_length = (int64_t)strlen(variant->ref);
        bool any = false;
        for (int64_t i = 0; i < variant->alt_count; i++)
            if (is_bases(variant->alts[i]))
                any = true;
            else
                skip(&self->symbolic, variant);
        if (any)
            MS_TRY(check_ref(self, &usable, error));
    }
    return MS_OK;
}

static bool is_same_base(char one, char other)
{
    return ms_encode_base(one, false) == ms_encode_base(other, false);
}

/* `left` and `right` are the bases just after the one flank, and the first of the other. */
static ms_status add_record(ms_sequences *sequences, const ms_allele *allele, const uint8_t *left,
                            const char *letters, int64_t count, const uint8_t *right,
                            ms_error *error)
{
    uint8_t *codes;
    MS_TRY(ms_sequences_room(sequences, allele->lead + count + allele->trail, &codes, error));
    memcpy(codes, left - allele->lead, allele->lead);
    for (int64_t i = 0; i < count; i++)
        codes[allele->lead + i] = ms_encode_base(letters[i], false);
    memcpy(codes + allele->lead + count, right, allele->trail);
    sequences->codes.count += allele->lead + count + allele->trail;
    return ms_sequences_end_record(sequences, error);
}

static ms_status add_records(const ms_allele_reader *self, const char *alt, ms_allele *allele,
                             ms_sequences *sequences, ms_error *error)
{
    const char *ref = self->variant->ref;
    int64_t first = 0, ref_end = self->ref_length, alt_end = (int64_t)strlen(alt);
    while (MS_MIN(ref_end, alt_end) > 0 && is_same_base(ref[ref_end - 1], alt[alt_end - 1])) {
        ref_end--;
        alt_end--;
    }
    while (first < MS_MIN(ref_end, alt_end) && is_same_base(ref[first], alt[first]))
        first++;
    const uint8_t *codes = self->block.at + (allele->start - self->block_start);
    allele->lead = (int16_t)MS_MIN(self->flank, allele->start + first);
    allele->trail = (int16_t)MS_MIN(self->flank, self->length - (allele->start + ref_end));
    MS_TRY(add_record(sequences, allele, codes + first, ref + first, ref_end - first,
                      codes + ref_end, error));
    return add_record(sequences, allele, codes + first, alt + first, alt_end - first,
                      codes + ref_end, error);
}

static ms_status keep(ms_text *text, const char *string, int64_t *offset, ms_error *error)
{
    *offset = text->count;
    return ms_text_append(text, string, (int64_t)strlen(string) + 1, error);
}

ms_status ms_alleles_next(ms_allele_reader *reader, ms_allele *allele, ms_sequences *sequences,
                          ms_text *text, bool *found, ms_error *error)
{
    const char *alt;
    do {
        if (!reader->variant || reader->next_alt == reader->variant->alt_count)
            MS_TRY(next_variant(reader, error));
        if (!(*found = reader->variant)) {
            warn_of_skips(reader);
            return MS_OK;
        }
        alt = reader->variant->alts[reader->next_alt++];
    } while (!is_bases(alt));
    const ms_variant *variant = reader->variant;
    *allele = (ms_allele){.start = variant->start,
                          .end = variant->start + reader->ref_length,
                          .record = reader->records - 1,
                          .number = (int32_t)reader->next_alt};
    MS_TRY(keep(text, variant->sequence, &allele->sequence, error));
    MS_TRY(keep(text, variant->id, &allele->id, error));
    MS_TRY(keep(text, variant->ref, &allele->ref, error));
    MS_TRY(keep(text, alt, &allele->alt, error));
    return add_records(reader, alt, allele, sequences, error);
}
