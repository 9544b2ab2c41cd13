#include "base/archive.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void chd_archive_clear(chd_archive *archive) {
    if (!archive->is_loading) {
        free(archive->bytes);
    }
    *archive = (chd_archive){0};
}

bool chd_archive_note(chd_archive *archive, chd_status status) {
    archive->status = archive->status ? archive->status : status;
    return !archive->status;
}

static void store(chd_archive *archive, const void *bytes, size_t size) {
    if (!archive->bytes || size > archive->capacity - archive->size) {
        size_t capacity = (archive->size + size) / 2 * 3 + 4096;
        unsigned char *larger = realloc(archive->bytes, capacity);
        if (!larger) {
            archive->status = CHD_ERROR_MEMORY;
            return;
        }
        archive->bytes = larger;
        archive->capacity = capacity;
    }
    memcpy(archive->bytes + archive->size, bytes, size);
    archive->size += size;
}

static void load(chd_archive *archive, void *bytes, size_t size) {
    if (size > archive->size - archive->place) {
        archive->status = CHD_ERROR_DATA;
        return;
    }
    memcpy(bytes, archive->bytes + archive->place, size);
    archive->place += size;
}

static bool pass(chd_archive *archive, void *bytes, size_t size) {
    if (!archive->status && size > 0 && archive->is_loading) {
        load(archive, bytes, size);
    } else if (!archive->status && size > 0) {
        store(archive, bytes, size);
    }
    return !archive->status;
}

/* Each part follows its size, which shows up a build that lays its structs out otherwise. */
bool chd_archive_bytes(chd_archive *archive, void *bytes, size_t size) {
    size_t stored = size;
    pass(archive, &stored, sizeof stored);
    chd_archive_note(archive, stored == size ? CHD_OK : CHD_ERROR_DATA);
    return pass(archive, bytes, size);
}

bool chd_archive_count(chd_archive *archive, size_t *count, size_t max) {
    size_t stored = *count;
    pass(archive, &stored, sizeof stored);
    if (chd_archive_note(archive, stored <= max ? CHD_OK : CHD_ERROR_DATA)) {
        *count = stored;
    }
    return !archive->status;
}

void *chd_archive_array(chd_archive *archive, void *items, size_t item_size, size_t *count,
                        size_t *capacity) {
    size_t stored = *count;
    if (!chd_archive_count(archive, &stored, archive->is_loading ? archive->size : SIZE_MAX)) {
        return items;
    }
    if (archive->is_loading && stored > (capacity ? *capacity : *count)) {
        void *larger = realloc(items, stored * item_size);
        if (!larger) {
            archive->status = CHD_ERROR_MEMORY;
            return items;
        }
        items = larger;
        *(capacity ? capacity : count) = stored;
    }
    *count = stored;
    chd_archive_bytes(archive, items, stored * item_size);
    return items;
}
