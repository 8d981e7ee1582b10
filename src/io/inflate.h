/* One gzip member after another, through ISA-L where the build has it and zlib otherwise. */
#ifndef MS_IO_INFLATE_H
#define MS_IO_INFLATE_H

#include "base/error.h"

typedef struct ms_inflater ms_inflater;

/* A stretch of bytes that is used up from the front. */
typedef struct {
    uint8_t *at;
    size_t size;
} ms_bytes;

typedef enum { MS_INFLATE_GOES_ON, MS_INFLATE_MEMBER_ENDED, MS_INFLATE_CORRUPT } ms_inflate_result;

ms_status ms_inflater_create(ms_inflater **inflater, ms_error *error);
void ms_inflater_free(ms_inflater *inflater);

/* Advances both stretches, of under 4 GB each, until one is used up or a member ends. The call
 * after a member's end starts the next member. */
ms_inflate_result ms_inflate(ms_inflater *inflater, ms_bytes *from, ms_bytes *to);

#endif
