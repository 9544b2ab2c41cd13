#include "report/picture/picture.h"

#include <math.h>

#include "model/fit/strength.h"
#include "report/picture/writers.h"
#include "report/render.h"

static double signed_worth(double information) {
    return chd_correlation_worth(fabs(information));
}

chd_drawn_edge chd_strength_edge(int u, int v, double strength, bool is_correlation, int sign) {
    /* Blue and orange-red stay distinct under the common kinds of colour blindness. */
    static const chd_edge_scale correlation = {"partial correlation", "#1f5fa8", "#d6451b", fabs};
    static const chd_edge_scale information = {"conditional mutual information (nats)", "#303840",
                                               NULL, chd_correlation_worth};
    static const chd_edge_scale signed_information = {
        "conditional mutual information (nats), with its sign", "#1f5fa8", "#d6451b", signed_worth};
    bool is_signed = sign && !is_correlation;
    return (chd_drawn_edge){u, v, is_signed ? sign * strength : strength,
                            .scale = is_correlation ? &correlation
                                     : is_signed    ? &signed_information
                                                    : &information};
}

void chd_add_picture(chd_report *report, size_t room, const char *dashed_title) {
    chd_picture *picture = chd_report_allocate(report, sizeof *picture);
    chd_drawn_edge *edges = chd_report_allocate(report, room * sizeof *edges);
    if (picture && edges) {
        const chd_array *communities =
            chd_column_named(chd_find_member(report, "nodes"), "community");
        *picture = (chd_picture){report->data, edges, 0, dashed_title,
                                 .communities = communities ? communities->numbers : NULL};
        report->picture = picture;
    }
}

void chd_draw_edge(chd_report *report, chd_drawn_edge edge) {
    if (report && report->picture) {
        report->picture->edges[report->picture->edge_count++] = edge;
    }
}

void chd_caption_picture(chd_report *report, const char *caption) {
    if (report && report->picture) {
        report->picture->caption = caption;
    }
}

void chd_draw_panels(chd_report *report, const chd_names *titles) {
    if (report && report->picture) {
        report->picture->panels = titles;
    }
}

static void write_positions(const chd_scene *scene, chd_text *out) {
    chd_text_add_string(out, "variable,x,y\n");
    for (int i = 0; i < scene->node_count; i++) {
        chd_csv_add_string(out, scene->picture->data->columns[scene->nodes[i].variable].name);
        chd_text_add(out, ",%.1f,%.1f\n", scene->nodes[i].x, scene->nodes[i].y);
    }
}

static chd_status render(chd_reporter *reporter, const chd_picture_settings *settings,
                         const chd_report *report, void (*write)(const chd_scene *, chd_text *),
                         chd_text *out) {
    chd_scene scene;
    chd_status status = chd_scene_make(reporter, settings, report->picture, &scene);
    if (!status) {
        write(&scene, out);
    }
    chd_scene_clear(&scene);
    return status;
}

chd_status chd_render_svg(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_report *report, chd_text *out) {
    return render(reporter, settings, report, chd_write_svg, out);
}

chd_status chd_render_dot(chd_reporter *reporter, const chd_picture_settings *settings,
                          const chd_report *report, chd_text *out) {
    return render(reporter, settings, report, chd_write_dot, out);
}

chd_status chd_render_positions(chd_reporter *reporter, const chd_picture_settings *settings,
                                const chd_report *report, chd_text *out) {
    return render(reporter, settings, report, write_positions, out);
}
