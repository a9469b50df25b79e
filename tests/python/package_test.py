"""The Python package, against the apps that it calls."""

import os
import pickle
import signal
import tempfile
import threading
import time
import unittest
import warnings
from pathlib import Path

import emp
import numpy as np
from gymnasium.utils.env_checker import check_env

BRIEF = {
    "training": {"steps": 300},
    "refinement.enabled": False,
    "evaluation": {"starts": 6, "ground_truth": False},
}


def setUpModule():
    global work, run
    work = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="emp pÿthon ")))
    unittest.enterModuleContext(warnings.catch_warnings(action="ignore"))
    run = emp.train("case1", out=work / "run", **BRIEF)


def play(env, controller, start):
    observation, _ = env.reset(options={"start": start})
    states, cost, is_over = [observation[:-1]], 0, False
    while not is_over:
        controls = controller.act(observation[-1], observation[:-1]).controls
        observation, reward, is_over, _, _ = env.step(controls)
        states.append(observation[:-1])
        cost -= reward
    return np.array(states), cost


class Package(unittest.TestCase):
    def test_plays_are_those_of_the_evaluation_in_either_seat(self):
        for seat, opponent in ((0, "self"), (1, "constant"), (0, "adversarial")):
            scored = run.evaluate(opponent=opponent, seat=seat)
            tracks = np.stack([scored.trajectories[n] for n in run.game.state_names], axis=2)
            for track, cost in zip(tracks, scored.plays[f"cost_{seat + 1}"], strict=True):
                states, own = play(run.env(seat, opponent), run.controller(seat), track[0])
                np.testing.assert_allclose(states, track, atol=1e-3)
                np.testing.assert_allclose(own, cost, rtol=1e-2)

    def test_queries_broadcast_and_match_the_evaluation(self):
        starts = np.stack([run.trajectories[n][:, 0] for n in run.game.state_names], axis=1)
        answers = run.query(1, [[0], [9]], np.tile(starts, (4000, 1)))
        self.assertEqual(answers.controls.shape, (2, 24000, 1))
        np.testing.assert_allclose(answers.value[0, -6:], run.plays["predicted_cost_2"], atol=1e-3)
        self.assertTrue((answers.status.T == [emp.Status.OK, emp.Status.PAST_HORIZON]).all())
        self.assertEqual(run.query(0, 0, [np.nan] * 4).status, emp.Status.INVALID)

    def test_the_environment_is_sound_and_can_be_copied(self):
        check_env(run.env(), skip_render_check=True)
        controller = run.controller()
        controller.act(0, [16, 19, 16, 19])
        copy = pickle.loads(pickle.dumps(controller))
        later = (0.02, [16.38, 19, 16.38, 19])
        np.testing.assert_array_equal(copy.act(*later).controls, controller.act(*later).controls)

    def test_solve_takes_arrays(self):
        solved = emp.solve("case1", starts=[[15, 18, 20, 25]], out=work / "solved")
        self.assertEqual(list(solved.solutions["status"]), ["converged"])
        self.assertEqual(solved.trajectories["d_2"][0, 0], 20)

    def test_a_filter_changes_only_what_is_unsafe(self):
        settings = {"training.steps": 1000, "evaluation.ground_truth": False}
        guard = emp.train("air3d", out=work / "air3d", **settings).filter()
        self.assertEqual(guard.apply(0, [-0.9, 0, 3], [0.5]).controls, [0.5])
        self.assertEqual(guard.apply(0, [0.5, 0.1, 3.14], [0.5]).controls, [-3])
        self.assertLess(guard.safety_value(0, [0.3, 0, 3.14]), 0)

    def test_errors_carry_the_apps_messages(self):
        with self.assertRaisesRegex(emp.InputError, "Did you mean 'training.steps'"):
            emp.train("case1", training={"stepz": 1})
        with self.assertRaisesRegex(emp.InputError, "d_1"):
            run.query(0, 0, [1, 2, 3])
        with self.assertRaisesRegex(emp.InputError, "model.pt"):
            emp.load(work)
        with self.assertRaisesRegex(emp.InputError, "reach"):
            run.filter()

    def test_an_interrupt_stops_the_training_and_keeps_its_checkpoint(self):
        def interrupt():
            while not (work / "long" / "checkpoint.pt").exists():
                time.sleep(0.05)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt) as caught:
            emp.train("case1", out=work / "long", checkpoint_seconds=0.1)
        self.assertIn("--resume", caught.exception.__notes__[0])

    def test_libtorch_stays_out_of_this_process(self):
        run.query(0, 0, [16, 19, 16, 19])
        self.assertNotIn("torch", Path("/proc/self/maps").read_text())
