/* Drawing a weighted graph. What the weights mean is up to the job, which gives each edge a scale.
 */
#ifndef CHD_REPORT_PICTURE_PICTURE_H
#define CHD_REPORT_PICTURE_PICTURE_H

#include "base/reporter.h"
#include "data/read/stated.h"
#include "report/report.h"

typedef struct chd_edge_scale {
    const char *title;
    const char *colour, *negative_colour; /* as in "#1f5fa8"; the second may be NULL */
    double (*magnitude)(double value);    /* from 0 to 1, and comparable between scales */
} chd_edge_scale;

typedef struct chd_drawn_edge {
    int u, v;
    double value;
    const chd_edge_scale *scale; /* static */
    bool dashed;
    int panel; /* see chd_draw_panels */
} chd_drawn_edge;

/* Everything is borrowed. */
typedef struct chd_picture {
    const chd_data *data;
    chd_drawn_edge *edges;
    size_t edge_count;
    const char *dashed_title;
    const double *communities; /* of the variables; or NULL */
    const char *caption;       /* a literal for the legend; or NULL */
    const chd_names *panels;   /* or NULL */
} chd_picture;

/* Gives a report that has its data and its table "nodes" a picture, with room for so many edges.
 * The title is a literal. */
void chd_add_picture(chd_report *report, size_t room, const char *dashed_title);
void chd_draw_edge(chd_report *report, chd_drawn_edge edge);
void chd_caption_picture(chd_report *report, const char *caption);

/* Draws the variables once under each title, in one layout and on one scale. */
void chd_draw_panels(chd_report *report, const chd_names *titles);

/* An edge on the scale of its measure: a partial correlation, or else an information with a sign
 * of +1, −1 or, if it has none, 0. */
chd_drawn_edge chd_strength_edge(int u, int v, double strength, bool is_correlation, int sign);

/* All zeros draws everything, placed by springs. The strings are borrowed. */
typedef struct chd_picture_settings {
    chd_stated groups, labels, positions;
    bool is_circle;
    size_t strongest;   /* how many edges to draw */
    const char *centre; /* a variable */
    int radius;         /* of its neighbourhood; 0 draws its community */
} chd_picture_settings;

/* Whether the settings suit the data. */
chd_status chd_picture_check(chd_reporter *reporter, const chd_picture_settings *settings,
                             const chd_data *data);

/* One element, which needs no other file and can stand within HTML. */
chd_status chd_render_svg(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_report *report, chd_text *out);

/* The DOT carries its positions and its legend, so it needs no flags to be drawn, and no Graphviz
 * to be written. */
chd_status chd_render_dot(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_report *report, chd_text *out);
chd_status chd_render_positions(chd_reporter *reporter, const chd_picture_settings *settings,
                                const chd_report *report, chd_text *out);

#endif
