#include "support/allocations.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

static atomic_llong made, doomed = -1;

long long test_allocations(void)
{
    return made;
}

void test_fail_allocation_after(long long count)
{
    doomed = count < 0 ? -1 : made + count;
}

static bool is_granted(void)
{
    return made++ != doomed;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return is_granted() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return is_granted() ? __real_realloc(memory, size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return is_granted() ? __real_aligned_alloc(alignment, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */
