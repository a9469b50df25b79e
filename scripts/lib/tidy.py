"""Runs clang-tidy on the units that hold the given sources, but for those that passed as they are.

Usage: tidy.py CLANG_TIDY CACHE BUILD[:BUILD...] SOURCE...
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Unit:
    file: Path
    build: Path
    command: str


def compiled_like(unit: Unit, source: Path) -> Unit:
    words = [*shlex.split(unit.command)[:-1], str(source)]
    return Unit(source, unit.build, shlex.join(words))


def units_by_source(builds: list[Path]) -> dict[Path, Unit]:
    """The unit that compiles each source, in the first build that has one."""
    units: dict[Path, Unit] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            file = Path(entry["file"])
            is_unity = file.parent.name == "Unity"
            sources = re.findall(r'#include "(.*)"', file.read_text()) if is_unity else [file]
            for source in sources:
                units.setdefault(Path(source).resolve(), Unit(file, build, entry["command"]))
    return units


def fingerprint(unit: Unit, tidy: str) -> str | None:
    """A hash of all that the verdict depends on. The tools' and libraries' paths name their pins."""
    words = shlex.split(unit.command)
    output = words.index("-o")
    words[output : output + 2] = ["-MM"]
    listing = subprocess.run(words, cwd=unit.build, capture_output=True, check=False)
    if listing.returncode != 0:
        return None
    inputs = shlex.split(listing.stdout.decode().replace("\\\n", " "))[1:]
    texts = [(unit.build / name).read_text() for name in [str(ROOT / ".clang-tidy"), *inputs]]
    whole = "\0".join([tidy, unit.command, *texts]).replace(str(ROOT), "")
    return hashlib.sha256(whole.encode()).hexdigest()


def passes(unit: Unit, tidy: str, cache: Path) -> bool:
    key = fingerprint(unit, tidy)
    if key and (cache / key).exists():
        return True
    with TemporaryDirectory() as folder:
        entry = {"directory": str(unit.build), "file": str(unit.file), "command": unit.command}
        Path(folder, "compile_commands.json").write_text(json.dumps([entry]))
        result = subprocess.run(
            [tidy, "-p", folder, "--quiet", unit.file], capture_output=True, text=True, check=False
        )
    if result.returncode != 0:
        print(result.stdout, result.stderr, sep="", end="", flush=True)
    elif key:
        (cache / key).touch()
    return result.returncode == 0


def main() -> int:
    tidy, cache = sys.argv[1], Path(sys.argv[2])
    builds = [Path(build) for build in sys.argv[3].split(":")]
    cache.mkdir(parents=True, exist_ok=True)
    known = units_by_source(builds)
    sources = [Path(source).resolve() for source in sys.argv[4:]]
    # The examples and the fuzzer are in no unit. The tests' flags have all that they need.
    tests = known[ROOT / "tests/support/support.cpp"]
    units = dict.fromkeys(known.get(source) or compiled_like(tests, source) for source in sources)
    jobs = int(os.environ.get("EMP_BUILD_JOBS") or len(os.sched_getaffinity(0)))
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = list(pool.map(lambda unit: passes(unit, tidy, cache), units))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
