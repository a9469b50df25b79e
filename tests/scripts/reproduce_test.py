"""scripts/reproduce, as users call it. scripts/check_reproduce runs these tests."""

import json
import os
import shutil
import signal
import statistics
import subprocess
import time

from browser import Browser
from sweeps import APPS, ROOT, SWEEP, SweepTest


class Reproduce(SweepTest):
    def test_quick_fills_every_table_of_both_papers(self):
        self.reproduce("--quick")
        shipped = list((ROOT / "configs/experiments").glob("[0-9]*.yaml"))
        for suffix in (".md", ".tex", ".runs.csv"):
            self.assertEqual(len(list(self.out.glob(f"tables/*{suffix}"))), len(shipped))
        value = self.table("errors.csv")[0]
        self.assertEqual((value["figure"], value["paper"]), ("Value MAE", "2.914"))
        self.assertGreater(float(value["mean"]), 0)
        self.assertLess(float(self.table("toy.csv")[-2]["mean"]), 0.02)
        self.assertIn("is not established", (self.out / "results.md").read_text())
        self.check_the_full_page(len(shipped))

    def check_the_full_page(self, experiments):
        self.assertLess((self.out / "index.html").stat().st_size, 500_000)
        with Browser() as browser:
            browser.open(self.out / "index.html")
            self.assertRegex(browser.text("h1 + .verdict"), r"^Verdicts of \d+ runs")
            self.assertEqual(browser.count("#contents a"), experiments)
            self.assertLess(browser.evaluate("document.body.scrollHeight"), 2000)
            self.assertGreater(browser.count("details details:has(figure)"), 100)
            for number in range(1, experiments + 1):
                section = f"#experiment-{number}"
                browser.click(f'a[href="{section}"]')
                self.assertTrue(browser.evaluate(f"document.querySelector('{section}').open"))
                self.assertRegex(browser.text(section), "[Pp]aper")
                # The bars, and every picture of the last row.
                last = f"{section} > details:last-of-type"
                browser.click(f"{last} > summary")
                figures = f"{section} > .card figure, {last} figure"
                for index in range(browser.count(figures)):
                    figure = f"document.querySelectorAll('{figures}')[{index}]"
                    browser.evaluate(f"{figure}.scrollIntoView()")
                    browser.wait_for(f"{figure}.querySelector('.gtitle')")
                    self.assertEqual(browser.unlabelled(f"[{figure}]"), [])
            self.assertIn("paper: no number", browser.text("#experiment-1"))
            self.assertIn("gives no number for this table", browser.text("#experiment-4"))

    def test_the_paper_profile_resolves(self):
        messages = self.reproduce("loss_weights", "--profile=paper", "--tables-only", status=1)
        self.assertIn("36 runs have not finished", messages)
        self.assertEqual(
            sum("boundary: 45000" in p.read_text() for p in self.out.glob("inputs/*")), 1
        )

    def test_the_seeds_can_be_limited(self):
        messages = self.reproduce("comparison", "ilq", "--seeds=2", "--tables-only", status=1)
        self.assertIn(f"{12 * 2 + 6} runs have not finished", messages)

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

    def test_a_failed_verdict_is_tabled_and_is_no_error(self):
        self.program("emp_check", f'exec "{APPS}/emp_check" "$@"')
        self.program(
            "emp_train",
            f'"{APPS}/emp_train" "$@"; [[ $* =~ --out=([^ ]+) ]]; cd "${{BASH_REMATCH[1]}}"\n'
            """sed -i -z 's/"verdict": {[^}]*}/"verdict": {"status": "failed", """
            """"reasons": ["It is <bad>."]}/' metrics.json; exit 1""",
        )
        self.reproduce("--apps=bin", sweep=SWEEP)
        cell = self.table("sweep.csv")[0]
        self.assertEqual((cell["seeds"], cell["verdicts"], cell["total"]), ("2", "2 failed", "2.0"))
        self.assertEqual([run["verdict"] for run in self.table("sweep.runs.csv")], ["failed"] * 2)
        page = (self.out / "index.html").read_text()
        for words in ('class="verdict failed"', "2 runs: 2 failed", "It is &lt;bad&gt;."):
            self.assertIn(words, page)

    def test_divergence_is_an_error_however_the_sweep_is_tabled(self):
        sweep = """
        config: lady_in_the_lake
        seeds: 2
        set: {saldg: {tolerance: 1e-30, attempts: 1}}
        """
        for options in ((), (), ("--tables-only",)):
            self.assertIn("seed1 diverged", self.reproduce(*options, sweep=sweep, status=1))
        self.assertEqual(self.table("sweep.csv")[0]["verdicts"], "2 diverged")
        self.reproduce(sweep=sweep + "may_diverge: true")

    def copy_of_the_build(self):
        copy = self.folder / "copy"
        for part in ("bin", "lib"):
            ignored = shutil.ignore_patterns("emp_tests", "*.a")
            shutil.copytree(APPS.parent / part, copy / part, ignore=ignored)
        (copy / "share").symlink_to(APPS.parent / "share")
        return copy

    def test_runs_are_made_again_when_any_of_the_code_changes(self):
        copy = self.copy_of_the_build()
        sweep = "config: lady_in_the_lake\nseeds: 1"
        self.reproduce(sweep=sweep)
        self.reproduce("--apps=copy/bin", sweep=sweep)
        self.assertEqual(len(self.finished()), 1)
        for runs, name in enumerate(("libemp.so", "libemp_games.so"), 2):
            with (copy / "lib" / name).open("ab") as library:
                library.write(b"changed")
            self.reproduce("--apps=copy/bin", sweep=sweep)
            self.assertEqual(len(self.finished()), runs, name)

    def test_a_library_of_loss_terms_is_part_of_the_code_and_others_are_not(self):
        def code(number, *link):
            (self.folder / "own.cpp").write_text(f"int own_number = {number};")
            command = [os.environ["EMP_COMPILER"], "-shared", "-fPIC", "own.cpp", "-o", "own.so"]
            subprocess.run([*command, *link], cwd=self.folder, check=True)
            command = [APPS / "emp_check", "--print-config", "--config=case1"]
            env = self.env | {"LD_PRELOAD": "./own.so"}
            return subprocess.check_output(command, cwd=self.folder, env=env).splitlines()[0]

        library = ("-Wl,--no-as-needed", APPS.parent / "lib/libemp.so")
        self.assertEqual(code(1), code(2))
        self.assertEqual(code(1, *library), code(1, *library))
        self.assertNotEqual(code(1, *library), code(2, *library))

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
            "may_diverge: perhaps": "true or false",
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
