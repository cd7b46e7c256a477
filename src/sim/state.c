#include "sim/state.h"

#include "math/vector.h"
#include "sim/task.h"

#include <string.h>

void halo_state_trace(const halo_state *state, double *row) {
    const rotation r = rotation_of((quaternion){state->attitude[0], splat3(state->attitude + 1)});
    memcpy(row + HALO_TRACE_POSITION, state->position, sizeof state->position);
    get_lane3(euler_of(&r), 0, row + HALO_TRACE_EULER);
    memcpy(row + HALO_TRACE_VELOCITY, state->velocity, sizeof state->velocity);
}
