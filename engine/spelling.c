/* Options in messages, as a caller in another language would write them. */
#include <string.h>

#include "engine/context.h"
#include "engine/jobs.h"
#include "engine/options.h"

static const char word_letters[] = "abcdefghijklmnopqrstuvwxyz-";

typedef struct language {
    const char *truth;
    const char *pair[3]; /* what comes before, between and after a name and its value */
} language;

static const language python = {"True", {"{\"", "\":\"", "\"}"}},
                      r = {"TRUE", {"c(\"", "\"=\"", "\")"}};

/* The length of the value with which `text` opens; 0 if the sentence just goes on. */
static size_t value_length(const chd_option *option, const char *text, bool is_argument) {
    bool is_quoted = *text == '\'' && strchr(text + 1, '\'');
    size_t length = is_quoted ? strcspn(text + 1, "'") + 2 : strcspn(text, " ;)");
    while (length > 0 && strchr(".,:", text[length - 1])) {
        length--;
    }
    const char *word = CHD_FORMAT("%.*s", (int)length, text);
    bool is_prose = strspn(word, word_letters) == length && !is_argument;
    bool is_keyword =
        chd_is_listed(option->argument, word) ||
        (option->kind != CHD_OPTION_CHOICE && chd_is_listed("auto gaussian discrete", word));
    return *text == '(' || (*text == '-' && !is_argument) || (is_prose && !is_keyword) ? 0 : length;
}

/* The outputs that are written as the rows are read are options too. */
static bool is_output(const char *name) {
    const chd_job_output *output = NULL;
    for (size_t i = 0; (output = chd_job_output_at(i)) && strcmp(output->name, name) != 0;) {
        i++;
    }
    return output != NULL;
}

/* An output is a member of the result there, and goes to no FILE. JSON is the whole of it. */
static size_t spell_output(chd_text *out, const char *name, const char *rest) {
    chd_text_add_string(out, strcmp(name, "json") == 0 ? "the result" : name);
    return *rest && strncmp(rest + 1, "FILE", strlen("FILE")) == 0 ? 1 + strlen("FILE") : 0;
}

/* NAME=VALUE is a named vector or a dict. A quoted value may hold anything, and stays as it is. */
static void spell_value(chd_text *out, const chd_option *option, const char *value, size_t length,
                        const language *style) {
    size_t key = strcspn(value, "=");
    if (option->kind == CHD_OPTION_WHOLE || option->kind == CHD_OPTION_NUMBER || *value == '\'' ||
        strspn(value, "0123456789.") >= length) {
        chd_text_add(out, "%.*s", (int)length, value);
    } else if (key > 0 && key + 1 < length && strchr(option->argument, '=')) {
        chd_text_add(out, "%s%.*s%s%.*s%s", style->pair[0], (int)key, value, style->pair[1],
                     (int)(length - key - 1), value + key + 1, style->pair[2]);
    } else {
        chd_text_add(out, "\"%.*s\"", (int)length, value);
    }
}

/* In a summary, a tilde is a space at which no line may break. */
static size_t spell_keyword(chd_text *out, const char *flag, bool has_argument,
                            const language *style) {
    size_t end = 2 + strspn(flag + 2, word_letters);
    const chd_option *option = chd_find_option(CHD_FORMAT("%.*s", (int)end - 2, flag + 2));
    chd_text *name = CHD_SHORT_TEXT;
    for (size_t i = 2; i < end; i++) {
        chd_text_add_bytes(name, flag[i] == '-' ? "_" : flag + i, 1);
    }
    if (!option || is_output(option->name)) {
        return end + spell_output(out, name->bytes, flag + end);
    }
    /* Both packages take the size of a covariance matrix as n. */
    chd_text_add(out, "%s=%s", strcmp(option->name, "matrix") == 0 ? "n" : name->bytes,
                 option->kind == CHD_OPTION_SWITCH ? style->truth : "");
    const char *value = flag + end + 1;
    size_t length = option->argument && (flag[end] == ' ' || flag[end] == '~')
                        ? value_length(option, value, has_argument)
                        : 0;
    if (length == 0) {
        return end;
    }
    spell_value(out, option, value, length, style);
    return end + 1 + length;
}

static size_t spell_for_python(chd_text *out, const char *flag, bool has_argument) {
    return spell_keyword(out, flag, has_argument, &python);
}

static size_t spell_for_r(chd_text *out, const char *flag, bool has_argument) {
    return spell_keyword(out, flag, has_argument, &r);
}

void chd_set_spelling(chd_context *context, chd_spelling_style style) {
    context->reporter.spell = style == CHD_SPELLING_PYTHON ? spell_for_python
                              : style == CHD_SPELLING_R    ? spell_for_r
                                                           : NULL;
}
