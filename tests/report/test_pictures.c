#include <stdio.h>

#include "report/picture/style.h"
#include "report/picture/writers.h"
#include "tests/support/chain_data.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static const char *dot_of(const fitted_chain *chain) {
    return file_text(chain_output(chain, "dot", "graph.dot"));
}

/* The words of an SVG's text elements, one element after another, with their entities read. */
static char *words_in(const char *svg) {
    static const char *const entities[][2] = {{"&amp;", "&"},   {"&lt;", "<"},  {"&gt;", ">"},
                                              {"&quot;", "\""}, {"&#39;", "'"}, {"&#45;", "-"},
                                              {"&apos;", "'"}};
    char *words = calloc(strlen(svg) + 1, 1), *next = words;
    require(words);
    while ((svg = strstr(svg, "<text"))) {
        for (svg = strchr(svg, '>') + 1; *svg != '<'; svg++) {
            *next++ = *svg;
            for (size_t i = 0; i < sizeof entities / sizeof entities[0]; i++) {
                if (strncmp(svg, entities[i][0], strlen(entities[i][0])) == 0) {
                    next[-1] = entities[i][1][0];
                    svg += strlen(entities[i][0]) - 1;
                    break;
                }
            }
        }
        *next++ = '\n';
    }
    return words;
}

static void names_come_out_as_typed(void **state) {
    (void)state;
    const char *names[] = {"say \"hi\"", "back\\slash\\", "<b>x</b>", "&amp;", "\\N",
                           "\\G\\l",     "é ü 日本語",    "%3",       "1e-07", "node",
                           "x[1]",       "it's",          "&#65;"};
    int count = sizeof names / sizeof names[0];
    fitted_chain chain = fit_chain(names, count, 0);
    const char *outputs[] = {"plot", "tree-plot"};
    for (int i = 0; i < 2; i++) {
        const char *svg = file_text(chain_output(&chain, outputs[i], "names.svg"));
        char *words = words_in(svg);
        for (int v = 0; v < count; v++) {
            assert_contains(words, names[v]);
        }
        assert_int_equal(occurrences(svg, "class=\"node\""), count - i);
        free(words);
    }
    free_chain(&chain);
}

/* An & must begin a whole reference, and ]]> may not appear at all. */
static void assert_well_escaped(const char *svg) {
    assert_null(strstr(svg, "]]>"));
    while ((svg = strchr(svg, '&'))) {
        svg++;
        size_t length = strncmp(svg, "#x", 2) == 0 ? 2 + strspn(svg + 2, "0123456789abcdefABCDEF")
                        : *svg == '#'              ? 1 + strspn(svg + 1, "0123456789")
                                                   : strspn(svg, "ampltgquos");
        assert_true(length >= 2 && svg[length] == ';' && svg[length - 1] != 'x');
    }
}

static void no_name_is_read_as_a_format_or_as_markup(void **state) {
    (void)state;
    const char *names[] = {"% female", "%s%n", "a&#xZZ;", "]]>", "&nbsp;"};
    fitted_chain chain = fit_chain(names, 5, 0);
    chd_result_free(chain.result);
    require(!chd_set(chain.context, "graph", NULL));
    require(!chd_sample(chain.context, chain.data, &chain.result));
    assert_well_escaped(file_text(chain_output(&chain, "plot", "graph.svg")));
    const char *svg = file_text(chain_output(&chain, "heat-map", "map.svg"));
    assert_well_escaped(svg);
    assert_int_equal(occurrences(svg, ">% female<"), 2);
    assert_int_equal(occurrences(svg, ">%s%n<"), 2);
    assert_int_equal(occurrences(svg, ">a&#x26;#xZZ;<"), 2);
    free_chain(&chain);
}

static void a_junction_tree_hangs_from_its_centre(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 6, 0);
    const char *dot = file_text(chain_output(&chain, "tree-dot", "tree.dot"));
    const char *links[] = {"clique2 -- clique1", "clique3 -- clique2", "clique3 -- clique4",
                           "clique4 -- clique5"};
    for (size_t i = 0; i < sizeof links / sizeof links[0]; i++) {
        assert_contains(dot, links[i]);
    }
    free_chain(&chain);
}

static void the_ending_picks_the_format_and_the_legend_explains_the_marks(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 6, 2);
    const char *groups = scratch_file("groups.csv", "name,group\nv0,R&D <1>\nv1,R&D <1>\nv2,b\n");
    require(!chd_set(chain.context, "groups", groups));
    assert_memory_equal(file_text(chain_output(&chain, "plot", "g.PNG")), "\x89PNG", 4);
    assert_memory_equal(file_text(chain_output(&chain, "plot", "g.pdf")), "%PDF", 4);
    command_run run = run_program("dot", "-Tsvg", chain_output(&chain, "dot", "g.dot"));
    assert_string_equal(run.err, "");
    char *words = words_in(run.out);
    const char *explained[] = {"partial correlation", "mutual information", "R&D <1>", "square"};
    for (size_t i = 0; i < sizeof explained / sizeof explained[0]; i++) {
        assert_contains(words, explained[i]);
    }
    free(words);
    free_chain(&chain);
}

static void edges_show_sign_and_support_and_lone_variables_stay(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 12, 0);
    int negative = 0;
    for (size_t e = 0; e < chd_result_length(chain.result, "edges"); e++) {
        negative += chd_result_item_number(chain.result, "edges", e, "strength") < 0;
    }
    assert_int_equal(negative, 3);
    assert_int_equal(occurrences(dot_of(&chain), " color=\"#d6451b"), negative);
    assert_null(strstr(dot_of(&chain), "dashed"));

    chd_result_free(chain.result);
    require(!chd_set(chain.context, "graph", NULL));
    require(!chd_add_edge(chain.context, "graph", "v0", "v11"));
    require(!chd_score(chain.context, chain.data, &chain.result));
    assert_int_equal(occurrences(dot_of(&chain), "style=dashed"), 1);
    assert_int_equal(occurrences(dot_of(&chain), "pos="), 12);
    free_chain(&chain);
}

static void a_picture_can_show_the_strongest_edges_or_a_neighbourhood(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 12, 0);
    require(!chd_set(chain.context, "strongest", "4"));
    const char *dot = dot_of(&chain);
    assert_int_equal(occurrences(dot, " -- "), 4);
    double weakest_drawn = 1, strongest_hidden = 0;
    for (size_t e = 0; e < 11; e++) {
        char edge[32];
        snprintf(edge, sizeof edge, "\"v%zu\" -- ", e);
        double strength = fabs(chd_result_item_number(chain.result, "edges", e, "strength"));
        weakest_drawn = strstr(dot, edge) ? fmin(weakest_drawn, strength) : weakest_drawn;
        strongest_hidden = strstr(dot, edge) ? strongest_hidden : fmax(strongest_hidden, strength);
    }
    assert_true(weakest_drawn > strongest_hidden);

    require(!chd_set(chain.context, "strongest", NULL) && !chd_set(chain.context, "around", "v5"));
    assert_int_equal(occurrences(dot_of(&chain), "pos="), 3);
    require(!chd_set(chain.context, "radius", "3"));
    assert_int_equal(occurrences(dot_of(&chain), "pos="), 7);
    assert_contains(dot_of(&chain), "\"v2\" -- \"v3\"");
    free_chain(&chain);
}

static void a_picture_can_show_one_community(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 30, 0);
    require(!chd_set(chain.context, "community", "v14"));
    const char *dot = dot_of(&chain);
    double community = chd_result_item_number(chain.result, "nodes", 14, "community");
    int members = 0;
    for (size_t v = 0; v < 30; v++) {
        char name[16];
        snprintf(name, sizeof name, "\"v%zu\"", v);
        bool is_member = chd_result_item_number(chain.result, "nodes", v, "community") == community;
        assert_int_equal(strstr(dot, name) != NULL, is_member);
        members += is_member;
    }
    assert_in_range(members, 2, 15);
    assert_int_equal(occurrences(dot, " -- "), members - 1);
    assert_contains(dot, "in the community of");

    require(!chd_set(chain.context, "around", "v1"));
    assert_int_equal(chd_check_output_data(chain.context, "dot", chain.data), CHD_ERROR_OPTION);
    require(!chd_set(chain.context, "around", NULL) && !chd_set(chain.context, "community", "V14"));
    assert_int_equal(chd_check_output_data(chain.context, "dot", chain.data), CHD_ERROR_DATA);
    assert_contains(chd_message(chain.context), "--community: ");
    assert_contains(chd_message(chain.context), "did you mean 'v14'?");
    free_chain(&chain);
}

static void a_junction_tree_too_large_to_draw_is_refused_beforehand(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, CHD_MAX_NODES + 1, 0);
    assert_int_equal(chd_check_output_data(chain.context, "tree-plot", chain.data),
                     CHD_ERROR_LIMIT);
    assert_contains(chd_message(chain.context), "has 2001; use --tree-dot");
    assert_int_equal(
        chd_result_write(chain.context, chain.result, "tree-plot", scratch_path("tree.svg")),
        CHD_ERROR_LIMIT);
    assert_contains(file_text(chain_output(&chain, "tree-dot", "tree.dot")), "v2000");
    free_chain(&chain);
}

static void saved_positions_hold_for_another_graph(void **state) {
    (void)state;
    fitted_chain first = fit_chain(NULL, 9, 0), second = fit_chain(NULL, 7, 3);
    const char *saved = chain_output(&first, "positions", "first.csv");
    require(!chd_set(first.context, "seed", "2"));
    assert_string_equal(file_text(chain_output(&first, "positions", "again.csv")),
                        file_text(saved));
    assert_null(strstr(file_text(saved), file_text(chain_output(&second, "positions", "2.csv"))));
    require(!chd_set(second.context, "layout-from", saved));
    assert_contains(file_text(saved), file_text(chain_output(&second, "positions", "2.csv")));
    free_chain(&first);
    free_chain(&second);
}

static void assert_apart(const chd_scene *scene) {
    for (const chd_box *a = scene->nodes; a < scene->nodes + scene->node_count; a++) {
        for (const chd_box *b = scene->nodes; b < a; b++) {
            assert_true(fabs(a->x - b->x) > (a->width + b->width) / 2 ||
                        fabs(a->y - b->y) > (a->height + b->height) / 2);
        }
    }
}

/* A star is the hardest case: every node is pulled to one point. */
static void no_layout_lets_labels_overlap(void **state) {
    (void)state;
    static const chd_edge_scale scale = {"weight", "#000000", NULL, fabs};
    static chd_drawn_edge star[150];
    const int sizes[] = {2, 3, 14, 150};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof sizes[0]; i++) {
        int count = sizes[i / 2];
        fitted_chain chain = fit_chain(NULL, count, 0);
        for (int v = 1; v < count; v++) {
            star[v - 1] = (chd_drawn_edge){0, v, v % 5 / 4.0, .scale = &scale};
        }
        chd_picture picture = {chain.data, star, (size_t)count - 1, .dashed_title = ""};
        chd_scene scene;
        chd_picture_settings settings = {.is_circle = i % 2};
        require(!chd_scene_make(&(chd_reporter){0}, &settings, &picture, &scene));
        assert_int_equal(scene.node_count, count);
        assert_apart(&scene);
        chd_scene_clear(&scene);
        free_chain(&chain);
    }
}

static void long_names_and_labels_go_in_the_legend(void **state) {
    (void)state;
    static char endless[40001];
    memset(endless, 'x', sizeof endless - 1);
    const char *question = "How often in the last two weeks have you felt tired?";
    fitted_chain chain = fit_chain((const char *[]){"a", question, endless}, 3, 0);
    require(!chd_set(chain.context, "labels",
                     scratch_file("labels.csv", "label,variable\nAge & <sex>,a\n")));
    command_run run = run_program("dot", "-Tsvg", chain_output(&chain, "dot", "g.dot"));
    assert_string_equal(run.err, "");
    const char *drawings[] = {run.out, file_text(chain_output(&chain, "plot", "g.svg"))};
    for (int i = 0; i < 2; i++) {
        char *words = words_in(drawings[i]);
        assert_contains(words, "a: Age & <sex>\n");
        assert_contains(words, "\n#2\n");
        assert_contains(words, CHD_FORMAT("#2: %s\n", question));
        assert_contains(words, "xxx...\n");
        free(words);
    }
    assert_memory_equal(file_text(chain_output(&chain, "plot", "g.png")), "\x89PNG", 4);
    assert_contains(file_text(chain_output(&chain, "tree-plot", "t.svg")), "xxx...");
    free_chain(&chain);
}

static double distance(const chd_scene *scene, int a, int b) {
    return hypot(scene->nodes[a].x - scene->nodes[b].x, scene->nodes[a].y - scene->nodes[b].y);
}

/* Five scales of five items, with a weak edge on two in five of the other pairs. */
static void clusters_stand_apart_among_many_weak_edges(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 25, 0);
    chd_drawn_edge edges[300];
    chd_picture picture = {chain.data, edges, .dashed_title = ""};
    for (int u = 0; u < 25; u++) {
        for (int v = u + 1; v < 25; v++) {
            if (u % 5 == v % 5 || (u * u + 3 * v) % 5 < 2) {
                double strength = u % 5 == v % 5 ? 0.15 + 0.01 * u : -0.06;
                edges[picture.edge_count++] = chd_strength_edge(u, v, strength, true, 0);
            }
        }
    }
    chd_scene scene;
    require(!chd_scene_make(&(chd_reporter){0}, &(chd_picture_settings){0}, &picture, &scene));
    for (int u = 0; u < 25; u++) {
        double totals[5] = {0};
        for (int v = 0; v < 25; v++) {
            totals[v % 5] += distance(&scene, u, v);
        }
        for (int k = 0; k < 5; k++) {
            assert_true(k == u % 5 || totals[u % 5] / 4 < totals[k] / 5);
        }
    }
    assert_true(chd_edge_stroke(&scene, edges->scale, -0.06).opacity < 0.25);
    assert_true(chd_edge_stroke(&scene, edges->scale, 0.3).opacity > 0.9);
    chd_scene_clear(&scene);
    free_chain(&chain);
}

static void panels_share_a_layout_and_a_scale(void **state) {
    (void)state;
    fitted_chain chain = fit_chain(NULL, 4, 0);
    chd_drawn_edge edges[] = {chd_strength_edge(0, 1, 0.6, true, 0),
                              chd_strength_edge(1, 2, 0.2, true, 0),
                              chd_strength_edge(2, 3, 0.2, true, 0)};
    edges[2].panel = 1;
    chd_names titles = {3, (const char *[]){"men", "women", "<none>"}};
    chd_picture picture = {chain.data, edges, 3, "", .panels = &titles};
    chd_scene scene;
    require(!chd_scene_make(&(chd_reporter){0}, &(chd_picture_settings){0}, &picture, &scene));
    chd_text svg = {0}, dot = {0};
    chd_write_svg(&scene, &svg);
    chd_write_dot(&scene, &dot);
    command_run run = run_program("dot", "-Tsvg", scratch_file("panels.dot", dot.bytes));
    assert_string_equal(run.err, "");
    assert_int_equal(occurrences(run.out, "class=\"node\""), 3 * 4 + 3);
    assert_int_equal(occurrences(svg.bytes, "class=\"node\""), 3 * 4);
    assert_contains(svg.bytes, ">&lt;none&gt;<");
    double width = chd_edge_stroke(&scene, edges->scale, 0.2).width;
    assert_int_equal(occurrences(dot.bytes, CHD_FORMAT("[penwidth=%.2f,", width)), 2);
    for (int u = 0; u < 4; u++) {
        for (int v = 0; v < 4; v++) {
            const chd_box *a = &scene.nodes[u], *b = &scene.nodes[v];
            assert_true(chd_in_panel(&scene, 1, a->x, a->y).x > b->x + b->width);
            assert_true(chd_in_panel(&scene, 2, a->x, a->y).y < b->y - b->height);
        }
    }
    chd_text_close(&svg);
    chd_text_close(&dot);
    chd_scene_clear(&scene);
    free_chain(&chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_out_as_typed),
        cmocka_unit_test(no_name_is_read_as_a_format_or_as_markup),
        cmocka_unit_test(a_junction_tree_hangs_from_its_centre),
        cmocka_unit_test(the_ending_picks_the_format_and_the_legend_explains_the_marks),
        cmocka_unit_test(edges_show_sign_and_support_and_lone_variables_stay),
        cmocka_unit_test(a_picture_can_show_the_strongest_edges_or_a_neighbourhood),
        cmocka_unit_test(a_picture_can_show_one_community),
        cmocka_unit_test(a_junction_tree_too_large_to_draw_is_refused_beforehand),
        cmocka_unit_test(saved_positions_hold_for_another_graph),
        cmocka_unit_test(no_layout_lets_labels_overlap),
        cmocka_unit_test(long_names_and_labels_go_in_the_legend),
        cmocka_unit_test(clusters_stand_apart_among_many_weak_edges),
        cmocka_unit_test(panels_share_a_layout_and_a_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
