

#include <unistd.h>

#include "data/read/naming.h"
#include "engine/context.h"
#include "engine/data/data.h"
#include "engine/options.h"

static chd_status gather(const chd_context *context, const chd_naming *naming, const char *option,
                         chd_edges *edges) {
    const char *place = CHD_SPELL(naming->reporter, "--%s", option);
    const char *text = chd_option_text(context, option), *from = NULL, *to = NULL;
    if (text) {
        bool is_brackets = text[strspn(text, " \t\r\n")] == '[' && access(text, F_OK) != 0;
        return is_brackets ? chd_edges_of_brackets(naming, place, text, edges)
                           : chd_edges_of_file(naming, text, edges);
    }
    chd_status status = CHD_OK;
    for (size_t i = 0; !status && chd_option_edge(context, option, i, &from, &to); i++) {
        status = chd_name_edge(naming, place, from, to, edges);
    }
    return status;
}

chd_status chd_stated_edges(chd_context *context, const chd_data *data, const char *option,
                            chd_edges *edges) {
    *edges = (chd_edges){0};
    if (!chd_option_given(context, option)) {
        return CHD_OK;
    }
    chd_naming naming;
    chd_status status = chd_naming_init(&naming, &context->reporter, data);
    status = status ? status : gather(context, &naming, option, edges);
    chd_dictionary_clear(&naming.names);
    if (status) {
        chd_edges_clear(edges);
    }
    chd_edges_sort(edges);
    return status;
}
