/* A glider, as its file describes it. SI units; io/glider_keys.c gives each member's unit, range and meaning. */
#ifndef HALO_MODEL_GLIDER_VEHICLE_H
#define HALO_MODEL_GLIDER_VEHICLE_H

enum { HALO_GLIDER_COEFFICIENT_COUNT = 20 };

/* The coefficients by name, or all of them as `at`. */
#define HALO_GLIDER_COEFFICIENTS(number)                                                                  \
    union {                                                                                               \
        struct {                                                                                          \
            number mass;                               /* m, in air, with the pump at zero */             \
            number excess_mass;                        /* over the water displaced, at the surface */     \
            number water_density;                      /* in which excess_mass holds */                   \
            number compressibility;                    /* of the hull, 1/Pa */                            \
            number depth_gain;                         /* K_h: ballast gained with depth, kg/m */         \
            number pump_volume, pump_arm;              /* taken in at a command of 1; r_b1 */             \
            number moving_mass, moving_mass_drop;      /* m_p; r_p3 */                                    \
            number moving_mass_zero;                   /* the position at which it gives no moment */     \
            number surge_added_mass, heave_added_mass; /* M_f1, M_f3 */                                   \
            number pitch_inertia;                      /* E with the pump at zero, added inertia in it */ \
            number drag, induced_drag;                 /* K_D0, K_D */                                    \
            number lift, lift_slope;                   /* K_L0, K_L */                                    \
            number moment, moment_slope;               /* K_M0, K_M */                                    \
            number pitch_damping;                      /* K_q */                                          \
        };                                                                                                \
        number at[HALO_GLIDER_COEFFICIENT_COUNT];                                                         \
    }

typedef enum { HALO_GLIDER_SIMPLIFIED, HALO_GLIDER_FULL } halo_glider_equations;

typedef struct {
    char name[64], description[256];
    int model;     /* always 0: the key by which a vehicle file says that it is a glider */
    int equations; /* a halo_glider_equations */
    HALO_GLIDER_COEFFICIENTS(double);
    double pump_rate;             /* the most that the pump's setting, in [-1, 1], changes in a second */
    double moving_mass_travel[2]; /* aftmost and foremost position, m */
    double moving_mass_rate;      /* m/s */
} halo_glider;

#endif
