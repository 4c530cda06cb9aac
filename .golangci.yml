version: "2"
run:
  build-tags: [apps, soak]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
