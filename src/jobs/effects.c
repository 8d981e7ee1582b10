#include "jobs/effects.h"

/* Pairs are scored in batches, so that memory does not depend on how many there are. */
enum { PAIRS_PER_BATCH = 1 << 15, BASES_PER_BATCH = 4 << 20, EFFECTS_PER_CALL = 256 };

typedef struct {
    int32_t allele, motif;
    int32_t place; /* in the batch's order by motif; its records are 2 * place and the next */
} pair;

typedef struct {
    const ms_effects_plan *plan;
    const ms_matrices *matrices;
    const ms_sequences *contexts;
    uint64_t *marks; /* a bit for each allele and motif */
    int64_t words_per_allele;

    /* A batch */
    MS_ARRAY(pair) pairs;
    int64_t bases;
    int32_t *ends;             /* for each motif, the place after its last pair's */
    MS_ARRAY(int32_t) alleles; /* by place */
    ms_sequences touched;
    MS_ARRAY(ms_best) best; /* these three are by record */
    MS_ARRAY(int32_t) depths;
    MS_ARRAY(double) p_values;
    ms_tail spare;
} effects_job;

static ms_status mark_hits(void *context, ms_worker *worker, const ms_record_hits *found,
                           ms_error *error)
{
    (void)worker;
    (void)error;
    const effects_job *self = context;
    const ms_shape *shape = &self->matrices->shape;
    const ms_allele *allele = &self->plan->alleles[found->record / 2];
    const int64_t first = ms_record_start(self->contexts, found->record) - found->position;
    const int64_t left = first + allele->lead;
    const int64_t right = first + ms_record_length(self->contexts, found->record) - allele->trail;
    uint64_t *marks = self->marks + found->record / 2 * self->words_per_allele;
    for (int64_t i = 0; i < found->count && ms_hit_offset(found->hits[i]) < right; i++) {
        const int64_t motif = ms_motif_of(shape, ms_hit_matrix(found->hits[i]));
        const bool touches = ms_hit_offset(found->hits[i]) + ms_motif_width(shape, motif) > left;
        marks[motif / 64] |= (uint64_t)touches << motif % 64;
    }
    return MS_OK;
}

static ms_status order_by_motif(effects_job *self, ms_error *error)
{
    const int64_t motifs = self->matrices->shape.motifs;
    MS_TRY(MS_RESERVE(self->alleles, self->pairs.count, error));
    memset(self->ends, 0, motifs * sizeof *self->ends);
    for (int64_t i = 0; i < self->pairs.count; i++)
        self->ends[self->pairs.at[i].motif]++;
    for (int32_t motif = 0, before = 0; motif < motifs; motif++) {
        before += self->ends[motif];
        self->ends[motif] = before - self->ends[motif];
    }
    for (pair *own = self->pairs.at; own < self->pairs.at + self->pairs.count; own++) {
        own->place = self->ends[own->motif]++;
        self->alleles.at[own->place] = own->allele;
    }
    return MS_OK;
}

static ms_status add_touched(effects_job *self, int64_t record, int width, ms_error *error)
{
    const ms_allele *allele = &self->plan->alleles[record / 2];
    const int left = MS_MAX(allele->lead - (width - 1), 0);
    const int right = MS_MAX(allele->trail - (width - 1), 0);
    return ms_sequences_add(&self->touched, ms_record_codes(self->contexts, record) + left,
                            ms_record_length(self->contexts, record) - left - right, error);
}

static ms_status load_touched(effects_job *self, ms_error *error)
{
    const ms_shape *shape = &self->matrices->shape;
    ms_sequences_truncate(&self->touched, 0);
    for (int64_t motif = 0, place = 0; motif < shape->motifs; motif++)
        for (; place < self->ends[motif]; place++)
            for (int side = MS_REF; side <= MS_ALT; side++)
                MS_TRY(add_touched(self, 2 * (int64_t)self->alleles.at[place] + side,
                                   ms_motif_width(shape, motif), error));
    return ms_engine_load(self->plan->worker->engine, &self->touched, error);
}

static ms_status score_motif(effects_job *self, int64_t motif, ms_range records, ms_error *error)
{
    const ms_matrices own = ms_matrices_part(self->matrices, motif, 1);
    const int32_t best_score = self->plan->search->thresholds.motifs[motif].best_score;
    ms_best *best = self->best.at + records.first;
    int32_t *depths = self->depths.at + records.first;
    MS_TRY(ms_engine_best(self->plan->worker->engine, &own, records, best, error));
    for (int64_t i = 0; i < records.count; i++)
        depths[i] = best[i] ? best_score - ms_best_score(best[i]) : -1;
    return ms_tail_cache_look_up(self->plan->tails, motif, depths, records.count,
                                 self->p_values.at + records.first, &self->spare, error);
}

static void describe(const effects_job *self, pair own, ms_effect *effect)
{
    const ms_allele *allele = &self->plan->alleles[own.allele];
    const char *text = self->plan->worker->chunk.labels.text.at;
    const int64_t record = 2 * (int64_t)own.place;
    const ms_best *best = self->best.at + record;
    const int better = ms_best_rank(best[MS_ALT]) > ms_best_rank(best[MS_REF]) ? MS_ALT : MS_REF;
    *effect = (ms_effect){.sequence = text + allele->sequence,
                          .id = text + allele->id,
                          .ref = text + allele->ref,
                          .alt = text + allele->alt,
                          .start = allele->start,
                          .end = allele->end,
                          .record = allele->record,
                          .allele = allele->number,
                          .motif = own.motif,
                          .strand = (int16_t)ms_best_strand(best[better])};
    const int32_t budget = self->plan->search->thresholds.motifs[own.motif].budget;
    for (int side = MS_REF; side <= MS_ALT; side++) {
        effect->is_hit[side] = best[side] && self->depths.at[record + side] <= budget;
        effect->scores[side] =
            best[side] ? (float)ms_best_score(best[side]) / MS_UNITS_PER_NAT : NAN;
        effect->p_values[side] = self->p_values.at[record + side];
    }
}

static ms_status finish_batch(effects_job *self, ms_error *error)
{
    const ms_effects_plan *plan = self->plan;
    const int64_t pairs = self->pairs.count;
    MS_TRY(order_by_motif(self, error));
    MS_TRY(load_touched(self, error));
    MS_TRY(MS_RESERVE(self->best, 2 * pairs, error));
    MS_TRY(MS_RESERVE(self->depths, 2 * pairs, error));
    MS_TRY(MS_RESERVE(self->p_values, 2 * pairs, error));
    for (int64_t motif = 0, first = 0; first < pairs; first = self->ends[motif++])
        if (self->ends[motif] > first)
            MS_TRY(score_motif(self, motif, (ms_range){2 * first, 2 * (self->ends[motif] - first)},
                               error));
    for (int64_t first = 0; first < pairs; first += EFFECTS_PER_CALL) {
        ms_effect effects[EFFECTS_PER_CALL];
        const int64_t count = MS_MIN(pairs - first, EFFECTS_PER_CALL);
        for (int64_t i = 0; i < count; i++)
            describe(self, self->pairs.at[first + i], &effects[i]);
        MS_TRY(plan->take(plan->context, plan->worker, effects, count, error));
    }
    self->pairs.count = self->bases = 0;
    return MS_OK;
}

static ms_status add_pair(effects_job *self, int64_t allele, int64_t motif, ms_error *error)
{
    MS_TRY_APPEND(self->pairs, ((pair){(int32_t)allele, (int32_t)motif, 0}), error);
    self->bases += ms_record_start(self->contexts, 2 * allele + 2) -
                   ms_record_start(self->contexts, 2 * allele);
    return self->pairs.count < PAIRS_PER_BATCH && self->bases < BASES_PER_BATCH
               ? MS_OK
               : finish_batch(self, error);
}

static ms_status run(effects_job *self, ms_error *error)
{
    const int64_t alleles = ms_record_count(self->contexts) / 2, words = self->words_per_allele;
    MS_TRY(MS_NEW(self->marks, alleles * words, error));
    MS_TRY(MS_NEW(self->ends, self->matrices->shape.motifs, error));
    MS_TRY(ms_search_chunk(self->plan->search, self->plan->worker, mark_hits, self, error));
    for (int64_t allele = 0; allele < alleles; allele++)
        for (int64_t word = 0; word < words; word++)
            for (uint64_t bits = self->marks[allele * words + word]; bits; bits &= bits - 1)
                MS_TRY(add_pair(self, allele, 64 * word + __builtin_ctzll(bits), error));
    return self->pairs.count > 0 ? finish_batch(self, error) : MS_OK;
}

ms_status ms_find_effects(const ms_effects_plan *plan, ms_error *error)
{
    const ms_matrices *matrices = &plan->search->tables.matrices;
    effects_job self = {.plan = plan,
                        .matrices = matrices,
                        .contexts = &plan->worker->chunk.sequences,
                        .words_per_allele = ms_divide_up(matrices->shape.motifs, 64)};
    const ms_status status = run(&self, error);
    free(self.marks);
    free(self.pairs.at);
    free(self.ends);
    free(self.alleles.at);
    ms_sequences_free(&self.touched);
    free(self.best.at);
    free(self.depths.at);
    free(self.p_values.at);
    ms_tail_free(&self.spare);
    return status;
}
