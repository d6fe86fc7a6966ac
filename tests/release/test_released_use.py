"""The command lines, rules, specs and Python calls of a release."""

import json
import re
import sys

import pytest


def outcome(process):
    """The rules are the keys of an object, since a later release may add warnings."""
    rules = re.findall(r"(error|warning)\[([a-z-]+)\]", process.stdout + process.stderr)
    return {"exit": process.returncode, "rules": {rule: severity for severity, rule in rules}}


def documents(text):
    """One JSON document, or one on each line."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return {str(i): json.loads(line) for i, line in enumerate(text.splitlines(), 1)} or None


@pytest.mark.lines("commands.txt")
def test_command_line(line, run, expect):
    kept, script = line.split(": ", 1)
    process = run("sh", "-c", script, status=None)
    read = {"text": str, "json": documents, "exit": lambda _: None}[kept]
    expect(line, {**outcome(process), "output": read(process.stdout)})


def test_help_lists_every_flag(run, expect):
    flags = {}
    for command in re.findall(r"^  ([a-z]+)  ", run("dynshape", "--help").stdout, re.MULTILINE):
        text = run("dynshape", command, "--help").stdout
        options = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", text, re.MULTILINE)
        flags[f"dynshape {command}"] = {flag: True for pair in options for flag in pair if flag}
    expect("flags", flags)


def test_the_command_lines_use_every_flag(release, recordings):
    lines = (release / "commands.txt").read_text()
    for command, flags in recordings[release]["flags"].items():
        used = " ".join(re.findall(rf"{command} [^|&\n]*", lines))
        assert set(flags) <= {*re.split("[ =]", used), "-h", "--help", "--output"}, command


@pytest.mark.lines("rules.jsonl")
def test_rule_examples(line, run, expect, tmp_path):
    rule = json.loads(line)
    (tmp_path / "spec.json").write_text(rule.get("spec", ""), "utf-8")
    outcomes = []
    # A release may add optional keys, and the recorded example of an unknown one has become one.
    bad = rule["bad"].replace('"opt"', '"step"') if rule["name"] == "unknown-key" else rule["bad"]
    for example in bad, rule["good"]:
        (tmp_path / "example").write_text(example, "utf-8")
        outcomes.append(outcome(run("sh", "-c", f"dynshape {rule['command']}", status=None)))
    assert outcomes[0]["rules"].get(rule["name"]) == rule["severity"]
    assert rule["name"] not in outcomes[1]["rules"]
    expect(rule["name"], [each["exit"] for each in outcomes])


@pytest.mark.lines("specs.jsonl")
def test_spec_opens_whole(line, run, expect, tmp_path, request):
    (tmp_path / "accepted.json").write_text(line, "utf-8")
    run("dynshape", "lint", "accepted.json")
    canonical = run("dynshape", "fmt", "accepted.json").stdout
    expect(request.node.callspec.id, canonical)
    (tmp_path / "written.json").write_text(canonical, "utf-8")
    assert run("dynshape", "fmt", "written.json").stdout == canonical


def test_python_calls(release, run, expect):
    expect("calls.py", documents(run(sys.executable, release / "calls.py").stdout))
