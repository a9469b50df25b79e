"""Runs scripts/reproduce as a user would, in a folder of the test's own."""

import csv
import os
import subprocess
import tempfile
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


class SweepTest(unittest.TestCase):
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
