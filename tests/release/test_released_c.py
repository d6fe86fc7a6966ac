"""C programs of a release: as they were built then, and built again today."""

import os
import re
import shlex

import pytest

COMPILER = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", "-Werror"]

# The library lends these one at a time, so they may gain fields, as may options.
LENT_STRUCTS = {"dynshape_rule", "dynshape_finding", "dynshape_change", "dynshape_term"}


@pytest.fixture
def headers(release):
    text = "".join(path.read_text() for path in sorted(release.glob("include/dynshape/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)


def prototypes(headers):
    return re.findall(r"^DYNSHAPE_API ([^;]*;)", headers, flags=re.MULTILINE)


def layout(headers):
    """Expressions for all that a compiler takes from the headers and leaves in a program."""
    yield from re.findall(r"(DYNSHAPE_\w+) = \d", headers)
    yield from re.findall(r"#define (DYNSHAPE_\w+) \(", headers)
    yield from (f"sizeof({name})" for name in re.findall(r"typedef enum (\w+)", headers))
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", headers, flags=re.DOTALL):
        if name not in LENT_STRUCTS and not name.endswith("_options"):
            yield f"sizeof({name})"
        for kind, field in re.findall(r"\s*([^;]*?)(\w+);", body):
            yield f"offsetof({name}, {field})"
            yield f"_Generic(&(({name} *)0)->{field}, {kind} *: 1, default: 0)"


@pytest.mark.parametrize("built", ["then", "today"])
def test_the_program_prints_the_same(release, repository, build, run, expect, built):
    include = (release if built == "then" else repository) / "include"
    library = build / "libdynshape.so.0"
    source = release / "program.c"
    run(*COMPILER, "-Wall", f"-I{include}", source, library, f"-Wl,-rpath,{build}", "-o", "program")
    expect("program.c", run("./program").stdout.splitlines())


def test_the_program_calls_every_function(release, headers):
    functions = {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes(headers)}
    assert functions == set(re.findall(r"(dynshape_\w+)\(", (release / "program.c").read_text()))


def test_functions_keep_their_types(repository, headers, run, tmp_path):
    """C refuses a second declaration that differs from the first."""
    source = ["#include <dynshape/dynshape.h>", *prototypes(headers), ""]
    (tmp_path / "again.c").write_text("\n".join(source))
    run(*COMPILER, f"-I{repository}/include", "-fsyntax-only", "again.c")


def test_constants_and_structs_keep_their_layout(release, repository, headers, run, tmp_path):
    source = ["#include <dynshape/dynshape.h>", "#include <stdio.h>", "int main(void) {"]
    source += [f'printf("{item} %lld\\n", (long long){item});' for item in layout(headers)]
    (tmp_path / "layout.c").write_text("\n".join([*source, "}\n"]))

    def layout_under(root):
        run(*COMPILER, f"-I{root}/include", "layout.c", "-o", "layout")
        return run("./layout").stdout.splitlines()

    released = layout_under(release)
    assert "DYNSHAPE_INVALID 1" in released
    assert "offsetof(dynshape_range, max) 8" in released
    assert layout_under(repository) == released
