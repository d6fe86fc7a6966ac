"""Builds the wheel and the source archive (PEP 517), with Make doing the real work.

It needs no build dependency, so `pip install` works with no package index.
"""

import base64
import hashlib
import io
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SUMMARY = "Verify an exported model against its dynamic-shape spec; dump, load and validate specs"
EXECUTABLE_MODE = 0o100755
PLAIN_MODE = 0o100644


def version() -> str:
    header = (PROJECT / "include/dynshape/common.h").read_text(encoding="utf-8")
    return str(re.findall(r'DYNSHAPE_VERSION "(.+)"', header)[0])


def metadata() -> bytes:
    return (
        f"Metadata-Version: 2.1\nName: dynshape\nVersion: {version()}\nSummary: {SUMMARY}\n"
        "License: MIT\nRequires-Python: >=3.10\nDescription-Content-Type: text/markdown\n\n"
    ).encode() + (PROJECT / "README.md").read_bytes()


def make(build: str, goal: str) -> None:
    """Runs apart from any make that called pip, whose variables are not meant for this build."""
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    environment.setdefault("CFLAGS", "-O2")
    command = ["make", f"-j{os.cpu_count() or 1}", f"BUILD={build}", goal]
    subprocess.run(command, cwd=PROJECT, env=environment, check=True)


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    stem = f"dynshape-{version()}"
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    package = PROJECT / "python/dynshape"
    files = {
        f"dynshape/{path.name}": path.read_bytes()
        for path in sorted(package.iterdir())
        if path.is_file()
    }
    for path in sorted((PROJECT / "schema").glob("*.json")):
        files[f"dynshape/schema/{path.name}"] = path.read_bytes()
    # The command is the C program itself, so that it starts with no Python in the way.
    command = f"{stem}.data/scripts/dynshape"
    with tempfile.TemporaryDirectory() as build:
        make(build, "all")
        files["dynshape/libdynshape.so"] = Path(build, "libdynshape.so").read_bytes()
        files[command] = Path(build, "dynshape").read_bytes()

    info = f"{stem}.dist-info"
    files[f"{info}/LICENSE"] = (PROJECT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: dynshape\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(record_line(*entry) for entry in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel_name = f"{stem}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (EXECUTABLE_MODE if name == command else PLAIN_MODE) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The archive of `make dist`, with the metadata that Python's tools look for."""
    stem = f"dynshape-{version()}"
    name = f"{stem}.tar.gz"
    with tempfile.TemporaryDirectory() as build:
        make(build, "dist")
        with (
            tarfile.open(Path(build, name)) as source,
            tarfile.open(Path(sdist_directory, name), "w:gz") as target,
        ):
            for member in source:
                target.addfile(member, source.extractfile(member) if member.isfile() else None)
            entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
            entry.size = len(metadata())
            target.addfile(entry, io.BytesIO(metadata()))
    return name
