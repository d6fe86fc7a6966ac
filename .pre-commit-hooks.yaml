# Serial, so that the first run builds the tool once and every run prints one summary.
- id: dynshape-lint
  name: dynshape lint
  description: Report every fault in dynamic-shape specs.
  entry: scripts/pre-commit-hook lint --only-specs
  language: script
  files: (?i)\.json$
  require_serial: true

- id: dynshape-fmt
  name: dynshape fmt
  description: Rewrite dynamic-shape specs in the canonical layout.
  entry: scripts/pre-commit-hook fmt --write --only-specs
  language: script
  files: (?i)\.json$
  require_serial: true

# The models come from .dynshape.json or `args`: a change to a model or a spec calls for a new proof.
- id: dynshape-verify
  name: dynshape verify
  description: Prove that each model runs at every shape of its spec.
  entry: scripts/pre-commit-hook verify
  language: script
  files: (?i)\.(json|onnx|pt2)$
  pass_filenames: false
