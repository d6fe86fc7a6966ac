dynshape:
  image: gcc:14
  script:
    - git clone --depth 1 "$DYNSHAPE_URL" .dynshape
    - make -C .dynshape -j4 setup all
    - .dynshape/build/dynshape lint --format junit -o dynshape.xml .
    - .dynshape/build/dynshape verify --strict --format junit -o verify.xml
  artifacts:
    when: always
    reports:
      junit: [dynshape.xml, verify.xml]
