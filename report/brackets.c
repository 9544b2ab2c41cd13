#include "report/brackets.h"

#include <string.h>

#include "base/printing.h"

void chd_bracket_name(FILE *stream, const char *name) {
    if (*name && !strpbrk(name, " \t\n\v\f\r,[]\"'")) {
        fputs(name, stream);
        return;
    }
    fputc('"', stream);
    for (; *name; name++) {
        if (*name == '"') {
            fputc('"', stream);
        }
        fputc(*name, stream);
    }
    fputc('"', stream);
}

char *chd_brackets(const chd_data *data, const chd_decomposition *decomposition) {
    chd_string string;
    if (!chd_string_open(&string)) {
        return NULL;
    }
    for (int c = 0; c < decomposition->count; c++) {
        const chd_part *part = &decomposition->parts[c];
        for (int i = 0; i < part->clique_size; i++) {
            fputc(i ? ' ' : '[', string.stream);
            chd_bracket_name(string.stream, data->columns[part->clique[i]].name);
        }
        fputc(']', string.stream);
    }
    return chd_string_close(&string);
}

char *chd_brackets_of_edges(const chd_data *data, const chd_edges *edges) {
    chd_decomposition decomposition = {0};
    char *text = chd_decompose(data->count, edges, &decomposition)
                     ? NULL
                     : chd_brackets(data, &decomposition);
    chd_decomposition_clear(&decomposition);
    return text;
}
