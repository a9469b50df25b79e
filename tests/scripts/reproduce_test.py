"""scripts/reproduce, as users call it. scripts/check_reproduce runs these tests."""

import csv
import json
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
APPS = Path(os.environ["EMP_APPS"])

SWEEP = """
config: case1
seeds: 2
set:
  training: {steps: 10, validation_starts: 4}
  refinement.enabled: false
  evaluation: {starts: 2, control_period: 0.5}
"""


class Reproduce(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="emp é $x '")))
        self.out = self.folder / "out"
        self.env = dict(os.environ)

    def start(self, *arguments, sweep=None):
        if sweep is not None:
            (self.folder / "sweep.yaml").write_bytes(sweep.encode())
            arguments = ("sweep.yaml", *arguments)
        return subprocess.Popen(
            [ROOT / "scripts/reproduce", f"--apps={APPS}", "--out=out", *arguments],
            cwd=self.folder,
            env=self.env,
            text=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )

    def reproduce(self, *arguments, sweep=None, status=0):
        process = self.start(*arguments, sweep=sweep)
        messages = process.communicate()[1]
        self.assertEqual(process.returncode, status, messages)
        return messages

    def table(self, name):
        with (self.out / "tables" / name).open() as file:
            return list(csv.DictReader(file))

    def finished(self):
        return {path: path.stat().st_mtime_ns for path in self.out.rglob("metrics.json")}

    def program(self, name, script):
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/bash\n{script}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}:{os.environ['PATH']}"

    def test_quick_fills_every_table_of_both_papers(self):
        self.reproduce("--quick")
        shipped = list((ROOT / "configs/experiments").glob("[0-9]*.yaml"))
        for suffix in (".md", ".tex", ".runs.csv"):
            self.assertEqual(len(list(self.out.glob(f"tables/*{suffix}"))), len(shipped))
        value = self.table("errors.csv")[0]
        self.assertEqual((value["figure"], value["paper"]), ("Value MAE", "2.914"))
        self.assertGreater(float(value["mean"]), 0)
        self.assertLess(float(self.table("toy.csv")[-2]["mean"]), 0.02)
        rows = (self.out / "index.html").read_text().split("<details>")[1:]
        self.assertGreater(
            sum(row.partition("</details>")[0].count("<figure") > 0 for row in rows), 100
        )

    def test_the_paper_profile_resolves(self):
        messages = self.reproduce("loss_weights", "--profile=paper", "--tables-only", status=1)
        self.assertIn("36 runs have not finished", messages)
        self.assertEqual(
            sum("boundary: 45000" in p.read_text() for p in self.out.glob("inputs/*")), 1
        )

    def test_a_sweep_has_intervals_and_shares_runs(self):
        self.reproduce(sweep=SWEEP + "vary: {network.width: [32, 64]}")
        values = [
            json.loads((self.out / run["folder"] / "metrics.json").read_text())["value_mae"]
            for run in self.table("sweep.runs.csv")[:2]
        ]
        cell = next(row for row in self.table("sweep.csv") if row["figure"] == "Value MAE")
        self.assertEqual((cell["network.width"], cell["seeds"]), ("32", "2"))
        self.assertAlmostEqual(float(cell["mean"]), statistics.mean(values))
        margin = float(cell["high"]) - float(cell["mean"])
        self.assertAlmostEqual(margin / abs(values[0] - values[1]), 12.706 / 2, 3)

        before = self.finished()
        self.reproduce(sweep="\ufeff" + SWEEP.replace("\n", "\r\n"))  # 64 is the default width.
        self.assertEqual(self.finished(), before)
        self.reproduce(sweep=SWEEP + "evaluate: {noise: 0.5}")
        self.assertEqual(len(self.finished()), len(before) + 2)
        self.assertLessEqual(before.items(), self.finished().items())

    def test_a_measure_has_intervals(self):
        sweep = """
        config: case1
        seeds: 2
        starts: {d_1: [15, 40, 4], v_1: 18, d_2: [15, 40, 4], v_2: 18}
        measure: unsafe_slice
        vary:
          Set:
            solved:
              solver: levelset
              set: {levelset: {equation: safety, constraint: c, points: {d: 12, v: 7}}}
            learned:
              set: {training.steps: 10, refinement.enabled: false, evaluation.ground_truth: false}
        columns: {Differ: slice.differ}
        """
        self.reproduce(sweep=sweep)
        cell = self.table("sweep.csv")[-1]
        self.assertEqual((cell["Set"], cell["seeds"]), ("learned", "2"))
        self.assertLessEqual(float(cell["low"]), float(cell["high"]))

    def test_an_interrupted_sweep_continues(self):
        sweep = SWEEP.replace("steps: 10", "steps: 600").replace("seeds: 2", "seeds: 1")
        process = self.start("--threads=1", sweep=sweep + "  checkpoint_seconds: 0.1")
        while not list(self.out.rglob("checkpoint.pt")) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        self.assertIn("interrupted", process.communicate()[1])
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
        self.reproduce("sweep.yaml")
        self.assertIn("resuming", next(self.out.rglob("seed0.log")).read_text())

    def test_a_failed_run_is_reported_and_the_others_are_kept(self):
        messages = self.reproduce(sweep=SWEEP + "vary: {losses.value: [1, 1e38]}", status=1)
        self.assertIn("not finite", messages)
        self.assertRegex((self.out / "tables/sweep.md").read_text(), r"1e38 +\| 0 of 2")
        self.assertEqual(len(self.finished()), 2)

    def test_slips_are_refused_before_any_run(self):
        for addition, words in {
            "vary: {network.widht: [32]}": "network.width",
            "vary: {network.width: [32, -1]}": "sweep, -1",
            "vary: {network.width: []}": "one or more",
            "vray: {}": "sweep.yaml:8: unknown key 'vray'. Did you mean 'vary'",
            "seeds: 3": "repeated",
            "evaluate: {nosie: 1}": "evaluation.noise",
            "starts: missing.csv": "missing.csv",
            "where: [{is: {profile: fats}, seeds: 1}]": "Did you mean 'fast'",
            "about: &a [*a]": "nested",
        }.items():
            with self.subTest(addition):
                self.assertIn(words, self.reproduce(sweep=SWEEP + addition, status=2))
        self.assertIn("Did you mean 'noise'", self.reproduce("noice", status=2))
        self.assertEqual(self.finished(), {})

    def test_names_stay_text(self):
        name = "=1|<script>_&$x"
        self.reproduce(sweep=SWEEP + f'title: "{name}"\nvary: {{Kind: {{"{name}": {{}}}}}}')
        self.assertEqual(self.table("sweep.csv")[0]["Kind"], "'" + name)
        self.assertNotIn("|<script>", (self.out / "index.html").read_text())
        self.assertIn(r"=1\|\<script\>", (self.out / "tables/sweep.md").read_text())
        self.assertIn(r"\_\&\$x", (self.out / "tables/sweep.tex").read_text())

    def test_each_gpu_has_one_job_at_a_time(self):
        self.program("emp_check", f'exec "{APPS}/emp_check" "$@"')
        self.program(
            "emp_train",
            'mkdir "on$CUDA_VISIBLE_DEVICES" || exit; echo "$CUDA_VISIBLE_DEVICES" >>used\n'
            f'"{APPS}/emp_train" "${{@/--device=*/--device=cpu}}"; rmdir "on$CUDA_VISIBLE_DEVICES"',
        )
        self.env["CUDA_VISIBLE_DEVICES"] = "3,5"
        self.reproduce("--apps=bin", "--device=cuda", sweep=SWEEP.replace("seeds: 2", "seeds: 4"))
        self.assertEqual(set((self.out / "used").read_text().split()), {"3", "5"})

    def test_slurm_gets_an_array_and_then_a_job_for_the_tables(self):
        self.program(
            "sbatch",
            'echo "$*" >>submitted; last=0; [[ $* =~ --array=0-([0-9]+) ]] && last=${BASH_REMATCH[1]}\n'
            'for i in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$i bash "${@: -1}" >&2; done; echo 7',
        )
        self.reproduce("--slurm", "--sbatch=--partition=long", sweep=SWEEP)
        array, tables = (self.folder / "submitted").read_text().splitlines()
        self.assertTrue(re.search("--array=0-1 .*--partition=long", array))
        self.assertIn("--dependency=afterany:7", tables)
        self.assertEqual({row["seeds"] for row in self.table("sweep.csv")}, {"2"})


if __name__ == "__main__":
    unittest.main()
