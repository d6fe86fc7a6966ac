"""SARIF and JUnit reports, read by real parsers.

The SARIF schema is not part of this repository. To validate against it, set SARIF_SCHEMA to the
path of OASIS's sarif-schema-2.1.0.json.
"""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from xml.etree import ElementTree

import jsonschema
import pytest

PRINTABLE_NAMES = [
    "with space.json",
    "100%25 #1?.json",
    "c:a,b.json",
    "<a> & \"b\" 'c'.json",
    "[a](b) {0}.json",
    "modèle 模型 😀.json",
]
OTHER_NAMES = [
    "back\\slash.json",
    "line\nbreak\r\t.json",
    "escape\x1b[31m\x01\x7f.json",
    "noncharacter\ufffe\uffff.json",
    os.fsdecode(b"latin-1 \xe9.json"),
]
NAMES = PRINTABLE_NAMES + OTHER_NAMES
CLEAN = {"dynamic_shapes": None, "dims": {}}
FAULTY = {"dynamic_shapes": {"x": ["batch"]}, "dims": {}}
WARNED = {"dynamic_shapes": None, "dims": {"n": {"min": 1, "max": 2, "derived": []}}}
AWKWARD_KEYS = ["\x01\x1b[0m", "]]><a>&amp;", "\ufffe\uffff", "a\r\nb", '😀"\\', "[a](b)", "{0}}"]
AWKWARD_TEXT = CLEAN | dict.fromkeys(AWKWARD_KEYS, 1)

# A run's files (None for one that cannot be read) and its exit code.
RUNS = {
    "clean": ({"a.json": CLEAN}, 0),
    "warning": ({"a.json": WARNED}, 0),
    "awkward names": (dict.fromkeys(NAMES, FAULTY), 1),
    "awkward text": ({"a.json": AWKWARD_TEXT}, 1),
    "one place": ({"a.json": {"dynamic_shapes": None, "dims": {"n": {}}}}, 1),
    "not JSON": ({"a.json": b"", "b.json": b'{"\xff": \x00}', "c.json": b"{\n"}, 1),
    "unreadable": ({"a <\x01>.json": None, "b.json": FAULTY, "c.json": None}, 2),
}


@pytest.fixture
def report(dynshape, write_json, tmp_path, monkeypatch):
    """Lints one of RUNS and returns the report, which must be UTF-8."""
    monkeypatch.chdir(tmp_path)

    def run(name, report_format):
        files, status = RUNS[name]
        for file, document in files.items():
            if document is not None:
                write_json(file, document)
        return dynshape("lint", "--format", report_format, *files, status=status).stdout

    return run


def sarif_run(text):
    log = json.loads(text)
    assert log["version"] == "2.1.0"
    assert log["$schema"].endswith("sarif-2.1.0.json")
    (run,) = log["runs"]
    return run


def file_of(item):
    uri = item["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"(file://)?([\w/.~-]|%[0-9A-F]{2})+", uri, re.ASCII)
    return os.fsdecode(unquote_to_bytes(urlsplit(uri).path))


@pytest.mark.skipif(
    not os.environ.get("SARIF_SCHEMA"), reason="set SARIF_SCHEMA to sarif-schema-2.1.0.json"
)
@pytest.mark.parametrize("name", RUNS)
def test_sarif_fits_the_schema(report, repository, name):
    schema = json.loads(Path(repository, os.environ["SARIF_SCHEMA"]).read_bytes())
    log = json.loads(report(name, "sarif"))
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())


@pytest.mark.parametrize("name", RUNS)
def test_sarif_agrees_with_the_json_report(report, name):
    run = sarif_run(report(name, "sarif"))
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["invocations"][0]["executionSuccessful"] == (name != "unreadable")
    for result, finding in zip(run["results"], json.loads(report(name, "json")), strict=True):
        region = result["locations"][0]["physicalLocation"]["region"]
        assert result["ruleId"] in rules
        assert (result["ruleId"], result["level"]) == (finding["rule"], finding["severity"])
        assert (region["startLine"], region["startColumn"]) == (finding["line"], finding["column"])
        assert region["endColumn"] >= region["startColumn"] >= 1
        assert region["endLine"] == region["startLine"]
        text = result["message"]["text"]
        assert not re.search("[{}]", text.replace("{{", "").replace("}}", ""))
        if "](" not in text:
            assert text.format().startswith(finding["message"])


def test_sarif_rules_are_within_the_limits_of_github(report):
    for rule in sarif_run(report("clean", "sarif"))["tool"]["driver"]["rules"]:
        for key in ["shortDescription", "fullDescription"]:
            assert 0 < len(rule[key]["text"].format()) <= 1024


@pytest.mark.parametrize("extra", [0, 1])
def test_sarif_holds_no_more_results_than_github_takes(dynshape, write_json, tmp_path, extra):
    for index in range(500):
        write_json(f"{index}.json", {"dynamic_shapes": [[-1] * 50], "dims": {}})
    write_json("last.json", FAULTY if extra else CLEAN)
    process = dynshape("lint", "--format", "sarif", tmp_path, status=1)
    run = sarif_run(process.stdout)
    notes = run["invocations"][0]["toolExecutionNotifications"]
    assert len(run["results"]) == 25000
    assert ["first 25000 of 25001" in note["message"]["text"] for note in notes] == [True] * extra
    assert ("first 25000 of 25001" in process.stderr) == bool(extra)


def test_sarif_of_a_clean_run_has_empty_results(report):
    assert sarif_run(report("clean", "sarif"))["results"] == []


def test_sarif_uris_decode_to_the_file_names(report):
    results = sarif_run(report("awkward names", "sarif"))["results"]
    assert sorted(map(file_of, results)) == sorted(NAMES)


def test_sarif_uri_of_an_absolute_path(dynshape, write_json):
    path = write_json("a b.json", FAULTY)
    (result,) = sarif_run(dynshape("lint", "--format", "sarif", path, status=1).stdout)["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == path.as_uri()


def test_sarif_notes_unreadable_files_and_goes_on(report):
    run = sarif_run(report("unreadable", "sarif"))
    notes = run["invocations"][0]["toolExecutionNotifications"]
    assert [file_of(note) for note in notes] == ["a <\x01>.json", "c.json"]
    assert [file_of(result) for result in run["results"]] == ["b.json"]


@pytest.mark.parametrize("name", RUNS)
def test_junit_parses_and_its_counts_add_up(report, name):
    suites = ElementTree.fromstring(report(name, "junit"))
    assert (suites.tag, len(suites)) == ("testsuites", len(RUNS[name][0]))
    for suite in suites:
        assert int(suite.get("tests")) == len(suite.findall("testcase")) > 0
        assert int(suite.get("failures")) == len(suite.findall("testcase/failure"))
        assert len({case.get("name") for case in suite}) == len(suite)
        assert int(suite.get("errors")) == len(suite.findall("testcase/error"))
    findings = json.loads(report(name, "json"))
    errors = [finding["rule"] for finding in findings if finding["severity"] == "error"]
    assert [failure.get("type") for failure in suites.iter("failure")] == errors


def test_junit_keeps_printable_names_and_tells_the_others_apart(report):
    names = {
        suite.get("name") for suite in ElementTree.fromstring(report("awkward names", "junit"))
    }
    assert names >= set(PRINTABLE_NAMES)
    assert len(names) == len(NAMES)
    assert not re.search(r"[\x00-\x1f\x7f]", "".join(names))


def test_junit_keeps_markup_as_text(report):
    failures = list(ElementTree.fromstring(report("awkward text", "junit")).iter("failure"))
    assert len(failures) == len(AWKWARD_KEYS)
    assert "]]><a>&amp;" in failures[1].get("message")
    assert "]]><a>&amp;" in failures[1].text


def test_junit_marks_unreadable_files_as_errors(report):
    suites = ElementTree.fromstring(report("unreadable", "junit"))
    assert [suite.get("errors") for suite in suites] == ["1", "0", "1"]


def test_junit_fails_a_warning_only_when_strict(dynshape, write_json):
    arguments = ["lint", "--format", "junit", write_json("a.json", WARNED)]
    lenient = ElementTree.fromstring(dynshape(*arguments).stdout)
    strict = ElementTree.fromstring(dynshape(*arguments, "--strict", status=1).stdout)
    assert (lenient[0].get("failures"), strict[0].get("failures")) == ("0", "1")
