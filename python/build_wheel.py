"""What `pip install .` builds with: the package, and the C++ apps with every library that they load.

It needs no package of its own, so a cluster that reaches only conda-forge can build the wheel.
"""

import base64
import hashlib
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TAG = "py3-none-linux_x86_64"
METADATA = """Metadata-Version: 2.4
Name: emp
Version: {version}
Summary: Learned controllers for differential games with state constraints
License-Expression: MIT
Requires-Python: >=3.11
Requires-Dist: numpy>=1.24
Provides-Extra: gymnasium
Requires-Dist: gymnasium>=1; extra == "gymnasium"
"""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version = re.findall(r"project\(emp VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    name, info = f"emp-{version}-{TAG}.whl", f"emp-{version}.dist-info"
    with tempfile.TemporaryDirectory() as work:
        tree = Path(work)
        shutil.copytree(ROOT / "python/emp", tree / "emp", ignore=shutil.ignore_patterns("*.pyc"))
        install = [f"{ROOT}/scripts/install", "--with-libraries", f"{tree}/emp/native"]
        subprocess.run(install, check=True)
        (tree / info).mkdir()
        (tree / info / "METADATA").write_text(METADATA.format(version=version))
        (tree / info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {TAG}\n"
        )
        with zipfile.ZipFile(Path(wheel_directory) / name, "w", zipfile.ZIP_DEFLATED, True, 1) as z:
            record = ""
            for file in sorted(path for path in tree.rglob("*") if path.is_file()):
                z.write(file, file.relative_to(tree))
                digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
                hashed = f"sha256={digest.decode().rstrip('=')}"
                record += f"{file.relative_to(tree)},{hashed},{file.stat().st_size}\n"
            z.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")
    return name
