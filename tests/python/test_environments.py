"""The Gymnasium environments, against Gymnasium's own checker and its way of vectorising."""

import pickle
import threading
import time
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from scipy.spatial.transform import Rotation

import halocline

SHORT = {"route.length": 20, "limits.time": 0.5}
# Each task, cut short so that its time runs out before anything fails.
CASES = {
    "track-obstacles": SHORT,
    "field-obstacles": SHORT,
    "thruster-fault": {"line.patience": 0.2},
    "adrc-helix": {"duration": 0.2, "score.from": 0},
    "glider-field": {"glide.legs": 1, "glide.leg_time": 1, "glide.turn_time": 1, "step": 0.1},
}


def actions_for(environment, steps):
    return np.random.default_rng(0).uniform(-0.1, 0.1, (steps, *environment.action_space.shape)).astype(np.float32)


@pytest.mark.parametrize("name", halocline.stock("scenario"))
def test_gymnasium_s_checker_finds_nothing(name):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(f"halocline/{name}-v0").unwrapped)


@pytest.mark.parametrize("name", CASES)
def test_a_time_out_is_a_truncation(name):
    environment = gymnasium.make(f"halocline/{name}-v0", settings=CASES[name])
    environment.reset(seed=0)
    for action in actions_for(environment, 100):
        _, _, terminated, truncated, info = environment.step(action)
        if terminated or truncated:
            break
    assert (terminated, truncated) == (False, True)
    assert info["ending"] in (halocline.Ending.TIME, halocline.Ending.COMPLETE)


def test_a_failure_terminates():
    environment = halocline.Environment("track", settings={"route.length": 10})
    environment.reset(seed=0)
    spin = environment.scenario.allocate([0, 0, 0, 0, 0, 20])
    while not (result := environment.step(spin))[2]:
        assert not result[3]
    assert result[2:] == (True, False, {"ending": halocline.Ending.YAW, "is_success": False})


def test_failing_never_pays_and_the_goal_forfeits_nothing():
    pair = [
        halocline.VectorEnvironment("track", 20, settings={"route.length": 5}, raw_rewards=raw) for raw in (False, True)
    ]
    for environment in pair:
        environment.reset(seed=0)
    actions = np.random.default_rng(0).uniform(-1, 1, (20, 8))
    rewards, raw = (environment.step(actions)[1] for environment in pair)
    flawless = 60 * 0.85 * 0.016 * 4  # reward.progress, speed, step and train.steps_per_decision
    assert raw.min() < 0
    np.testing.assert_allclose(rewards, 1 / (2 - raw / flawless), rtol=1e-5)

    pid = halocline.load_controller("pid", pair[0].scenario)
    environment = halocline.Environment(pid.scenario, steps_per_decision=pid.steps_per_decision)
    environment.reset(seed=0)
    while not (result := environment.step(pid(environment.measurements)[0]))[4]:
        pass
    assert result[2:] == (False, True, {"ending": halocline.Ending.GOAL, "is_success": True})


def own_observation(measured):
    return np.hstack([measured.position, measured.last_commands, measured.truth.velocity])


def own_reward(step):
    return step.truth.position[:, 0] + np.sum(step.commands - 2 * step.previous_commands, axis=1)


@pytest.mark.parametrize("own", [{}, {"observe": own_observation, "reward": own_reward}], ids=["stock", "own"])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("name", CASES)
def test_the_vector_environment_is_gymnasium_s_of_single_ones(name, mode, own):
    """All results are kept before any is compared, so one that was overwritten would show."""
    options = {"id": f"halocline/{name}-v0", "num_envs": 2, "settings": CASES[name], **own}
    ours = gymnasium.make_vec(**options, autoreset_mode=mode)
    theirs = gymnasium.make_vec(**options, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(ours, halocline.VectorEnvironment)
    np.testing.assert_array_equal(ours.reset(seed=7)[0], theirs.reset(seed=7)[0])
    results = [(ours.step(actions), theirs.step(actions)) for actions in actions_for(ours, 30)]
    assert any(found[3].any() for found, _ in results)
    for found, expected in results:
        for a, b in zip(found[:4], expected[:4], strict=True):
            np.testing.assert_array_equal(a, b)
        for key in {"final_obs", "ending"} & expected[4].keys():
            np.testing.assert_equal(list(found[4][key]), list(expected[4][key]))


def test_an_own_reward_is_given_the_commands_and_the_truth():
    environment = halocline.Environment("track", settings=SHORT, reward=own_reward)
    environment.reset(seed=0)
    environment.step(np.full(8, 0.25))
    reward = environment.step(np.full(8, 3))[1]
    assert reward == pytest.approx(environment.truth.position[0, 0] + 8 * (1 - 2 * 0.25))


def test_the_sensors_are_as_noisy_as_the_scenario_says():
    environment = halocline.VectorEnvironment("field", 2000, settings=SHORT)
    environment.reset(seed=0)
    measured = environment.measurements
    assert np.std(measured.position - measured.truth.position) == pytest.approx(0.02, rel=0.05)
    expected = Rotation.from_quat(measured.attitude[:, [1, 2, 3, 0]]).as_matrix()
    np.testing.assert_allclose(measured.rotation, expected, atol=1e-6)


def flown_by_pid(settings, decisions):
    """The measurements after each physics step of 0.02 s, in 16 environments of `field`."""
    scenario = halocline.Scenario("field", settings=settings | {"train.survey_share": 0})
    environment = halocline.VectorEnvironment(scenario, 16, steps_per_decision=1)
    pid = halocline.load_controller("pid", scenario)
    environment.reset(seed=0)
    for _ in range(decisions):
        environment.step(pid(environment.measurements))
        yield environment.measurements


def test_sensors_sample_at_their_rates_and_hold_their_values_between():
    flight = [(now.fresh.copy(), now.position.copy()) for now in flown_by_pid({"sensors.depth.rate": 5}, 200)]
    fresh, positions = map(np.array, zip(*flight, strict=True))
    np.testing.assert_allclose(fresh.mean(axis=(0, 1)), [0.2, 0.1, 1, 0.2, 1])
    moved = np.linalg.norm(np.diff(positions[..., :2], axis=0), axis=2) > 1e-5
    np.testing.assert_array_equal(moved, fresh[1:, :, 0])


def test_dead_reckoning_turns_the_way_made_by_the_compasss_bias():
    exact = {f"sensors.{name}.noise": 0 for name in ("position", "depth", "attitude", "velocity")}
    reckoned = {"sensors.dead_reckoning": True, "sensors.heading_bias_deg": 10, "sensors.position.rate": 3}
    bias, fixes = Rotation.from_euler("z", 10, degrees=True), 0
    for now in flown_by_pid(exact | reckoned, 500):
        fixes += now.fresh[0, 0]
    assert fixes == 30
    assert np.linalg.norm(now.truth.position, axis=1).min() > 2
    np.testing.assert_allclose(now.position, bias.apply(now.truth.position.copy()), atol=0.01)
    turned = bias * Rotation.from_euler("xyz", now.truth.euler.copy())
    np.testing.assert_allclose(now.rotation, turned.as_matrix(), atol=1e-5)


def test_a_fault_stays_detected_once_the_measured_position_has_strayed():
    strayed = np.zeros(16, bool)
    for now in flown_by_pid({"fault.thruster": 1, "fault.detection": "threshold", "fault.threshold": 0.12}, 150):
        strayed |= np.linalg.norm((now.reference(0).position - now.position)[:, :2], axis=1) > 0.12
        np.testing.assert_array_equal(now.adapt, strayed)
    assert 0 < strayed.sum() < 16


@pytest.mark.parametrize(
    ("name", "controller"),
    [("field", "pid"), ("thruster-fault", "lqr"), ("adrc-helix", "ladrc"), ("glider-field", "ekf-pd")],
)
def test_a_stock_controller_flies_the_environment_and_earns_more_than_idling(name, controller):
    loaded = halocline.load_controller(controller, name)
    environment = halocline.Environment(name, steps_per_decision=loaded.steps_per_decision)
    means = []
    for gain in 1, 0:
        environment.reset(seed=0)
        means.append(np.mean([environment.step(gain * loaded(environment.measurements)[0])[1] for _ in range(1500)]))
    assert means[0] > means[1] > 0


def test_a_step_lets_other_threads_run():
    environment = halocline.VectorEnvironment("track", 4096, settings=SHORT, steps_per_decision=200, threads=1)
    environment.reset(seed=0)
    actions, stepping = environment.action_space.sample(), threading.Event()
    thread = threading.Thread(target=lambda: (stepping.set(), environment.step(actions)))
    thread.start()
    stepping.wait()
    turns = 0
    while thread.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 3


def test_unseeded_environments_differ_and_a_pickled_one_works():
    first = halocline.Environment("track", settings=SHORT)
    second = pickle.loads(pickle.dumps(first))
    flown = [(each.reset(), each.step(np.zeros(8)))[1][0] for each in (first, second)]
    assert not np.array_equal(*flown)


def test_what_was_changed_in_the_scenario_is_told(caplog):
    halocline.Environment("track", settings={"speed": 3, "route.length": 5})
    assert "m/s" in caplog.text


def test_mistakes_are_named():
    with pytest.raises(halocline.InputError, match="is 65537; give 1 to 65536"):
        halocline.VectorEnvironment("track", 65537)
    with pytest.raises(halocline.InputError, match="is 0; give a whole number from 1"):
        halocline.VectorEnvironment("track", 0)
    environment = halocline.VectorEnvironment("track", 8, settings=SHORT)
    with pytest.raises(halocline.Error, match="call reset"):
        environment.step(np.zeros((8, 8)))
    environment.reset()
    with pytest.raises(halocline.InputError, match=r"shape \(8,\); give \(8, 8\)"):
        environment.step(np.zeros(8))
    with pytest.raises(halocline.Error, match="environment 0 went non-finite"):
        environment.step(np.full((8, 8), np.nan))
    environment.close()
    with pytest.raises(halocline.Error, match="closed"):
        environment.reset()


def test_stable_baselines_is_told_of_time_outs():
    from halocline.sb3 import VecEnv

    environment = VecEnv("track", 3, settings=SHORT)
    environment.seed(1)
    first = environment.reset()
    while not (result := environment.step(np.full((3, 8), 0.1)))[2].any():
        assert result[3] == [{}, {}, {}]
    observations, _, _, infos = result
    assert all(info["TimeLimit.truncated"] for info in infos)
    np.testing.assert_allclose([info["terminal_observation"][:8] for info in infos], 0.1)
    np.testing.assert_array_equal(observations[:, :8], 0)
    environment.seed(1)
    np.testing.assert_array_equal(environment.reset(), first)


def test_the_example_trains_and_compares(root, capsys):
    import runpy

    runpy.run_path(root / "examples/train_with_sb3.py")["main"](4096)
    assert "sb3-ppo" in capsys.readouterr().out
