"""`make install`, and programs built against what it installs."""

import re
import shlex

import pytest

FLAGS = ("-j2", "CC=clang", "CFLAGS=-O1 -frecord-command-line", "LDFLAGS=-Wl,-z,now")


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


@pytest.fixture(scope="module")
def prefix(run, source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "a prefix"
    run("make", *FLAGS, "install", f"PREFIX={folder}", cwd=source)
    return folder


def test_destdir_stages_every_part_and_uninstall_removes_them(run, source, prefix, tmp_path):
    places = "PREFIX=/opt/x", f"DESTDIR={tmp_path}"
    run("make", *FLAGS, "install", *places, cwd=source)
    staged = files_under(tmp_path / "opt/x")
    assert staged == files_under(prefix)
    assert set(staged) >= {
        "bin/dynshape",
        "include/dynshape/dynshape.h",
        "lib/cmake/dynshape/dynshapeConfig.cmake",
        "lib/cmake/dynshape/dynshapeConfigVersion.cmake",
        "lib/libdynshape.a",
        "lib/libdynshape.so",
        "lib/libdynshape.so.0",
        "share/dynshape/dynshape.schema.json",
        "share/dynshape/project.schema.json",
        "share/man/man1/dynshape.1",
        "share/bash-completion/completions/dynshape.bash",
        "share/zsh/site-functions/_dynshape",
    }
    assert "libdir=/opt/x/lib\n" in (tmp_path / "opt/x/lib/pkgconfig/dynshape.pc").read_text()
    run("make", "uninstall", *places, cwd=source)
    assert files_under(tmp_path) == []
    assert not (tmp_path / "opt/x/lib/cmake/dynshape").exists()


def test_the_compiler_and_its_flags_are_honoured(run, prefix):
    dynamic = run("readelf", "-d", "lib/libdynshape.so", cwd=prefix)
    assert "[libdynshape.so.0]" in dynamic
    assert "NOW" in dynamic
    recorded = run("readelf", "-p", ".GCC.command.line", "bin/dynshape", cwd=prefix)
    assert "clang" in recorded
    assert "-O1" in recorded


@pytest.mark.parametrize(("library", "option"), [("libdynshape.so", "-D"), ("libdynshape.a", "-g")])
def test_only_the_listed_symbols_are_exported(run, repository, prefix, library, option):
    listed = (repository / "tests/install/exported-symbols.txt").read_text().split()
    table = run("nm", option, "--defined-only", library, cwd=prefix / "lib")
    assert sorted(re.findall(r"^\w+ \w (\S+)$", table, re.MULTILINE)) == listed
    assert all(name.startswith("dynshape_") for name in listed)


@pytest.mark.parametrize("linkage", ["shared", "static"])
@pytest.mark.parametrize("compiler", ["gcc -std=c11", "g++ -std=c++11 -x c++"])
def test_a_program_builds_through_pkg_config(run, source, prefix, tmp_path, compiler, linkage):
    def pkg_config(*options):
        search = prefix / "lib/pkgconfig"
        return run("pkg-config", *options, "dynshape", cwd=tmp_path, PKG_CONFIG_PATH=search)

    if linkage == "shared":
        flags = shlex.split(pkg_config("--cflags", "--libs"))
    else:
        flags = shlex.split(pkg_config("--cflags", "--libs", "--static"))
        flags[flags.index("-ldynshape")] = "-l:libdynshape.a"
    strict = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
    program = source / "tests/install/program.c"
    run(*compiler.split(), *strict, program, *flags, "-o", "program", cwd=tmp_path)

    is_shared = "libdynshape.so.0" in run("readelf", "-d", "program", cwd=tmp_path)
    assert is_shared == (linkage == "shared")
    output = run("./program", cwd=tmp_path, LD_LIBRARY_PATH=prefix / "lib")
    assert output.split() == [pkg_config("--modversion").strip(), "2", "2"]


def test_cmake_finds_and_links_a_prefix_that_was_moved(run, source, prefix, tmp_path):
    moved = prefix.rename(tmp_path / "moved here")
    try:
        project = source / "tests/install/cmake"
        run("cmake", "-S", project, "-B", ".", f"-DCMAKE_PREFIX_PATH={moved}", cwd=tmp_path)
        run("cmake", "--build", ".", cwd=tmp_path)
        version = run(moved / "bin/dynshape", "--version", cwd=tmp_path).split()[1]
        for linkage in ["shared", "static"]:
            is_shared = "libdynshape.so.0" in run("readelf", "-d", linkage, cwd=tmp_path)
            assert is_shared == (linkage == "shared")
            assert run(f"./{linkage}", cwd=tmp_path).split() == [version, "2", "2"]
    finally:
        moved.rename(prefix)


@pytest.mark.parametrize(
    ("wanted", "is_found"),
    [
        ("0.1", True),
        ("{};EXACT", True),
        ("0.1...<99", True),
        ("0.0.1;EXACT", False),
        ("0.0.1...<{}", False),
        ("0.999", False),
        ("99", False),
    ],
)
def test_cmake_holds_the_version_to_what_is_wanted(run, source, prefix, tmp_path, wanted, is_found):
    version = run(prefix / "bin/dynshape", "--version", cwd=tmp_path).split()[1]
    command = ["cmake", "-S", source / "tests/install/cmake", f"-DCMAKE_PREFIX_PATH={prefix}"]
    command += ["-B", ".", f"-DWANTED={wanted.format(version)}"]
    if is_found:
        run(*command, cwd=tmp_path)
    else:
        with pytest.raises(AssertionError, match="considered but not accepted"):
            run(*command, cwd=tmp_path)
