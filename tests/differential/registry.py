"""The names of the operators that have rules."""

import re
from pathlib import Path

RULES = Path(__file__).resolve().parents[2] / "src" / "ops"
NOT_ONNX = ("aten::", "torchvision::")


def registered_operators():
    tables = [
        table
        for path in RULES.rglob("*.c")
        for table in re.findall(r"struct op \w+\[\] = \{(.*?)\n\};", path.read_text(), re.DOTALL)
    ]
    names = {name for table in tables for name in re.findall(r'\{\s*"([\w.:]+)",', table)}
    assert "Reshape" in names
    return {name for name in names if not name.startswith(NOT_ONNX)}
