version: "2"
run:
  build-tags: [apps, soak]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, lll, misspell, revive, unconvert, unparam, usestdlibvars]
  settings:
    lll: { line-length: 160, tab-width: 4 }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: _test\.go|^testharness/, linters: [lll] } # tests quote pages and replies whole
      - { path: ^core/, linters: [usestdlibvars] } # net/http would add megabytes to core.wasm
formatters:
  enable: [gofmt]
