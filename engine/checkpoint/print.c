/* Writing a checkpoint: one line of JSON, and then the bytes of the inner state. */
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/printing.h"
#include "engine/checkpoint/checkpoint.h"
#include "engine/checkpoint/identity.h"

static const char *comma(size_t index) {
    return index ? "," : "";
}

static void print_numbers(const double *numbers, size_t count, chd_text *out) {
    char digits[CHD_NUMBER_SIZE];
    chd_text_add(out, "[");
    for (size_t i = 0; i < count; i++) {
        chd_text_add(out, "%s%s", comma(i), chd_exact_digits(numbers[i], digits));
    }
    chd_text_add(out, "]");
}

static void print_edges(const chd_edges *edges, chd_text *out) {
    chd_text_add_string(out, "\"edges\":[");
    for (size_t i = 0; i < edges->count; i++) {
        chd_text_add(out, "%s%d,%d", comma(i), edges->items[i].u, edges->items[i].v);
    }
    chd_text_add(out, "]");
}

static void print_statistic(const chd_tally *tally, chd_statistic which, const char *name,
                            chd_text *out) {
    char digits[CHD_NUMBER_SIZE];
    chd_text_add(out, ",\"%s\":{\"origin\":%s,\"sums\":", name,
                 chd_exact_digits(tally->origins[which], digits));
    print_numbers(tally->sums[which], CHD_BATCHES, out);
    chd_text_add_string(out, ",\"squares\":");
    print_numbers(tally->squares[which], CHD_BATCHES, out);
    chd_text_add(out, "}");
}

static void print_tally(const chd_tally *tally, chd_text *out) {
    chd_text_add(out, ",\"tally\":{\"draws\":%" PRIu64 ",\"batch_bits\":%d", tally->draws,
                 tally->batch_bits);
    print_statistic(tally, CHD_SCORE_STATISTIC, "score", out);
    print_statistic(tally, CHD_SIZE_STATISTIC, "size", out);
    chd_text_add_string(out, ",\"sizes\":[");
    for (size_t i = 0; i < tally->size_count; i++) {
        chd_text_add(out, "%s%" PRIu64, comma(i), tally->sizes[i]);
    }
    chd_text_add_string(out, "],\"pairs\":[");
    for (size_t i = 0; i < tally->pair_count; i++) {
        const chd_pair_tally *seen = &tally->pairs[i];
        chd_text_add(out, "%s[%d,%d", comma(i), seen->pair.u, seen->pair.v);
        for (int b = 0; b < CHD_BATCHES; b++) {
            chd_text_add(out, ",%" PRIu32, seen->counts[b]);
        }
        chd_text_add(out, "]");
    }
    chd_text_add_string(out, "]}");
}

void chd_print_snapshot(const chd_snapshot *snapshot, chd_text *out) {
    char digits[CHD_NUMBER_SIZE];
    chd_text_add(out, "\"steps\":%" PRIu64 ",\"seconds\":%s,\"chains\":[", snapshot->steps,
                 chd_exact_digits(snapshot->seconds, digits));
    for (int c = 0; c < snapshot->chains; c++) {
        chd_text_add(out, "%s{", comma((size_t)c));
        print_edges(&snapshot->graphs[c], out);
        if (snapshot->tallies) {
            print_tally(&snapshot->tallies[c], out);
        }
        chd_text_add(out, "}");
    }
    chd_text_add(out, "],\"inner\":{\"release\":\"%s\",\"bytes\":%zu,\"checksum\":%lu}}\n",
                 chd_version(), snapshot->inner_size,
                 crc32_z(0, snapshot->inner, snapshot->inner_size));
    chd_text_add_bytes(out, (const char *)snapshot->inner, snapshot->inner_size);
}

chd_status chd_print_checkpoint(const chd_checkpoint *checkpoint, chd_text *out) {
    chd_text_add(out, "{\"format\":\"%s\",\"version\":%d,\"identity\":", CHD_CHECKPOINT_FORMAT,
                 CHD_CHECKPOINT_VERSION);
    char *identity = chd_identity_text(checkpoint->identity);
    if (!identity) {
        return CHD_ERROR_MEMORY;
    }
    chd_text_add_string(out, identity);
    free(identity);
    chd_text_add_string(out, ",\"resamples\":[");
    size_t listed = 0;
    for (int b = 0; b < checkpoint->resample_count; b++) {
        const chd_resample *resample = &checkpoint->persistence.resamples[b];
        if (resample->is_finished) {
            chd_text_add(out, "%s{\"index\":%d,\"rejected\":%d,", comma(listed++), b,
                         resample->rejected);
            print_edges(&resample->graph, out);
            chd_text_add_string(out, ",\"strengths\":");
            print_numbers(resample->strengths, resample->graph.count, out);
            if (resample->has_decomposable) {
                chd_text_add_string(out, ",\"decomposable\":{");
                print_edges(&resample->decomposable, out);
                chd_text_add_string(out, "}");
            }
            chd_text_add(out, "}");
        }
    }
    chd_text_add_string(out, "],");
    chd_text_add_bytes(out, checkpoint->run.bytes, checkpoint->run.length);
    return CHD_OK;
}
