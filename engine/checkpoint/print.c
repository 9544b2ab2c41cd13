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

static void print_numbers(const double *numbers, size_t count, FILE *stream) {
    char digits[CHD_NUMBER_SIZE];
    fputc('[', stream);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%s%s", comma(i), chd_exact_digits(numbers[i], digits));
    }
    fputc(']', stream);
}

static void print_edges(const chd_edges *edges, FILE *stream) {
    fputs("\"edges\":[", stream);
    for (size_t i = 0; i < edges->count; i++) {
        fprintf(stream, "%s%d,%d", comma(i), edges->items[i].u, edges->items[i].v);
    }
    fputc(']', stream);
}

static void print_statistic(const chd_tally *tally, chd_statistic which, const char *name,
                            FILE *stream) {
    char digits[CHD_NUMBER_SIZE];
    fprintf(stream, ",\"%s\":{\"origin\":%s,\"sums\":", name,
            chd_exact_digits(tally->origins[which], digits));
    print_numbers(tally->sums[which], CHD_BATCHES, stream);
    fputs(",\"squares\":", stream);
    print_numbers(tally->squares[which], CHD_BATCHES, stream);
    fputc('}', stream);
}

static void print_tally(const chd_tally *tally, FILE *stream) {
    fprintf(stream, ",\"tally\":{\"draws\":%" PRIu64 ",\"batch_bits\":%d", tally->draws,
            tally->batch_bits);
    print_statistic(tally, CHD_SCORE_STATISTIC, "score", stream);
    print_statistic(tally, CHD_SIZE_STATISTIC, "size", stream);
    fputs(",\"sizes\":[", stream);
    for (size_t i = 0; i < tally->size_count; i++) {
        fprintf(stream, "%s%" PRIu64, comma(i), tally->sizes[i]);
    }
    fputs("],\"pairs\":[", stream);
    for (size_t i = 0; i < tally->pair_count; i++) {
        const chd_pair_tally *seen = &tally->pairs[i];
        fprintf(stream, "%s[%d,%d", comma(i), seen->pair.u, seen->pair.v);
        for (int b = 0; b < CHD_BATCHES; b++) {
            fprintf(stream, ",%" PRIu32, seen->counts[b]);
        }
        fputc(']', stream);
    }
    fputs("]}", stream);
}

void chd_print_snapshot(const chd_snapshot *snapshot, FILE *stream) {
    char digits[CHD_NUMBER_SIZE];
    fprintf(stream, "\"steps\":%" PRIu64 ",\"seconds\":%s,\"chains\":[", snapshot->steps,
            chd_exact_digits(snapshot->seconds, digits));
    for (int c = 0; c < snapshot->chains; c++) {
        fprintf(stream, "%s{", comma((size_t)c));
        print_edges(&snapshot->graphs[c], stream);
        if (snapshot->tallies) {
            print_tally(&snapshot->tallies[c], stream);
        }
        fputc('}', stream);
    }
    fprintf(stream, "],\"inner\":{\"release\":\"%s\",\"bytes\":%zu,\"checksum\":%lu}}\n",
            chd_version(), snapshot->inner_size, crc32_z(0, snapshot->inner, snapshot->inner_size));
    fwrite(snapshot->inner, 1, snapshot->inner_size, stream);
}

chd_status chd_print_checkpoint(const chd_checkpoint *checkpoint, FILE *stream) {
    fprintf(stream, "{\"format\":\"%s\",\"version\":%d,\"identity\":", CHD_CHECKPOINT_FORMAT,
            CHD_CHECKPOINT_VERSION);
    char *identity = chd_identity_text(checkpoint->identity);
    if (!identity) {
        return CHD_ERROR_MEMORY;
    }
    fputs(identity, stream);
    free(identity);
    fputs(",\"resamples\":[", stream);
    size_t listed = 0;
    for (int b = 0; b < checkpoint->resample_count; b++) {
        const chd_resample *resample = &checkpoint->persistence.resamples[b];
        if (checkpoint->persistence.resamples[b].is_finished) {
            fprintf(stream, "%s{\"index\":%d,\"rejected\":%d,", comma(listed++), b,
                    resample->rejected);
            print_edges(&resample->graph, stream);
            fputs(",\"strengths\":", stream);
            print_numbers(resample->strengths, resample->graph.count, stream);
            fputc('}', stream);
        }
    }
    fputs("],", stream);
    fwrite(checkpoint->run, 1, checkpoint->run_size, stream);
    return CHD_OK;
}
