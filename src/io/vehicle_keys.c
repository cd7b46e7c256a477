#include "io/file_keys.h"
#include "model/vehicle.h"

static const halo_key thruster_keys[] = {
    {HALO_KEY(halo_thruster, position), .unit = "m", HALO_WITHIN(-100, 100), .help = "Where it is, in body axes"},
    {HALO_KEY(halo_thruster, direction), HALO_WITHIN(-1000, 1000),
     .help = "Of the force on the vehicle for a positive command; any length but zero"},
    {HALO_KEY(halo_thruster, forward), .unit = "N", HALO_ABOVE(0, 1e7), .help = "Thrust at a command of 1"},
    {HALO_KEY(halo_thruster, reverse), .unit = "N", HALO_ABOVE(0, 1e7),
     .help = "Size of the thrust at a command of -1"},
    {HALO_KEY(halo_thruster, dead_band), HALO_WITHIN(0, 0.9), .fallback = "0",
     .help = "Commands smaller than this give no thrust"},
    {HALO_KEY(halo_thruster, linear_share), HALO_WITHIN(0, 1), .fallback = "1",
     .help = "Shape of the thrust curve: 1 is a line, 0 a parabola"},
    {HALO_KEY(halo_thruster, lag), .unit = "s", HALO_WITHIN(0, 10), .fallback = "0",
     .help = "Time constant with which it follows a command"},
    {HALO_KEY(halo_thruster, forward_power), .unit = "W/N^1.5", HALO_WITHIN(0, 1000), .fallback = "0.97",
     .help = "Electrical power over thrust^1.5; the default is a T200's at 16 V"},
    {HALO_KEY(halo_thruster, reverse_power), .unit = "W/N^1.5", HALO_WITHIN(0, 1000), .fallback = "1.35",
     .help = "The same in reverse"},
    {0},
};

static const char *const axes[] = {"surge", "sway", "heave", "roll", "pitch", "yaw", NULL};

const halo_key halo_vehicle_keys[] = {
    {.name = "base", .type = HALO_KEY_SOURCE, .help = "A stock vehicle or a file whose keys this one changes"},
    {HALO_KEY(halo_vehicle, name), .fallback = "unnamed", .otherwise = "the file's", .help = "For reports"},
    {HALO_KEY(halo_vehicle, description), .fallback = "\"\"", .help = "One line about it"},
    {HALO_KEY(halo_vehicle, mass), .unit = "kg", HALO_ABOVE(0, 1e7), .help = "The mass in air"},
    {HALO_KEY(halo_vehicle, volume), .unit = "m^3", HALO_ABOVE(0, 1e4), .help = "The water that it displaces"},
    {HALO_KEY(halo_vehicle, water_density), .unit = "kg/m^3", HALO_WITHIN(500, 2000), .fallback = "1025",
     .help = "Of the water that it was trimmed in"},
    {HALO_KEY(halo_vehicle, radius), .unit = "m", HALO_ABOVE(0, 200),
     .otherwise = "out to the farthest thruster, and at least that of a ball of its volume",
     .help = "Of the sphere about the origin that collides"},
    {HALO_KEY(halo_vehicle, center_of_gravity), .unit = "m", HALO_WITHIN(-100, 100), .fallback = "[0, 0, 0]",
     .help = "Forward, starboard and down from the body's origin"},
    {HALO_KEY(halo_vehicle, center_of_buoyancy), .unit = "m", HALO_WITHIN(-100, 100),
     .help = "In the same axes, so above is negative"},
    {HALO_KEY_AS(MATRIX, halo_vehicle, inertia), .unit = "kg m^2", HALO_ABOVE(0, 1e10),
     .help = "About the centre of gravity: roll, pitch, yaw"},
    {HALO_KEY_AS(MATRIX, halo_vehicle, added_mass), .unit = "kg or kg m^2", HALO_WITHIN(0, 1e10),
     .help = "Positive, about the origin: surge, sway, heave, roll, pitch, yaw"},
    {HALO_KEY_AS(MATRIX, halo_vehicle, linear_drag), .unit = "N s/m or N m s", HALO_WITHIN(0, 1e10),
     .fallback = "[0, 0, 0, 0, 0, 0]", .help = "Load over speed, positive, about the origin"},
    {HALO_KEY(halo_vehicle, quadratic_drag), .unit = "N s^2/m^2 or N m s^2", HALO_WITHIN(0, 1e10),
     .help = "Load over speed squared, positive, on each axis"},
    {HALO_KEY_AS(CHOICES, halo_vehicle, locked), .choices = axes, .fallback = "[]",
     .help = "Body velocities that stay zero, such as [roll, pitch]"},
    {HALO_KEY_ITEMS(halo_vehicle, thrusters, thruster_count, HALO_MAX_THRUSTERS), .members = thruster_keys,
     .help = "In the order of the commands"},
    {0},
};
