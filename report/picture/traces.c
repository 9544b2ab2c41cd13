#include "report/picture/traces.h"

#include "report/picture/chart.h"

chd_status chd_draw_traces(chd_reporter *reporter, const chd_member *trace, double best_score,
                           const char *path, chd_text *out) {
    const double *chain = chd_column_named(trace, "chain")->numbers;
    const double *steps = chd_column_named(trace, "steps")->numbers;
    const double *score = chd_column_named(trace, "score")->numbers;
    const double *edges = chd_column_named(trace, "edges")->numbers;
    chd_chart chart = {.path = path, .width = 600, .height = 420};
    int last = 0;
    chd_text_add_string(&chart.script, "$trace << END\n");
    for (size_t i = 0; i < chd_row_count(trace); i++) {
        bool starts_chain = i && chain[i] != chain[i - 1];
        last += starts_chain;
        chd_text_add(&chart.script, "%s%.0f %.6f %.0f\n", starts_chain ? "\n\n" : "", steps[i],
                     score[i] - best_score, edges[i]);
    }
    chd_text_add(&chart.script,
                 "END\nlast = %d\nset multiplot layout 2,1\nset lmargin 11\nset rmargin 4\nset "
                 "border 3\nset tics nomirror out\nset format x '%%.1s%%c'\nset offsets 0, 0, 1, "
                 "1\nset key %s\nset ylabel 'score minus the best drawn'\nplot for [c=0:last] "
                 "$trace index c using 1:2 with lines title 'chain '.(c+1)\nunset key\nset ylabel "
                 "'edges'\nset xlabel 'steps of each chain; burn-in is not shown'\nplot for "
                 "[c=0:last] $trace index c using 1:3 with lines\nunset multiplot\n",
                 last, last < 8 ? "above" : "off");
    return chd_chart_draw(reporter, &chart, out);
}
