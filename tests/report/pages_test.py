"""The apps' reports in Chromium, from file://. scripts/check_reproduce runs these tests."""

import csv
import json
import math
import os
import subprocess
import tempfile
import time
import unittest
import urllib.parse
from pathlib import Path

from browser import Browser

APPS = Path(os.environ["EMP_APPS"])

# The learning rate wrecks the networks, so that the refinement's cycles are undone.
TRAINING = (
    "emp_train --config=case1 --set=training.steps=300 --set=training.validation_starts=32 "
    "--set=evaluation.starts=8 --set=refinement.cycles=2 --set=refinement.steps=30 "
    "--set=refinement.correction_steps=4 --set=refinement.learning_rate=0.3"
)
COMMANDS = {
    "run": TRAINING,
    "road": "emp_solve --config=case2 --set=evaluation.starts=3",
    "drones": "emp_solve --config=case3 --set=evaluation.starts=3",
    "lake": "saldg_train --config=lady_in_the_lake",
    "safe": "emp_solve --config=toy --solver=levelset --set=evaluation.starts=3 "
    "--set=levelset.equation=safety --set=levelset.points.x=26 "
    "--set=game.starts.x_1=[-1.6,-1.5] --set=game.starts.x_2=[1.5,1.6]",
    "comparison": "emp_report run road lake",
}


def titled(start):
    return f"""[...document.querySelectorAll("figure")]
        .find(figure => figure.layout.title.text.startsWith({start!r}))"""


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for name, command in COMMANDS.items():
            app, *options = command.split()
            command = [APPS / app, *options, f"--out={name}", "--threads=1"]
            result = subprocess.run(command, cwd=cls.folder, capture_output=True, check=False)
            # Such brief runs may have the verdict 'failed'.
            assert (cls.folder / name / "report.html").exists(), result.stderr

    def setUp(self):
        self.browser = self.enterContext(Browser())
        self.evaluate = self.browser.evaluate

    def open(self, name, width=1280):
        self.browser.open(self.folder / name / "report.html", width)

    def rows(self, file):
        with (self.folder / file).open() as table:
            return list(csv.DictReader(table))

    def test_the_browser_reports_errors_and_rejected_promises(self):
        for script in ("console.error('x')", "Promise.reject(1)", "throw 1"):
            self.evaluate(
                f"new Promise(done => {{ setTimeout(() => {{ {script} }}); setTimeout(done, 200) }})"
            )
            self.assertEqual(len(self.browser.errors), 1, script)
            self.browser.errors.clear()

    def test_every_page_leads_with_its_verdict_and_labels_its_figures(self):
        for name in COMMANDS:
            for width in (1280, 800):
                with self.subTest(name=name, width=width):
                    self.open(name, width)
                    self.assertRegex(self.browser.text("h1 + .verdict"), "^Verdict: ")
                    self.assertGreater(self.browser.count("figure"), 0)
                    self.assertEqual(self.browser.count("figure:not(:has(.gtitle))"), 0)
                    self.assertEqual(self.browser.unlabelled(), [])
                    self.assertLessEqual(
                        self.evaluate("document.documentElement.scrollWidth"), width
                    )

    def test_a_run_shows_its_own_verdict_and_saves_figures_with_their_labels(self):
        self.open("run")
        verdict = json.loads((self.folder / "run/metrics.json").read_text())["verdict"]
        for words in (f"Verdict: {verdict['status']}", *verdict["reasons"], *verdict["advice"]):
            self.assertIn(words, self.browser.text(".verdict"))
        saved = self.evaluate(f"""Plotly.toImage({titled("Player 2's")}, {{format: "svg"}})""")
        for words in ("<svg", ">d_1<", ">d_2<", "cost to come", "v_1=21.5, v_2=21.5"):
            self.assertIn(words, urllib.parse.unquote(saved))

    def test_losses_have_their_own_colours_and_undone_cycles_are_no_progress(self):
        self.open("run")
        undone = [int(r["step"]) for r in self.rows("run/log.csv") if r["stage"] == "cycle_undone"]
        self.assertEqual(len(undone), 2)
        losses = self.evaluate(f"{titled('Losses')}.data")
        self.assertEqual(len({loss["line"]["color"] for loss in losses}), len(losses))
        self.assertEqual(max(step for loss in losses for step in loss["x"]), 300)
        kept, tried = self.evaluate(f"{titled('Validation cost')}.data")
        self.assertEqual(tried["x"], undone)
        self.assertEqual(kept["y"][-3:], [kept["y"][kept["x"].index(300)]] * 3)

    def test_the_replay_plays_pauses_and_can_be_interrupted(self):
        self.open("run")
        play, readout = ".controls button", ".controls output"
        cars = f"{titled('The crossing').replace('figure")', '.replay figure")')}.data"
        dots = f"{cars}.filter(t => t.marker?.size === 11).map(t => [t.x[0], t.y[0]])"
        start = self.evaluate(dots)
        self.assertEqual(len(start), 2)
        self.assertRegex(self.browser.text(readout), r"^time 0, gap to 'collision' \d")

        self.browser.click(play)
        self.assertEqual(self.browser.text(play), "Pause")
        self.browser.wait_for("document.querySelector('.controls input').valueAsNumber > 0")
        self.browser.click(play)
        paused = self.browser.text(readout), self.evaluate(dots)
        time.sleep(0.3)
        self.assertEqual((self.browser.text(readout), self.evaluate(dots)), paused)
        self.assertEqual(self.browser.text(play), "Play")
        self.assertGreater(paused[1][0][0], start[0][0])
        self.assertGreater(paused[1][1][1], start[1][1])

        self.browser.click(play)
        self.browser.click(".controls input")
        self.assertEqual(self.browser.text(play), "Play")
        self.assertRegex(self.browser.text(readout), r"^time 1\.[45]")
        self.browser.click(play)
        self.browser.wait_for("document.querySelector('.controls button').innerText === 'Play'")
        self.assertRegex(self.browser.text(readout), "^time 3,")

    def test_the_closest_approach_is_the_scored_one_and_is_drawn_to_scale(self):
        for name, distance in (("road", 1.5), ("drones", 0.9)):
            with self.subTest(name):
                self.open(name)
                worst = min(self.rows(f"{name}/solutions.csv"), key=lambda r: float(r["min_gap"]))
                self.assertIn(f"from start {worst['start']}", self.browser.text("nav"))
                self.browser.click(".controls button + button")
                self.assertIn("This is the closest approach", self.browser.text("output"))
                shown = float(self.browser.text("output").split()[5].rstrip("."))
                gap = float(worst["min_gap"])
                self.assertEqual(shown, float(f"{gap:.3g}"))

                near = titled("Close-up")
                traces = self.evaluate(f"{near}.data")
                centres = [(t["x"][0], t["y"][0]) for t in traces if t["mode"] == "markers"][:2]
                self.assertAlmostEqual(math.dist(*centres), distance + gap, delta=0.002)
                outline = next(t["x"][:-1] for t in traces if "fill" in t)
                self.assertAlmostEqual(max(outline) - min(outline), distance)
                x, y = self.evaluate(f"['xaxis', 'yaxis'].map(a => {near}._fullLayout[a]._m)")
                self.assertAlmostEqual(abs(x / y), 1, 3)

    def test_a_slice_that_is_all_safe_has_no_colour_of_danger(self):
        self.open("safe")
        figure = titled("Worst constraint")
        self.assertIn("None of this slice is unsafe", self.evaluate(f"{figure}.textContent"))
        (trace,) = self.evaluate(f"{figure}.data")
        self.assertEqual(trace["zmin"], -trace["zmax"])
