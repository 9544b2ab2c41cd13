#include "engine/command_line.h"

#include <string.h>

#include "base/shell_word.h"
#include "data/data.h"
#include "engine/jobs.h"
#include "report/render.h"

static void add_flag(chd_text *out, const char *name, const char *value) {
    chd_text_add(out, " --%s%s", name, *value == '-' ? "=" : " ");
    chd_add_shell_word(out, value);
}

/* The pairs of chd_add_edge, in bracket form. */
static void add_pairs(chd_text *out, const chd_array *names) {
    chd_text pairs = {0};
    for (size_t i = 0; i < names->count; i++) {
        chd_text_add_string(&pairs, i % 2 ? " \"" : "[\"");
        for (const char *letter = chd_string_at(names, i); *letter; letter++) {
            chd_text_add_bytes(&pairs, *letter == '"' ? "\"\"" : letter, *letter == '"' ? 2 : 1);
        }
        chd_text_add_string(&pairs, i % 2 ? "\"]" : "\"");
    }
    add_flag(out, names->style.name, chd_text_add_string(&pairs, ""));
    int error = chd_text_close(&pairs);
    out->error = out->error ? out->error : error;
}

static void add_option(chd_text *out, const chd_array *values) {
    const char *name = values->style.name;
    if (chd_find_option(name)->kind == CHD_OPTION_SWITCH) {
        chd_text_add(out, " --%s", name);
    } else if (values->style.width && chd_find_option(name)->kind == CHD_OPTION_EDGES) {
        add_pairs(out, values);
    } else if (values->style.width) { /* rows from memory, which the command takes as a file */
        add_flag(out, name, CHD_FORMAT("%s.csv", name));
    } else {
        for (size_t i = 0; i < values->count; i++) {
            add_flag(out, name, chd_string_at(values, i));
        }
    }
}

/* In R or Python the data have no name that a command could use, so the options are only listed. */
static void add_keyword(chd_text *out, chd_speller *spell, const chd_array *values) {
    chd_option_kind kind = chd_find_option(values->style.name)->kind;
    chd_text_add_string(out, "\n  ");
    spell(out, CHD_FORMAT("--%s", values->style.name), false);
    for (size_t i = 0; kind != CHD_OPTION_SWITCH && i < values->count; i++) {
        chd_text_add_string(out, i ? ", " : "");
        if (kind == CHD_OPTION_WHOLE || kind == CHD_OPTION_NUMBER) {
            chd_text_add_string(out, chd_string_at(values, i));
        } else {
            chd_json_add_string(out, chd_string_at(values, i));
        }
    }
}

const char *chd_add_command_line(chd_text *out, const chd_result *result, const char *output,
                                 const char *path) {
    const chd_member *options = chd_find_member(result->report, "options");
    const char *source = result->report->data->source, *name = NULL;
    chd_speller *spell = result->report->spell;
    chd_text_add(out, "chordata %s", result->job->name);
    if (!spell) {
        chd_text_add_string(out, *source == '-' ? " ./" : " ");
        chd_add_shell_word(out, source);
    }
    /* A context may hold options of other jobs too, which the command would refuse. */
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        const chd_array *values = chd_column_named(options, name);
        if (!values || !chd_option_is_listed(result->job->options, i)) {
            continue;
        }
        if (spell) {
            add_keyword(out, spell, values);
        } else {
            add_option(out, values);
        }
    }
    if (!spell) {
        add_flag(out, output, path);
    }
    return chd_text_add_string(out, "");
}
