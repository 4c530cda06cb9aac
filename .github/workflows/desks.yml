# Runs the self-test on macOS and Windows, in Chrome and Edge. .ci/run has the tests for Linux.
name: Desks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  self-test:
    name: ${{ matrix.browser }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            browser: Chrome
            cask: google-chrome
            executable: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - os: macos-latest
            browser: Edge
            cask: microsoft-edge
            executable: /Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge
          - os: windows-latest
            browser: Chrome
            executable: C:\Program Files\Google\Chrome\Application\chrome.exe
          - os: windows-latest
            browser: Edge
            executable: C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
    env:
      PI_BROWSER_EXECUTABLE: ${{ matrix.executable }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install the browser, unless the runner has it
        if: matrix.cask
        env:
          CASK: ${{ matrix.cask }}
        run: test -x "$PI_BROWSER_EXECUTABLE" || brew install --cask "$CASK"
      - name: Build
        id: build
        run: ./build.sh
      - name: Self-test through the extension
        run: go test -v ./testharness/desk -headed
      - name: Self-test in a launched browser
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: dist/pi-browser doctor --self-test --launch
      - name: Code that differs by system
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: go test ./relay/app/daemon ./relay/home ./relay/app/cli -run 'Detached|RunningCopy|OnWindows|CommandLineIsRead'
