#!/usr/bin/env bash
# Builds, runs and tests pi-browser, and gets what that needs.
set -euo pipefail

usage() {
  cat <<'EOF'
usage: ./build.sh            build everything into dist/
       ./build.sh run ARGS   build if needed, then run pi-browser
       ./build.sh test ARGS  run all tests; ARGS go to `go test` in place of ./...
       ./build.sh soak ARGS  run 8 sessions and 10,000 calls while things break (-calls N, -idle 3m, -seed N)
       ./build.sh bench ARGS measure against other tools (--only NAME,NAME, --rounds N, --docs DIR)
       ./build.sh lint       run golangci-lint, Biome and tsc
EOF
}

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/pi-browser-tools
staged=relay/unpacked/built # what the binary embeds
lint_version=2.12.2

say() { echo "build.sh: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

# Runs a command without its output, unless it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; return 1; }
}

from_apt() {
  local as=()
  has apt-get || return 1
  [ "$(id -u)" = 0 ] || { sudo -n true 2>/dev/null && as=(sudo -n); } || return 1
  say "installing $* with apt"
  quietly ${as[@]+"${as[@]}"} apt-get update || true # one broken source must not stop the rest
  quietly ${as[@]+"${as[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

from_conda() {
  local folder=$1 package=$2 installer
  for installer in micromamba mamba conda; do
    has $installer || continue
    say "installing $package from conda-forge into $tools"
    rm -rf "${tools:?}/$folder"
    quietly $installer create -y -q -p "$tools/$folder" --override-channels -c conda-forge "$package" && return
  done
  return 1
}

node_is_at_least() {
  has node && has npm && node -e 'process.exit(+(process.versions.node.localeCompare(process.argv[1], "en", {numeric: true}) < 0))' "$1"
}

need_node() {
  node_is_at_least "$1" && return
  PATH=$tools/node/bin:$PATH
  node_is_at_least "$1" && return
  from_conda node nodejs=24 || from_apt nodejs npm || true
  hash -r
  node_is_at_least "$1" || fail "install Node.js $1 or later, with npm"
}

need_packages() {
  cmp -s package-lock.json node_modules/.installed && return
  say "installing npm packages"
  quietly npm ci --ignore-scripts --include=dev --no-audit --no-fund
  cp package-lock.json node_modules/.installed
}

has_browser() {
  local name
  [ -n "${PI_BROWSER_EXECUTABLE:-}" ] && return
  for name in "$@"; do has "$name" && return; done
  return 1
}

# Any browser will do to launch one.
need_any_browser() {
  [ "$(uname)" = Linux ] || return 0 # elsewhere they are not on PATH; the program looks for itself
  has_browser google-chrome google-chrome-stable microsoft-edge brave-browser chromium chromium-browser || from_apt chromium ||
    fail "install Chrome, Edge or Chromium, or name one in PI_BROWSER_EXECUTABLE"
}

# Tests need Chromium itself, since Chrome ignores --load-extension, and a desktop to see who has the focus.
need_test_browser() {
  has_browser chromium chromium-browser || from_apt chromium || fail "install Chromium, or name it in PI_BROWSER_EXECUTABLE"
  export PI_BROWSER_EXECUTABLE=${PI_BROWSER_EXECUTABLE:-$(command -v chromium || command -v chromium-browser)}
  { has Xvfb && has openbox; } || from_apt xvfb openbox || fail "install Xvfb and openbox"
}

compile() { go build -tags urfave_cli_no_docs -trimpath -buildvcs=false -ldflags='-s -w' "$@"; }
bundle() { node_modules/.bin/esbuild --bundle --format=esm --log-level=warning "$@"; }

build() {
  has go || fail "install Go 1.26 or later"
  need_node 18.0.0
  need_packages
  say "building into dist/"
  mkdir -p dist
  rm -f dist/.built
  touch dist/.started
  find $staged -mindepth 1 ! -name .keep -delete
  GOOS=wasip1 GOARCH=wasm compile -o $staged/core.wasm ./wasm
  bundle extension/src/worker.ts extension/src/offscreen.ts --outdir=$staged
  bundle extension/src/pages/{panel,options,agent-window}.tsx extension/src/pages/style.css --splitting --outdir=$staged/pages
  cp -R extension/*.json extension/*.html extension/icons extension/_locales $staged/
  CGO_ENABLED=0 compile -o dist/ ./relay/cmd/pi-browser

  rm -rf dist/extension dist/pi
  mkdir -p dist/extension dist/pi/bin
  cp -R $staged/* dist/extension/
  # Pi supplies its own packages. ws is CommonJS, and asks for Node's modules with require.
  # Splitting keeps the link and its libraries out of Pi's start.
  bundle pi/src/index.ts --platform=node --splitting --outdir=dist/pi --external:'@earendil-works/*' \
    --banner:js='import { createRequire } from "node:module"; const require = createRequire(import.meta.url);'
  cp -R pi/package.json pi/skills dist/pi/
  cp dist/pi-browser* dist/pi/bin/
  mv dist/.started dist/.built
}

# Folders count too: that is how a removed file shows.
build_if_needed() {
  [ -f dist/.built ] && [ -x dist/pi-browser ] &&
    [ -z "$(find build.sh go.mod package-lock.json core wasm extension relay pi -path $staged -prune -o ! -name '*_test.go' -newer dist/.built -print -quit)" ] || build
}

lint() {
  need_node 18.0.0
  need_packages
  PATH=$tools/golangci-lint/bin:$PATH
  golangci-lint version 2>/dev/null | grep -qE 'version (v?2\.|\(devel\))' || from_conda golangci-lint golangci-lint=$lint_version ||
    GOBIN=$tools/golangci-lint/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version
  hash -r
  export GOLANGCI_LINT_CACHE=$root/dist/.lint # a shared one reports the paths of other checkouts
  golangci-lint run --allow-parallel-runners ./...
  GOOS=wasip1 GOARCH=wasm golangci-lint run --allow-parallel-runners ./wasm
  node_modules/.bin/biome ci --error-on-warnings .
  node_modules/.bin/tsc
}

case ${1:-build} in
  build) cd "$root"; build ;;
  run)
    shift
    (cd "$root"; build_if_needed)
    case " $* " in *" --launch "*) need_any_browser ;; esac
    exec "$root/dist/pi-browser" "$@"
    ;;
  test)
    shift
    cd "$root"
    need_node 22.19.0 # what Pi needs
    need_test_browser
    need_packages
    build_if_needed
    [ $# -gt 0 ] || set -- ./...
    # One package at a time: each of them that starts browsers keeps a small machine busy.
    go test -count=1 -p 1 -timeout 30m "$@"
    ;;
  soak)
    shift
    exec "$root/build.sh" test -tags soak -timeout 60m ./testharness/soak -v -args "$@"
    ;;
  bench)
    shift
    cd "$root"
    need_node 24.0.0 # runs TypeScript as it is
    need_test_browser
    build_if_needed
    (cd testharness/bench; need_packages)
    exec node testharness/bench/main.ts "$@"
    ;;
  lint) cd "$root"; lint ;;
  -h | --help | help) usage ;;
  *) usage >&2; exit 2 ;;
esac
