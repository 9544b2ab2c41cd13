/* Reading a checkpoint. Every value of its JSON is checked. The inner state has only its checksum.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/identity.h"
#include "report/json.h"

enum {
    MAX_CHAINS = 1024,
    MAX_BATCH_BITS = 31
};

static const double max_count = 0x1p53, max_sum = 1e250;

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
                              chd_quote(in->checkpoint->path).text, name);
    }
    return !in->status;
}

static void *room(parser *in, size_t count, size_t size) {
    void *items = in->status ? NULL : calloc(count + 1, size);
    in->status = in->status || items ? in->status : CHD_ERROR_MEMORY;
    return items;
}

/* Each gives 0 on failure. */
static double number(parser *in, const json_t *value, const char *name, double min, double max) {
    double found = json_number_value(value);
    return expect(in, json_is_number(value) && found >= min && found <= max, name) ? found : 0;
}

static uint64_t whole(parser *in, const json_t *value, const char *name, double max) {
    double found = number(in, value, name, 0, max);
    return expect(in, found == floor(found), name) ? (uint64_t)found : 0;
}

static uint64_t member(parser *in, const json_t *object, const char *name, double max) {
    return whole(in, json_object_get(object, name), name, max);
}

static const json_t *list_of(parser *in, const json_t *object, const char *name) {
    const json_t *list = json_object_get(object, name);
    return expect(in, json_is_array(list), name) ? list : NULL;
}

static void parse_numbers(parser *in, const json_t *object, const char *name, size_t count,
                          double *numbers) {
    const json_t *list = list_of(in, object, name);
    for (size_t i = 0; expect(in, json_array_size(list) == count, name) && i < count; i++) {
        numbers[i] = number(in, json_array_get(list, i), name, -max_sum, max_sum);
    }
}

static chd_edge parse_pair(parser *in, const json_t *list, size_t place) {
    chd_edge pair = {
        (uint16_t)whole(in, json_array_get(list, place), "edges", in->variables - 1),
        (uint16_t)whole(in, json_array_get(list, place + 1), "edges", in->variables - 1)};
    expect(in, pair.u < pair.v, "edges");
    return pair;
}

static void parse_edges(parser *in, const json_t *object, chd_edges *edges) {
    const json_t *list = list_of(in, object, "edges");
    for (size_t i = 0; i < json_array_size(list) && !in->status; i += 2) {
        chd_edge pair = parse_pair(in, list, i);
        in->status = in->status ? in->status : chd_edges_add(edges, pair.u, pair.v);
    }
    chd_edges_sort(edges);
    expect(in, 2 * edges->count == json_array_size(list), "edges");
}

static void parse_statistic(parser *in, const json_t *object, chd_statistic which,
                            chd_tally *tally) {
    tally->origins[which] =
        number(in, json_object_get(object, "origin"), "origin", -max_sum, max_sum);
    parse_numbers(in, object, "sums", CHD_BATCHES, tally->sums[which]);
    parse_numbers(in, object, "squares", CHD_BATCHES, tally->squares[which]);
}

static void parse_pair_tally(parser *in, const json_t *list, chd_tally *tally) {
    chd_pair_tally seen = {.pair = parse_pair(in, list, 0)};
    double length = ldexp(1, tally->batch_bits);
    for (int b = 0; b < CHD_BATCHES; b++) {
        double draws = fmax(fmin((double)tally->draws - b * length, length), 0);
        seen.counts[b] = (uint32_t)whole(in, json_array_get(list, 2 + (size_t)b), "pairs", draws);
    }
    if (expect(in, !chd_tally_find(tally, seen.pair), "pairs")) {
        in->status = chd_tally_insert(tally, &seen);
    }
}

static void parse_tally(parser *in, const json_t *object, chd_tally *tally) {
    tally->batch_bits = (int)member(in, object, "batch_bits", MAX_BATCH_BITS);
    tally->draws = member(in, object, "draws", ldexp(CHD_BATCHES, tally->batch_bits));
    parse_statistic(in, json_object_get(object, "score"), CHD_SCORE_STATISTIC, tally);
    parse_statistic(in, json_object_get(object, "size"), CHD_SIZE_STATISTIC, tally);
    const json_t *sizes = list_of(in, object, "sizes"), *pairs = list_of(in, object, "pairs");
    tally->sizes = room(in, json_array_size(sizes), sizeof *tally->sizes);
    uint64_t left = tally->draws;
    for (; tally->sizes && tally->size_count < json_array_size(sizes); tally->size_count++) {
        left -= tally->sizes[tally->size_count] =
            whole(in, json_array_get(sizes, tally->size_count), "sizes", (double)left);
    }
    for (size_t i = 0; expect(in, left == 0, "sizes") && i < json_array_size(pairs); i++) {
        parse_pair_tally(in, json_array_get(pairs, i), tally);
    }
}

static void parse_chains(parser *in, const json_t *root, chd_snapshot *snapshot) {
    const json_t *chains = list_of(in, root, "chains");
    size_t count = json_array_size(chains);
    expect(in, count >= 1 && count <= MAX_CHAINS, "chains");
    snapshot->graphs = room(in, count, sizeof *snapshot->graphs);
    if (json_object_get(json_array_get(chains, 0), "tally")) {
        snapshot->tallies = room(in, count, sizeof *snapshot->tallies);
    }
    for (size_t c = 0; c < count && !in->status; c++) {
        const json_t *chain = json_array_get(chains, c);
        snapshot->chains++;
        parse_edges(in, chain, &snapshot->graphs[c]);
        if (snapshot->tallies) {
            parse_tally(in, json_object_get(chain, "tally"), &snapshot->tallies[c]);
        }
    }
}

static void parse_resample(parser *in, const json_t *object) {
    chd_checkpoint *checkpoint = in->checkpoint;
    uint64_t index = member(in, object, "index", checkpoint->resample_count - 1);
    if (expect(in, !checkpoint->is_finished[index], "index")) {
        chd_resample *resample = &checkpoint->resamples[index];
        checkpoint->is_finished[index] = true;
        resample->rejected = (int)member(in, object, "rejected", 1000);
        parse_edges(in, object, &resample->graph);
        resample->strengths = room(in, resample->graph.count, sizeof *resample->strengths);
        parse_numbers(in, object, "strengths", resample->graph.count, resample->strengths);
    }
}

/* It is checked whichever release wrote it, for the sake of the rest of the file. */
static void parse_inner(parser *in, const json_t *object, FILE *stream, chd_snapshot *snapshot) {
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
    const char *release = json_string_value(json_object_get(object, "release"));
    if (!in->status && release && strcmp(release, chd_version()) == 0) {
        snapshot->inner = inner;
        snapshot->inner_size = size;
    } else {
        free(inner);
    }
}

static chd_status parse_root(parser *in, const json_t *root, FILE *stream) {
    chd_checkpoint *checkpoint = in->checkpoint;
    chd_snippet name = chd_quote(checkpoint->path);
    if (member(in, root, "version", max_count) > CHD_CHECKPOINT_VERSION) {
        return CHD_FAIL(
            &checkpoint->context->reporter, CHD_ERROR_DATA,
            "the checkpoint %s is of a later format than chordata %s reads; use a newer chordata",
            name.text, chd_version());
    }
    chd_snapshot *snapshot = &checkpoint->resumed;
    parse_inner(in, json_object_get(root, "inner"), stream, snapshot);
    chd_snippet difference = chd_identity_difference(checkpoint->context, checkpoint->identity,
                                                     json_object_get(root, "identity"));
    if (!in->status && difference.text[0]) {
        return CHD_FAIL(&checkpoint->context->reporter, CHD_ERROR_DATA,
                        "the checkpoint %s is of a run %s; repeat that run to resume it, or name "
                        "another file to start afresh",
                        name.text, difference.text);
    }
    snapshot->steps = member(in, root, "steps", max_count);
    snapshot->seconds = number(in, json_object_get(root, "seconds"), "seconds", 0, max_count);
    parse_chains(in, root, snapshot);
    const json_t *resamples = list_of(in, root, "resamples");
    for (size_t i = 0; i < json_array_size(resamples) && !in->status; i++) {
        parse_resample(in, json_array_get(resamples, i));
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
                        chd_quote(checkpoint->path).text);
    }
    rewind(stream);
    parser in = {checkpoint, checkpoint->setup->data->count, CHD_OK};
    errno = 0;
    json_t *root = json_loadf(stream, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL);
    if (chd_json_lacked_memory(root)) {
        return CHD_ERROR_MEMORY;
    }
    chd_status status =
        expect(&in, root != NULL, "JSON") ? parse_root(&in, root, stream) : in.status;
    json_decref(root);
    return status;
}
