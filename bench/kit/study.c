#include "bench/kit/study.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/kit/library.h"

enum {
    MAX_COUNT = 1000000000
};

static bool passes_on(const study *chosen, const char *name) {
    return option_belongs(name, chosen->groups) && !same(name, chosen->withheld);
}

static void print_flag(flag shown) {
    const char *usage = text_of("--%s %s", shown.name, shown.argument ? shown.argument : "");
    printf("  %-28s %s\n", usage, shown.help);
}

static void print_help(const study *chosen) {
    printf("Usage: chordata-bench %s %s [OPTION]...\n%s\n\n", chosen->name, chosen->operands,
           chosen->help);
    for (size_t i = 0; i < chosen->flag_count; i++) {
        print_flag(chosen->flags[i]);
    }
    puts("\nPassed on to every run, as `chordata learn --help` describes them:");
    int column = 0;
    const char *name = NULL;
    for (size_t i = 0; (name = chd_describe_option(i, CHD_FIELD_NAME)); i++) {
        if (passes_on(chosen, name)) {
            column = column > 76 ? printf("\n  --%s", name) : column + printf("  --%s", name);
        }
    }
    putchar('\n');
}

/* The list that an option joins. */
static words *find_flag(const study *chosen, const char *name, arguments *given, bool *is_switch) {
    for (size_t i = 0; i < chosen->flag_count; i++) {
        if (same(chosen->flags[i].name, name)) {
            *is_switch = !chosen->flags[i].argument;
            return &given->flags;
        }
    }
    if (!passes_on(chosen, name)) {
        quit(EXIT_USAGE, "%s has no option --%s; see chordata-bench %s --help", chosen->name, name,
             chosen->name);
    }
    *is_switch = !described(chd_describe_option, name, CHD_FIELD_ARGUMENT);
    return &given->options;
}

arguments parse_arguments(const study *chosen, int count, char **vector) {
    arguments given = {0};
    for (int i = 0; i < count; i++) {
        if (same(vector[i], "--help") || same(vector[i], "-h")) {
            print_help(chosen);
            exit(EXIT_SUCCESS);
        }
        if (strncmp(vector[i], "--", 2) != 0) {
            given.operands = with_word(given.operands, vector[i]);
            continue;
        }
        const char *option = vector[i] + 2;
        const char *name = name_part(option);
        bool is_switch = false;
        words *list = find_flag(chosen, name, &given, &is_switch);
        if (is_switch && !same(name, option)) {
            quit(EXIT_USAGE, "--%s takes no value", name);
        }
        if (same(name, option)) {
            if (!is_switch && ++i == count) {
                quit(EXIT_USAGE, "--%s needs a value", name);
            }
            option = text_of("%s=%s", name, is_switch ? "true" : vector[i]);
        }
        *list = with_word(*list, option);
    }
    check_options(given.options);
    return given;
}

words flag_values(const arguments *given, const char *name) {
    words values = {0};
    for (size_t i = 0; i < given->flags.count; i++) {
        const char *value = value_of((words){given->flags.items + i, 1}, name);
        if (value) {
            values = with_word(values, value);
        }
    }
    return values;
}

double flag_number(const arguments *given, const char *name, double fallback) {
    const char *text = value_of(given->flags, name);
    if (text && !(number_in(text) > 0)) {
        quit(EXIT_USAGE, "--%s takes a number above 0, not '%s'", name, text);
    }
    return text ? number_in(text) : fallback;
}

int flag_count(const arguments *given, const char *name, int fallback) {
    double count = flag_number(given, name, fallback);
    if (count != floor(count) || count > MAX_COUNT) {
        quit(EXIT_USAGE, "--%s takes a whole number up to %d, not '%s'", name, MAX_COUNT,
             value_of(given->flags, name));
    }
    return (int)count;
}
