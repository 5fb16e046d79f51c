"""The cohort that the manual uses is what its script writes."""

import subprocess
import sys


def test_the_shipped_files_are_those_of_the_script(root, tmp_path):
    folder = root / "examples" / "breast-cancer"
    subprocess.run([sys.executable, folder / "invent.py", tmp_path], check=True)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_text() for path in folder.glob("*.csv")}
