"""The JSON Schemas that come with the package."""

from pathlib import Path


def schema_path(name: str = "dynshape") -> Path:
    """`NAME.schema.json`: "dynshape" for a spec, "draft", "inputs", "ops" or "project"."""
    package = Path(__file__).resolve().parent
    folder = package / "schema"
    if not folder.is_dir():  # a checkout
        folder = package.parent.parent / "schema"
    paths = {path.name.partition(".")[0]: path for path in sorted(folder.glob("*.schema.json"))}
    if name not in paths:
        raise ValueError(f"there is no schema {name!r}, only {', '.join(paths)}")
    return paths[name]
