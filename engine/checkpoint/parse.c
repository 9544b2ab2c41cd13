/* Reading a checkpoint. Every value of its JSON is checked. The inner state has only its checksum.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/identity.h"

enum {
    MAX_CHAINS = 1024,
    MAX_BATCH_BITS = 31
};

static const double max_count = 0x1p53, max_sum = 1e250;

static const char earlier_defaults[] =
    ". Release 1.0.0 wrote it, whose defaults were --missing drop, with --type gaussian for "
    "numbers and --type discrete for words";

/* The first failure stays in `status`. */
typedef struct parser {
    chd_checkpoint *checkpoint;
    int variables;
    chd_status status;
} parser;

static bool expect(parser *in, bool condition, const char *name) {
    if (!in->status && !condition) {
        in->status = CHD_FAIL(&in->checkpoint->context->reporter, CHD_ERROR_DATA,
                              "the checkpoint %s is damaged, in its %s; copy it again unchanged, "
                              "or name another file to start afresh",
                              CHD_QUOTE(in->checkpoint->path), name);
    }
    return !in->status;
}

static void *room(parser *in, size_t count, size_t size) {
    void *items = in->status ? NULL : calloc(count + 1, size);
    in->status = in->status || items ? in->status : CHD_ERROR_MEMORY;
    return items;
}

/* Each gives 0 on failure. */
static double number(parser *in, chd_json value, const char *name, double min, double max) {
    double found = chd_json_read_number(value);
    return expect(in, found >= min && found <= max, name) ? found : 0;
}

static uint64_t whole(parser *in, chd_json value, const char *name, double max) {
    double found = number(in, value, name, 0, max);
    return expect(in, found == floor(found), name) ? (uint64_t)found : 0;
}

static uint64_t member(parser *in, chd_json object, const char *name, double max) {
    return whole(in, chd_json_member(object, name), name, max);
}

static chd_json list_of(parser *in, chd_json object, const char *name) {
    chd_json list = chd_json_member(object, name);
    return expect(in, chd_json_is_list(list), name) ? list : NULL;
}

static void parse_numbers(parser *in, chd_json object, const char *name, size_t count,
                          double *numbers) {
    chd_json list = list_of(in, object, name);
    chd_json item = chd_json_first(list);
    expect(in, chd_json_length(list) == count, name);
    for (size_t i = 0; !in->status && i < count; i++) {
        numbers[i] = number(in, chd_json_step(&item), name, -max_sum, max_sum);
    }
}

static chd_edge parse_pair(parser *in, chd_json *item) {
    chd_edge pair = {(uint16_t)whole(in, chd_json_step(item), "edges", in->variables - 1), 0};
    pair.v = (uint16_t)whole(in, chd_json_step(item), "edges", in->variables - 1);
    expect(in, pair.u < pair.v, "edges");
    return pair;
}

static void parse_edges(parser *in, chd_json object, chd_edges *edges) {
    chd_json list = list_of(in, object, "edges");
    for (chd_json item = chd_json_first(list); item && !in->status;) {
        chd_edge pair = parse_pair(in, &item);
        in->status = in->status ? in->status : chd_edges_add(edges, pair.u, pair.v);
    }
    chd_edges_sort(edges);
    expect(in, 2 * edges->count == chd_json_length(list), "edges");
}

static void parse_statistic(parser *in, chd_json object, chd_statistic which, chd_tally *tally) {
    tally->origins[which] =
        number(in, chd_json_member(object, "origin"), "origin", -max_sum, max_sum);
    parse_numbers(in, object, "sums", CHD_BATCHES, tally->sums[which]);
    parse_numbers(in, object, "squares", CHD_BATCHES, tally->squares[which]);
}

static void parse_pair_tally(parser *in, chd_json item, chd_tally *tally) {
    chd_pair_tally seen = {.pair = parse_pair(in, &item)};
    double length = ldexp(1, tally->batch_bits);
    for (int b = 0; b < CHD_BATCHES; b++) {
        double draws = fmax(fmin((double)tally->draws - b * length, length), 0);
        seen.counts[b] = (uint32_t)whole(in, chd_json_step(&item), "pairs", draws);
    }
    if (expect(in, !chd_tally_find(tally, seen.pair), "pairs")) {
        in->status = chd_tally_insert(tally, &seen);
    }
}

static void parse_tally(parser *in, chd_json object, chd_tally *tally) {
    tally->batch_bits = (int)member(in, object, "batch_bits", MAX_BATCH_BITS);
    tally->draws = member(in, object, "draws", ldexp(CHD_BATCHES, tally->batch_bits));
    parse_statistic(in, chd_json_member(object, "score"), CHD_SCORE_STATISTIC, tally);
    parse_statistic(in, chd_json_member(object, "size"), CHD_SIZE_STATISTIC, tally);
    chd_json sizes = list_of(in, object, "sizes"), pairs = list_of(in, object, "pairs");
    tally->sizes = room(in, chd_json_length(sizes), sizeof *tally->sizes);
    uint64_t left = tally->draws;
    for (chd_json item = chd_json_first(sizes); tally->sizes && item && !in->status;
         tally->size_count++) {
        left -= tally->sizes[tally->size_count] =
            whole(in, chd_json_step(&item), "sizes", (double)left);
    }
    for (chd_json item = chd_json_first(pairs); expect(in, left == 0, "sizes") && item;) {
        parse_pair_tally(in, chd_json_first(chd_json_step(&item)), tally);
    }
}

static void parse_chains(parser *in, chd_json root, chd_snapshot *snapshot) {
    chd_json chains = list_of(in, root, "chains");
    size_t count = chd_json_length(chains);
    expect(in, count >= 1 && count <= MAX_CHAINS, "chains");
    snapshot->graphs = room(in, count, sizeof *snapshot->graphs);
    if (chd_json_member(chd_json_first(chains), "tally")) {
        snapshot->tallies = room(in, count, sizeof *snapshot->tallies);
    }
    chd_json chain = chd_json_first(chains);
    for (size_t c = 0; c < count && !in->status; c++, chd_json_step(&chain)) {
        snapshot->chains++;
        parse_edges(in, chain, &snapshot->graphs[c]);
        if (snapshot->tallies) {
            parse_tally(in, chd_json_member(chain, "tally"), &snapshot->tallies[c]);
        }
    }
}

static void parse_resample(parser *in, chd_json object) {
    chd_checkpoint *checkpoint = in->checkpoint;
    uint64_t index = member(in, object, "index", checkpoint->resample_count - 1);
    if (expect(in, !checkpoint->persistence.resamples[index].is_finished, "index")) {
        chd_resample *resample = &checkpoint->persistence.resamples[index];
        resample->is_finished = true;
        resample->rejected = (int)member(in, object, "rejected", 1000);
        parse_edges(in, object, &resample->graph);
        resample->strengths = room(in, resample->graph.count, sizeof *resample->strengths);
        parse_numbers(in, object, "strengths", resample->graph.count, resample->strengths);
        chd_json decomposable = chd_json_member(object, "decomposable");
        resample->has_decomposable = decomposable != NULL;
        if (decomposable) {
            parse_edges(in, decomposable, &resample->decomposable);
        }
    }
}

/* It is checked whichever release wrote it, for the sake of the rest of the file. */
static void parse_inner(parser *in, chd_json object, FILE *stream, chd_snapshot *snapshot) {
    struct stat file = {0};
    fstat(fileno(stream), &file);
    expect(in, fgetc(stream) == '\n', "line ends");
    size_t size = member(in, object, "bytes", max_count);
    expect(in, (double)size == (double)(file.st_size - ftello(stream)), "length");
    unsigned char *inner = room(in, size, 1);
    expect(in,
           inner && fread(inner, 1, size, stream) == size &&
               crc32_z(0, inner, size) == member(in, object, "checksum", UINT32_MAX),
           "inner state");
    if (!in->status && chd_json_is_word(chd_json_member(object, "release"), chd_version())) {
        snapshot->inner = inner;
        snapshot->inner_size = size;
    } else {
        free(inner);
    }
}

static chd_status parse_root(parser *in, chd_json root, FILE *stream) {
    chd_checkpoint *checkpoint = in->checkpoint;
    const char *name = CHD_QUOTE(checkpoint->path);
    if (member(in, root, "version", max_count) > CHD_CHECKPOINT_VERSION) {
        return CHD_FAIL(
            &checkpoint->context->reporter, CHD_ERROR_DATA,
            "the checkpoint %s is of a later format than chordata %s reads; use a newer chordata",
            name, chd_version());
    }
    chd_snapshot *snapshot = &checkpoint->resumed;
    parse_inner(in, chd_json_member(root, "inner"), stream, snapshot);
    json_t *identity = NULL;
    in->status =
        in->status ? in->status : chd_identity_parse(chd_json_member(root, "identity"), &identity);
    bool is_confined = identity && chd_identity_follow_graphs(checkpoint->identity, identity);
    const char *difference = chd_identity_difference(CHD_SHORT_TEXT, checkpoint->context,
                                                     checkpoint->identity, identity);
    json_decref(identity);
    if (!in->status && difference[0]) {
        chd_reporter *reporter = &checkpoint->context->reporter;
        bool had_other_defaults =
            strncmp(difference, "on other data", strlen("on other data")) == 0 &&
            chd_json_is_word(chd_json_member(chd_json_member(root, "inner"), "release"), "1.0.0");
        return CHD_FAIL(reporter, CHD_ERROR_DATA,
                        "the checkpoint %s is of a run %s; repeat that run to resume it, or name "
                        "another file to start afresh%s",
                        name, difference,
                        had_other_defaults ? CHD_SPELL_PHRASE(reporter, earlier_defaults) : "");
    }
    if (is_confined) {
        checkpoint->is_decomposable_only = true;
        chd_note(&checkpoint->context->reporter,
                 "The checkpoint %s is of a run over decomposable graphs alone, which continues as "
                 "with --decomposable.",
                 name);
    }
    snapshot->steps = member(in, root, "steps", max_count);
    snapshot->seconds = number(in, chd_json_member(root, "seconds"), "seconds", 0, max_count);
    parse_chains(in, root, snapshot);
    for (chd_json item = chd_json_first(list_of(in, root, "resamples")); item && !in->status;) {
        parse_resample(in, chd_json_step(&item));
    }
    return in->status;
}

chd_status chd_parse_checkpoint(chd_checkpoint *checkpoint, FILE *stream) {
    static const char opening[] = "{\"format\":\"" CHD_CHECKPOINT_FORMAT "\"";
    char start[sizeof opening] = "";
    size_t size = fread(start, 1, sizeof start - 1, stream);
    if (size == 0 || memcmp(start, opening, size) != 0) {
        return CHD_FAIL(&checkpoint->context->reporter, CHD_ERROR_DATA,
                        "%s is not a checkpoint, and is left as it is; give --checkpoint a new "
                        "file, or one that it wrote",
                        CHD_QUOTE(checkpoint->path));
    }
    rewind(stream);
    parser in = {checkpoint, checkpoint->setup->data->count, CHD_OK};
    char *text = NULL; /* the JSON holds no NUL, so it lies before the first */
    const char *end = NULL;
    bool is_read = getdelim(&text, &size, '\0', stream) > 0;
    if (!is_read && errno == ENOMEM) {
        in.status = CHD_ERROR_MEMORY;
    }
    chd_json root = is_read ? chd_json_parse(text, &end) : NULL;
    if (expect(&in, root && fseeko(stream, end - text, SEEK_SET) == 0, "JSON")) {
        in.status = parse_root(&in, root, stream);
    }
    free(text);
    return in.status;
}
