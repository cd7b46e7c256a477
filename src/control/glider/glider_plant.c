#include "control/glider/glider_plant.h"

#include "math/vector.h"

enum { DOWN = 2, PITCH = 4 }; /* among the six axes */

halo_glider_view halo_glider_view_of(const halo_measurement *measurement) {
    const rotation turned = rotation_of((quaternion){measurement->attitude[0], splat3(measurement->attitude + 1)});
    const halo_setpoint *goal = &measurement->setpoint;
    return (halo_glider_view){.motion = {.depth = measurement->position[DOWN],
                                         .pitch = atan2(-turned.down.x, turned.down.z),
                                         .surge = measurement->velocity[0],
                                         .heave = measurement->velocity[DOWN],
                                         .pitch_rate = measurement->velocity[PITCH]},
                              .target = {.value = {goal->pose[DOWN], goal->pose[PITCH]},
                                         .rate = {goal->rate[DOWN], goal->rate[PITCH]},
                                         .acceleration = {goal->acceleration[DOWN], goal->acceleration[PITCH]}}};
}
