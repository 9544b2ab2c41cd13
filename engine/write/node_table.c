#include "engine/write/node_table.h"

#include "report/csv.h"
#include "report/json.h"

void chd_write_node_table(const chd_data *data, const chd_node *nodes, FILE *stream) {
    fputs("variable,degree,strength,betweenness,community,predictability\n", stream);
    for (int v = 0; v < data->count; v++) {
        const chd_node *node = &nodes[v];
        const double figures[] = {node->degree, node->strength, node->betweenness, node->community,
                                  node->predictability};
        chd_csv_text(stream, data->columns[v].name);
        for (size_t i = 0; i < CHD_COUNT_OF(figures); i++) {
            fputc(',', stream);
            chd_csv_number(stream, figures[i]);
        }
        fputc('\n', stream);
    }
}

json_t *chd_nodes_json(const chd_data *data, const chd_node *nodes) {
    json_t *list = json_array();
    for (int v = 0; v < data->count; v++) {
        const chd_node *node = &nodes[v];
        list = chd_json_append(list, json_pack("{ss si so so si so}",                       //
                                               "variable", data->columns[v].name,           //
                                               "degree", node->degree,                      //
                                               "strength", chd_json_number(node->strength), //
                                               "betweenness", chd_json_number(node->betweenness),
                                               "community", node->community, "predictability",
                                               chd_json_number(node->predictability)));
    }
    return list;
}
