/* Drawing a weighted graph, as the context's picture options say. What the weights mean is up to
 * the caller, who gives each edge a scale. */
#ifndef CHD_REPORT_PICTURE_PICTURE_H
#define CHD_REPORT_PICTURE_PICTURE_H

#include "engine/result.h"
#include "model/fit/nodes.h"

typedef struct chd_edge_scale {
    const char *title;
    const char *colour, *negative_colour; /* as in "#1f5fa8"; the second may be NULL */
    double (*magnitude)(double value);    /* from 0 to 1, and comparable between scales */
} chd_edge_scale;

typedef struct chd_drawn_edge {
    int u, v;
    double value;
    const chd_edge_scale *scale;
    bool dashed;
} chd_drawn_edge;

/* Everything is borrowed. */
typedef struct chd_picture {
    const chd_data *data;
    const chd_drawn_edge *edges;
    size_t edge_count;
    const char *dashed_title;
    const chd_node *nodes; /* of the variables, for their communities */
} chd_picture;

/* Whether the picture options agree with each other and with the data. */
chd_status chd_picture_check(chd_context *context, const chd_data *data);

/* The body of each is a chd_picture. The DOT carries its positions and its legend, so it needs no
 * flags to be drawn, and no Graphviz to be written. */
chd_writer chd_write_picture_dot, chd_write_picture_positions;

#endif
