#include "engine/result.h"
#include "search/groups/clustering.h"
json_t *chd_clustering_json(const chd_clustering *clustering);
chd_writer chd_write_cluster_summary, chd_write_assignments, chd_write_cluster_plot;
