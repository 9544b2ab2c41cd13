/* Learns a graph through the C API: learn DATA.csv [PICTURE.svg] */
#include <stdio.h>

#include <chordata.h>

static void print_note(void *user, bool is_warning, const char *text) {
    (void)user;
    fprintf(stderr, "%s: %s\n", is_warning ? "warning" : "note", text);
}

static void print_graph(const chd_result *result) {
    printf("%s scores %.4f\n", chd_result_string(result, "model"),
           chd_result_number(result, "score"));
    for (size_t e = 0; e < chd_result_length(result, "edges"); e++) {
        printf("%6.3f  %s -- %s\n", chd_result_item_number(result, "edges", e, "strength"),
               chd_result_item_string(result, "edges", e, "from"),
               chd_result_item_string(result, "edges", e, "to"));
    }
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: learn DATA.csv [PICTURE.svg]\n", stderr);
        return 2;
    }
    chd_context *context = chd_context_new();
    if (!context) {
        return 1;
    }
    chd_on_note(context, print_note, NULL);

    chd_data *data = NULL;
    chd_result *result = NULL;
    bool failed = chd_set(context, "score", "bic") || chd_data_read(context, argv[1], &data) ||
                  chd_learn(context, data, &result) ||
                  (argc == 3 && chd_result_write(context, result, "plot", argv[2]));
    if (failed) {
        fprintf(stderr, "error: %s\n", chd_message(context));
    } else {
        print_graph(result);
    }
    chd_result_free(result);
    chd_data_free(data);
    chd_context_free(context);
    return failed;
}
