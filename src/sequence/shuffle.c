/* A sequence is a walk over the four bases that uses each of its dinucleotides as a step. Any such
 * walk is fixed by the order in which each base's exits are taken, and an order is possible exactly
 * when the bases' last exits all lead on to the final base (Altschul and Erickson, 1985). */
#include "sequence/shuffle.h"

#include <string.h>

enum { RECORDS_PER_TASK = 256 };

typedef struct {
    int64_t to[4], total;
} exits;

static int draw(const exits *from, ms_random *random)
{
    int64_t pick = ms_random_below(random, from->total);
    int base = 0;
    while (base < 3 && (pick -= from->to[base]) >= 0)
        base++;
    return base;
}

static bool all_lead_to(const int last_exit[4], int final)
{
    for (int base = 0; base < 4; base++) {
        int at = base;
        for (int step = 0; step < 3 && last_exit[at] >= 0; step++)
            at = last_exit[at];
        if (last_exit[base] >= 0 && at != final)
            return false;
    }
    return true;
}

/* A last exit is never a step to the same base, so those are left out of the draw. */
static void draw_last_exits(const exits graph[4], int final, ms_random *random, int last_exit[4])
{
    do {
        for (int base = 0; base < 4; base++) {
            exits away = graph[base];
            away.total -= away.to[base];
            away.to[base] = 0;
            last_exit[base] = base != final && away.total > 0 ? draw(&away, random) : -1;
        }
    } while (!all_lead_to(last_exit, final));
}

static void shuffle_known(uint8_t *codes, int64_t length, ms_random *random)
{
    exits graph[4] = {0};
    for (int64_t i = 1; i < length; i++) {
        graph[codes[i - 1]].to[codes[i]]++;
        graph[codes[i - 1]].total++;
    }
    int last_exit[4];
    draw_last_exits(graph, codes[length - 1], random, last_exit);
    for (int base = 0; base < 4; base++)
        if (last_exit[base] >= 0) {
            graph[base].to[last_exit[base]]--;
            graph[base].total--;
        }
    for (int64_t i = 1; i < length; i++) {
        exits *from = &graph[codes[i - 1]];
        if (from->total == 0) {
            codes[i] = (uint8_t)last_exit[codes[i - 1]];
            continue;
        }
        codes[i] = (uint8_t)draw(from, random);
        from->to[codes[i]]--;
        from->total--;
    }
}

static void shuffle_codes(uint8_t *codes, int64_t length, ms_random *random)
{
    for (int64_t start = 0, end; start < length; start = end + 1) {
        const uint8_t *unknown = memchr(codes + start, MS_UNKNOWN, length - start);
        end = unknown ? unknown - codes : length;
        if (end - start > 3)
            shuffle_known(codes + start, end - start, random);
    }
}

ms_status ms_sequences_add_shuffle(ms_sequences *sequences, int64_t record, ms_random *random,
                                   ms_error *error)
{
    const int64_t length = ms_record_length(sequences, record);
    uint8_t *codes;
    MS_TRY(ms_sequences_room(sequences, length, &codes, error));
    memcpy(codes, ms_record_codes(sequences, record), length);
    shuffle_codes(codes, length, random);
    sequences->codes.count += length;
    return ms_sequences_end_record(sequences, error);
}

typedef struct {
    ms_sequences *sequences;
    ms_range records;
    uint64_t seed;
} shuffle_job;

static void shuffle_task(void *context, int64_t task, int worker)
{
    (void)worker;
    const shuffle_job *job = context;
    ms_random random = ms_random_stream(job->seed, task);
    const int64_t end = MS_MIN((task + 1) * RECORDS_PER_TASK, job->records.count);
    for (int64_t i = task * RECORDS_PER_TASK; i < end; i++)
        shuffle_codes(ms_record_codes(job->sequences, job->records.first + i),
                      ms_record_length(job->sequences, job->records.first + i), &random);
}

void ms_shuffle_records(ms_sequences *sequences, ms_range records, ms_random *random, ms_pool *pool)
{
    shuffle_job job = {sequences, records, ms_random_bits(random)};
    ms_pool_run(pool, ms_divide_up(records.count, RECORDS_PER_TASK), shuffle_task, &job);
}
