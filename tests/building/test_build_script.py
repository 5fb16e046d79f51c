"""build.sh on a bare machine, with stand-ins for micromamba, CMake and nvidia-smi."""

import re
import shutil
import subprocess

import pytest

TOOLS = "awk bash cat chmod curl dirname env mkdir mv nproc realpath rm sed tac touch uname"

# Its environments hold the file that they were made from, and a cmake that writes only a cache.
MICROMAMBA = r"""#!/usr/bin/env bash
[[ "$1 $2 $3 $5" == "env create --prefix --file" ]] || exit 1
mkdir -p "$4/bin"
cat "$6" >"$4/wanted.yml"
cat >"$4/bin/cmake" <<'END'
#!/usr/bin/env bash
[[ $1 == -S && ! -f $4/CMakeCache.txt ]] || exit 0
mkdir -p "$4"
[[ $* == *-DPATHSWEEP_CUDA=ON* ]] && cuda=ON || cuda=OFF
printf 'CMAKE_CXX_COMPILER:FILEPATH=%s\nPATHSWEEP_CUDA:BOOL=%s\n' "$CXX" $cuda >"$4/CMakeCache.txt"
END
chmod +x "$4/bin/cmake"
"""


class Machine:
    def __init__(self, root, folder):
        self.script = root / "build.sh"
        self.folder = folder
        self.download = folder / "download"
        self.download.write_text(MICROMAMBA)
        (folder / "bin").mkdir()
        for tool in TOOLS.split():
            (folder / "bin" / tool).symlink_to(shutil.which(tool))

    def add_gpu(self, capability_and_driver):
        tool = self.folder / "bin/nvidia-smi"
        tool.write_text(f"#!/usr/bin/env bash\necho '{capability_and_driver}'\n")
        tool.chmod(0o755)

    def build(self, status=0, **variables):
        variables |= {
            "PATH": self.folder / "bin",
            "PATHSWEEP_DEPS": self.folder / "deps",
            "PATHSWEEP_BUILD": self.folder / "build",
            "PATHSWEEP_MICROMAMBA_URL": self.download,
        }
        result = subprocess.run([self.script], env=variables, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result.stderr

    def built_for_cuda(self):
        cache = (self.folder / "build/CMakeCache.txt").read_text()
        cuda = "PATHSWEEP_CUDA:BOOL=ON" in cache
        toolchain = self.folder / "deps" / ("toolchain-cuda" if cuda else "toolchain")
        assert f"{toolchain}/bin/g++" in cache
        (libtorch,) = re.findall(r"- libtorch.*", (toolchain / "wanted.yml").read_text())
        assert ("=cuda" in libtorch) == cuda
        return cuda


@pytest.fixture
def machine(root, tmp_path):
    return Machine(root, tmp_path)


def test_micromamba_is_fetched_and_used_once(machine):
    assert f"Fetching micromamba from file://{machine.download}" in machine.build()
    assert not machine.built_for_cuda()
    assert machine.build() == ""


def test_a_failed_fetch_says_what_to_do_and_can_be_repeated(machine):
    machine.download.unlink()
    message = machine.build(status=1)
    assert f"cannot fetch micromamba from file://{machine.download}" in message
    assert "set PATHSWEEP_MICROMAMBA_URL" in message
    machine.download.write_text(MICROMAMBA)
    machine.build()


@pytest.mark.parametrize(
    "gpu, cuda", [("9.0, 580.65.06", True), ("7.0, 580.65.06", False), ("9.0, 550.54.15", False)]
)
def test_a_gpu_that_cuda_supports_means_a_cuda_build(machine, gpu, cuda):
    machine.add_gpu(gpu)
    assert ("too old" in machine.build()) != cuda
    assert machine.built_for_cuda() == cuda


def test_a_cuda_build_lasts_until_it_is_switched_off(machine):
    machine.build()
    machine.build(PATHSWEEP_CUDA="ON")
    machine.build()
    assert machine.built_for_cuda()
    machine.add_gpu("9.0, 580.65.06")
    machine.build(PATHSWEEP_CUDA="OFF")
    assert not machine.built_for_cuda()
    assert "set it to ON or OFF" in machine.build(status=2, PATHSWEEP_CUDA="yes")
