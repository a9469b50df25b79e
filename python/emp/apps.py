"""Calls of the C++ apps."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

PathLike = str | os.PathLike[str]
BAD_INPUT = 2


class AppError(RuntimeError):
    """An app stopped before it had a result."""


class InputError(AppError, ValueError):
    """A config, a game, a file or an argument is at fault."""


def as_settings(settings: Mapping[str, Any]) -> Iterator[str]:
    """Keys may be dotted, and values may be dictionaries, since JSON is YAML too."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else os.fspath(value)

    for key, value in settings.items():
        yield f"--set={key}={json.dumps(value, default=plain, ensure_ascii=False)}"


def as_options(**options: Any) -> Iterator[str]:
    return (f"--{name}={value}" for name, value in options.items() if value is not None)


def call(app: str, *arguments: str, verbose: bool = False) -> str:
    """Returns what the app printed. Its warnings, and with `verbose` its progress, go to stderr."""
    folder = Path(os.environ.get("EMP_APPS", Path(__file__).parent / "native" / "bin"))
    command = [str(folder / app), *arguments, *([] if verbose else ["--quiet"])]
    # In a session of its own, the app gets one signal for each Ctrl-C, in a notebook too.
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        ) as process,
    ):
        try:
            error = relay_until_error(app, process)
        except BaseException as interruption:
            process.send_signal(signal.SIGINT)
            if advice := relay_until_error(app, process):
                interruption.add_note(advice)
            raise
        output.seek(0)
        printed = output.read()
    if process.returncode == BAD_INPUT:
        raise InputError(error)
    # A failed verdict exits with 1 too, but it has written its results.
    if process.returncode != 0 and not printed.startswith("Verdict"):
        raise AppError(error or f"{app} ended with status {process.returncode}")
    return printed


def relay_until_error(app: str, process: "subprocess.Popen[str]") -> str:
    """Passes the app's messages on until it ends, and returns its error."""
    assert process.stderr is not None
    error = ""
    for line in process.stderr:
        if error or not line.startswith(f"{app}: ") or line.startswith(f"{app}: error: "):
            error += line.removeprefix(f"{app}: error: ")
        else:
            sys.stderr.write(line)
    process.wait()
    return error.strip()


def folder_in(printed: str) -> Path:
    found = re.search(r"^Results are in (.*)$|^(.*) is finished, so there", printed, re.MULTILINE)
    if found is None:
        raise AppError(f"the app named no folder: {printed}")
    return Path(found[1] or found[2]).resolve()
