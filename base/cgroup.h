/* The limit on memory that a container or a batch scheduler sets through Linux's control groups. */
#ifndef CHD_BASE_CGROUP_H
#define CHD_BASE_CGROUP_H

/* The least limit in bytes, under version 1 or 2, of the groups that `membership` lists and of
 * those above them; +∞ if there is none. A process finds its own from "/proc/self/cgroup" and
 * "/sys/fs/cgroup". */
double chd_cgroup_memory_limit(const char *membership, const char *root);

#endif
