/* Prints a random DARRL network, its inputs, its outputs and its gradient for tests/python/test_networks.py: a line for
 * each array, with its name and then its values. The loss is half the sum of the squares of the outputs.
 *
 *     nn_dump_darrl TOKEN_WIDTH SHORT_WINDOW LONG_WINDOW HEADS */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layers/networks.h"
#include "nn/darrl_trainer.h"
#include "nn/tensors.h"

enum { ROWS = 37, STATE = 82, ACTIONS = 8 };

static void print(const char *name, const float *values, size_t count) {
    printf("%s", name);
    for (size_t i = 0; i < count; i++)
        printf(" %.9g", values[i]);
    printf("\n");
}

static void print_tensors(const halo_darrl *network, const char *prefix, const float *values) {
    halo_tensors tensors;
    halo_darrl_tensors(network, prefix, &tensors);
    for (const halo_tensor *tensor = tensors.items; tensor < tensors.items + tensors.count; tensor++)
        print(tensor->name, values + tensor->offset, (size_t)tensor->shape[0] * (size_t)tensor->shape[1]);
}

static void print_inputs(const darrl_case *c) {
    const ptrdiff_t width = c->network.dade.token_width;
    print("rows", c->input.rows, (size_t)ROWS * (size_t)c->input.stride);
    for (int row = 0; row < ROWS; row++) {
        const halo_history history = c->input.histories[row];
        printf("history.%d", row);
        print("", history.newest - (history.known - 1) * width, (size_t)(history.known * width));
    }
}

static void loss(void *context, halo_shard shard, const halo_darrl_heads *heads) {
    (void)context;
    memcpy(heads->d_means, heads->means, (size_t)shard.count * sizeof(float[ACTIONS]));
    memcpy(heads->d_values, heads->values, (size_t)shard.count * sizeof(float));
}

static int whole_number(const char *text) { return (int)strtol(text, NULL, 10); }

int main(int count, char **arguments) {
    if (count != 5)
        return 2;
    const halo_dade dade = {whole_number(arguments[1]),
                            {whole_number(arguments[2]), whole_number(arguments[3])},
                            whole_number(arguments[4]),
                            .dropout = 0};
    darrl_case c = random_darrl(STATE, ACTIONS, dade, ROWS);
    const halo_darrl_output output = run_darrl(&c, 0, ROWS);
    float *gradient = HALO_TAKE(&c.arena, float, c.network.parameter_count);
    halo_darrl_trainer *trainer = halo_darrl_trainer_create(&c.network, ROWS);
    halo_darrl_gradient(trainer, c.parameters, &(halo_darrl_minibatch){ROWS, NULL, c.input, loss, NULL}, gradient);

    print_inputs(&c);
    print("features", output.features, (size_t)ROWS * HALO_DADE_FEATURES);
    print("means", output.means, (size_t)ROWS * ACTIONS);
    print("values", output.values, ROWS);
    print_tensors(&c.network, "parameter", c.parameters);
    print_tensors(&c.network, "gradient", gradient);
    halo_darrl_trainer_free(trainer);
    halo_arena_free(&c.arena);
    return 0;
}
