/* The process that made a handle. A forked child has neither its threads nor its GPU. */
#ifndef MS_API_OWNER_H
#define MS_API_OWNER_H

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    pid_t process;
    /* A byte that is 1 until the kernel wipes it in a child, or NULL where it cannot. Asking for
     * the process's number would cost a system call, which the smallest calls would feel. */
    char *mark;
} ms_owner;

ms_owner ms_owner_claim(void);
void ms_owner_release(ms_owner *owner);

bool ms_owner_is_here(const ms_owner *owner);
ms_status ms_owner_check(const ms_owner *owner, ms_error *error);

#endif
