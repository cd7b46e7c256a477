#include "control/mpc/observer.h"

#include <string.h>

enum { N = HALO_DISTURBANCES };

/* Standard deviations. */
static const double prior[N] = {0.3, 0.3, 0.1, 0.1};
static const double mass_drift = 0.002; /* in one second */
static const double model_error = 0.02; /* of a velocity predicted one second ahead, m/s; for a turn, at the radius */

static void start(halo_disturbance_observer *observer, const halo_plant *plant) {
    *observer = (halo_disturbance_observer){.started = true, .hull = plant->hull};
    for (int i = 0; i < N; i++)
        observer->covariance[i][i] = square(prior[i]);
}

static void hull_for(const halo_plant *plant, const double estimate[N], halo_hull *hull) {
    halo_hull_init(hull, plant->frame.vehicle, plant->water_density, 1 + estimate[HALO_EXTRA_MASS]);
}

/* The velocity that should be measured now, and the throttles, if `estimate` is the truth. */
static vec6 expect(const halo_disturbance_observer *observer, const halo_plant *plant, const double estimate[N],
                   const double *commands, double throttle[HALO_MAX_THRUSTERS]) {
    const halo_surroundings outside = {.current = splat3(estimate)};
    halo_motion motion = observer->motion;
    halo_hull hull;
    hull_for(plant, estimate, &hull);
    memcpy(throttle, observer->throttle, sizeof observer->throttle);
    advance(&plant->frame, &hull, &outside, commands, throttle, &motion);
    return motion.nu;
}

/* The Kalman update for one number, whose expected value has the given slopes. `change` gathers the corrections. */
static void correct(double covariance[N][N], const double slope[N], double surprise, double variance,
                    double change[N]) {
    double gain[N] = {0};
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++)
            gain[i] += covariance[i][j] * slope[j];
        variance += slope[i] * gain[i];
        surprise -= slope[i] * change[i];
    }
    for (int i = 0; i < N; i++) {
        change[i] += gain[i] * surprise / variance;
        for (int j = 0; j < N; j++)
            covariance[i][j] -= gain[i] * gain[j] / variance;
    }
}

/* False if the estimate is no longer finite. */
static bool learn(halo_disturbance_observer *observer, const halo_plant *plant, vec6 measured, const double *commands) {
    const double nudge = 1e-6;
    double throttle[HALO_MAX_THRUSTERS], slopes[6][N], change[N] = {0}, sum = 0;
    const vec6 expected = expect(observer, plant, observer->estimate, commands, throttle);
    for (int j = 0; j < N; j++) {
        double nudged[N];
        memcpy(nudged, observer->estimate, sizeof nudged);
        nudged[j] += nudge;
        const vec6 other = expect(observer, plant, nudged, commands, throttle);
        for (int i = 0; i < 6; i++)
            slopes[i][j] = (other.at[i] - expected.at[i]) / nudge;
    }
    for (int i = 0; i < 6; i++) {
        const double error = i < 3 ? model_error : model_error / plant->frame.vehicle->radius;
        correct(observer->covariance, slopes[i], measured.at[i] - expected.at[i], square(error) * plant->period,
                change);
    }
    for (int j = 0; j < N; j++)
        sum += observer->estimate[j] += change[j];
    observer->estimate[HALO_EXTRA_MASS] = clamp(observer->estimate[HALO_EXTRA_MASS], -0.9, 9);
    hull_for(plant, observer->estimate, &observer->hull);
    memcpy(observer->throttle, throttle, sizeof throttle);
    return isfinite(sum);
}

void halo_observe_disturbances(halo_disturbance_observer *observer, const halo_plant *plant, double drift,
                               const halo_motion *motion, const double *commands) {
    if (!observer->started || !learn(observer, plant, motion->nu, commands))
        start(observer, plant);
    for (int i = 0; i < N; i++)
        observer->covariance[i][i] += square(i == HALO_EXTRA_MASS ? mass_drift : drift) * plant->period;
    observer->motion = *motion;
}
