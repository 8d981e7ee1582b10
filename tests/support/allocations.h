/* The library's allocations, counted, and failed on request. */
#ifndef TESTS_SUPPORT_ALLOCATIONS_H
#define TESTS_SUPPORT_ALLOCATIONS_H

long long test_allocations(void);

/* Makes one allocation fail, after so many more have succeeded; none if that is negative. */
void test_fail_allocation_after(long long count);

#endif
