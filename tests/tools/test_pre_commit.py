"""Real pre-commit runs the hooks, from a repository made of this working tree."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

SETTINGS = '{"theme":   "dark", "nested": {"dynamic_shapes": 1}}'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command apart from the user's own git settings and pre-commit cache."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("cache") / "with a space"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "CFLAGS": "-O0",
    }

    def run_in(folder, *command, status=0, **variables):
        process = subprocess.run(
            command,
            cwd=folder,
            env=environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert process.returncode == status, process.stdout
        return process.stdout

    return run_in


@pytest.fixture(scope="module")
def config(repository, run, tmp_path_factory):
    """The documented configuration, with its placeholders filled in."""
    source = tmp_path_factory.mktemp("source")
    for name in ["include", "mk", "scripts", "src"]:
        shutil.copytree(repository / name, source / name)
    for name in ["Makefile", ".pre-commit-hooks.yaml"]:
        shutil.copy(repository / name, source)
    run(source, "git", "init")
    run(source, "git", "add", ".")
    run(source, "git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy")
    revision = run(source, "git", "rev-parse", "HEAD").strip()
    text = (repository / "examples/ci/pre-commit-config.yaml").read_text()
    text = text.replace("DYNSHAPE_URL", json.dumps(str(source)))
    return text.replace("DYNSHAPE_REVISION", json.dumps(revision))


@pytest.fixture
def pre_commit(config, run, tmp_path):
    """Stages the given files beside an unrelated JSON file, and runs the hooks on them."""

    def stage_and_run(files, *, lint_arguments=(), proves=False, **options):
        settings = yaml.safe_load(config)
        settings["repos"][0]["hooks"][0]["args"] = list(lint_arguments)
        if not proves:
            del settings["repos"][0]["hooks"][2]
        others = {"settings.json": SETTINGS, ".pre-commit-config.yaml": yaml.safe_dump(settings)}
        for name, text in (files | others).items():
            (tmp_path / name).write_text(text)
        run(tmp_path, "git", "init")
        run(tmp_path, "git", "add", ".")
        output = run(tmp_path, "pre-commit", "run", **options)
        assert "settings.json" not in output
        assert (tmp_path / "settings.json").read_text() == SETTINGS
        return output

    return stage_and_run


@pytest.fixture
def good(repository):
    return (repository / "examples/vision.json").read_text()


def test_good_spec_passes(pre_commit, good):
    assert pre_commit({"good.json": good}).count("Passed") == 2


def test_unrelated_json_alone_passes(pre_commit):
    assert pre_commit({}).count("Passed") == 2


@pytest.mark.parametrize("name", ["faulty.json", "-a b.JSON"])
def test_faulty_spec_fails(pre_commit, repository, good, name):
    faulty = (repository / "examples/faulty.json").read_text()
    output = pre_commit({"good.json": good, name: faulty}, status=1)
    assert "error[foreign-symbol]" in output
    assert f"{name}:8:" in output
    assert "Checked 2 files" in output
    assert "good.json" not in output


def test_fmt_rewrites_a_spec(pre_commit, good, tmp_path):
    output = pre_commit({"spec.json": json.dumps(json.loads(good))}, status=1)
    assert "Reformatted spec.json" in output
    assert (tmp_path / "spec.json").read_text() == good
    assert pre_commit({}).count("Passed") == 2


def test_lint_takes_arguments(pre_commit, good, tmp_path):
    quoted_bound = good.replace('"min": 1', '"min": "1"')
    assert quoted_bound != good
    output = pre_commit({"spec.json": quoted_bound}, lint_arguments=["--fix"], status=1)
    assert "files were modified by this hook" in output
    assert (tmp_path / "spec.json").read_text() == good


@pytest.mark.parametrize(
    ("spec", "status", "said"),
    [
        ("unet.json", 0, "Passed"),
        ("unet.any_height.json", 1, "h must be a multiple of 8"),
    ],
)
def test_verify_is_the_gate(pre_commit, repository, tmp_path, spec, status, said):
    (tmp_path / "models").mkdir()
    shutil.copy(repository / "examples/unet.onnx", tmp_path / "models/model.onnx")
    shutil.copy(repository / "examples" / spec, tmp_path / "models/model.json")
    project = {"models": [{"model": "models/model.onnx", "spec": "models/model.json"}]}
    output = pre_commit({".dynshape.json": json.dumps(project)}, proves=True, status=status)
    assert said in output.partition("dynshape verify")[2]


def test_failed_build_says_what_is_needed(pre_commit, tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("empty-cache"))
    output = pre_commit({}, status=1, CC="false", PRE_COMMIT_HOME=cache)
    assert "takes make, a C compiler and cJSON" in output
