name: dynshape code scanning
on: [push, pull_request]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      DYNSHAPE_URL: ${{ vars.DYNSHAPE_URL }}
    steps:
      - uses: actions/checkout@v5
      - run: git clone --depth 1 "$DYNSHAPE_URL" .dynshape
      - run: make -C .dynshape -j4 setup all
      - run: .dynshape/build/dynshape lint --format sarif -o dynshape.sarif .
      - run: .dynshape/build/dynshape verify --strict --format sarif -o verify.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('dynshape.sarif') != '' }}
        with:
          sarif_file: dynshape.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('verify.sarif') != '' }}
        with:
          sarif_file: verify.sarif
          category: verify
