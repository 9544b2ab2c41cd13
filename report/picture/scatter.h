/* A chart of points in groups: a scatter plot for each pair of axes, with each group's 95% ellipse,
 * or for one axis a stacked histogram. */
#ifndef CHD_REPORT_PICTURE_SCATTER_H
#define CHD_REPORT_PICTURE_SCATTER_H

#include "base/reporter.h"

enum {
    CHD_MAX_AXES = 4
};

typedef struct chd_scatter_point {
    double at[CHD_MAX_AXES];
    double weight;
    int group;
} chd_scatter_point;

typedef struct chd_scatter_group {
    double size; /* for the key */
    int points;
    double mean[CHD_MAX_AXES], covariance[CHD_MAX_AXES][CHD_MAX_AXES];
} chd_scatter_group;

/* Everything is borrowed. No group is empty, and every axis has two distinct values. */
typedef struct chd_scatter_chart {
    int axes, point_count, group_count;
    const char *names[CHD_MAX_AXES];
    double step; /* to which the first axis was rounded; positive */
    const chd_scatter_point *points;
    const chd_scatter_group *groups;
} chd_scatter_chart;

/* The ending of `path` picks the format; see chd_chart. */
chd_status chd_draw_scatter(chd_reporter *reporter, const chd_scatter_chart *scatter,
                            const char *path, chd_text *out);

#endif
