#include "api/owner.h"

#include <sys/mman.h>
#include <unistd.h>

ms_owner ms_owner_claim(void)
{
    ms_owner owner = {getpid(), NULL};
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return owner;
    if (madvise(page, 1, MADV_WIPEONFORK) == 0) {
        owner.mark = page;
        *page = 1;
    } else {
        munmap(page, 1);
    }
    return owner;
}

void ms_owner_release(ms_owner *owner)
{
    if (owner->mark)
        munmap(owner->mark, 1);
}

bool ms_owner_is_here(const ms_owner *owner)
{
    return owner->mark ? *owner->mark == 1 : owner->process == getpid();
}

ms_status ms_owner_check(const ms_owner *owner, ms_error *error)
{
    return ms_owner_is_here(owner)
               ? MS_OK
               : MS_FAIL(error, FORKED,
                         "this handle was created before fork(), and works only in the parent; "
                         "create another in the child");
}
