name: dynshape
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      DYNSHAPE_URL: ${{ vars.DYNSHAPE_URL }}
    steps:
      - uses: actions/checkout@v5
      - run: git clone --depth 1 "$DYNSHAPE_URL" .dynshape
      - run: make -C .dynshape -j4 setup all
      - run: .dynshape/build/dynshape lint --format github .
      - run: .dynshape/build/dynshape verify --strict --format github
