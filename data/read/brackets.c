/* Bracket form, as in [a b c][c d]: each pair of brackets joins all the variables inside.
 *
 * Commas separate the names in a pair that has any, and spaces otherwise. A name may stand in
 * double quotes, with its own doubled. */
#include <stdlib.h>

#include "data/read/naming.h"

#define SPACES " \t\r\n"

typedef struct parser {
    const chd_naming *naming;
    const char *place, *at;
    char *name;   /* has room for the whole text */
    int *members; /* of the present pair; has room for all variables */
    int count;
} parser;

static chd_status fail_here(const parser *state, const char *expected) {
    return CHD_FAIL(state->naming->reporter, CHD_ERROR_GRAPH,
                    "%s: expected %s at %s; bracket form is like [a b \"c d\"][b e]", state->place,
                    expected, *state->at ? CHD_QUOTE(state->at) : "the end");
}

static bool has_comma(const char *at) {
    bool is_quoted = false;
    for (; *at && (is_quoted || (*at != ']' && *at != ',')); at++) {
        is_quoted ^= *at == '"';
    }
    return *at == ',';
}

static chd_status take_quoted(parser *state) {
    char *to = state->name;
    for (const char *at = state->at + 1; *at; *to++ = *at++) {
        if (*at == '"' && *++at != '"') {
            *to = '\0';
            state->at = at;
            return strchr(SPACES ",]", *at) ? CHD_OK : fail_here(state, "a space after the quote");
        }
    }
    return fail_here(state, "a closing quote for the name");
}

/* Returns the length of the name that ends before any of `stops`. */
static size_t copy_bare(parser *state, const char *stops) {
    size_t length = strcspn(state->at, stops);
    while (length > 0 && strchr(SPACES, state->at[length - 1])) {
        length--;
    }
    memcpy(state->name, state->at, length);
    state->name[length] = '\0';
    return length;
}

static bool is_known(const parser *state) {
    return chd_dictionary_index(&state->naming->names, state->name) >= 0;
}

static chd_status take_bare(parser *state, bool by_commas) {
    size_t length = copy_bare(state, by_commas ? "[],\"" : "[],\"" SPACES);
    if (!by_commas && state->count == 0 && !is_known(state)) {
        /* A lone name with spaces has no comma to show that it is one. */
        size_t whole = copy_bare(state, "[]\"");
        length = is_known(state) ? whole : copy_bare(state, "[],\"" SPACES);
    }
    state->at += length;
    return length > 0 ? CHD_OK : fail_here(state, "a name or ]");
}

static chd_status add_member(parser *state, chd_edges *edges) {
    int v = -1;
    chd_status status = chd_name_variable(state->naming, state->place, state->name, &v);
    for (int k = 0; k < state->count && !status; k++) {
        status = state->members[k] != v
                     ? chd_edges_add(edges, state->members[k], v)
                     : chd_name_edge(state->naming, state->place, state->name, state->name, edges);
    }
    if (!status) {
        state->members[state->count++] = v;
    }
    return status;
}

static chd_status take_clique(parser *state, chd_edges *edges) {
    if (*state->at != '[') {
        return fail_here(state, "[");
    }
    bool by_commas = has_comma(++state->at);
    chd_status status = CHD_OK;
    for (state->count = 0; !status;) {
        state->at += strspn(state->at, SPACES ",");
        if (*state->at == ']') {
            state->at++;
            break;
        }
        status = *state->at == '"' ? take_quoted(state) : take_bare(state, by_commas);
        status = status ? status : add_member(state, edges);
    }
    return status;
}

chd_status chd_edges_of_brackets(const chd_naming *naming, const char *place, const char *text,
                                 chd_edges *edges) {
    char *name = strdup(text);
    int *members = calloc((size_t)naming->data->count, sizeof *members);
    parser state = {naming, place, text, name, members, 0};
    chd_status status = name && members ? CHD_OK : CHD_ERROR_MEMORY;
    while (!status && *(state.at += strspn(state.at, SPACES ","))) {
        status = take_clique(&state, edges);
    }
    free(name);
    free(members);
    return status;
}
