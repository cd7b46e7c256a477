#include "learn/off_policy/off_policy.h"

#include "base/file.h"
#include "learn/off_policy/collector.h"
#include "sim/episode.h"

#include <float.h>
#include <string.h>

enum { CURVE_ROWS = 100, ROWS_BETWEEN_CHECKPOINTS = 5, MAX_EXPERIENCE_MB = 800 };
enum { DRAW_WEIGHTS, DRAW_EPISODES, DRAW_ACTIONS, DRAW_UPDATES, DRAW_STAGES };

/* Where a run stands. Whole numbers are doubles, as a checkpoint holds them. */
typedef struct {
    double steps; /* of every copy of the environment */
    double least_cost;
    double recent_updates; /* since the curve's last row */
    halo_losses recent;    /* summed over those */
} standing;

typedef struct {
    const halo_off_policy_job *job;
    int64_t steps;
    standing now;
    halo_learner learner;
    halo_collector collector;
    halo_replay_buffer replay;
    halo_actor latest, best;
    halo_curve *curve;
    halo_arena memory;
} training;

static halo_random stream(const training *t, int use) {
    const halo_random random = halo_stream_random(t->job->scenario, HALO_STREAM_TRAINING);
    return halo_random_fork(t->job->start ? halo_random_fork(random, DRAW_STAGES + t->job->start->stage) : random, use);
}

static int64_t demonstrated(const training *t) { return t->job->start ? t->job->start->demonstrations.added : 0; }

static double frames_flown(const training *t) { return (double)(t->replay.added - demonstrated(t)); }

static halo_actor take_actor(const halo_learner_settings *settings, int observations, int actions, halo_arena *memory) {
    const halo_mlp mlp = halo_actor_shape(settings, observations, actions);
    return (halo_actor){mlp, HALO_TAKE(memory, float, halo_mlp_parameter_count(&mlp))};
}

static void list_actor(const halo_actor *actor, halo_contents *contents) {
    halo_tensors tensors;
    halo_mlp_tensors(&actor->mlp, "actor", &tensors);
    halo_contents_add_network(contents, &tensors, actor->parameters);
}

halo_status halo_actor_read(const halo_controller_file *file, const halo_learner_settings *settings, int observations,
                            int actions, halo_arena *memory, halo_actor *actor, halo_message *message) {
    *actor = take_actor(settings, observations, actions, memory);
    if (!actor->parameters)
        return halo_out_of_memory(message);
    halo_contents contents = {0};
    list_actor(actor, &contents);
    return halo_controller_file_read(file, &contents, message);
}

static const char *group_of(const training *t) { return t->job->algorithm == HALO_SAC ? "sac" : "ddpg"; }

static void take_start(training *t, const halo_off_policy_start *start) {
    t->best = start->actor;
    halo_learner_import(&t->learner, &start->actor, start->deviation);
    for (; t->replay.added < start->demonstrations.added; t->replay.added++)
        memcpy(halo_replay_buffer_frame(&t->replay, t->replay.added),
               halo_replay_buffer_frame(&start->demonstrations, t->replay.added),
               t->replay.layout.width * sizeof(float));
}

static halo_status set_up(training *t, halo_message *message) {
    const halo_learner_settings *settings = t->job->settings;
    const halo_environment *environment = &t->job->environment;
    const int observations = environment->observations, actions = environment->actions, copies = settings->environments;
    t->steps = (settings->frames + copies - 1) / copies;
    t->now.least_cost = DBL_MAX;
    t->replay.layout = halo_frame_layout_of(observations, actions);
    t->replay.capacity = (int)fmin(settings->replay, (double)(t->steps * copies + demonstrated(t)));
    const double floats = (double)t->replay.capacity * t->replay.layout.width;
    const double megabytes = (floats + (double)copies * environment->longest * actions) * sizeof(float) / 1e6;
    if (settings->warm_up >= settings->frames)
        return halo_refuse(message, "%s.warm_up is %d and %s.frames %d, so nothing would be learned; give more frames",
                           group_of(t), settings->warm_up, group_of(t), settings->frames);
    if (megabytes > MAX_EXPERIENCE_MB)
        return halo_refuse(message, "a checkpoint would hold %.0f MB of experience; lower %s.replay to keep it to %d",
                           megabytes, group_of(t), MAX_EXPERIENCE_MB);
    t->replay.frames = HALO_TAKE(&t->memory, float, floats);
    t->latest = take_actor(settings, observations, actions, &t->memory);
    t->best = take_actor(settings, observations, actions, &t->memory);
    if (!halo_learner_init(&t->learner, t->job->algorithm, settings, observations, actions, stream(t, DRAW_WEIGHTS)) ||
        t->memory.failed)
        return halo_out_of_memory(message);
    if (t->job->start)
        take_start(t, t->job->start);
    halo_learner_export(&t->learner, &t->best);
    return halo_collector_init(&t->collector, environment, copies, stream(t, DRAW_EPISODES), &t->memory, message);
}

static int64_t updates_due(const training *t) {
    const halo_learner_settings *settings = t->job->settings;
    const int first = t->job->start && frames_flown(t) > 0 ? t->job->start->first_updates : 0;
    return first + (int64_t)(fmax(frames_flown(t) - settings->warm_up, 0) * settings->updates_per_frame);
}

static halo_stored_tensor standing_tensor(training *t) {
    return (halo_stored_tensor){"training.standing", HALO_F64, 1, {sizeof t->now / sizeof(double)}, &t->now};
}

static void list_checkpoint(training *t, halo_contents *contents) {
    const halo_learner *learner = &t->learner;
    const halo_adam *critics = &learner->critic_optimiser, *actor = &learner->actor_optimiser;
    const size_t frames = halo_replay_buffer_size(&t->replay);
    const halo_stored_tensor tensors[] = {
        standing_tensor(t),
        {"training.parameters", HALO_F32, 1, {learner->parameter_count}, learner->parameters},
        {"training.targets", HALO_F32, 1, {learner->parameter_count}, learner->targets},
        {"training.critic_adam.mean", HALO_F32, 1, {critics->count}, critics->mean},
        {"training.critic_adam.square", HALO_F32, 1, {critics->count}, critics->square},
        {"training.actor_adam.mean", HALO_F32, 1, {actor->count}, actor->mean},
        {"training.actor_adam.square", HALO_F32, 1, {actor->count}, actor->square},
        {"training.replay", HALO_F32, 2, {frames, t->replay.layout.width}, t->replay.frames},
    };
    const halo_stored_tensor errors = {"training.errors", HALO_F64, 1, {t->collector.count}, t->collector.errors};
    if (t->job->start) {
        halo_contents_add(contents, t->job->start->contents->items, t->job->start->contents->count);
        halo_contents_add(contents, &errors, 1);
    } else {
        list_actor(&t->best, contents);
    }
    halo_contents_add(contents, tensors, HALO_COUNT(tensors));
    halo_collector_list(&t->collector, contents);
}

static halo_status save_checkpoint(training *t, halo_message *message) {
    halo_contents contents = {0};
    list_checkpoint(t, &contents);
    return halo_checkpoint_save(t->job->folder, t->job->kind, t->job->scenario, &contents, t->curve, message);
}

static halo_status restore(training *t, const halo_controller_file *file, halo_message *message) {
    const halo_stored_tensor now = standing_tensor(t);
    HALO_TRY(halo_safetensors_read(file->tensors, &now, message));
    if (!halo_is_count(t->now.steps, (double)t->steps))
        return halo_checkpoint_damaged(file, message);
    t->replay.added = demonstrated(t) + (int64_t)t->now.steps * t->collector.count;
    t->learner.critic_optimiser.steps = t->learner.actor_optimiser.steps = updates_due(t);
    halo_contents contents = {0};
    list_checkpoint(t, &contents);
    HALO_TRY(halo_controller_file_read(file, &contents, message));
    return halo_collector_restore(&t->collector, file, message);
}

static halo_status resume(training *t, halo_message *message) {
    halo_controller_file file;
    t->curve->count = 0;
    halo_status status = halo_checkpoint_open(t->job->folder, t->job->kind, t->job->scenario, &file, t->curve, message);
    if (status == HALO_OK)
        status = restore(t, &file, message);
    halo_controller_file_close(&file);
    return status;
}

static void choose_actions(training *t) {
    halo_collector *collector = &t->collector;
    halo_random random = halo_random_fork(stream(t, DRAW_ACTIONS), t->replay.added);
    if (t->job->start || t->replay.added >= t->job->settings->warm_up)
        halo_learner_explore(&t->learner, collector->count, collector->observations, (double)t->replay.added, random,
                             collector->actions);
    else
        for (int i = 0; i < collector->count * t->learner.actions; i++)
            collector->actions[i] = (float)halo_random_uniform(&random, -1, 1);
}

static double rate_share(const training *t) {
    return 1 + (t->job->settings->final_rate_share - 1) * t->now.steps / (double)t->steps;
}

static halo_status advance(training *t, halo_message *message) {
    choose_actions(t);
    HALO_TRY(halo_collector_step(&t->collector, &t->replay, message));
    for (int64_t update = t->learner.actor_optimiser.steps; update < updates_due(t); update++) {
        const halo_random random = halo_random_fork(stream(t, DRAW_UPDATES), update);
        halo_losses losses;
        if (!halo_learner_update(&t->learner, &t->replay, rate_share(t), random, &losses))
            return halo_fail(message,
                             "training went non-finite at frame %lld; %s/%s is its last good checkpoint. Train again "
                             "with a lower %s.actor_rate and %s.critic_rate",
                             (long long)frames_flown(t), t->job->folder, HALO_CHECKPOINT_FILE, group_of(t),
                             group_of(t));
        t->now.recent_updates++;
        t->now.recent.critic += losses.critic;
        t->now.recent.actor += losses.actor;
        t->now.recent.temperature += losses.temperature;
    }
    t->now.steps++;
    return HALO_OK;
}

static void fill_row(training *t, double *row) {
    const halo_episode_tally recent = halo_collector_recent(&t->collector);
    row[HALO_CURVE_EPISODE_REWARD] = recent.reward;
    row[HALO_CURVE_EPISODE_LENGTH] = recent.length;
    row[HALO_CURVE_EPISODES] = t->collector.ended;
    row[HALO_CURVE_UPDATES] = (double)updates_due(t);
    row[HALO_CURVE_LEARNING_RATE] = rate_share(t) * t->job->settings->actor_rate;
    row[HALO_CURVE_CRITIC_LOSS] = t->now.recent.critic / t->now.recent_updates;
    row[HALO_CURVE_ACTOR_LOSS] = t->now.recent.actor / t->now.recent_updates;
    if (t->learner.soft) {
        row[HALO_CURVE_TEMPERATURE] = halo_learner_temperature(&t->learner);
        row[HALO_CURVE_TEMPERATURE_LOSS] = t->now.recent.temperature / t->now.recent_updates;
    }
    t->now.recent_updates = 0;
    t->now.recent = (halo_losses){0};
}

static halo_status keep_best(training *t, double *row, halo_message *message) {
    if (t->job->judge) {
        halo_learner_export(&t->learner, &t->latest);
        HALO_TRY(t->job->judge(t->job->environment.context, &t->latest, &row[HALO_CURVE_COST], message));
        if (!(row[HALO_CURVE_COST] < t->now.least_cost))
            return HALO_OK;
        t->now.least_cost = row[HALO_CURVE_COST];
    }
    halo_learner_export(&t->learner, &t->best);
    return HALO_OK;
}

/* Whether the last step ended one of so many equal parts of the run. */
static bool ends_part(const training *t, int parts) {
    const int64_t done = (int64_t)t->now.steps;
    return done * parts / t->steps > (done - 1) * parts / t->steps;
}

/* The curve's frames at the end of the stage before this. */
static double earlier_frames(const halo_curve *curve, int stage) {
    halo_curve earlier = *curve;
    while (earlier.count > 0 && curve->rows[earlier.count - 1][HALO_CURVE_STAGE] == stage)
        earlier.count--;
    return halo_curve_frames(&earlier);
}

static double take_mean_error(training *t, double frames) {
    double sum = 0;
    for (int copy = 0; copy < t->collector.count; copy++) {
        sum += t->collector.errors[copy];
        t->collector.errors[copy] = 0;
    }
    return sum / frames;
}

static halo_status take_stock(training *t, halo_message *message) {
    const halo_off_policy_start *start = t->job->start;
    const double before = halo_curve_frames(t->curve);
    const double frames = frames_flown(t) + (start ? earlier_frames(t->curve, start->stage) : 0);
    double *row = halo_curve_add(t->curve, start ? start->stage : HALO_NO_STAGE, frames);
    if (!row)
        return halo_out_of_memory(message);
    fill_row(t, row);
    if (start)
        row[HALO_CURVE_MEAN_ERROR] = take_mean_error(t, frames - before);
    if (!ends_part(t, CURVE_ROWS / ROWS_BETWEEN_CHECKPOINTS))
        return HALO_OK;
    HALO_TRY(keep_best(t, row, message));
    return save_checkpoint(t, message);
}

static halo_status train(training *t, halo_meter *meter, halo_message *message) {
    HALO_TRY(set_up(t, message));
    HALO_TRY(t->job->resume ? resume(t, message) : save_checkpoint(t, message));
    while (t->now.steps < (double)t->steps) {
        const halo_status status = halo_meter_report(meter, t->now.steps / (double)t->steps, message);
        if (status != HALO_OK) {
            HALO_TRY(save_checkpoint(t, message));
            return status;
        }
        HALO_TRY(advance(t, message));
        if (ends_part(t, CURVE_ROWS))
            HALO_TRY(take_stock(t, message));
    }
    if (t->job->start)
        return HALO_OK;
    halo_contents contents = {0};
    halo_path path;
    list_actor(&t->best, &contents);
    HALO_TRY(halo_path_join(t->job->folder, HALO_CONTROLLER_FILE, &path, message));
    return halo_controller_file_save(path.text, t->job->kind, t->job->scenario, &contents, message);
}

halo_status halo_off_policy_train(const halo_off_policy_job *job, halo_curve *curve, halo_meter *meter,
                                  halo_message *message) {
    training t = {job, .curve = curve};
    const halo_status status = train(&t, meter, message);
    halo_collector_free(&t.collector);
    halo_learner_free(&t.learner);
    halo_arena_free(&t.memory);
    return status;
}
