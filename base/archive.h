/* State in motion as bytes, for a checkpoint or for another process.
 *
 * One function both stores and loads each kind of state, by naming its parts in order, so the two
 * cannot drift apart. The bytes are those of memory: they suit only the release that made them.
 * The first failure stays in `status`, and every later call does nothing. */
#ifndef CHD_BASE_ARCHIVE_H
#define CHD_BASE_ARCHIVE_H

#include "chordata.h"

/* All zeros is empty and ready to store; it then owns `bytes`. One that loads borrows them. */
typedef struct chd_archive {
    unsigned char *bytes;
    size_t size, capacity;
    size_t place; /* of the next part to load */
    bool is_loading;
    chd_status status; /* CHD_ERROR_DATA if the parts are not those that were stored */
} chd_archive;

static inline chd_archive chd_archive_to_load(unsigned char *bytes, size_t size) {
    return (chd_archive){.bytes = bytes, .size = size, .is_loading = true};
}

void chd_archive_clear(chd_archive *archive);

/* Returns whether all is still well, as the next three do. */
bool chd_archive_note(chd_archive *archive, chd_status status);

/* For parts that hold no pointer. */
bool chd_archive_bytes(chd_archive *archive, void *bytes, size_t size);
#define CHD_ARCHIVE(archive, object) chd_archive_bytes(archive, &(object), sizeof(object))

/* A count that must not exceed `max`. */
bool chd_archive_count(chd_archive *archive, size_t *count, size_t max);

/* Returns `items`, or on loading an array from realloc that takes their place. `capacity` may be
 * NULL. */
void *chd_archive_array(chd_archive *archive, void *items, size_t item_size, size_t *count,
                        size_t *capacity);

#endif
