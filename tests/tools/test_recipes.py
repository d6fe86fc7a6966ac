"""The recipes of examples/ci pass real validators, and their commands run."""

import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

BLAMED = ["models/faulty.json", "models/model.json"]  # by lint, and by verify


def assert_succeeds(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.fixture(scope="module")
def recipes(repository):
    return repository / "examples/ci"


@pytest.fixture(scope="module")
def environment(repository, tmp_path_factory):
    """A job's variables. DYNSHAPE_URL is a repository made of this working tree."""
    source = tmp_path_factory.mktemp("source")
    for name in ["examples", "include", "mk", "scripts", "src"]:
        shutil.copytree(repository / name, source / name)
    shutil.copy(repository / "Makefile", source)
    (source / "scripts/setup").write_text("#!/bin/sh\n")  # a test installs no system package
    variables = {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_GLOBAL": os.devnull,
        "CFLAGS": "-O0",
        "DYNSHAPE_URL": source.as_uri(),
    }
    script = "git init && git add . && git -c user.name=test -c user.email= commit -m Copy"
    assert_succeeds("sh", "-c", script, cwd=source, env=variables)
    return variables


@pytest.fixture
def run_job(repository, environment, tmp_path):
    """Runs a job's commands on a sound project. Then `lint` must refuse a faulty spec, and `verify`
    a spec that is too wide for its model. Returns what those two print."""

    def run(commands):
        examples, models = repository / "examples", tmp_path / "models"
        models.mkdir()
        shutil.copy(examples / "unet.onnx", models / "model.onnx")
        shutil.copy(examples / "unet.json", models / "model.json")
        entry = {"model": "models/model.onnx", "spec": "models/model.json"}
        (tmp_path / ".dynshape.json").write_text(json.dumps({"models": [entry]}))
        for command in commands:
            assert_succeeds("bash", "-ec", command, cwd=tmp_path, env=environment)
        shutil.copy(examples / "faulty.json", models)
        shutil.copy(examples / "unet.any_height.json", models / "model.json")
        output = ""
        for command in commands[-2:]:
            process = subprocess.run(
                ["bash", "-ec", command], cwd=tmp_path, capture_output=True, text=True, check=False
            )
            assert process.returncode == 1, process.stderr
            output += process.stdout
        return output

    return run


def github_steps(path):
    return yaml.safe_load(path.read_text())["jobs"]["lint"]["steps"]


@pytest.mark.parametrize("name", ["github-annotations.yml", "github-code-scanning.yml"])
def test_github_recipe_passes_actionlint(recipes, name):
    assert_succeeds("actionlint", recipes / name)


def test_gitlab_recipe_fits_the_schema(recipes):
    schema = "--builtin-schema=vendor.gitlab-ci"
    assert_succeeds("check-jsonschema", schema, recipes / "gitlab-ci.yml")


def test_github_annotations_name_the_file(recipes, run_job):
    steps = github_steps(recipes / "github-annotations.yml")
    output = run_job([step["run"] for step in steps if "run" in step])
    assert set(re.findall(r"^::error file=([^,]*),", output, re.MULTILINE)) == set(BLAMED)


def test_github_code_scanning_uploads_the_report(recipes, run_job, tmp_path):
    steps = github_steps(recipes / "github-code-scanning.yml")
    run_job([step["run"] for step in steps if "run" in step])
    for upload, blamed in zip(steps[-2:], BLAMED, strict=True):
        report = json.loads((tmp_path / upload["with"]["sarif_file"]).read_text())
        places = [result["locations"][0] for result in report["runs"][0]["results"]]
        uris = {place["physicalLocation"]["artifactLocation"]["uri"] for place in places}
        assert uris == {blamed}


def test_gitlab_job_keeps_the_report(recipes, run_job, tmp_path):
    job = yaml.safe_load((recipes / "gitlab-ci.yml").read_text())["dynshape"]
    run_job(job["script"])
    for name, blamed in zip(job["artifacts"]["reports"]["junit"], BLAMED, strict=True):
        failed = ElementTree.parse(tmp_path / name).findall(".//testcase[failure]")
        assert {os.path.normpath(case.get("file")) for case in failed} == {blamed}


def test_docs_show_the_tested_files(repository, recipes):
    page = (repository / "docs/ci.md").read_text()
    shown = re.findall(r"\(\.\./examples/ci/([^)]+)\)[^\n]*\n\n```yaml\n(.*?)```", page, re.DOTALL)
    assert dict(shown) == {path.name: path.read_text() for path in recipes.iterdir()}
    assert len(shown) == page.count("```yaml")
