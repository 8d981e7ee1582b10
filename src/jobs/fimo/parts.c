#include "jobs/fimo/parts.h"

enum { BUFFER_BYTES = 1 << 17 };

ms_status ms_fimo_file_room(ms_fimo_file *file, int64_t bytes, ms_error *error)
{
    if (file->text.count >= BUFFER_BYTES) {
        MS_TRY(ms_output_write(file->output, file->text.at, file->text.count, error));
        file->text.count = 0;
    }
    return MS_RESERVE(file->text, file->text.count + bytes, error);
}

void ms_fimo_describe(const ms_fimo_job *self, int32_t matrix, int32_t depth, ms_fimo_row *row)
{
    const ms_shape *shape = &self->scores.matrices->shape;
    const int64_t motif = ms_motif_of(shape, matrix);
    row->motif = self->names.motifs[motif];
    row->strand = ms_strand_of(shape, matrix);
    row->score = ms_fimo_score(&self->scores.motifs[motif], depth);
    row->p_value = self->scores.motifs[motif].p_values[row->strand][depth];
}

void ms_fimo_locate(const ms_chunk *chunk, const ms_fimo_hit *hit, char *spare, ms_fimo_row *row)
{
    const ms_label *label = &chunk->labels.list.at[hit->record];
    row->sequence = chunk->labels.text.at + label->name;
    row->start = 1 + label->start + ms_chunk_offset(chunk, hit->record) + hit->position -
                 ms_record_start(&chunk->sequences, hit->record);
    row->site = chunk->letters.at ? chunk->letters.at + hit->position : NULL;
    if (row->site && row->strand) {
        ms_put_site(spare, chunk->sequences.codes.at + hit->position, row->motif.width, 1);
        row->site = spare;
    }
}
