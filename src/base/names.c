#include "base/names.h"

#include <string.h>

/* FNV-1a, folded so that the low bits depend on all of it. */
static uint64_t hash(const char *name)
{
    uint64_t value = 0xCBF29CE484222325U;
    for (; *name; name++)
        value = (value ^ (uint8_t)*name) * 0x100000001B3U;
    return value ^ value >> 29;
}

/* The slot that holds the name, or the empty one where it belongs. */
static int32_t *slot_of(const ms_names *names, const char *name)
{
    for (uint64_t probe = hash(name);; probe++) {
        int32_t *slot = &names->slots[probe & (uint64_t)(names->slot_count - 1)];
        if (*slot == 0 || strcmp(ms_name(names, *slot - 1), name) == 0)
            return slot;
    }
}

static ms_status double_slots(ms_names *names, ms_error *error)
{
    const int64_t count = MS_MAX(64, 2 * names->slot_count);
    if (count > INT32_MAX)
        return MS_FAIL(error, INPUT, "more than %d different names", INT32_MAX / 4);
    int32_t *slots;
    MS_TRY(MS_NEW(slots, count, error));
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (int32_t i = 0; i < names->offsets.count; i++)
        *slot_of(names, ms_name(names, i)) = i + 1;
    return MS_OK;
}

int64_t ms_names_find(const ms_names *names, const char *name)
{
    return names->slots ? *slot_of(names, name) - 1 : -1;
}

ms_status ms_names_add(ms_names *names, const char *name, int64_t *number, ms_error *error)
{
    if (2 * names->offsets.count >= names->slot_count)
        MS_TRY(double_slots(names, error));
    int32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        const int64_t offset = names->text.count;
        MS_TRY(ms_text_append(&names->text, name, (int64_t)strlen(name) + 1, error));
        MS_TRY_APPEND(names->offsets, offset, error);
        *slot = (int32_t)names->offsets.count;
    }
    *number = *slot - 1;
    return MS_OK;
}

void ms_names_free(ms_names *names)
{
    free(names->text.at);
    free(names->offsets.at);
    free(names->slots);
    *names = (ms_names){0};
}
