/* From a load to thrusts, and from thrusts to commands. */
#ifndef HALO_CONTROL_ALLOCATION_H
#define HALO_CONTROL_ALLOCATION_H

#include "model/envelope.h"

/* Thrust is counted here in shares: of each thruster's full thrust in its stronger direction. */
typedef struct {
    const halo_vehicle *vehicle;
    int count;                                                /* of thrusters */
    double full[HALO_MAX_THRUSTERS];                          /* N in a share of 1 */
    double low[HALO_MAX_THRUSTERS], high[HALO_MAX_THRUSTERS]; /* shares at commands of -1 and 1 */
    double effect[HALO_MAX_THRUSTERS][6];                     /* the load of a share of 1 */
    bool controlled[6];                                       /* not locked, and can be driven on its own */
    double weight[6];                                         /* of each axis's squared miss */
    double hessian[HALO_MAX_THRUSTERS * HALO_MAX_THRUSTERS];  /* count x count */
    vec6 inverse[HALO_MAX_THRUSTERS];                         /* shares for a load, if no thruster saturates */
} halo_allocator;

/* Keeps a pointer to the envelope's vehicle. */
void halo_allocator_init(halo_allocator *allocator, const halo_envelope *envelope);
/* Allows for a thruster that gives only this share of the thrust asked of it. */
void halo_allocator_weaken(halo_allocator *allocator, int thruster, double efficiency);

/* The least shares that give `load` on the controlled axes. Where the thrusters' limits forbid that, those that miss
 * least: surge is given up first and attitude last. A load that is not finite gets none. */
void halo_allocate(const halo_allocator *allocator, vec6 load, double *shares);
/* The same while no thruster saturates, and far quicker; past that, each share is merely clipped. */
void halo_allocate_clipped(const halo_allocator *allocator, vec6 load, double *shares);

vec6 halo_load_of(const halo_allocator *allocator, const double *shares);

/* The inverse of the thruster's curve. It is exact from 0.5% of full thrust up; below that it crosses the dead band on
 * a ramp, so that commands are continuous in thrust. */
double halo_command_for(const halo_thruster *thruster, double thrust);
/* Behind a mixer, commands that it can give, with the same load. */
void halo_commands_for(const halo_allocator *allocator, const double *shares, double *commands);
/* The same with the ramp cut to rounding errors, for a controller whose thrusts are small. */
void halo_exact_commands_for(const halo_allocator *allocator, const double *shares, double *commands);

#endif
