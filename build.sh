#!/usr/bin/env bash
# Builds, runs and tests pi-browser, and gets what that needs.
set -euo pipefail

usage() {
  cat <<'EOF'
usage: ./build.sh            build everything into dist/
       ./build.sh run ARGS   build if needed, then run pi-browser
       ./build.sh test ARGS  run the tests, or pass ARGS to `go test`
       ./build.sh test-release ARGS
                             make a release, and test installing it; ARGS go to `go test`
       ./build.sh apps ARGS  install real web apps and test on them; ARGS go to `go test`
       ./build.sh soak ARGS  run 8 sessions and 10,000 calls while things break (-calls N, -idle 3m, -seed N)
       ./build.sh bench ARGS measure against other tools (errands, or --only NAME,NAME, --rounds N, --docs DIR)
       ./build.sh lint       run golangci-lint, Biome and tsc
       ./build.sh release [--out DIR] [OS-ARCH...]
                             make the archives, the Pi package and the stores' zips, in dist/release/
       ./build.sh cached     build the program into a cache if need be, and print its path
EOF
}

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/pi-browser-tools
staged=relay/unpacked/built # what the binary embeds
probe=core/page/probe
sources=(build.sh go.mod go.sum package-lock.json tsconfig.json core wasm wasmjumps extension relay pi)
platforms=({linux,darwin,windows}-{amd64,arm64})
lint_version=2.12.2
gitea_version=1.25.5

say() { echo "build.sh: $*" >&2; }
fail() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

# Runs a command without its output, unless it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; return 1; }
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }
update_apt() { quietly as_root apt-get update || true; } # one broken source must not stop the rest

from_apt() {
  has apt-get && as_root true 2>/dev/null || return 1
  say "installing $* with apt"
  update_apt
  quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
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

# Tests need Chromium itself, since Chrome ignores --load-extension, and a desktop with a mouse and keyboard to play the user.
need_test_browser() {
  has_browser chromium chromium-browser || from_apt chromium || fail "install Chromium, or name it in PI_BROWSER_EXECUTABLE"
  export PI_BROWSER_EXECUTABLE=${PI_BROWSER_EXECUTABLE:-$(command -v chromium || command -v chromium-browser)}
  { has Xvfb && has openbox && has xdotool; } || from_apt xvfb openbox xdotool || fail "install Xvfb, openbox and xdotool"
}

# The test of a remote agent runs an sshd of its own. Installing the server would start a service, so it is only unpacked.
need_ssh() {
  { has ssh && has ip && has unshare && has nsenter; } || from_apt openssh-client iproute2 util-linux ||
    fail "install OpenSSH's client, iproute2 and util-linux"
  export PI_BROWSER_TEST_SSHD=${PI_BROWSER_TEST_SSHD:-$(PATH=$PATH:/usr/sbin command -v sshd || true)}
  [ -n "$PI_BROWSER_TEST_SSHD" ] && return
  PI_BROWSER_TEST_SSHD=$tools/sshd/usr/sbin/sshd
  unpack_from_apt "$tools/sshd" openssh-server libwrap0 || fail "install OpenSSH's server, or name its sshd in PI_BROWSER_TEST_SSHD"
  export PI_BROWSER_TEST_SSHD_LIBRARIES
  PI_BROWSER_TEST_SSHD_LIBRARIES=$(echo "$tools"/sshd/usr/lib/*-linux-*)
}

# Unpacks Debian's packages into a folder, without installing them.
unpack_from_apt() (
  folder=$1
  shift
  [ "$*" = "$(cat "$folder/.unpacked" 2>/dev/null)" ] && return
  say "unpacking $* into $folder"
  rm -rf "$folder" && mkdir -p "$folder" && cd "$folder" || return
  update_apt
  quietly apt-get download "$@" || return
  for archive in *.deb; do dpkg-deb --extract "$archive" . && rm "$archive" || return; done
  find . -lname '/*' -delete # they lead to where an installation would have put files
  echo "$*" >.unpacked
)

# The real apps of testharness/apps. None of these packages brings a service, as WordPress would if it were installed.
need_apps() {
  local package missing=()
  for package in mariadb-server-core mariadb-client-core php-cli php-gd php-mysql php-xml php-mbstring git; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' $package 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] || from_apt "${missing[@]}" || fail "install these packages of Debian 12: ${missing[*]}"
  export PI_BROWSER_TEST_DEBIAN=$tools/debian
  unpack_from_apt "$PI_BROWSER_TEST_DEBIAN" wordpress wordpress-theme-twentytwentythree python3.11-doc \
    php-getid3 libjs-cropper libjs-jquery libjs-underscore || fail "these tests need Debian 12, and its lists of packages: run apt-get update"
  export PI_BROWSER_TEST_GITEA=$tools/gitea/bin/gitea
  [[ $("$PI_BROWSER_TEST_GITEA" --version 2>/dev/null) == *" $gitea_version "* ]] || from_conda gitea gitea=$gitea_version ||
    fail "install micromamba, or put Gitea $gitea_version at $PI_BROWSER_TEST_GITEA"
}

need_go() { has go || fail "install Go 1.26 or later"; }

compile() { go build -tags urfave_cli_no_docs -trimpath -buildvcs=false -ldflags='-s -w' "$@"; }
bundle() { node_modules/.bin/esbuild --bundle --format=esm --preserve-symlinks --log-level=warning "$@"; }

version() { sed -n 's/.*[[:space:]]Version *= "\(.*\)"$/\1/p' core/wire/*.go; }

# Tells builds apart, also those of one version.
fingerprint() {
  find "${sources[@]}" -name built -prune -o -type f ! -name '*_test.go' -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -
}

# Copies a JSON file, with the fields that a JavaScript object gives.
amend() {
  node -e "const [, from, to] = process.argv; fs.writeFileSync(to, JSON.stringify({...JSON.parse(fs.readFileSync(from)), ...$3}, null, 2))" "$1" "$2"
}

stage_extension() {
  find $staged -mindepth 1 ! -name .keep -delete
  fingerprint >$staged/build.txt
  bundle $probe/ts/index.ts --format=iife --global-name=probe --minify --target=chrome140 --outfile=$probe/built/probe.js
  bundle $probe/ts/modules/*.ts --format=iife --global-name=bundle --minify --target=chrome140 --outdir=$probe/built
  GOOS=wasip1 GOARCH=wasm compile -o $staged/core.wasm ./wasm
  go run ./wasmjumps $staged/core.wasm
  bundle extension/src/worker.ts extension/src/offscreen.ts --define:BUILD="'$(<$staged/build.txt)'" --outdir=$staged
  bundle extension/src/pages/{panel,options,agent-window}.tsx extension/src/pages/style.css --splitting --outdir=$staged/pages
  bundle core/render/pdf/reader.ts --format=iife --global-name=reader --minify --loader:.bcmap=binary --target=chrome140 \
    --define:import.meta.url='""' --outfile=$staged/pdf-reader.js
  bundle core/render/audit/auditor.ts --format=iife --global-name=bundle --minify --target=chrome140 \
    --define:setTimeout=probe.after --outfile=$staged/auditor.js
  bundle core/render/video/encoder.ts --format=iife --global-name=encoder --minify --target=chrome140 --outfile=$staged/video-encoder.js
  bundle core/pick/ts/index.ts --format=iife --global-name=bundle --minify --target=chrome140 --outfile=$staged/picker.js
  bundle core/record/ts/index.ts --format=iife --global-name=bundle --minify --target=chrome140 --outfile=$staged/recorder.js
  cp -R extension/*.json extension/*.html extension/icons extension/_locales $staged/
  amend extension/manifest.json $staged/manifest.json "{version: '$(version)'}"
}

# Takes a platform, and the folder to put the program in.
link_program() { CGO_ENABLED=0 GOOS=${1%-*} GOARCH=${1#*-} compile -o "$2/" ./relay/cmd/pi-browser; }
this_platform() { echo "$(go env GOHOSTOS)-$(go env GOHOSTARCH)"; }

build() {
  need_go
  need_node 18.0.0
  need_packages
  say "building into dist/"
  rm -rf dist/.built dist/extension dist/pi
  local platform
  platform=$(this_platform)
  mkdir -p dist/extension "dist/pi/bin/$platform"
  stage_extension
  link_program "$platform" dist
  cp -R $staged/* dist/extension/
  # Pi supplies its own packages. ws is CommonJS, and asks for Node's modules with require.
  # Splitting keeps the link and its libraries out of Pi's start.
  # Pi lists a package from a folder by the folder of its entry point.
  bundle pi/src/index.ts --platform=node --splitting --outdir=dist/pi/pi-browser --external:'@earendil-works/*' \
    --banner:js='import { createRequire } from "node:module"; const require = createRequire(import.meta.url);'
  amend pi/package.json dist/pi/package.json "{version: '$(version)', pi: {extensions: ['./pi-browser/index.js'], skills: ['./skills']}}"
  cp -R pi/skills dist/pi/
  cp dist/pi-browser* "dist/pi/bin/$platform/"
  cp $staged/build.txt dist/.built
}

build_if_needed() { [ -x dist/pi-browser ] && fingerprint | cmp -s - dist/.built || build; }

# Builds the gallery of testharness/apps into dist/gallery, unless its sources are unchanged.
build_gallery() (
  cd testharness/apps/gallery
  out=$root/dist/gallery
  sum=$(find . -name node_modules -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  [ "$sum" = "$(cat "$out/.built" 2>/dev/null)" ] && return
  need_packages
  say "building the gallery into dist/gallery"
  node_modules/.bin/vite build --outDir "$out" --emptyOutDir
  echo "$sum" >"$out/.built"
)

# Pi runs this for a package that came from git. It wipes the clone at each update, and several Pis may build at once.
cached() {
  local builds=$tools/builds program
  program=$builds/$(fingerprint)/pi-browser
  if [ ! -x "$program" ]; then
    need_go
    [ -x node_modules/.bin/esbuild ] || need_packages
    mkdir -p "$builds" "${program%/*}"
    scratch=$(mktemp -d "$builds/scratch-XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    cp -R "${sources[@]}" "$scratch"
    ln -s "$root/node_modules" "$scratch/node_modules"
    cd "$scratch"
    say "step 1 of 2: the extension"
    stage_extension
    say "step 2 of 2: the program"
    link_program "$(this_platform)" .
    cd "$root"
    # Between releases the version does not change, so nothing else would replace the relay of the previous build.
    "$scratch/pi-browser" daemon stop >/dev/null 2>&1 || true
    mv "$scratch"/pi-browser* "${program%/*}"
  fi
  touch "${program%/*}"
  find "$builds" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + || true # Windows keeps one that is running
  if has cygpath; then cygpath -w "$program"; else echo "$program"; fi
}

# The licences of the libraries in a release ask to be passed on with it.
notices() {
  local name folder
  {
    echo "Go $(go env GOROOT)"
    GOOS=windows go list -tags urfave_cli_no_docs -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./relay/cmd/pi-browser
    # pdf.js comes with core-js in it.
    for name in @jridgewell/{trace-mapping,sourcemap-codec,resolve-uri}; do echo "$name node_modules/$name"; done
    for name in axe-core cborg core-js mediabunny pdfjs-dist pdfjs-dist/cmaps playwright-core preact ws; do echo "$name node_modules/$name"; done
  } | sort -u | while read -r name folder; do
    printf '\n==== %s ====\n\n' "$name"
    find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' \) -exec cat {} +
  done
}

release() {
  local out=$1 name platform folder store
  shift
  for platform; do
    [[ " ${platforms[*]} " == *" $platform "* ]] || fail "$platform is not one of: ${platforms[*]}"
  done
  has zip || from_apt zip || fail "install zip"
  need_node 18.0.0
  build_if_needed
  name=pi-browser-$(version)
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir "$scratch/out"
  notices >"$scratch/NOTICES.txt"
  cp -R dist/pi "$scratch/package"
  cp -R dist/extension "$scratch/extension"
  rm -r "$scratch"/package/bin/*
  for platform; do
    say "building for $platform"
    folder=$name-$platform
    link_program "$platform" "$scratch/$folder"
    cp -R "$scratch/$folder" "$scratch/package/bin/$platform"
    copy_docs "$scratch/$folder"
    case $platform in
      windows-*) (cd "$scratch"; zip -qrX "out/$folder.zip" "$folder") ;;
      *) archive "$scratch/out/$folder.tar.gz" "$scratch" "$folder" ;;
    esac
  done
  copy_docs "$scratch/package"
  archive "$scratch/out/$name-pi.tgz" "$scratch" package # as npm packs it

  cp "$scratch/NOTICES.txt" "$scratch/extension"
  amend dist/extension/manifest.json "$scratch/extension/manifest.json" '{key: undefined}' # the stores refuse one
  (cd "$scratch/extension"; zip -qrX ../extension.zip .)
  for store in chrome-web-store edge-add-ons; do cp "$scratch/extension.zip" "$scratch/out/$name-$store.zip"; done
  mkdir "$scratch/listing"
  cp docs/{store,privacy}.md extension/store/*.png "$scratch/listing"
  (cd "$scratch/listing"; zip -qrX "../out/$name-store-listing.zip" .)

  (cd "$scratch/out"; sha256sum "$name"-* >SHA256SUMS)
  mkdir -p "$out"
  mv "$scratch"/out/* "$out"
  say "the release is in $out"
}

# A release has no source, so links to that become plain text.
copy_docs() {
  local page
  cp -R README.md CHANGELOG.md docs "$scratch/NOTICES.txt" "$1"
  find README.md CHANGELOG.md docs -name '*.md' | while read -r page; do
    sed -E 's#\[([^][]+)\]\((\.\./)*(\.github|core|extension|pi|relay|testharness|wasm)/[^)]*\)#\1#g' "$page" >"$1/$page"
  done
}

archive() { COPYFILE_DISABLE=1 tar -czf "$1" --owner=0 --group=0 --numeric-owner -C "$2" "$3"; }

prepare_tests() {
  need_node 22.19.0 # what Pi needs
  need_test_browser
  need_packages
  build_if_needed
}

# lint vets. Browsers keep the processors busy, so one test more than there are processors is enough to fill the waits.
go_test() { go test -vet=off -count=1 -p 2 -parallel $(($(getconf _NPROCESSORS_ONLN) + 1)) -timeout 45m "$@"; }

# Tests that are built with the race detector run a program that has it too. It would linger for a second in each package.
go_test_race() {
  quietly go_test ./testharness/rig/wasmrun && # compiles the core for wazero, which would take minutes under the race detector
    go build -race -buildvcs=false -o dist/race/ ./relay/cmd/pi-browser &&
    GORACE=atexit_sleep_ms=0 go_test -race "$@"
}

# The race detector cannot see into core.wasm, so it is left out where the core runs as that.
test_all() {
  local status=0 raced=(./core/... ./relay/... ./testharness/clients/relay) others
  mapfile -t others < <(go list ./... | grep -vxF "$(go list "${raced[@]}" ./testharness/release)")
  go_test_race "${raced[@]}" || status=1
  go_test_race ./testharness/e2e -run NativeCore || status=1
  go_test ./testharness/e2e "${others[@]}" || status=1 # the longest first
  return $status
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
    prepare_tests
    case " $* " in "  " | *remote* | *...*) need_ssh ;; esac
    case " $* " in
      "  ") test_all ;;
      *" -race "*) go_test_race "$@" ;;
      *) go_test "$@" ;;
    esac
    ;;
  test-release)
    shift
    cd "$root"
    prepare_tests
    go_test ./testharness/release "$@"
    ;;
  apps)
    shift
    cd "$root"
    need_node 22.19.0
    need_test_browser
    need_apps
    build_if_needed
    build_gallery
    go test -tags apps -vet=off -count=1 -p 1 -timeout 45m ./testharness/apps/... "$@"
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
    if [ $# = 0 ] || [ "$1" = errands ]; then
      need_apps
      build_gallery
      go test -tags apps -vet=off -count=1 -timeout 45m ./testharness/apps/errands -v -peers "${@:2}"
      [ $# = 0 ] || exit 0
    fi
    exec node testharness/bench/main.ts "$@"
    ;;
  lint) cd "$root"; lint ;;
  cached) cd "$root"; cached ;;
  release)
    shift
    if [ "${1:-}" = --out ]; then
      mkdir -p "${2:?--out needs a folder}"
      out=$(CDPATH='' cd "$2" && pwd)
      shift 2
    else
      out=$root/dist/release
      rm -rf "$out"
    fi
    [ $# -gt 0 ] || set -- "${platforms[@]}"
    cd "$root"
    release "$out" "$@"
    ;;
  -h | --help | help) usage ;;
  *) usage >&2; exit 2 ;;
esac
