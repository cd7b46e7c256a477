#include "command.h"

#include <string.h>

enum { MAX_PARTS = 64 };

typedef const char *part_list(int index);

static halo_status check_part(part_list *part_at, const char *part, halo_message *message) {
    int length = snprintf(message->text, sizeof message->text, "\"%.64s\" is not a part; choose from", part);
    for (int i = 0; part_at(i) && length < (int)sizeof message->text; i++) {
        if (strcmp(part, part_at(i)) == 0)
            return HALO_OK;
        length += snprintf(message->text + length, sizeof message->text - length, "%s %s", i ? "," : "", part_at(i));
    }
    return HALO_BAD_INPUT;
}

static bool is_chosen(const cli_arguments *arguments, const char *part) {
    for (int i = 0; i < arguments->operand_count; i++)
        if (strcmp(arguments->operands[i], part) == 0)
            return true;
    return arguments->operand_count == 0;
}

static void print_json(const halo_timing *timings, int count) {
    printf("{\n  \"instruction_set\": \"%s\"", halo_instruction_set());
    for (int i = 0; i < count; i++)
        printf(",\n  \"%s\": %.6g", timings[i].key, timings[i].value);
    puts("\n}");
}

static halo_status bench(const cli_arguments *arguments, halo_message *message) {
    const bool cuda = arguments->device == HALO_DEVICE_CUDA;
    part_list *part_at = cuda ? halo_bench_cuda_part : halo_bench_part;
    for (int i = 0; i < arguments->operand_count; i++)
        if (check_part(part_at, arguments->operands[i], message) != HALO_OK)
            return HALO_BAD_INPUT;
    const bool json = arguments->value[OPTION_JSON];
    if (!json && !cuda)
        printf("Kernels: %s\n", halo_instruction_set());
    halo_timing timings[MAX_PARTS];
    int count = 0;
    for (int i = 0; i < MAX_PARTS && part_at(i); i++) {
        const char *part = part_at(i);
        if (!is_chosen(arguments, part))
            continue;
        halo_timing *timing = &timings[count++];
        const halo_status status = halo_bench(part, arguments->threads, timing, message);
        if (status != HALO_OK)
            return status;
        if (!json)
            printf("%-12s %12.*f  %-22s %s\n", part, timing->value < 100 ? 3 : 0, timing->value, timing->key,
                   timing->work);
    }
    if (json)
        print_json(timings, count);
    return HALO_OK;
}

const cli_command cli_bench = {
    .name = "bench",
    .usage = "bench [PART...] [OPTIONS]",
    .summary = "Measure the speed of each part on this computer",
    .details =
        "Each part takes a few seconds at most. Each line of the table starts with a part's name; give names to\n"
        "time only those. HALOCLINE_ISA=avx2 or HALOCLINE_ISA=portable in the environment limits the kernels.\n"
        "--device cuda has parts of its own.\n",
    .most_operands = MAX_PARTS,
    .options = TAKES(THREADS) | TAKES(DEVICE) | TAKES(JSON),
    .run = bench,
};
