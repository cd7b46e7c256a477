/* The vehicles that every controller is tested on. */
#ifndef HALO_TESTS_CONTROL_VEHICLES_H
#define HALO_TESTS_CONTROL_VEHICLES_H

#include "check.h"

#include "io/vehicle_file.h"

enum { MARINEGYM, HEAVY, LOPSIDED, SIX_THRUSTER, WORK_CLASS, VEHICLES };

static inline const char *vehicle_name(int which) {
    static const char *const names[VEHICLES] = {"bluerov2-heavy-marinegym", "bluerov2-heavy", "cases/lopsided.yaml",
                                                "cases/six-thruster.yaml", "cases/work-class.yaml"};
    return names[which];
}

static inline halo_vehicle load_vehicle(int which) {
    halo_vehicle vehicle;
    halo_message message;
    if (halo_vehicle_load(vehicle_name(which), &vehicle, &message) != HALO_OK)
        fail_msg("%s", message.text);
    return vehicle;
}

#endif
