#include "report/picture/style.h"

#include <math.h>
#include <stdio.h>

static const double median_ink = 0.2;

/* Ink is a power of the weight. The power is below 1 where a few outliers would leave the median
 * edge all but invisible. */
static double ink_for(const chd_scene *scene, double magnitude) {
    if (!(scene->largest > 0)) {
        return 0;
    }
    double median = fmax(scene->links[scene->drawn_count / 2].weight, 1e-3);
    double power = median < median_ink ? log(median_ink) / log(median) : 1;
    return pow(fmin(magnitude / scene->largest, 1), power);
}

/* Where edges are many the weak ones fade further, or they would hide the strong. */
chd_stroke chd_edge_stroke(const chd_scene *scene, const chd_edge_scale *scale, double value) {
    double ink = ink_for(scene, scale->magnitude(value)),
           edges_each = (double)scene->drawn_count / scene->node_count;
    double density = fmax(0, fmin((edges_each - 1) / 3, 1)) * sqrt(chd_scene_crowding(scene));
    double faintest = 0.35 - 0.3 * density;
    double opacity = faintest + (1 - faintest) * fmin(1.3 * ink, 1);
    chd_stroke stroke = {.width = 0.75 - 0.4 * density + 4.4 * pow(ink, 1.6)};
    snprintf(stroke.colour.text, sizeof stroke.colour.text, "%s%02x",
             value < 0 && scale->negative_colour ? scale->negative_colour : scale->colour,
             (unsigned)lround(255 * opacity));
    return stroke;
}

chd_colour chd_group_fill(int group) {
    static const chd_colour palette[] = {
        {"#9ecbf0"}, {"#ffc078"}, {"#9bdb94"}, {"#f79a9a"}, {"#c7b0ea"}, {"#fff07a"},
        {"#7fe0d4"}, {"#fbc4e6"}, {"#cfae8e"}, {"#cfd3d8"}, {"#c3cc62"}, {"#8fa3e8"},
    };
    if (group < (int)(sizeof palette / sizeof *palette)) {
        return group < 0 ? (chd_colour){"#ffffff"} : palette[group];
    }
    chd_colour colour; /* hues a golden angle apart stay distinct for longest */
    snprintf(colour.text, sizeof colour.text, "%s",
             CHD_FORMAT("%.3f %.2f 0.96", fmod(0.618034 * group, 1), group % 2 ? 0.2 : 0.5));
    return colour;
}
