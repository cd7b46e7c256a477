#include "sim/keys/plant_keys.h"

#include "sim/scenario.h"

static const halo_fault_settings *fault_of(const void *scenario) { return &((const halo_scenario *)scenario)->fault; }

static const char *needs_fault(const void *scenario) {
    return fault_of(scenario)->thruster_count > 0 ? NULL : "fault.thruster names no thruster";
}

static const char *needs_weakening(const void *scenario) {
    return fault_of(scenario)->kind == HALO_FAULT_WEAKENED ? needs_fault(scenario) : "fault.kind is not weakened";
}

static const char *needs_sticking(const void *scenario) {
    return fault_of(scenario)->kind == HALO_FAULT_STUCK ? needs_fault(scenario) : "fault.kind is not stuck";
}

static const char *needs_threshold(const void *scenario) {
    return fault_of(scenario)->detection == HALO_DETECT_THRESHOLD ? NULL : "fault.detection is not threshold";
}

static const char *const kinds[] = {
    [HALO_FAULT_WEAKENED] = "weakened", [HALO_FAULT_DEAD] = "dead", [HALO_FAULT_STUCK] = "stuck", NULL};
static const char *const detections[] = {
    [HALO_DETECT_INSTANT] = "instant", [HALO_DETECT_THRESHOLD] = "threshold", [HALO_DETECT_NEVER] = "never", NULL};

const halo_key halo_fault_keys[] = {
    {HALO_KEY_ITEMS(halo_fault_settings, thruster, thruster_count, HALO_MAX_THRUSTERS), HALO_WITHIN(1, 1000),
     .fallback = "[]", .help = "The one that fails, counted from 1, or several for episodes to take in turn"},
    {HALO_KEY_AS(CHOICE, halo_fault_settings, kind), .choices = kinds, .fallback = "weakened", .inert = needs_fault,
     .help = "It gives a share of its thrust, gives none, or no longer follows commands"},
    {HALO_KEY_AS(RANGE, halo_fault_settings, efficiency), HALO_WITHIN(0, 1), .fallback = "0", .inert = needs_weakening,
     .help = "The share of its thrust that a weakened thruster gives"},
    {HALO_KEY(halo_fault_settings, command), HALO_WITHIN(-1, 1), .otherwise = "its last", .inert = needs_sticking,
     .help = "That a stuck thruster keeps"},
    {HALO_KEY_AS(RANGE, halo_fault_settings, time), .unit = "s", HALO_WITHIN(0, 1e6), .fallback = "0",
     .inert = needs_fault, .help = "At which it fails"},
    {HALO_KEY_AS(RANGE, halo_fault_settings, distance), .unit = "m", HALO_WITHIN(0, 1e6), .fallback = "0",
     .inert = needs_fault, .help = "Or how far along the way; given both, it fails once both have passed"},
    {HALO_KEY_AS(CHOICE, halo_fault_settings, detection), .choices = detections, .fallback = "instant",
     .help = "When a controller is told to adapt: as the thruster fails, once the vehicle strays, or never"},
    {HALO_KEY(halo_fault_settings, threshold), .unit = "m", HALO_ABOVE(0, 1000), .fallback = "0.1",
     .inert = needs_threshold, .help = "How far to the side it must stray"},
    {0},
};

const halo_key halo_actuator_keys[] = {
    {HALO_KEY(halo_actuator_settings, limit), HALO_ABOVE(0, 1), .fallback = "1",
     .help = "Commands are clipped to this, either way"},
    {HALO_KEY_AS(RANGE, halo_actuator_settings, gain), HALO_WITHIN(0.1, 2), .fallback = "1",
     .help = "Multiplies thrust, drawn for each thruster"},
    {HALO_KEY_AS(RANGE, halo_actuator_settings, lag), .unit = "s", HALO_WITHIN(0, 10), .otherwise = "the vehicle's",
     .help = "The time constant that every thruster really has"},
    {HALO_KEY(halo_actuator_settings, delay), .unit = "s", HALO_WITHIN(0, 2), .fallback = "0",
     .help = "Before a command reaches its thruster, to the nearest step"},
    {0},
};

static const char *needs_dropouts(const void *scenario, halo_sensor sensor) {
    return ((const halo_scenario *)scenario)->sensors.of[sensor].dropout_rate > 0 ? NULL : "its dropout_rate is 0";
}

/* Defines the table `name`_keys. */
#define SENSOR_KEYS(name, sensor, noise_unit, most)                                                                  \
    static const char *name##_drops_out(const void *scenario) { return needs_dropouts(scenario, sensor); }           \
    static const halo_key name##_keys[] = {                                                                          \
        {HALO_KEY(halo_sensor_settings, noise), .unit = (noise_unit), HALO_WITHIN(0, most), .fallback = "0",         \
         .help = "Standard deviation of white noise on each axis"},                                                  \
        {HALO_KEY(halo_sensor_settings, rate), .unit = "Hz", HALO_WITHIN(0, 1e4), .fallback = "0",                   \
         .help = "Of samples, which are held in between; 0 for every step"},                                         \
        {HALO_KEY(halo_sensor_settings, dropout_rate), .unit = "1/s", HALO_WITHIN(0, 100), .fallback = "0",          \
         .help = "Mean rate at which dropouts begin"},                                                               \
        {HALO_KEY_AS(RANGE, halo_sensor_settings, dropout_time), .unit = "s", HALO_WITHIN(0, 1000), .fallback = "1", \
         .inert = name##_drops_out, .help = "For which a dropout gives no samples"},                                 \
        {0},                                                                                                         \
    }

SENSOR_KEYS(position, HALO_SENSOR_POSITION, "m", 100);
SENSOR_KEYS(depth, HALO_SENSOR_DEPTH, "m", 100);
SENSOR_KEYS(attitude, HALO_SENSOR_ATTITUDE, "rad", 1);
SENSOR_KEYS(velocity, HALO_SENSOR_VELOCITY, "m/s", 10);
SENSOR_KEYS(turn_rate, HALO_SENSOR_TURN_RATE, "rad/s", 10);

#define SENSOR(member) HALO_KEY_AS(GROUP, halo_sensor_suite, member), .members = member##_keys

const halo_key halo_sensor_keys[] = {
    {SENSOR(position), .help = "North and east"},
    {SENSOR(depth), .help = "Down"},
    {SENSOR(attitude), .help = "Roll, pitch and heading"},
    {SENSOR(velocity), .help = "Surge, sway and heave over ground"},
    {SENSOR(turn_rate), .help = "Roll, pitch and yaw rates"},
    {HALO_KEY(halo_sensor_suite, dead_reckoning), .fallback = "false",
     .help = "North and east are integrated from the measured velocity and attitude, as from a DVL, and so drift"},
    {HALO_KEY_AS(RANGE, halo_sensor_suite, heading_bias_deg), .unit = "degrees", HALO_WITHIN(-180, 180),
     .fallback = "0", .help = "Added to the measured heading throughout an episode"},
    {0},
};

static const char *const frames[] = {[HALO_FRAME_BODY] = "body", [HALO_FRAME_WORLD] = "world", NULL};

#define LOAD(member, in) HALO_KEY(halo_disturbance_settings, member), .expression = true, .unit = (in)

const halo_key halo_disturbance_keys[] = {
    {HALO_KEY_AS(CHOICE, halo_disturbance_settings, frame), .choices = frames, .fallback = "body",
     .help = "Whose axes the load is given in; it acts at the body's origin"},
    {LOAD(from, "s"), .fallback = "0", .help = "When it starts to act"},
    {LOAD(until, "s"), .fallback = "1e9", .help = "When it stops"},
    {LOAD(x, "N"), .fallback = "0", .help = "Force forward, or north"},
    {LOAD(y, "N"), .fallback = "0", .help = "Force to starboard, or east"},
    {LOAD(z, "N"), .fallback = "0", .help = "Force down"},
    {LOAD(roll, "N m"), .fallback = "0", .help = "Moment about x"},
    {LOAD(pitch, "N m"), .fallback = "0", .help = "Moment about y"},
    {LOAD(yaw, "N m"), .fallback = "0", .help = "Moment about z"},
    {0},
};

const halo_key halo_parameter_keys[] = {
    {HALO_KEY(halo_parameter, name), .help = "By which expressions use it"},
    {HALO_KEY_AS(RANGE, halo_parameter, value), HALO_WITHIN(-1e9, 1e9), .help = "Drawn for each episode"},
    {HALO_KEY(halo_parameter, training_spread), HALO_WITHIN(0, 1e9), .fallback = "0",
     .help = "Training and tuning widen its range by this, either way"},
    {0},
};
