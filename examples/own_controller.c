/* A controller of your own, flown through the same episodes as the stock `pid`.
 *
 *     cc own_controller.c $(pkg-config --cflags --libs halocline) -lm && ./a.out
 */
#include <halocline/halocline.h>
#include <math.h>
#include <stdio.h>

#define LOOK_AHEAD 0.1   /* s along the route */
#define CLOSING_TIME 1.0 /* s */
#define TURN 6.283185307179586

/* Springs and dampers that pull the vehicle towards the route, and hold it level. */
static void decide(const halo_scenario *scenario, const halo_measurement *now, double *commands) {
    const halo_reference target = halo_route_at(now->route, now->route_time + LOOK_AHEAD);
    const double *q = now->attitude;
    const double roll = atan2(2 * (q[0] * q[1] + q[2] * q[3]), 1 - 2 * (q[1] * q[1] + q[2] * q[2]));
    const double pitch = asin(2 * (q[0] * q[2] - q[1] * q[3]));
    const double yaw = atan2(2 * (q[0] * q[3] + q[1] * q[2]), 1 - 2 * (q[2] * q[2] + q[3] * q[3]));

    double wanted[3]; /* velocity north, east and down */
    for (int i = 0; i < 3; i++)
        wanted[i] = target.velocity[i] + (target.position[i] - now->position[i]) / CLOSING_TIME;
    const double forward = cos(yaw) * wanted[0] + sin(yaw) * wanted[1];
    const double starboard = cos(yaw) * wanted[1] - sin(yaw) * wanted[0];

    const double load[6] = {
        100 * (forward - now->velocity[0]),   100 * (starboard - now->velocity[1]),
        100 * (wanted[2] - now->velocity[2]), -20 * roll - 3 * now->velocity[3],
        -20 * pitch - 3 * now->velocity[4],   20 * remainder(target.heading - yaw, TURN) - 3 * now->velocity[5],
    };
    halo_scenario_allocate(scenario, load, commands);
}

/* The simulator asks for a batch of episodes at a time. */
static void act(const void *scenario, int count, void *const *states, const halo_measurement *measurements,
                double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    (void)states, (void)scratch;
    for (int i = 0; i < count; i++)
        decide(scenario, &measurements[i], commands[i]);
}

int main(void) {
    halo_message message;
    halo_scenario *scenario = NULL;
    halo_controller *own = NULL, *pid = NULL;
    halo_results *results = NULL;

    halo_status status = halo_scenario_load("track", NULL, &scenario, &message);
    const halo_controller_callbacks callbacks = {
        .name = "spring", .context = scenario, .steps_per_decision = 1, .act = act};
    if (status == HALO_OK)
        status = halo_controller_create(&callbacks, &own, &message);
    if (status == HALO_OK)
        status = halo_controller_load("pid", scenario, &pid, &message);
    if (status == HALO_OK)
        status = halo_compare(scenario, (const halo_controller *[]){own, pid}, 2, NULL, &results, &message);
    if (status == HALO_OK)
        fputs(halo_results_table(results), stdout);
    else
        fprintf(stderr, "%s\n", message.text);

    halo_results_free(results);
    halo_controller_free(pid);
    halo_controller_free(own);
    halo_scenario_free(scenario);
    return (int)status;
}
