"""The build backend: maturin's, with the programs `shisan` and `pbrain-shisan` added to the wheel.

maturin packs either a module or programs, so it makes a wheel of each, and the two are merged. The programs stay
native, since a manager wants a brain that starts at once and is small.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import maturin
from maturin import build_sdist, prepare_metadata_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_wheel", "prepare_metadata_for_build_wheel"]

Settings = Mapping[str, object] | None

PROGRAMS = ["--bindings", "bin", "--manifest-path", "Cargo.toml"]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    return ["ziglang==0.17.1"] if "--zig" in maturin.get_maturin_pep517_args(config_settings) else []


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    arguments = maturin.get_maturin_pep517_args(config_settings)
    with TemporaryDirectory() as scratch:
        unpacked = Path(scratch, "unpacked")
        programs = maturin.build_wheel(scratch, {"maturin.build-args": [*PROGRAMS, *arguments]})
        module = maturin.build_wheel(scratch, {"maturin.build-args": arguments}, metadata_directory)
        # The module comes last, so that its metadata stay.
        for wheel in programs, module:
            _wheel("unpack", Path(scratch, wheel), "--dest", unpacked)
        _wheel("pack", *unpacked.iterdir(), "--dest-dir", wheel_directory)
    # The programs ask more of the system than the module does, so they decide which systems the wheel fits.
    platform = Path(programs).stem.split("-")[-1]
    return _wheel("tags", "--remove", "--platform-tag", platform, Path(wheel_directory, module)).strip()


def _wheel(*arguments: str | Path) -> str:
    return subprocess.check_output([sys.executable, "-m", "wheel", *arguments], text=True)
