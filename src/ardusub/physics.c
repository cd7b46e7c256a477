#include "ardusub/physics.h"

#include "ardusub/motors.h"
#include "io/replay.h"
#include "io/vehicle_file.h"

/* A packet is little-endian: u16 magic, u16 rate in Hz, u32 count, then a u16 for each servo. */
enum { HEADER_SIZE = 8, MAGIC_16 = 18458, MAGIC_32 = 29569 };
/* A count that goes back by no more than this belongs to a late packet, unless it is one that a new run starts with. */
enum { MOST_OVERTAKEN = 16, LATEST_FIRST_COUNT = 1 };

halo_status halo_physics_init(halo_physics *physics, const halo_sitl_request *request, halo_message *message) {
    *physics = (halo_physics){.current = splat3(request->water.current), .directions = request->directions};
    halo_vehicle *vehicle = &physics->vehicle;
    HALO_TRY(halo_water_check(&request->water, message));
    HALO_TRY(halo_vehicle_launch(request->vehicle, &request->water, vehicle, message));
    halo_hull_init(&physics->hull, vehicle, vehicle->water_density, 1);
    return halo_directions_complete(&physics->directions, vehicle->thruster_count, message);
}

/* The share of a part that is in the water. It is all under at a depth of 0, and all out at -height. */
static double wetted(const halo_motion *motion, const double place[3], double height) {
    const rotation r = rotation_of(motion->attitude);
    return clamp(1 + (motion->position.z + dot3(r.down, splat3(place))) / height, 0, 1);
}

/* Above the surface, the hull loses its buoyancy and the thrusters their thrust. */
static void substep(halo_physics *physics, const halo_frame *frame, const double *commands) {
    const halo_vehicle *vehicle = &physics->vehicle;
    const double buoyancy = HALO_GRAVITY * vehicle->water_density * vehicle->volume;
    double health[HALO_MAX_THRUSTERS];
    for (int t = 0; t < vehicle->thruster_count; t++)
        health[t] = wetted(&physics->motion, vehicle->thrusters[t].position, vehicle->radius);
    const double lost = buoyancy * (1 - wetted(&physics->motion, (double[3]){0}, vehicle->radius));
    const vec6 load =
        load_at(splat3(vehicle->center_of_buoyancy), scale3(lost, rotation_of(physics->motion.attitude).down));
    const halo_surroundings outside = {.current = physics->current, .load = &load, .health = health};
    advance(frame, &physics->hull, &outside, commands, physics->throttle, &physics->motion);
}

static vec3 world_velocity(const halo_motion *motion) {
    const rotation r = rotation_of(motion->attitude);
    return to_world(&r, motion->nu.linear);
}

/* The specific force is the step's mean, so that the autopilot's filter integrates it to the true velocity. */
static void step(halo_physics *physics, const double *commands, double duration) {
    const int substeps = (int)ceil(duration / HALO_REFERENCE_STEP - 1e-9);
    const vec3 before = world_velocity(&physics->motion);
    halo_frame frame;
    halo_frame_init(&frame, &physics->vehicle, duration / substeps);
    for (int i = 0; i < substeps; i++)
        substep(physics, &frame, commands);
    const rotation r = rotation_of(physics->motion.attitude);
    const vec3 change = sub3(world_velocity(&physics->motion), before);
    physics->specific_force = to_body(&r, add_scaled3((vec3){0, 0, -HALO_GRAVITY}, 1 / duration, change));
    physics->time += duration;
}

static void start(halo_physics *physics) {
    physics->started = true;
    physics->time = 0;
    physics->motion = (halo_motion){.attitude.w = 1};
    for (int t = 0; t < HALO_MAX_THRUSTERS; t++)
        physics->throttle[t] = 0;
}

static uint16_t word_at(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }

static bool is_well_formed(const uint8_t *packet, size_t size) {
    return ((size == HEADER_SIZE + 2 * 16 && word_at(packet) == MAGIC_16) ||
            (size == HEADER_SIZE + 2 * 32 && word_at(packet) == MAGIC_32)) &&
           word_at(packet + 2) > 0;
}

static halo_packet_kind kind_of(const halo_physics *physics, uint32_t count, bool stranger) {
    const uint32_t back = physics->count - count; /* counts wrap */
    if (!physics->started)
        return HALO_PACKET_STARTED;
    if (back == 0)
        return HALO_PACKET_RESENT;
    if (back > INT32_MAX)
        return HALO_PACKET_STEPPED;
    return stranger || count <= LATEST_FIRST_COUNT || back > MOST_OVERTAKEN ? HALO_PACKET_STARTED : HALO_PACKET_IGNORED;
}

halo_packet_kind halo_physics_take(halo_physics *physics, const uint8_t *packet, size_t size, bool stranger) {
    if (!is_well_formed(packet, size))
        return HALO_PACKET_IGNORED;
    const uint32_t count = word_at(packet + 4) | (uint32_t)word_at(packet + 6) << 16;
    const halo_packet_kind kind = kind_of(physics, count, stranger);
    if (kind == HALO_PACKET_IGNORED || kind == HALO_PACKET_RESENT)
        return kind;
    if (kind == HALO_PACKET_STARTED)
        start(physics);
    double commands[HALO_MAX_THRUSTERS] = {0};
    for (int t = 0; t < physics->vehicle.thruster_count; t++)
        commands[t] = halo_command_of_pulse(word_at(&packet[HEADER_SIZE + 2 * t]), physics->directions.of[t]);
    physics->count = count;
    step(physics, commands, 1.0 / word_at(packet + 2));
    return kind;
}

static void put_vector(halo_text *json, const char *before, vec3 v) {
    halo_text_printf(json, "%s[%.9f,%.9f,%.9f]", before, v.x, v.y, v.z);
}

/* SITL's parser looks for each key as a substring, allows no space after its colon, and needs both newlines. */
halo_status halo_physics_answer(const halo_physics *physics, halo_text *json, halo_message *message) {
    const halo_motion *motion = &physics->motion;
    const quaternion q = motion->attitude;
    if (!isfinite(dot6(motion->nu, motion->nu) + norm3(motion->position) + q.w))
        return halo_fail(message, "the motion is no longer finite at t = %g s; check the vehicle's drag and inertia",
                         physics->time);
    halo_text_printf(json, "\n{\"timestamp\":%.9f", physics->time);
    put_vector(json, ",\"imu\":{\"gyro\":", motion->nu.angular);
    put_vector(json, ",\"accel_body\":", physics->specific_force);
    put_vector(json, "},\"position\":", motion->position);
    put_vector(json, ",\"velocity\":", world_velocity(motion));
    halo_text_printf(json, ",\"quaternion\":[%.9f,%.9f,%.9f,%.9f]}\n", q.w, q.v.x, q.v.y, q.v.z);
    return json->failed ? halo_out_of_memory(message) : HALO_OK;
}
