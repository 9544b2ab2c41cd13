/* GraphML, laid out as igraph writes it. */
#include <math.h>
#include <string.h>

#include "report/render.h"
#include "report/xml.h"

static const char prologue[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\"\n"
    "         xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"\n"
    "         xsi:schemaLocation=\"http://graphml.graphdrawing.org/xmlns\n"
    "         http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd\">\n";

static void add_key(chd_text *out, char prefix, const char *owner, const char *name,
                    bool is_number) {
    chd_text_add(out, "  <key id=\"%c_%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                 prefix, name, owner, name, is_number ? "double" : "string");
}

static void add_datum(chd_text *out, char prefix, const char *name, const char *value) {
    chd_text_add(out, "%*s<data key=\"%c_%s\">", prefix == 'g' ? 4 : 6, "", prefix, name);
    chd_xml_add_string(out, value);
    chd_text_add_string(out, "</data>\n");
}

static void add_attribute(chd_text *out, char prefix, const chd_array *array, size_t i) {
    double number = chd_number_at(array, i);
    if (!chd_is_missing_at(array, i)) {
        add_datum(out, prefix, array->style.name,
                  !array->numbers    ? chd_string_at(array, i)
                  : isfinite(number) ? CHD_FORMAT("%.15g", number)
                  : number > 0       ? "Inf"
                                     : "-Inf");
    }
}

static void add_nodes(chd_text *out, const chd_data *data, const chd_groups *groups) {
    for (int v = 0; v < data->count; v++) {
        chd_text_add(out, "    <node id=\"n%d\">\n", v);
        add_datum(out, 'v', "name", data->columns[v].name);
        add_datum(out, 'v', "kind", data->columns[v].levels ? "discrete" : "gaussian");
        if (groups->count) {
            int group = groups->of_variable[v];
            add_datum(out, 'v', "group", group < 0 ? "" : groups->names[group]);
        }
        chd_text_add_string(out, "    </node>\n");
    }
}

static void add_edges(chd_text *out, const chd_member *edges) {
    for (size_t e = 0; e < chd_row_count(edges) && !out->error; e++) {
        chd_text_add(out, "    <edge source=\"n%d\" target=\"n%d\">\n",
                     edges->columns[0].indices[e], edges->columns[1].indices[e]);
        for (size_t c = 0; c < edges->column_count; c++) {
            if (edges->columns[c].style.in_graphml) {
                add_attribute(out, 'e', &edges->columns[c], e);
            }
        }
        chd_text_add_string(out, "    </edge>\n");
    }
}

void chd_render_graphml(chd_text *out, const chd_report *report, const chd_groups *groups) {
    const chd_member *edges = chd_find_member(report, "edges");
    chd_text_add_string(out, prologue);
    add_key(out, 'g', "graph", "score", true);
    add_key(out, 'v', "node", "name", false);
    add_key(out, 'v', "node", "kind", false); /* "type" would tell igraph that it is bipartite */
    if (groups->count) {
        add_key(out, 'v', "node", "group", false);
    }
    for (size_t c = 0; c < edges->column_count; c++) {
        const chd_column_style *style = &edges->columns[c].style;
        if (style->in_graphml) {
            add_key(out, 'e', "edge", style->name, style->type != CHD_ARRAY_STRING);
        }
    }
    chd_text_add_string(out, "  <graph id=\"G\" edgedefault=\"undirected\">\n");
    add_attribute(out, 'g', chd_find_member(report, "score")->columns, 0);
    add_nodes(out, report->data, groups);
    add_edges(out, edges);
    chd_text_add_string(out, "  </graph>\n</graphml>\n");
}
