#include "study/unread.h"

#include "base/status.h"
#include "io/units.h"
#include "sim/controllers/classical.h"

#include <string.h>

static const struct {
    const char *group, *learner;
} training_groups[] = {{"adjoint", "--method adjoint"},
                       {"train", "ODARRL or its baselines"},
                       {"reward", "ODARRL or its baselines"},
                       {"sac", "SAC"},
                       {"a2c", "--method a2c"},
                       {"vnrs", "--method vnrs-sac"},
                       {"ddpg", "DDPG"},
                       {"ddpg_ladrc", "DDPG"},
                       {"tune", "--method tune"}};

#define ODARRL_ALONE " odarrl ", "--method odarrl"
#define WITH_PPO " odarrl ppo ", "the methods odarrl and ppo"
#define ON_POLICY " odarrl ppo a2c ", "the methods odarrl, ppo and a2c"

/* Keys that fewer read than the rest of their group. */
static const struct {
    const char *key, *readers /* between spaces */, *words;
} narrow_keys[] = {
    {"lqr.sway_adaptation", " lqr-mit ", "the controller lqr-mit"},
    {"lqr.yaw_adaptation", " lqr-mit ", "the controller lqr-mit"},
    {"lqr.sway_integral", " lqi ", "the controller lqi"},
    {"lqr.yaw_integral", " lqi ", "the controller lqi"},
    {"lqr.significance", " lqr-estimate ", "the controller lqr-estimate"},
    {"line.training_efficiencies", " sac tune ", "training"},
    {"reward.baseline_failure", " ppo a2c sac ", "the methods ppo, a2c, sac and vnrs-sac"},
    {"train.short_window", ODARRL_ALONE},
    {"train.long_window", ODARRL_ALONE},
    {"train.heads", ODARRL_ALONE},
    {"train.dropout", ODARRL_ALONE},
    {"train.encoder_epochs", ODARRL_ALONE},
    {"train.rollout", WITH_PPO},
    {"train.epochs", WITH_PPO},
    {"train.minibatch", WITH_PPO},
    {"train.clip", WITH_PPO},
    {"train.learning_rate", WITH_PPO},
    {"train.final_learning_rate", ON_POLICY},
    {"train.lambda", ON_POLICY},
    {"train.entropy", ON_POLICY},
    {"train.bfloat16", ON_POLICY},
    {"train.keep_every", ON_POLICY},
};

static bool is_in_group(const char *key, const char *group) {
    return group && strncmp(key, group, strlen(group)) == 0 && strchr(".=", key[strlen(group)]);
}

static halo_status refuse_if_owned(const halo_scenario *scenario, const char *key, const char *flown,
                                   halo_message *message) {
    for (int k = 0; k < HALO_COUNT(training_groups); k++)
        if (is_in_group(key, training_groups[k].group))
            return halo_refuse(message, "%s is read only by training with %s; leave it out", key,
                               training_groups[k].learner);
    const halo_classical *other;
    for (int k = 0; (other = halo_classical_at(k)); k++)
        if (other->tasks >> scenario->task & 1 && is_in_group(key, other->group))
            return halo_refuse(message, "%s is read only by the controller %s, and this is %s; leave it out", key,
                               other->name, flown);
    return HALO_OK;
}

static halo_status refuse_if_narrow(const char *key, const char *const *groups, int count, halo_message *message) {
    for (int k = 0; k < HALO_COUNT(narrow_keys); k++) {
        bool read = !is_in_group(key, narrow_keys[k].key);
        for (int i = 0; i < count; i++)
            read |= groups[i] && *groups[i] && halo_is_listed(narrow_keys[k].readers, groups[i]);
        if (!read)
            return halo_refuse(message, "%s is read only by %s; leave it out", key, narrow_keys[k].words);
    }
    return HALO_OK;
}

halo_status halo_refuse_if_unread(const halo_scenario *scenario, const char *setting, const char *const *groups,
                                  int count, const char *flown, halo_message *message) {
    HALO_TRY(refuse_if_narrow(setting, groups, count, message));
    for (int k = 0; k < count; k++)
        if (is_in_group(setting, groups[k]))
            return HALO_OK;
    return refuse_if_owned(scenario, setting, flown, message);
}

halo_status halo_refuse_unread(const halo_scenario *scenario, const char *const *groups, int count, const char *flown,
                               halo_message *message) {
    for (int i = 0; i < scenario->setting_count; i++)
        HALO_TRY(halo_refuse_if_unread(scenario, scenario->settings[i], groups, count, flown, message));
    return HALO_OK;
}

bool halo_sets_group(const halo_scenario *scenario, const char *group) {
    for (int i = 0; i < scenario->setting_count; i++)
        if (is_in_group(scenario->settings[i], group))
            return true;
    return false;
}
