/* Runs the self-test, then replays the whole recorded episode, and measures a step's stack and time. It needs a C
 * library with files, and is no part of the controller. */
#include "controller.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CHUNK = 1000, PAINTED_WORDS = 1 << 16, PAINT = 0x5A5A5A5A };

typedef struct {
    halo_input input;
    halo_sphere spheres[HALO_MAX_SPHERES];
    double commands[CONTROLLER_COMMANDS];
} row;

static controller_memory memory;
static row rows[CHUNK];
static halo_output outputs[CHUNK];
static volatile uintptr_t painted; /* the far end of the painted stack */

static void read_numbers(char **text, double *values, int count) {
    for (int i = 0; i < count; i++) {
        values[i] = strtod(*text, text);
        *text += **text == ',';
    }
}

static bool read_row(FILE *file, row *r) {
    static char line[8192];
    char *text = fgets(line, sizeof line, file);
    if (!text)
        return false;
    halo_input *input = &r->input;
    double flags[HALO_SENSOR_COUNT + 1], spheres;
    read_numbers(&text, &input->time, 1);
    read_numbers(&text, input->position, 3);
    read_numbers(&text, input->attitude, 4);
    read_numbers(&text, input->velocity, 6);
    read_numbers(&text, flags, HALO_SENSOR_COUNT + 1);
    read_numbers(&text, r->commands, CONTROLLER_COMMANDS);
    read_numbers(&text, &spheres, 1);
    for (int i = 0; i < HALO_SENSOR_COUNT; i++)
        input->fresh[i] = flags[i] != 0;
    input->fault_detected = flags[HALO_SENSOR_COUNT] != 0;
    input->spheres = r->spheres;
    for (input->sphere_count = 0; input->sphere_count < fmin(spheres, HALO_MAX_SPHERES); input->sphere_count++) {
        read_numbers(&text, r->spheres[input->sphere_count].center, 3);
        read_numbers(&text, &r->spheres[input->sphere_count].radius, 1);
    }
    return true;
}

/* Paints the stack below its caller's. */
__attribute__((noinline)) static void paint_stack(void) {
    volatile uint32_t words[PAINTED_WORDS];
    for (int i = 0; i < PAINTED_WORDS; i++)
        words[i] = PAINT;
    painted = (uintptr_t)words;
}

/* Adds to the time taken, and returns the bytes of stack that lost their paint. */
static size_t run(int count, clock_t *ticks) {
    paint_stack();
    const volatile uint32_t *words = (const volatile uint32_t *)painted;
    *ticks -= clock();
    for (int i = 0; i < count; i++)
        controller_step(&memory, &rows[i].input, &outputs[i]);
    *ticks += clock();
    size_t untouched = 0;
    while (untouched < PAINTED_WORDS && words[untouched] == PAINT)
        untouched++;
    return (PAINTED_WORDS - untouched) * sizeof *words;
}

static bool replay(FILE *file) {
    double largest = 0, stack = 0;
    long steps = 0;
    clock_t ticks = 0;
    read_row(file, rows); /* the header */
    for (int count = CHUNK; count == CHUNK; steps += count) {
        for (count = 0; count < CHUNK && read_row(file, &rows[count]);)
            count++;
        stack = fmax(stack, (double)run(count, &ticks));
        for (int i = 0; i < count; i++)
            for (int t = 0; t < CONTROLLER_COMMANDS; t++)
                largest = fmax(largest, fabs(outputs[i].commands[t] - rows[i].commands[t]));
    }
    const bool passed = steps > 0 && largest <= CONTROLLER_TOLERANCE;
    printf("Episode: %s; %ld steps, largest difference %.2g\n", passed ? "passed" : "FAILED", steps, largest);
    printf("RAM: %lu bytes of state, and %.0f of stack at most\n", (unsigned long)sizeof memory, stack);
    printf("Time: %.3g us a step, as a mean\n", 1e6 * (double)ticks / CLOCKS_PER_SEC / (double)steps);
    return passed;
}

/* With no argument, only the self-test. */
int main(int count, char **words) {
    double difference;
    bool passed = controller_self_test(&memory, &difference);
    printf("Self-test: %s; largest difference %.2g\n", passed ? "passed" : "FAILED", difference);
    if (count > 1) {
        FILE *file = fopen(words[1], "r");
        if (!file) {
            perror(words[1]);
            return EXIT_FAILURE;
        }
        passed &= replay(file);
        fclose(file);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
