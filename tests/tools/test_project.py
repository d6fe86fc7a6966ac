""".dynshape.json: finding it, its settings, faults and guard, and `verify` of all its models."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from jsonschema import Draft202012Validator

DIMS = {"n": {"min": 1, "max": None, "derived": []}, "m": {"min": 1, "max": 4, "derived": []}}
WARNED = json.dumps({"dynamic_shapes": [["n"]], "dims": DIMS})
NULL_MAX, UNUSED = "torch-null-max", "unused-dim"
HOLDS = {"model": "m/unet.onnx", "spec": "m/unet.json"}
FAILS = {"model": "m/unet.onnx", "spec": "m/unet.any_height.json"}
UNDECIDED = {"model": "m/custom.onnx"}
MISSING = {"model": "m/gone.onnx"}


@pytest.fixture
def run(build, repository, tmp_path):
    """Runs the tool in a project that has these settings."""
    (tmp_path / "m").mkdir()
    for name in ["unet.onnx", "unet.json", "unet.any_height.json", "custom.onnx"]:
        shutil.copy(repository / "examples" / name, tmp_path / "m")

    def run_with(settings, *arguments, folder=".", status=0):
        text = settings if isinstance(settings, bytes) else json.dumps(settings).encode()
        (tmp_path / ".dynshape.json").write_bytes(text)
        process = subprocess.run(
            [build / "dynshape", *arguments],
            cwd=tmp_path / folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert process.returncode == status, process.stdout + process.stderr
        return process

    return run_with


@pytest.fixture
def lint(run, tmp_path):
    """The findings on specs that draw two warnings each."""
    for name in ["a.json", "old/a.json", "old/deep/b.json", "new/old/c.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(WARNED)

    def findings(settings, *arguments, **options):
        return json.loads(run(settings, "lint", "--format=json", *arguments, **options).stdout)

    return findings


@pytest.mark.parametrize(
    ("settings", "flags", "rules"),
    [
        ({}, [], {NULL_MAX, UNUSED}),
        ({"ignore": ["torch"]}, [], {UNUSED}),
        ({"select": ["torch"]}, [], {NULL_MAX}),
        ({"select": []}, [], set()),
        ({"ignore": ["torch"]}, ["--isolated"], {NULL_MAX, UNUSED}),
        ({"ignore": ["torch"]}, ["--select=torch"], {NULL_MAX}),
        ({"select": ["torch"]}, ["--select=unused"], {UNUSED}),
        ({"select": ["torch"]}, ["--ignore=torch"], set()),
        ({"ignore": ["torch"]}, ["--ignore=unused"], set()),
        ({"nonsense": 1}, ["--isolated"], {NULL_MAX, UNUSED}),
    ],
)
def test_settings_and_flags(lint, settings, flags, rules):
    assert {each["rule"] for each in lint(settings, "b.json", *flags, folder="old/deep")} == rules


EVERY = {"a.json", "old/a.json", "old/deep/b.json", "new/old/c.json"}
GLOBS = {
    "a.json": {"a.json", "old/a.json"},
    "/a.json": {"a.json"},
    "./a.json": {"a.json"},
    "old": EVERY - {"a.json"},
    "old/": EVERY - {"a.json"},
    "old/*.json": {"old/a.json"},
    "old/**": {"old/a.json", "old/deep/b.json"},
    "old/**/*.json": {"old/a.json", "old/deep/b.json"},
    "**/old/**/[bc].json": {"old/deep/b.json", "new/old/c.json"},
    "ol": set(),
}


@pytest.mark.parametrize("glob", GLOBS)
@pytest.mark.parametrize("start", [".", "..", "absolute", "link"])
def test_globs_start_at_the_file(lint, tmp_path, tmp_path_factory, glob, start):
    link = tmp_path_factory.mktemp("elsewhere") / "link"
    link.symlink_to(tmp_path)
    path = str({"absolute": tmp_path, "link": link}.get(start, start))
    for settings in [{"exclude": [glob]}, {"per-file-ignores": {glob: ["unused", "torch"]}}]:
        findings = lint(settings, path, folder="new" if start == ".." else ".")
        assert {each["file"].removeprefix(f"{path}/") for each in findings} == EVERY - GLOBS[glob]


def test_exclude_yields_to_names_and_flags_but_holds_in_a_hook(lint):
    settings = {"exclude": ["old"]}
    assert lint(settings, "old/a.json")
    assert lint(settings, "--only-specs", "old/a.json", ".dynshape.json") == []
    assert {each["file"] for each in lint(settings, ".", "--exclude=a.json")} == EVERY - GLOBS[
        "a.json"
    ]


def test_the_nearest_file_alone_counts(run, lint, tmp_path):
    (tmp_path / "old/.dynshape.json").write_text('{"dynamic_shapes": 1, "dims": {}}')
    assert {each["file"] for each in lint({}, ".")} == EVERY
    (tmp_path / "old/.dynshape.json").write_text("{}")
    assert len(lint({"select": []}, "b.json", folder="old/deep")) == 2
    assert run({}, "show", "--show-project", folder="old/deep").stdout == "../.dynshape.json\n"
    run({}, "lint", "--show-project", "--isolated", status=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_read_as_windows_saves_it(lint, encoding):
    assert lint('{\r\n"select": []\r\n}\r\n'.encode(encoding), "--strict", ".") == []


FAULTS = [
    ([], "wrong-type", ""),
    ({"$schema": 1}, "wrong-type", "/$schema"),
    ({"per_file_ignores": {}}, "unknown-key", "/per_file_ignores"),
    ({"select": "torch"}, "wrong-type", "/select"),
    ({"ignore": ["torch", None]}, "wrong-type", "/ignore/1"),
    ({"ignore": [""]}, "bad-option", "/ignore/0"),
    ({"exclude": ["../a"]}, "bad-option", "/exclude/0"),
    ({"exclude": ["!a"]}, "bad-option", "/exclude/0"),
    ({"per-file-ignores": {"a\\b": []}}, "bad-option", "/per-file-ignores/a\\b"),
    ({"per-file-ignores": {"a/b": "torch"}}, "wrong-type", "/per-file-ignores/a~1b"),
    ({"models": ["a.onnx"]}, "wrong-type", "/models/0"),
    ({"models": [{"spec": "a"}]}, "missing-key", "/models/0"),
    ({"models": [{"modle": "a"}]}, "unknown-key", "/models/0/modle"),
    ({"models": [{"model": "a", "ops": ""}]}, "bad-option", "/models/0/ops"),
]


@pytest.fixture(scope="module")
def schema(repository):
    return Draft202012Validator(json.loads((repository / "schema/project.schema.json").read_text()))


@pytest.mark.parametrize(("settings", "rule", "pointer"), FAULTS)
def test_the_tool_and_the_schema_refuse_a_fault(run, lint, schema, settings, rule, pointer):
    (finding,) = lint(settings, "a.json", status=2)
    assert (finding["rule"], finding["pointer"], finding["line"]) == (rule, pointer, 1)
    assert not schema.is_valid(settings)
    assert json.loads(run(settings, "verify", "--format=json", status=2).stdout)["findings"] == [
        finding
    ]
    assert f"error[{rule}]" in run(settings, "sample", "a.json", status=2).stderr
    run(settings, "explain", rule)


def test_the_schema_is_sound_and_so_is_its_example(lint, schema):
    schema.check_schema(schema.schema)
    example = {"$schema": "project.schema.json", **schema.schema["examples"][0]}
    schema.validate(example)
    assert [each["rule"] for each in lint(example, "a.json")] == [UNUSED]


@pytest.mark.parametrize("target", [".dynshape.json", "m/unet.onnx", "m/unet.json", "a.json"])
@pytest.mark.parametrize("command", [["explain"], ["fmt", "old/a.json"], ["verify"]])
def test_no_result_replaces_it_or_what_it_names(run, lint, tmp_path, command, target):
    settings = {"models": [{**HOLDS, "ops": "a.json"}]}
    lint(settings, "a.json")
    before = (tmp_path / target).read_bytes()
    assert "will not overwrite" in run(settings, *command, "-o", target, status=2).stderr
    assert (tmp_path / target).read_bytes() == before


def test_a_listed_spec_may_be_renewed(run):
    run({"models": [HOLDS]}, "fmt", "m/unet.json", "-o", "m/unet.json")


@pytest.mark.parametrize(
    ("models", "flags", "status"),
    [
        ([HOLDS, UNDECIDED], [], 0),
        ([HOLDS], ["--strict"], 0),
        ([UNDECIDED, HOLDS], ["--strict"], 1),
        ([UNDECIDED, HOLDS], ["--strict", "--ignore=undecided"], 1),
        ([FAILS, HOLDS], [], 1),
        ([MISSING, FAILS, HOLDS], [], 2),
        ([HOLDS], ["--isolated"], 2),
        ([HOLDS], ["--dim=h=2"], 2),
        ([], [], 2),
    ],
)
def test_verify_exits_with_the_worst(run, models, flags, status):
    run({"models": models}, "verify", *flags, status=status)


def test_verify_writes_one_report(run):
    settings = {"models": [MISSING, FAILS, {**HOLDS, "spec": "m/unet.onnx"}, UNDECIDED, HOLDS]}

    def report(form):
        return run(settings, "verify", "--format", form, folder="m", status=2).stdout

    whole = json.loads(report("json"))
    assert whole["counts"] == {"holds": 1, "fails": 1, "undecided": 1, "unchecked": 2}
    assert whole["verdict"] == "fails"
    assert [(each["model"], each["verdict"], each["unusable"]) for each in whole["models"]] == [
        ("../m/gone.onnx", "undecided", "../m/gone.onnx"),
        ("../m/unet.onnx", "fails", None),
        ("../m/unet.onnx", "undecided", "../m/unet.onnx"),
        ("../m/custom.onnx", "undecided", None),
        ("../m/unet.onnx", "holds", None),
    ]
    (sarif,) = json.loads(report("sarif"))["runs"]
    targets = {result["analysisTarget"]["uri"] for result in sarif["results"]}
    assert targets == {"../m/unet.onnx", "../m/custom.onnx"}
    assert len(sarif["invocations"][0]["toolExecutionNotifications"]) == 2
    suites = ElementTree.fromstring(report("junit"))
    assert [suite.get("errors") for suite in suites] == list("10100")
    assert [suite.get("failures") != "0" for suite in suites] == [False, True, False, False, False]
    for form in ["full", "concise", "github"]:
        assert report(form).endswith("5 models: 1 proved, 1 failed, 1 undecided, 2 not checked.\n")


def test_verify_ignores_warnings_model_by_model(run, tmp_path):
    shutil.copy(tmp_path / "m/custom.onnx", tmp_path / "other.onnx")
    models = [UNDECIDED, {"model": "other.onnx"}]
    settings = {"per-file-ignores": {"m": ["undecided"]}, "models": models}
    whole = json.loads(run(settings, "verify", "--format=json").stdout)
    assert [bool(each["findings"]) for each in whole["models"]] == [False, True]


def test_each_model_has_its_own_rules(run, repository, tmp_path):
    shutil.copy(repository / "examples/acme.ops.json", tmp_path / "m")
    (tmp_path / "none.json").write_text("{}")
    ruled = {**UNDECIDED, "ops": "m/acme.ops.json"}
    settings = {"models": [ruled, UNDECIDED, {**UNDECIDED, "ops": "gone.json"}, ruled]}

    def verdicts(*flags, status):
        whole = json.loads(run(settings, "verify", "--format=json", *flags, status=status).stdout)
        return [each["unusable"] or each["verdict"] for each in whole["models"]]

    assert verdicts(status=2) == ["holds", "undecided", "gone.json", "holds"]
    assert verdicts("--ops=none.json", status=0) == ["undecided"] * 4


def test_a_named_project_file_is_checked_and_never_rewritten(run, lint, tmp_path):
    assert lint({"models": [HOLDS]}, ".dynshape.json") == []
    faulty = b'\xef\xbb\xbf{"select": [],}'
    findings = lint(faulty, "--isolated", "--fix", ".dynshape.json", status=2)
    assert [each["rule"] for each in findings] == ["json-syntax"]
    run(faulty, "fmt", "--isolated", "--write", ".dynshape.json", status=2)
    assert (tmp_path / ".dynshape.json").read_bytes() == faulty
