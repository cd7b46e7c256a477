#include "control/supervisor.h"

#include "control/bypass.h"
#include "control/finite.h"
#include "control/plant.h"
#include "model/route.h"

#include <string.h>

const halo_signal halo_supervisor_signals[HALO_SUPERVISOR_SIGNALS] = {
    [HALO_FALLBACK_SHARE] = {"fallback_share", "Share flown by the fallback", .summary = HALO_SIGNAL_MEAN},
    [HALO_FALLBACK_TIME] = {"fallback_time", "First handover", "s", .summary = HALO_SIGNAL_LAST},
    [HALO_FALLBACK_CAUSE] = {"fallback_cause", "Cause of the first handover", .summary = HALO_SIGNAL_NAMES},
};

typedef enum { POLICY, FALLBACK, NEUTRAL } pilot;

/* The policy's state follows it in memory, and then the fallback's. */
typedef struct {
    bool started, blending;
    pilot flying;
    double heard[HALO_SENSOR_COUNT];                           /* when each sensor last gave a sample */
    double time, handed, unsettled;                            /* of the last decision, handover and trouble */
    double last[HALO_MAX_THRUSTERS], from[HALO_MAX_THRUSTERS]; /* the commands now, and at that handover */
    halo_trouble first_cause;
    double first_time;
} watch;

static size_t offset_of(const halo_supervisor *supervisor, pilot who) {
    return halo_padded(sizeof(watch)) + (who == FALLBACK ? halo_padded(supervisor->policy.state_size) : 0);
}

static const halo_controller_callbacks *controller_of(const halo_supervisor *supervisor, pilot who) {
    return who == FALLBACK ? &supervisor->fallback : &supervisor->policy;
}

static void restart(const halo_supervisor *supervisor, watch *w, pilot who) {
    halo_restart(controller_of(supervisor, who), (char *)w + offset_of(supervisor, who));
}

static void decide_alone(const halo_supervisor *supervisor, watch *w, pilot who, const halo_measurement *measurement,
                         double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    const halo_controller_callbacks *controller = controller_of(supervisor, who);
    void *state = (char *)w + offset_of(supervisor, who);
    controller->act(controller->context, 1, &state, measurement, commands, scratch);
}

/* Also keeps the watch's clock, which stands still while the time is not finite. */
static halo_trouble check_input(const halo_supervisor *supervisor, watch *w, const halo_measurement *measurement) {
    if (isfinite(measurement->time))
        w->time = measurement->time;
    bool stale = false;
    for (int i = 0; i < HALO_SENSOR_COUNT; i++) {
        if (measurement->fresh[i] || !w->started)
            w->heard[i] = w->time;
        stale |= w->time - w->heard[i] > supervisor->sample_period[i] + supervisor->settings.stale;
    }
    w->started = true;
    return !halo_measurement_is_finite(measurement) ? HALO_TROUBLE_INPUT
           : stale                                  ? HALO_TROUBLE_STALE
                                                    : HALO_TROUBLE_NONE;
}

static halo_detour detour_of(const halo_supervisor *supervisor, const halo_measurement *measurement) {
    enum { SAMPLES_AHEAD = 64 };
    halo_detour detour;
    halo_detour_plan(&detour, measurement, supervisor->berth, true, SAMPLES_AHEAD * measurement->route->period);
    return detour;
}

/* The furthest that the obstacles nearby push a planned detour from the route, m. */
static double detour_width(const halo_supervisor *supervisor, const halo_measurement *measurement, vec3 nearest) {
    const halo_detour detour = detour_of(supervisor, measurement);
    double width = norm3(sub3(splat3(halo_detour_at(&detour, measurement->route_time).position), nearest));
    for (int i = 0; i < detour.bend_count; i++)
        width = greater(width, norm3(detour.bends[i].shift));
    return width;
}

/* Against `share` of each bound. */
static halo_trouble check_errors(const halo_supervisor *supervisor, const halo_measurement *measurement, double share) {
    if (!supervisor->bounded)
        return HALO_TROUBLE_NONE;
    const halo_reference at = halo_route_at(measurement->route, measurement->route_time);
    const halo_motion motion = halo_measured_motion(measurement);
    const double excess = norm3(sub3(motion.position, splat3(at.position))) - share * supervisor->settings.error;
    if (excess > 0 && excess > detour_width(supervisor, measurement, splat3(at.position)))
        return HALO_TROUBLE_ERROR;
    const rotation r = rotation_of(motion.attitude);
    const double yaw_error_deg = fabs(wrap_angle(at.heading - yaw_of(&r))) * 180 / HALO_PI;
    return yaw_error_deg > share * supervisor->settings.yaw_error_deg ? HALO_TROUBLE_YAW : HALO_TROUBLE_NONE;
}

/* The policy has the vehicle back once all has been well, within half of each bound, for the time of recovery. */
static pilot choose(const halo_supervisor *supervisor, watch *w, halo_trouble trouble) {
    if (trouble != HALO_TROUBLE_NONE)
        w->unsettled = w->time;
    else if (w->flying == POLICY || w->time - w->unsettled >= supervisor->settings.recovery)
        return POLICY;
    const bool blind = trouble == HALO_TROUBLE_INPUT || trouble == HALO_TROUBLE_STALE;
    return blind || supervisor->settings.neutral ? NEUTRAL : FALLBACK;
}

/* Whoever takes the vehicle starts afresh: what it remembers is of commands that were never carried out. */
static void hand_over(const halo_supervisor *supervisor, watch *w, pilot to, halo_trouble trouble) {
    if (w->first_cause == HALO_TROUBLE_NONE) {
        w->first_cause = trouble;
        w->first_time = w->time;
    }
    if (to != NEUTRAL)
        restart(supervisor, w, to);
    w->flying = to;
    w->handed = w->time;
    w->blending = true;
    memcpy(w->from, w->last, sizeof w->from);
}

static void fall_back(const halo_supervisor *supervisor, watch *w, const halo_measurement *measurement,
                      double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    halo_bypass bypass;
    if (measurement->sphere_count + measurement->plane_count > 0) {
        const halo_detour detour = detour_of(supervisor, measurement);
        halo_bypass_plan(&bypass, &detour);
        measurement = &bypass.measurement;
    }
    decide_alone(supervisor, w, FALLBACK, measurement, commands, scratch);
}

/* Ramps from the commands at the last handover to those of the new pilot. */
static void blend(const halo_supervisor *supervisor, watch *w, double *commands) {
    const double elapsed = w->time - w->handed, length = supervisor->settings.blend;
    w->blending &= elapsed >= 0 && elapsed < length;
    for (int t = 0; t < supervisor->thrusters; t++) {
        const double wanted = clamp(commands[t], -1, 1);
        commands[t] = w->last[t] = w->blending ? w->from[t] + elapsed / length * (wanted - w->from[t]) : wanted;
    }
}

/* Turns the policy's commands into those to send. `trouble` is that of the input. */
static void oversee(const halo_supervisor *supervisor, watch *w, const halo_measurement *measurement,
                    halo_trouble trouble, double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    if (trouble == HALO_TROUBLE_NONE && !halo_are_finite(*commands, supervisor->thrusters)) {
        trouble = HALO_TROUBLE_OUTPUT;
        restart(supervisor, w, POLICY);
    }
    if (trouble == HALO_TROUBLE_NONE)
        trouble = check_errors(supervisor, measurement, w->flying == POLICY ? 1 : 0.5);
    const pilot next = choose(supervisor, w, trouble);
    if (next != w->flying)
        hand_over(supervisor, w, next, trouble);
    if (next == FALLBACK)
        fall_back(supervisor, w, measurement, commands, scratch);
    if (next == NEUTRAL || (next == FALLBACK && !halo_are_finite(*commands, supervisor->thrusters)))
        memset(*commands, 0, sizeof *commands);
    blend(supervisor, w, *commands);
}

/* The policy decides on all sound input, even while it is not flying, to show whether its commands are finite. */
void halo_supervisor_act(const void *context, int count, void *const *states, const halo_measurement *measurements,
                         double (*commands)[HALO_MAX_THRUSTERS], void *scratch) {
    const halo_supervisor *supervisor = context;
    halo_trouble troubles[HALO_MAX_BATCH];
    void *policy_states[HALO_MAX_BATCH] = {0};
    bool all_sound = true;
    for (int i = 0; i < count; i++) {
        troubles[i] = check_input(supervisor, states[i], &measurements[i]);
        all_sound &= troubles[i] == HALO_TROUBLE_NONE;
        policy_states[i] = (char *)states[i] + offset_of(supervisor, POLICY);
    }
    if (all_sound)
        supervisor->policy.act(supervisor->policy.context, count, policy_states, measurements, commands, scratch);
    for (int i = 0; i < count; i++) {
        if (!all_sound && troubles[i] == HALO_TROUBLE_NONE)
            decide_alone(supervisor, states[i], POLICY, &measurements[i], &commands[i], scratch);
        oversee(supervisor, states[i], &measurements[i], troubles[i], &commands[i], scratch);
    }
}

void halo_supervisor_reset(const void *context, void *state) { restart(context, state, POLICY); }

void halo_supervisor_publish(const void *context, const void *state, double *values) {
    const halo_supervisor *supervisor = context;
    const halo_controller_callbacks *policy = &supervisor->policy;
    const watch *w = state;
    if (policy->signal_count > 0)
        policy->publish(policy->context, (const char *)state + offset_of(supervisor, POLICY), values);
    values += policy->signal_count;
    values[HALO_FALLBACK_SHARE] = w->flying != POLICY;
    values[HALO_FALLBACK_TIME] = w->first_cause ? w->first_time : NAN;
    values[HALO_FALLBACK_CAUSE] = w->first_cause ? (double)w->first_cause : NAN;
}

halo_controller_callbacks halo_supervisor_callbacks(halo_supervisor *supervisor) {
    const halo_controller_callbacks *policy = &supervisor->policy, *fallback = &supervisor->fallback;
    const int signal_count = policy->signal_count + HALO_SUPERVISOR_SIGNALS;
    for (int i = 0; i < signal_count; i++)
        supervisor->signals[i] =
            i < policy->signal_count ? policy->signals[i] : halo_supervisor_signals[i - policy->signal_count];
    return (halo_controller_callbacks){
        .name = policy->name,
        .context = supervisor,
        .steps_per_decision = policy->steps_per_decision,
        .state_size = offset_of(supervisor, FALLBACK) + fallback->state_size,
        .scratch_size = policy->scratch_size > fallback->scratch_size ? policy->scratch_size : fallback->scratch_size,
        .reset = halo_supervisor_reset,
        .act = halo_supervisor_act,
        .signal_count = signal_count,
        .signals = supervisor->signals,
        .publish = halo_supervisor_publish,
    };
}
