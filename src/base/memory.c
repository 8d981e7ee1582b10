#include "base/memory.h"

#include "base/print.h"

#include <string.h>

enum { CACHE_LINE = 64 };

static bool fits(int64_t count, size_t size)
{
    return count >= 0 && (uint64_t)count <= (SIZE_MAX / 4) / size;
}

static void *checked(void *memory, int64_t count, size_t size, ms_error *error)
{
    if (!memory)
        ms_describe(error, MOTIFSCAN_ERROR_MEMORY, "out of memory: cannot allocate %.0f bytes",
                    (double)count * (double)size);
    return memory;
}

void *ms_allocate(int64_t count, size_t size, ms_error *error)
{
    return checked(fits(count, size) ? calloc(MS_MAX(count, 1), size) : NULL, count, size, error);
}

void *ms_allocate_aligned(int64_t count, size_t size, ms_error *error)
{
    void *memory = NULL;
    if (fits(count, size))
        memory = aligned_alloc(CACHE_LINE, (count * size / CACHE_LINE + 1) * CACHE_LINE);
    return checked(memory, count, size, error);
}

ms_status ms_grow(void *address_of_pointer, int64_t *capacity, int64_t needed, size_t size,
                  ms_error *error)
{
    const int64_t count = MS_MAX(MS_MAX(needed, *capacity + *capacity / 2), 16);
    void *memory;
    memcpy(&memory, address_of_pointer, sizeof memory);
    memory = fits(count, size) ? realloc(memory, count * size) : NULL;
    if (!checked(memory, count, size, error))
        return MOTIFSCAN_ERROR_MEMORY;
    memcpy(address_of_pointer, &memory, sizeof memory);
    *capacity = count;
    return MS_OK;
}

ms_status ms_text_append(ms_text *text, const void *bytes, int64_t length, ms_error *error)
{
    MS_TRY(MS_RESERVE(*text, text->count + length + 1, error));
    if (length > 0)
        memcpy(text->at + text->count, bytes, length);
    text->count += length;
    text->at[text->count] = '\0';
    return MS_OK;
}

ms_status ms_text_print_list(ms_text *text, ms_error *error, const char *format, va_list arguments)
{
    char brief[256];
    va_list copy;
    va_copy(copy, arguments);
    const int length = ms_print_list(brief, sizeof brief, format, copy);
    va_end(copy);
    if (length < (int)sizeof brief)
        return ms_text_append(text, brief, length, error);
    MS_TRY(MS_RESERVE(*text, text->count + length + 1, error));
    text->count += ms_print_list(text->at + text->count, (size_t)length + 1, format, arguments);
    return MS_OK;
}

ms_status ms_text_printf(ms_text *text, ms_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const ms_status status = ms_text_print_list(text, error, format, arguments);
    va_end(arguments);
    return status;
}
