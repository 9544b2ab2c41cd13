#include "bench/compare/entrant.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/compare/peers.h"
#include "bench/kit/files.h"

static words strategy_names(void) {
    words names = split("default", " ");
    for (size_t i = 0; chd_describe_strategy(i, CHD_FIELD_NAME); i++) {
        names = with_word(names, chd_describe_strategy(i, CHD_FIELD_NAME));
    }
    return names;
}

words default_entrants(void) {
    return with_words(strategy_names(), peer_names(true));
}

/* A strategy's own setting, or else an option of the search or the score. Others would change
 * the data. */
static const char *variant_option(const char *text, const char *setting) {
    const char *name = name_part(setting);
    if (same(name, setting)) {
        quit(EXIT_USAGE, "in '%s', write '%s' as NAME=VALUE", text, setting);
    }
    if (described(chd_describe_setting, name, CHD_FIELD_NAME)) {
        return text_of("set=%s", setting);
    }
    if (!option_belongs(name, SEARCH_GROUPS " score sample") || same(name, "seed") ||
        same(name, "strategy")) {
        quit(EXIT_USAGE,
             "in '%s', '%s' is not a setting, or an option of the search or the score, that can "
             "vary; chordata learn "
             "--help lists the settings",
             text, name);
    }
    return setting;
}

entrant entrant_named(const char *text) {
    entrant named = {.name = text};
    if (enter_peer(&named)) {
        return named;
    }
    words parts = split(text, ":");
    const char *name = parts.count ? parts.items[0] : "";
    named.find = same(name, "sample") ? chd_sample : chd_learn;
    if (described(chd_describe_strategy, name, CHD_FIELD_NAME)) {
        named.options = with_word(named.options, text_of("strategy=%s", name));
    } else if (!same(name, "default") && !same(name, "sample")) {
        quit(EXIT_USAGE, "there is no strategy '%s'; choose from %s, sample, %s", text,
             joined(strategy_names(), ", "), joined(peer_names(false), ", "));
    }
    for (size_t i = 1; i < parts.count; i++) {
        named.options = with_word(named.options, variant_option(text, parts.items[i]));
    }
    check_options(named.options);
    return named;
}

static words split_command(const char *line) {
    words vector = {0};
    for (const char *at = line; *(at += strspn(at, " \t\n"));) {
        char *word = allocate(strlen(at) + 1, 1);
        char quote = '\0';
        for (char *end = word; *at && (quote || !strchr(" \t\n", *at)); at++) {
            if (*at == quote) {
                quote = '\0';
            } else if (!quote && strchr("'\"", *at)) {
                quote = *at;
            } else {
                *end++ = *at;
            }
        }
        if (quote) {
            quit(EXIT_USAGE, "--command has a %c that is never closed: %s", quote, line);
        }
        vector = with_word(vector, word);
    }
    return vector;
}

entrant entrant_of_command(const char *text) {
    const char *name = name_part(text);
    if (!*name || strchr(name, '{') || !strstr(text + strlen(name), "{edges}")) {
        quit(EXIT_USAGE, "write --command as 'NAME=PROGRAM ARGUMENT...', with {data} for the file "
                         "to read and {edges} for the edge file to write");
    }
    return (entrant){name, .command = split_command(text + strlen(name) + 1)};
}

/* One pass, so that braces in a value stay as they are. */
static const char *fill_placeholders(const char *word, words values) {
    const char *filled = "";
    for (const char *open; (open = strchr(word, '{'));) {
        int length = (int)strcspn(open + 1, "{}");
        const char *value =
            open[1 + length] == '}' ? value_of(values, text_of("%.*s", length, open + 1)) : NULL;
        filled = text_of("%s%.*s%s", filled, (int)(open - word), word, value ? value : "{");
        word = open + (value ? length + 2 : 1);
    }
    return text_of("%s%s", filled, word);
}

static run run_command(const entrant *who, const dataset *set, const rules *terms,
                       const char *seed) {
    const char *edges = scratch_path("edges.csv");
    const char *time = scratch_path("time.txt");
    const char *budget = value_of(terms->options, "seconds");
    const char *values[] = {
        text_of("data=%s", set->prepared),
        text_of("edges=%s", edges),
        text_of("time=%s", time),
        text_of("seed=%s", seed),
        text_of("seconds=%g", budget ? number_in(budget) : terms->time_limit),
        text_of("threads=%s", value_of(terms->options, "threads")),
        text_of("type=%s", set->type),
        text_of("variables=%s", set->names),
        text_of("rows=%.10g", set->rows),
    };
    words vector = {0};
    for (size_t i = 0; i < who->command.count; i++) {
        vector = with_word(
            vector, fill_placeholders(who->command.items[i], (words){values, COUNT_OF(values)}));
    }
    remove(edges);
    remove(time);
    ending end = run_program(vector, NULL, terms->time_limit);
    if (!end.failure && access(edges, F_OK) != 0) {
        end.failure = "the command wrote no file at {edges}";
    }
    double stated = number_in(file_tail(time, 64));
    return run_from_edges(set, terms->options, edges, end, stated >= 0 ? stated : end.seconds);
}

void give_threads(const char *threads) {
    static const char *const variables[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        (void)(threads ? setenv(variables[i], threads, true) : unsetenv(variables[i]));
    }
}

run entrant_run(const entrant *who, const dataset *set, const rules *terms, const char *seed) {
    if (who->find) {
        words options = with_words(terms->options, who->options);
        return run_assessed(who->find, set, with_word(options, text_of("seed=%s", seed)));
    }
    const char *objection = dataset_without_rows(set);
    objection = !objection && who->types ? peer_objection(who, set) : objection;
    return objection ? run_without_graph(OUTCOME_REFUSED, objection)
                     : run_command(who, set, terms, seed);
}
