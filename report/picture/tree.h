/* Drawing a junction tree: cliques as boxes, and each separator on the edge that it belongs to. */
#ifndef CHD_REPORT_PICTURE_TREE_H
#define CHD_REPORT_PICTURE_TREE_H

#include "report/report.h"

/* Of a report that chd_describe_cliques has been given. Components are not joined, since an empty
 * separator says nothing. */
chd_status chd_render_tree_dot(const chd_report *report, chd_text *out);

#endif
