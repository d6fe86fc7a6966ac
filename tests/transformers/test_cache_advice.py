"""What the package says of a DynamicCache that it cannot reach into."""

import subprocess
import sys

SCRIPT = """
import pytest, torch, dynshape
from transformers import DynamicCache
from transformers.integrations.executorch import register_dynamic_cache_export_support

cache = DynamicCache()
cache.update(torch.ones(2, 2, 5, 8), torch.ones(2, 2, 5, 8), 0)
shapes = {"cache": [[{2: torch.export.Dim("past")}]] * 2}
with pytest.raises(dynshape.DynshapeError, match="register_dynamic_cache_export_support"):
    dynshape.dump(shapes, (cache,))
register_dynamic_cache_export_support()
spec = dynshape.Spec(dynshape.dump(shapes, (cache,)))
assert spec.check((cache,)) == {"past": 5}
with pytest.raises(dynshape.DynshapeError, match="a ShapesSpec cannot reach into"):
    dynshape.load(spec, (cache,), shapes_spec=True)
"""


def test_before_and_after_registration():
    """In a process of its own, since registration cannot be undone."""
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
