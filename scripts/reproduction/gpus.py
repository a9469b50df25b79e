"""The GPUs of this machine that a run can use, as CUDA_VISIBLE_DEVICES names them."""

import itertools
import os
import re
import shutil
import subprocess


def nvidia_smi(*options: str) -> str:
    result = subprocess.run(["nvidia-smi", *options], capture_output=True, text=True, check=False)
    return result.stdout if result.returncode == 0 else ""


def visible_gpus() -> list[str]:
    if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        # CUDA ignores all from the first name that is no device's, such as -1.
        names = (name.strip() for name in chosen.split(","))
        return list(itertools.takewhile(re.compile(r"\d+|(GPU|MIG)-.+").fullmatch, names))
    if not shutil.which("nvidia-smi"):
        return []
    # A card in MIG mode runs nothing itself, even if it has no instances. Its instances do.
    modes = nvidia_smi("--query-gpu=uuid,mig.mode.current", "--format=csv,noheader")
    divided = re.findall(r"(\S+), *Enabled", modes)
    return [
        name for name in re.findall(r"\(UUID: ([^)]+)\)", nvidia_smi("-L")) if name not in divided
    ]
