/* halo_train with a GPU: its files, and what it refuses. */
#include "scenarios.h"

#include "base/file.h"

#include <ftw.h>
#include <stdlib.h>

static char folder[] = "/tmp/halocline-cuda-XXXXXX";

static int make_folder(void **state __attribute__((unused))) { return !mkdtemp(folder); }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state __attribute__((unused))) { return nftw(folder, remove_entry, 8, FTW_DEPTH); }

static bool stop_in_stage_three(const halo_progress *progress, void *user) {
    (void)user;
    return strcmp(progress->activity, "Stage III") != 0;
}

/* `options.out` is within the folder. Gives the trained controller's mean error. */
static halo_status train(const halo_scenario *scenario, const char *method, halo_run_options options, double *error,
                         halo_message *message) {
    halo_path path;
    HALO_TRY(halo_path_join(folder, options.out, &path, message));
    options.out = path.text;
    options.threads = 1;
    halo_results *results;
    HALO_TRY(halo_train(scenario, method, false, &options, &results, message));
    *error = halo_results_metric(results, "mean_error");
    halo_results_free(results);
    return HALO_OK;
}

#define BRIEF "episodes=1", "route.length=12", "limits.time=1", "supervisor.enabled=false"
#define ON_GPU(name) \
    (halo_run_options) { .out = (name), .device = HALO_DEVICE_CUDA }

TEST(the_cpu_flies_what_the_gpu_trained) {
    halo_scenario *scenario = SCENARIO("track", BRIEF, "adjoint.updates=25", "adjoint.environments=16",
                                       "adjoint.window=8", "adjoint.units=16", "adjoint.bfloat16=false");
    double expected = NAN, found = NAN;
    assert_ok(train(scenario, "adjoint", (halo_run_options){.out = "adjoint-cpu"}, &expected, &message));
    assert_ok(train(scenario, "adjoint", ON_GPU("adjoint-gpu"), &found, &message));
    assert_near(found, expected, 0.01 * expected);
    halo_scenario_free(scenario);
}

TEST(a_checkpoint_moves_between_devices) {
    halo_scenario *scenario =
        SCENARIO("track-obstacles", BRIEF, "train.clone_rounds=0", "train.environments=4", "train.rollout=4",
                 "train.epochs=1", "train.current_frames=32", "train.obstacle_frames=32", "train.short_window=0",
                 "train.long_window=3", "train.bfloat16=false");
    double expected = NAN, found = NAN;
    halo_message stopped;
    assert_ok(train(scenario, "odarrl", ON_GPU("unbroken"), &expected, &message));
    for (int first = HALO_DEVICE_CPU; first <= HALO_DEVICE_CUDA; first++) {
        const char *name = first == HALO_DEVICE_CPU ? "cpu-first" : "gpu-first";
        const halo_run_options before = {.out = name, .progress = stop_in_stage_three, .device = first};
        assert_int_equal(train(scenario, "odarrl", before, &found, &stopped), HALO_INTERRUPTED);
        const halo_run_options after = {.out = name, .resume = true, .device = HALO_DEVICE_CUDA - first};
        assert_ok(train(scenario, "odarrl", after, &found, &message));
        assert_near(found, expected, 0.01 * expected);
    }
    halo_scenario_free(scenario);
}

static void check_refusal(halo_scenario *scenario, const char *method, halo_status status, const char *words) {
    halo_message message;
    double error;
    assert_int_equal(train(scenario, method, ON_GPU(method), &error, &message), status);
    assert_contains(message.text, words);
    halo_scenario_free(scenario);
}

TEST(what_a_gpu_cannot_do_is_refused) {
    check_refusal(SCENARIO("field-survey"), "adjoint", HALO_BAD_INPUT, "expressions of `disturbances`");
    check_refusal(SCENARIO("track", "precision=float64"), "ppo", HALO_BAD_INPUT, "simulates in float32");
    check_refusal(SCENARIO("track"), "sac", HALO_BAD_INPUT, "for sac use --device cpu");
}

TEST(running_out_of_memory_is_told) {
    if (!getenv("STANDIN"))
        skip();
    setenv("STANDIN_BYTES", "50000000", 1);
    check_refusal(SCENARIO("track", BRIEF, "train.clone_rounds=0"), "odarrl", HALO_FAILED,
                  "out of memory (error 2 in cuMemAlloc); try fewer");
    unsetenv("STANDIN_BYTES");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_flies_what_the_gpu_trained),
        cmocka_unit_test(a_checkpoint_moves_between_devices),
        cmocka_unit_test(what_a_gpu_cannot_do_is_refused),
        cmocka_unit_test(running_out_of_memory_is_told),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
