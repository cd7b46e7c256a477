#include "control/lqr/diagnosis.h"

#include "control/mpc/prediction.h"
#include "math/dense.h"

#include <string.h>

enum { CURRENT = 6, WEIGHT = 9, DRAG = 10, INERTIA = 16, STATES = HALO_DIAGNOSIS_STATES };
enum { LOSS, BIAS };
enum { WEAK, STUCK };

/* Of the model: standard deviations at the start, and their growth in one second. The current is in m/s, the net weight
 * a share of the weight, and the rest logarithms of factors. */
static const struct {
    int first, count;
    double start, drift;
} DOUBTS[] = {{CURRENT, 3, 0.3, 0.03}, {WEIGHT, 1, 0.05, 1e-4}, {DRAG, 6, 0.3, 0.01}, {INERTIA, 6, 0.3, 0.01}};

/* The scatter of each thruster's thrust over one decision, as shares of that commanded and of full thrust. */
static const double THRUST_SCATTER = 0.1, THRUST_FLOOR = 5e-4;
/* A thruster that has lost less than this share is not called weak. */
static const double LEAST_LOSS = 0.05;
/* By how much a fault's score must beat that of every other thruster's, and a stuck thruster's that of a weak one. */
static const double LEAD = 9;
/* Evidence is weighed by how large innovations have been over this many seconds, against those expected; but they are
 * never taken to be smaller than this share in variance. */
static const double MISFIT_TIME = 1.5, LEAST_MISFIT = 0.05;
/* The noise of a sample that has been seen before, and so says nothing. */
static const double STALE = 1e6;

/* What one decision's interval is predicted from. */
typedef struct {
    const halo_plant *plant;
    quaternion attitude;
    double thrust[HALO_MAX_THRUSTERS]; /* N: the mean of a healthy thruster's */
    vec6 load;                         /* with the fault found so far */
} interval;

/* The filter's linearisation and gain over that interval. */
typedef struct {
    double slope[6][STATES];            /* of the next nu by the state; the other states stay */
    vec6 push[HALO_MAX_THRUSTERS];      /* the change in nu for a newton from each thruster */
    double factor[36], gain[STATES][6]; /* Cholesky's factor of the innovation's covariance; Kalman's gain */
} update;

static void start(const halo_diagnostician *diagnostician, const halo_motion *motion, halo_diagnosis *diagnosis) {
    diagnosis->started = true;
    diagnosis->misfit = 1;
    for (int i = 0; i < 6; i++) {
        diagnosis->estimate[i] = motion->nu.at[i];
        diagnosis->covariance[i][i] = square(diagnostician->noise[i]);
    }
    for (size_t group = 0; group < sizeof DOUBTS / sizeof *DOUBTS; group++)
        for (int i = DOUBTS[group].first; i < DOUBTS[group].first + DOUBTS[group].count; i++)
            diagnosis->covariance[i][i] = square(DOUBTS[group].start);
}

/* By Simpson's rule, as each throttle follows its command through its lag. */
static void mean_thrusts(const halo_plant *plant, double limit, const double *commands, double *throttle,
                         double *thrust) {
    const halo_frame *frame = &plant->frame;
    for (int t = 0; t < frame->vehicle->thruster_count; t++) {
        static const double weight[3] = {1. / 6, 4. / 6, 1. / 6};
        const double command = clamp(commands[t], -limit, limit);
        thrust[t] = 0;
        for (int substep = 0; substep < frame->substeps; substep++)
            for (int moment = 0; moment < 3; moment++) {
                if (moment > 0 || frame->lag_decay[t] == 0)
                    throttle[t] = command + frame->lag_decay[t] * (throttle[t] - command);
                thrust[t] += weight[moment] / frame->substeps * thrust_of(&frame->vehicle->thrusters[t], throttle[t]);
            }
    }
}

static vec6 predict(const interval *over, const double state[STATES]) {
    const halo_plant *plant = over->plant;
    halo_hull hull = plant->hull;
    halo_motion x = {.attitude = over->attitude};
    hull.net_weight += state[WEIGHT] * plant->frame.vehicle->mass * HALO_GRAVITY;
    for (int i = 0; i < 6; i++) {
        const double drag = exp(state[DRAG + i]), inertia = exp(state[INERTIA + i]);
        x.nu.at[i] = state[i];
        hull.quadratic_drag[i] *= drag;
        hull.drag[i][i] = hull.drag_diagonal[i] *= drag;
        hull.mass[i][i] = hull.mass_diagonal[i] *= inertia;
        hull.inverse_diagonal[i] /= inertia;
        for (int j = 0; j < 6; j++)
            hull.inverse[i][j] /= inertia;
    }
    const halo_belief belief = {&plant->frame, &hull, splat3(state + CURRENT)};
    return halo_predict(&belief, &x, over->load, plant->period).nu;
}

/* Moves the state to the interval's end. */
static void linearise(const interval *over, double state[STATES], update *step) {
    const halo_plant *plant = over->plant;
    const double nudge = 1e-6;
    const vec6 next = predict(over, state);
    for (int j = 0; j < STATES; j++) {
        const double kept = state[j];
        state[j] += nudge;
        const vec6 moved = predict(over, state);
        state[j] = kept;
        for (int i = 0; i < 6; i++)
            step->slope[i][j] = (moved.at[i] - next.at[i]) / nudge;
    }
    for (int t = 0; t < plant->allocator.count; t++) {
        interval pushed = *over;
        const double thrust = nudge * plant->allocator.full[t];
        for (int i = 0; i < 6; i++)
            pushed.load.at[i] += thrust * plant->frame.allocation[t][i];
        const vec6 moved = predict(&pushed, state);
        for (int i = 0; i < 6; i++)
            step->push[t].at[i] = (moved.at[i] - next.at[i]) / thrust;
    }
    memcpy(state, next.at, sizeof next.at);
}

static void propagate(const update *step, double error[STATES]) {
    double next[6] = {0};
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < STATES; j++)
            next[i] += step->slope[i][j] * error[j];
    memcpy(error, next, sizeof next);
}

static void transpose(double matrix[STATES][STATES]) {
    for (int i = 0; i < STATES; i++)
        for (int j = 0; j < i; j++) {
            const double kept = matrix[i][j];
            matrix[i][j] = matrix[j][i];
            matrix[j][i] = kept;
        }
}

static void widen(const interval *over, const update *step, double covariance[STATES][STATES]) {
    const halo_plant *plant = over->plant;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < STATES; i++)
            propagate(step, covariance[i]);
        transpose(covariance);
    }
    for (int t = 0; t < plant->allocator.count; t++) {
        const double variance =
            square(THRUST_SCATTER * over->thrust[t]) + square(THRUST_FLOOR * plant->allocator.full[t]);
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 6; j++)
                covariance[i][j] += variance * step->push[t].at[i] * step->push[t].at[j];
    }
    /* Drag and the Munk moment are quadratic in the current, so its slope alone understates what doubt of it costs. */
    const double doubt =
        covariance[CURRENT][CURRENT] + covariance[CURRENT + 1][CURRENT + 1] + covariance[CURRENT + 2][CURRENT + 2];
    const double *mass = plant->hull.mass_diagonal;
    for (int i = 0; i < 6; i++) {
        const double curvature = i < 3 ? plant->hull.quadratic_drag[i] : mass[(i + 1) % 3] - mass[(i + 2) % 3];
        covariance[i][i] += square(plant->period * plant->hull.inverse_diagonal[i] * curvature * doubt) + 1e-12;
    }
    for (size_t group = 0; group < sizeof DOUBTS / sizeof *DOUBTS; group++)
        for (int i = DOUBTS[group].first; i < DOUBTS[group].first + DOUBTS[group].count; i++)
            covariance[i][i] += plant->period * square(DOUBTS[group].drift);
}

/* False if the covariance has stopped being finite. */
static bool narrow(const double noise[6], double covariance[STATES][STATES], update *step) {
    double seen[6][STATES];
    memcpy(seen, covariance, sizeof seen);
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            step->factor[6 * i + j] = covariance[i][j] + (i == j ? square(noise[i]) : 0);
    if (!halo_cholesky(6, step->factor))
        return false;
    for (int i = 0; i < STATES; i++) {
        for (int k = 0; k < 6; k++)
            step->gain[i][k] = seen[k][i];
        halo_cholesky_solve(6, step->factor, step->gain[i]);
        for (int j = 0; j <= i; j++) {
            for (int k = 0; k < 6; k++)
                covariance[i][j] -= step->gain[i][k] * seen[k][j];
            covariance[j][i] = covariance[i][j];
        }
    }
    return true;
}

static void track_misfit(const update *step, const double noise[6], vec6 innovation, double period, double *misfit) {
    vec6 weighed = innovation;
    halo_cholesky_solve(6, step->factor, weighed.at);
    int fresh = 0;
    for (int i = 0; i < 6; i++)
        fresh += noise[i] < STALE;
    if (fresh > 0)
        *misfit += period / (period + MISFIT_TIME) * (dot6(weighed, innovation) / fresh - *misfit);
}

static void correct(const update *step, double sign, vec6 innovation, double state[STATES]) {
    for (int i = 0; i < STATES; i++)
        for (int k = 0; k < 6; k++)
            state[i] += sign * step->gain[i][k] * innovation.at[k];
}

/* The change in thruster t's thrust over the interval, for a unit of loss and of bias. A stuck thruster takes its lag
 * to leave the thrust that it had. */
static void shortfall(const interval *over, int t, int kind, const halo_suspicion *suspicion, double thrust[2]) {
    const halo_frame *frame = &over->plant->frame;
    const double left = kind == STUCK ? pow(frame->lag_decay[t], (2 * suspicion->age + 1) * frame->substeps) : 0;
    thrust[LOSS] = left * suspicion->first_thrust - over->thrust[t];
    thrust[BIAS] = 1 - left;
}

/* Carries thruster t's traces through the interval, and gives what each adds to the innovation. */
static void follow(const interval *over, const update *step, int t, int kind, halo_suspicion *suspicion,
                   vec6 signs[2]) {
    if (suspicion->age == 0)
        suspicion->first_thrust = over->thrust[t];
    double thrust[2];
    shortfall(over, t, kind, suspicion, thrust);
    suspicion->age++;
    for (int part = LOSS; part <= BIAS; part++) {
        double *trace = suspicion->trace[part];
        propagate(step, trace);
        for (int i = 0; i < 6; i++)
            signs[part].at[i] = trace[i] += thrust[part] * step->push[t].at[i];
        correct(step, -1, signs[part], trace);
    }
}

static void gather(const update *step, const vec6 signs[2], vec6 innovation, halo_suspicion *suspicion) {
    for (int part = LOSS; part <= BIAS; part++) {
        vec6 weighed = signs[part];
        halo_cholesky_solve(6, step->factor, weighed.at);
        suspicion->evidence[part] += dot6(weighed, innovation);
        for (int other = LOSS; other <= BIAS; other++)
            suspicion->information[part][other] += dot6(weighed, signs[other]);
    }
}

static void fit(const halo_thruster *thruster, int kind, double misfit, halo_suspicion *s) {
    const double tiny = 1e-30;
    if (kind == WEAK) {
        s->size[LOSS] = clamp(s->evidence[LOSS] / (s->information[LOSS][LOSS] + tiny), LEAST_LOSS, 1);
    } else {
        s->size[LOSS] = 1;
        s->size[BIAS] = clamp((s->evidence[BIAS] - s->information[BIAS][LOSS]) / (s->information[BIAS][BIAS] + tiny),
                              -thruster->reverse, thruster->forward);
    }
    s->score = 0;
    for (int part = LOSS; part <= BIAS; part++)
        s->score += s->size[part] * (2 * s->evidence[part] - s->information[part][LOSS] * s->size[LOSS] -
                                     s->information[part][BIAS] * s->size[BIAS]);
    s->score /= misfit;
}

static int likelier_kind(const halo_suspicion kinds[2]) {
    return kinds[STUCK].score > kinds[WEAK].score + LEAD ? STUCK : WEAK;
}

/* A thruster is blamed once its fault is significant and leads every other's. It stays so while it is significant and
 * no other has such a lead. */
static void judge(const halo_diagnostician *diagnostician, int count, double time, halo_diagnosis *diagnosis) {
    double scores[HALO_MAX_THRUSTERS] = {0}, rival = 0;
    int best = 0;
    for (int t = 0; t < count; t++) {
        const halo_suspicion *kinds = diagnosis->suspicions[t];
        scores[t] = fmax(kinds[WEAK].score, kinds[STUCK].score - LEAD);
        best = scores[t] > scores[best] ? t : best;
    }
    for (int t = 0; t < count; t++)
        rival = t == best ? rival : fmax(rival, scores[t]);
    const double needed = square(diagnostician->significance);
    halo_blame *blame = &diagnosis->blame;
    if (scores[best] > needed && scores[best] > rival + LEAD && !(blame->found && blame->thruster == best))
        *blame = (halo_blame){.found = true, .thruster = best, .time = time};
    if (!blame->found || !(scores[blame->thruster] > needed / 2)) {
        *blame = (halo_blame){0};
        return;
    }
    const halo_suspicion *kinds = diagnosis->suspicions[blame->thruster], *blamed = &kinds[likelier_kind(kinds)];
    blame->stuck = blamed == &kinds[STUCK];
    blame->efficiency = 1 - blamed->size[LOSS];
    blame->thrust = blamed->size[BIAS];
}

/* state += sign x the filter's error if the suspicion is right. */
static void allow_for(const halo_suspicion *suspicion, double sign, double state[STATES]) {
    for (int part = LOSS; part <= BIAS; part++)
        for (int i = 0; i < STATES; i++)
            state[i] += sign * suspicion->size[part] * suspicion->trace[part][i];
}

static int kind_of(const halo_blame *blame) { return blame->stuck ? STUCK : WEAK; }

static interval interval_of(const halo_plant *plant, double limit, const double *commands, halo_diagnosis *diagnosis) {
    const halo_blame *blame = &diagnosis->blame;
    interval over = {.plant = plant, .attitude = diagnosis->attitude};
    mean_thrusts(plant, limit, commands, diagnosis->throttle, over.thrust);
    for (int t = 0; t < plant->allocator.count; t++) {
        double thrust = over.thrust[t];
        if (blame->found && blame->thruster == t) {
            const halo_suspicion *believed = &diagnosis->suspicions[t][kind_of(blame)];
            double change[2];
            shortfall(&over, t, kind_of(blame), believed, change);
            thrust += believed->size[LOSS] * change[LOSS] + believed->size[BIAS] * change[BIAS];
        }
        for (int i = 0; i < 6; i++)
            over.load.at[i] += thrust * plant->frame.allocation[t][i];
    }
    return over;
}

/* The stored estimate assumes no fault, so that all suspicions are weighed alike. The model is nonlinear, though, so it
 * is run from the best estimate, which allows for the fault found so far; that allowance is then taken out again. */
static bool filter(const double noise[6], const interval *over, vec6 nu, halo_diagnosis *diagnosis) {
    const halo_blame *blame = &diagnosis->blame;
    const halo_vehicle *vehicle = over->plant->frame.vehicle;
    halo_suspicion believed = {0};
    if (blame->found)
        believed = diagnosis->suspicions[blame->thruster][kind_of(blame)];
    double *state = diagnosis->estimate;
    update step;
    allow_for(&believed, 1, state);
    linearise(over, state, &step);
    widen(over, &step, diagnosis->covariance);
    if (!narrow(noise, diagnosis->covariance, &step))
        return false;
    vec6 innovation, signs[2];
    for (int i = 0; i < 6; i++)
        innovation.at[i] = nu.at[i] - state[i];
    const double misfit = fmax(diagnosis->misfit, LEAST_MISFIT);
    track_misfit(&step, noise, innovation, over->plant->period, &diagnosis->misfit);
    correct(&step, 1, innovation, state);
    follow(over, &step, blame->thruster, kind_of(blame), &believed, signs);
    allow_for(&believed, -1, state);
    for (int i = 0; i < 6; i++)
        innovation.at[i] += believed.size[LOSS] * signs[LOSS].at[i] + believed.size[BIAS] * signs[BIAS].at[i];

    for (int t = 0; t < vehicle->thruster_count; t++)
        for (int kind = WEAK; kind <= STUCK; kind++) {
            halo_suspicion *suspicion = &diagnosis->suspicions[t][kind];
            follow(over, &step, t, kind, suspicion, signs);
            gather(&step, signs, innovation, suspicion);
            fit(&vehicle->thrusters[t], kind, misfit, suspicion);
            /* Page's rule dates the fault: a suspicion that does no better than chance starts again from now. */
            if (suspicion->score < 1)
                *suspicion = (halo_suspicion){0};
        }
    return true;
}

void halo_diagnose(const halo_diagnostician *diagnostician, const halo_plant *plant,
                   const halo_measurement *measurement, const double *commands, halo_diagnosis *diagnosis) {
    const halo_motion motion = halo_measured_motion(measurement);
    if (diagnosis->started) {
        const interval over = interval_of(plant, diagnostician->limit, commands, diagnosis);
        double noise[6];
        for (int i = 0; i < 6; i++)
            noise[i] = measurement->fresh[i < 3 ? HALO_SENSOR_VELOCITY : HALO_SENSOR_TURN_RATE]
                           ? diagnostician->noise[i]
                           : STALE;
        if (filter(noise, &over, motion.nu, diagnosis))
            judge(diagnostician, plant->allocator.count, measurement->time, diagnosis);
        else
            *diagnosis = (halo_diagnosis){0};
    } else {
        start(diagnostician, &motion, diagnosis);
    }
    diagnosis->attitude = motion.attitude;
}
