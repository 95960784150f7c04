"""The last release, unpacked from Git to be timed in the same run."""

import compileall
import shutil
import subprocess
from pathlib import Path

from benchmarks.speed.measure import ROOT

COMMIT = "e6dbe81"


def unpack(folder: Path) -> Path:
    """Return the folder to import it from. Both trees are compiled, as an installed one is."""
    archive = folder / "released.tar"
    subprocess.run(["git", "archive", "-o", archive, COMMIT, "src"], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder)
    for tree in (folder, ROOT):
        compileall.compile_dir(tree / "src", quiet=1)
    return folder / "src"
