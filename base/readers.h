/* Who may read a file, so that what is made from it can be kept from anyone else. */
#ifndef CHD_BASE_READERS_H
#define CHD_BASE_READERS_H

#include <stdbool.h>
#include <sys/stat.h>

/* All zeros is everyone. */
typedef struct chd_readers {
    bool excludes_others, excludes_group;
    gid_t group;
} chd_readers;

static inline chd_readers chd_readers_of(const struct stat *file) {
    return (chd_readers){!(file->st_mode & S_IROTH), !(file->st_mode & S_IRGRP), file->st_gid};
}

/* The permissions that a file of this group must lack to have no more readers. Those of another
 * group count as others. */
static inline mode_t chd_denied_permissions(chd_readers readers, gid_t group) {
    bool excludes_group = group == readers.group ? readers.excludes_group : readers.excludes_others;
    return (readers.excludes_others ? S_IRWXO : 0) | (excludes_group ? S_IRWXG : 0);
}

#endif
