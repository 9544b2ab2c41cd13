/* A comparison as tables: medians for people, and every run as CSV. */
#include <math.h>

#include "bench/compare/comparison.h"
#include "bench/kit/spread.h"
#include "bench/kit/table.h"

static const char *const outcome_names[] = {"not run", "done", "refused", "timed out", "failed"};

static spread measured(const run *runs, size_t count, measure which) {
    double *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = runs[i].outcome == OUTCOME_DONE ? runs[i].measures[which] : NAN;
    }
    return spread_of(values, count);
}

double best_score(const comparison *all, size_t set) {
    return measured(runs_of(all, set, 0), all->entrant_count * all->seed_count, MEASURE_SCORE).max;
}

/* A run that never arrives counts as slower than all that do. */
static void add_arrivals(table *cells, const run *runs, size_t count, double target) {
    double *seconds = allocate(count, sizeof *seconds);
    size_t arrived = 0;
    for (size_t i = 0; i < count; i++) {
        seconds[i] = runs[i].outcome == OUTCOME_NOT_RUN ? NAN : run_seconds_to(&runs[i], target);
        arrived += isfinite(seconds[i]);
    }
    spread times = spread_of(seconds, count);
    bool scored = measured(runs, count, MEASURE_SCORE).count > 0;
    table_number(cells, scored ? (double)arrived : NAN, text_of("%zu/%zu", arrived, times.count));
    table_number(cells, isfinite(times.median) ? times.median : NAN, rounded(times.median));
}

static void add_row(table *cells, const comparison *all, size_t set, size_t who) {
    const run *runs = runs_of(all, set, who);
    size_t count = all->seed_count;
    spread score = measured(runs, count, MEASURE_SCORE);
    table_text(cells, all->entrants[who].name);
    table_number(cells, score.median, with_decimals(score.median, 2));
    table_number(cells, score.min, with_decimals(score.min, 2));
    table_number(cells, score.max, with_decimals(score.max, 2));
    double edges = measured(runs, count, MEASURE_EDGES).median;
    table_number(cells, edges, text_of("%.10g", edges));
    add_arrivals(cells, runs, count, all->targets[set]);
    const measure costs[] = {MEASURE_SEARCH_SECONDS, MEASURE_STEPS_PER_SECOND, MEASURE_MEGABYTES};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        double median = measured(runs, count, costs[i]).median;
        table_number(cells, median, rounded(median));
    }
    for (measure m = MEASURE_PRECISION; m <= MEASURE_HELD_OUT; m++) {
        double median = measured(runs, count, m).median;
        table_number(cells, median, with_decimals(median, 3));
    }
}

/* For each outcome, the first remark and how many runs had one. */
static void print_remarks(const char *name, const run *runs, size_t count, FILE *stream) {
    for (outcome kind = OUTCOME_DONE; kind <= OUTCOME_FAILED; kind++) {
        const char *first = NULL;
        size_t remarked = 0;
        for (size_t i = 0; i < count; i++) {
            if (runs[i].outcome == kind && runs[i].remark) {
                first = remarked++ ? first : runs[i].remark;
            }
        }
        if (first) {
            fprintf(stream, "%s, %zu of %zu runs%s%s: %s\n", name, remarked, count,
                    kind == OUTCOME_DONE ? "" : " ",
                    kind == OUTCOME_DONE ? "" : outcome_names[kind], on_one_line(first));
        }
    }
}

static bool is_proven(const comparison *all, size_t set) {
    const run *runs = runs_of(all, set, 0);
    for (size_t i = 0; i < all->entrant_count * all->seed_count; i++) {
        if (runs[i].proven && runs[i].measures[MEASURE_SCORE] == best_score(all, set)) {
            return true;
        }
    }
    return false;
}

void print_comparison(const comparison *all, size_t set, FILE *stream) {
    const dataset *data = &all->sets[set];
    if (set == 0) {
        fprintf(stream, "Medians of %zu run%s, with %s. Scores are in nats; higher is better.\n",
                all->seed_count, all->seed_count == 1 ? "" : "s",
                joined(with_words(data->options, all->terms.options), " "));
    }
    fprintf(stream, "\n%s: %.10g rows of %.0f %s variables", on_one_line(data->name), data->rows,
            data->variables, data->type);
    if (!isnan(best_score(all, set))) {
        fprintf(stream, "; best %.2f%s, target %.2f", best_score(all, set),
                is_proven(all, set) ? " (proven)" : "", all->targets[set]);
    }
    fputc('\n', stream);
    table *cells = table_new("strategy,score,lowest,highest,edges,reached,s to target,search s,"
                             "proposals/s,peak MB,precision,recall,F1,"
                             "average precision,false over 0.99,held out");
    for (size_t who = 0; who < all->entrant_count; who++) {
        add_row(cells, all, set, who);
    }
    table_print(cells, stream);
    for (size_t who = 0; who < all->entrant_count; who++) {
        print_remarks(all->entrants[who].name, runs_of(all, set, who), all->seed_count, stream);
    }
    fflush(stream);
}

void write_comparison_csv(const comparison *all, const char *path) {
    const char *headings = "data,strategy,seed,outcome";
    for (int m = 0; m < MEASURE_COUNT; m++) {
        headings = text_of("%s,%s", headings, measure_names[m]);
    }
    table *cells = table_new(text_of("%s,target,seconds_to_target,remark", headings));
    for (size_t i = 0; i < all->set_count * all->entrant_count * all->seed_count; i++) {
        const run *one = &all->runs[i];
        size_t set = i / all->seed_count / all->entrant_count;
        if (one->outcome == OUTCOME_NOT_RUN) {
            continue;
        }
        table_text(cells, all->sets[set].name);
        table_text(cells, all->entrants[i / all->seed_count % all->entrant_count].name);
        table_number(cells, all->first_seed + (double)(i % all->seed_count), NULL);
        table_text(cells, outcome_names[one->outcome]);
        for (int m = 0; m < MEASURE_COUNT; m++) {
            table_number(cells, one->measures[m], NULL);
        }
        table_number(cells, all->targets[set], NULL);
        table_number(cells, run_seconds_to(one, all->targets[set]), NULL);
        table_text(cells, one->remark);
    }
    table_write_csv(cells, path);
}
