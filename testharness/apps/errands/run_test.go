//go:build apps

// Package errands gives whole errands on the real apps to pi-browser, and with -peers to other tools too. docs/performance.md has the method.
package errands

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tiktoken-go/tokenizer/codec"

	"pi-browser/testharness/apps"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

var (
	withPeers   = flag.Bool("peers", false, "give the errands to the other tools too")
	transcripts = flag.String("transcripts", "", "a folder to save the replies of each errand, and our traces, in")
)

func TestMain(m *testing.M) { apps.Main(m) }

const (
	ours       = "pi-browser"
	windowSize = "--window-size=1400,1000"
	// How long a peer may take to show something. One that never will must not hold up the benchmark.
	peerPatience = 10 * time.Second

	fileName, fileContent = "receipt.txt", "3 cups, 750 cents\n"
)

// errand is a task that a user could give.
type errand struct {
	name, url string
	steps     []step
	// state asks the app, and must come to return want.
	state func(t testing.TB) any
	want  string
	// inPage is the expression for the state of an app that has no server.
	inPage string
}

// starter starts a tool anew, for one errand.
type starter func(t *testing.T, r *transcript, fileToUpload string) tool

func TestErrands(t *testing.T) {
	var all scores
	for _, contender := range []struct {
		name   string
		launch func(*testing.T) (testbrowser.Browser, starter)
	}{
		{ours, startOurs},
		{"playwright", startPeer(newPlaywright)},
		{"agent-browser", startPeer(newAgentBrowser)},
		{"devtools", startPeer(newDevTools)},
	} {
		if contender.name != ours && !*withPeers {
			break
		}
		t.Run(contender.name, func(t *testing.T) {
			g := apps.StartAnother(t) // each tool finds the same data
			b, start := contender.launch(t)
			g.SignIn(t, b)
			for _, e := range errandsOn(t, g, b) {
				t.Run(e.name, func(t *testing.T) { all = append(all, attempt(t, contender.name, start, e)) })
			}
		})
	}
	fmt.Print(all.tables())
}

func errandsOn(t testing.TB, g *apps.Ground, b testbrowser.Browser) []errand {
	return slices.Concat(inGitea(t, g.Gitea), inWordPress(g.WordPress), inGallery(g.GalleryURL, b))
}

func attempt(t *testing.T, contender string, start starter, e errand) score {
	file := filepath.Join(testbrowser.TempDir(t), fileName)
	rig.Check(t, os.WriteFile(file, []byte(fileContent), 0o600))
	a := &agent{transcript: &transcript{retryFor: peerPatience}, t: t, patience: peerPatience}
	if a.tool = start(t, a.transcript, file); contender == ours {
		a.patience, a.retryFor = testbrowser.Patience, 0
	}
	if fmt.Sprint(e.state(t)) == e.want {
		t.Fatal("the errand is done before it begins")
	}

	began := time.Now()
	err := a.run(e.url, e.steps)
	s := score{tool: contender, errand: e.name, calls: a.calls, time: time.Since(began) - a.measuring, lags: a.lags}
	if err == nil {
		err = e.await(t, a.patience)
	}
	if s.done = err == nil; !s.done && contender == ours {
		t.Errorf("%v\nafter these replies:\n%s", err, strings.Join(a.replies, "\n----\n"))
	} else if !s.done {
		t.Logf("not done: %.600v", err)
	}
	s.tokens, err = codec.NewO200kBase().Count(strings.Join(a.replies, "\n"))
	if rig.Check(t, err); *transcripts != "" {
		rig.Check(t, os.WriteFile(filepath.Join(*transcripts, e.name+"."+contender+".txt"), []byte(strings.Join(a.replies, "\n----\n")), 0o600))
	}
	return s
}

func (e errand) await(t testing.TB, patience time.Duration) error {
	deadline := time.Now().Add(min(patience, testbrowser.Patience/2))
	var got string
	testbrowser.Eventually(t, "the app's state", func() bool {
		got = fmt.Sprint(e.state(t))
		return got == e.want || time.Now().After(deadline)
	})
	if got != e.want {
		return fmt.Errorf("the app has %q, and should have %q", got, e.want)
	}
	return nil
}
