"""Builds the wheel, which holds the package and the mrsql binary.

The binary is compiled from the checkout around this folder. A release gives one that is ready in MRSQL_WHEEL_BINARY,
and the tag of its platform in MRSQL_WHEEL_PLATFORM.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent


def version() -> str:
    source = CHECKOUT / "internal" / "build" / "commit.go"
    if not source.exists():
        sys.exit("mrsql is built from its Go source, which is not around this folder: install from a whole clone, or install a wheel")
    [number] = re.findall(r'const Version = "(.+)"', source.read_text(encoding="utf-8"))
    return str(number)


def compile_binary(folder: Path) -> None:
    go = shutil.which("go")
    if go is None:
        sys.exit("building mrsql needs Go on PATH: install Go, or install a wheel of a release")
    # The wheel is tagged for this machine, so the binary must be for it too.
    environment = {**os.environ, "CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
    # A flag of the compiler, even -trimpath, would make Go compile again all that it has cached. Those of the linker do not.
    command = [go, "build", "-ldflags=-s -w", "-o", str(folder), "./cmd/mrsql"]
    if subprocess.call(command, cwd=CHECKOUT, env=environment) != 0:
        sys.exit("Go could not build mrsql, for the reason above")


class BuildWithBinary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        built = Path(self.build_lib, "mrsql").resolve()
        # What an earlier build left, such as another platform's binary, would go into the wheel.
        shutil.rmtree(built, ignore_errors=True)
        super().run()

        package = HERE / "mrsql" if self.editable_mode else built
        folder = package / "bin"
        folder.mkdir(exist_ok=True)
        ready = os.environ.get("MRSQL_WHEEL_BINARY")
        if ready:
            shutil.copy(ready, folder)
        else:
            compile_binary(folder)


class PlatformDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        """The binary ties the package to a platform, as an extension would."""
        return True


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        _, _, platform = super().get_tag()
        return "py3", "none", os.environ.get("MRSQL_WHEEL_PLATFORM", platform)


setup(version=version(), distclass=PlatformDistribution, cmdclass={"build_py": BuildWithBinary, "bdist_wheel": WheelForAnyPython})
