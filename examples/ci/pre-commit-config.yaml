repos:
  - repo: DYNSHAPE_URL
    rev: DYNSHAPE_REVISION
    hooks:
      - id: dynshape-lint
      - id: dynshape-fmt
      - id: dynshape-verify
        args: [--strict]
