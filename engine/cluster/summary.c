/* The summary of `cluster`, for people. */
#include <math.h>
#include <string.h>

#include "base/printing.h"
#include "engine/cluster/clustering.h"
#include "engine/write/about_data.h"

enum {
    MAX_SHOWN = 12, /* groups */
    MEANS_SHOWN = 4,
    MEAN_COLUMNS = 16
};

static void describe_search(chd_page *page, const chd_group_outcome *outcome) {
    chd_page_heading(page, "Search");
    chd_page_words(page, "%s steps in %.2f~s.", CHD_FIGURE((double)outcome->steps, 0),
                   outcome->seconds);
    if (outcome->ending == CHD_ENDED_CANCELLED) {
        chd_page_words(page, "Interrupted: these are the best groups so far.");
    } else if (outcome->chains > 1) {
        chd_page_words(page, "%d of %d independent chains reached this score%s",
                       outcome->chains_at_best, outcome->chains,
                       outcome->chains_at_best < 2 ? ", so a longer search may beat it." : ".");
    }
    double gain = outcome->score - outcome->one_group_score;
    chd_page_heading(page, "Score");
    chd_page_words(page, "%s nats (higher is better)%s", CHD_FIGURE(outcome->score, 4),
                   outcome->best.count > 1 ? "," : "");
    if (outcome->best.count > 1) {
        chd_page_words(page, "%s %s one group", CHD_FIGURE(fabs(gain), 2),
                       gain < 0 ? "below" : "above");
    }
}

static void list_agreements(chd_page *page, const chd_clustering *clustering) {
    const chd_data *data = clustering->data;
    size_t remaining = data->count - clustering->cloud.k;
    if (!remaining) {
        return;
    }
    chd_page_heading(page, "Agreement");
    chd_page_list(page, 2);
    chd_page_words(page, "adjusted Rand index (1 is perfect, 0 chance) with");
    for (int v = 0; v < data->count; v++) {
        if (!data->columns[v].levels) {
            continue;
        }
        char item[CHD_ITEM_SIZE];
        snprintf(item, sizeof item, "%s %.3f%s", data->columns[v].name, clustering->agreements[v],
                 remaining > 1 ? "," : "");
        if (!chd_page_item(page, " ", item, remaining--)) {
            break;
        }
    }
}

/* To a hundredth of the variable's standard deviation, or finer. */
static void print_mean(const chd_clustering *clustering, int group, int variable, FILE *stream) {
    double mean = chd_group_mean(clustering, group, variable);
    int decimals = (int)fmax(2 - floor(log10(clustering->cloud.deviations[variable])), 0);
    const char *figure = decimals > 10 ? NULL : CHD_FIGURE(mean, decimals);
    if (figure && strlen(figure) < MEAN_COLUMNS) {
        fprintf(stream, "%*s", MEAN_COLUMNS, figure);
    } else {
        fprintf(stream, "%*.7g", MEAN_COLUMNS, mean);
    }
}

static void tabulate_groups(chd_page *page, const chd_clustering *clustering) {
    int variables[MEANS_SHOWN], shown = chd_telling_variables(clustering, MEANS_SHOWN, variables);
    int count = clustering->outcome.best.count;
    chd_page_heading(page, "Groups");
    chd_page_words(page, "%d, with these means%s", count,
                   shown == clustering->cloud.k ? ":"
                   : count > 1                  ? " of the variables that part them best:"
                                                : " of the first variables:");
    chd_page_break(page);
    chd_page_break(page);
    page->column = fprintf(page->stream, "group     size");
    for (int i = 0; i < shown; i++) {
        const char *name = clustering->data->columns[clustering->columns[variables[i]]].name;
        int width = (int)fmin((double)chd_text_width(name, strlen(name)), MEAN_COLUMNS - 1);
        fprintf(page->stream, "%*s", MEAN_COLUMNS - width, "");
        chd_page_text(page, name, MEAN_COLUMNS - 1);
    }
    for (int g = 0; g < count && g < MAX_SHOWN; g++) {
        fprintf(page->stream, "\n%5d %8s", g + 1, CHD_FIGURE(clustering->group_rows[g], 0));
        for (int i = 0; i < shown; i++) {
            print_mean(clustering, g, variables[i], page->stream);
        }
    }
    chd_page_break(page);
    if (count > MAX_SHOWN) {
        fprintf(page->stream, "and %d more; --json has them all\n", count - MAX_SHOWN);
    }
}

chd_status chd_write_cluster_summary(chd_context *context, const void *body, const char *path,
                                     FILE *stream) {
    (void)context, (void)path;
    const chd_clustering *clustering = body;
    chd_page page = {.stream = stream};
    chd_summarise_data(&page, clustering->data);
    if (clustering->cloud.copies) {
        chd_page_heading(&page, "Copies");
        chd_page_words(&page, "%s rows add no weight, so n~=~%s",
                       CHD_FIGURE((double)clustering->cloud.copies, 0),
                       CHD_FIGURE(clustering->cloud.n, 0));
    }
    describe_search(&page, &clustering->outcome);
    list_agreements(&page, clustering);
    tabulate_groups(&page, clustering);
    return CHD_OK;
}
