package e2e

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

var (
	startVideo = args{"action": "start"}
	stopVideo  = args{"action": "stop"}

	palette = map[string][3]float64{
		"red": {255, 0, 0}, "lime": {0, 255, 0}, "blue": {0, 0, 255}, "white": {255, 255, 255}, "black": {0, 0, 0},
		"blank": {48, 48, 48}, "press on lime": {153, 222, 0}, "press on red": {255, 120, 0},
	}
)

// filled is a page of one colour, with an unseen button that turns it lime. The button's middle is a quarter of the way across and down.
func filled(colour string) string {
	return `<meta name=viewport content="width=980"><html style="background:` + colour + `"><button onclick="document.documentElement.style.background='lime'"
		style="position:fixed;inset:20% 70% 70% 20%;width:10%;height:10%;opacity:.01">Go</button>`
}

func nameColour(pixel []float64) string {
	for name, c := range palette {
		if math.Abs(c[0]-pixel[0])+math.Abs(c[1]-pixel[1])+math.Abs(c[2]-pixel[2]) < 70 {
			return name
		}
	}
	return fmt.Sprint(pixel[:3])
}

// A spot beside the words of a blank frame, and within the picture of a narrow page.
var aside = [2]float64{0.5, 0.8}

// awaitFrame waits until the browser's encoder has been given a frame of that colour.
func (s scene) awaitFrame(colour string) {
	s.Helper()
	const watch = `if (!window.pen) {
		pen = new OffscreenCanvas(10, 10).getContext("2d", {willReadFrequently: true});
		const encode = VideoEncoder.prototype.encode;
		VideoEncoder.prototype.encode = function (frame, options) { pen.drawImage(frame, 0, 0, 10, 10); return encode.call(this, frame, options) };
	}
	[...pen.getImageData(5, 8, 1, 1).data]`
	testbrowser.Eventually(s.T, "a frame that is "+colour, func() bool {
		return slices.ContainsFunc(s.encoders(), func(id string) bool { return nameColour(rig.Peek[[]float64](s.T, s.rig.Browser, id, watch)) == colour })
	})
}

func (s scene) encoders() (ids []string) {
	for _, info := range testbrowser.Must(s.T, s.rig.Browser.Session(), target.GetTargets, target.GetTargetsParams{}).TargetInfos {
		if strings.HasSuffix(info.URL, "/offscreen.html") || strings.Contains(info.URL, "pi-browser.invalid") {
			ids = append(ids, string(info.TargetID))
		}
	}
	return ids
}

type playback struct {
	Width    float64       `json:"width"`
	Height   float64       `json:"height"`
	Duration float64       `json:"duration"`
	Seekable float64       `json:"seekable"`
	Frames   [][][]float64 `json:"frames"`
}

// play decodes the video of the latest reply, in a session of its own.
func (s scene) play(spots ...[2]float64) (p playback) {
	s.Helper()
	if len(s.Last.Files) != 1 {
		s.Fatalf("the reply has the files %q", s.Last.Files)
	}
	file, url := s.Last.Files[0], fmt.Sprint("/video-", time.Now().UnixNano())
	s.rig.Site.HandleFunc(url, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) })
	viewer := s.rig.Agent(s.T)
	viewer.Open(rig.Read(s.T, "testdata", "player.html"))
	viewer.Do("wait", args{"expression": "!!window.play"})
	var played struct {
		Value *playback `json:"value"`
	}
	played.Value = &p
	reply := viewer.Do("evaluate", args{"expression": fmt.Sprintf("play(%q, %s)", url, wire.JSON(spots)), "timeoutMs": 30_000})
	rig.Check(s.T, wire.ParseJSON(reply.Data, &played))
	return p
}

// story lists the colours that one of the spots has in turn.
func (p playback) story(spot int) string {
	var colours []string
	for _, frame := range p.Frames {
		colours = append(colours, nameColour(frame[spot]))
	}
	return strings.Join(slices.Compact(colours), ", ")
}

// shows checks the colours of the video of the latest reply. A page is white until it has been drawn.
func (s scene) shows(want string) {
	s.Helper()
	colours := slices.DeleteFunc(strings.Split(s.play(aside).story(0), ", "), func(colour string) bool { return colour == "white" })
	if got := strings.Join(slices.Compact(colours), ", "); got != want {
		s.Errorf("the video shows %s, want %s", got, want)
	}
}

func (s scene) record(markup string) {
	s.Helper()
	s.Open(markup)
	s.Do("video", startVideo, "Recording")
}

func servePlayer(r *rig.Rig) *rig.Rig {
	r.Site.HandleFunc("/mediabunny.mjs", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, rig.Root("node_modules", "mediabunny", "dist", "bundles", "mediabunny.min.mjs"))
	})
	return r
}

// showsPress clicks the button of a filled page, and finds the mark around its middle and the pointer below that.
func showsPress(s scene) {
	s.Do("video", startVideo)
	size := s.Do("screenshot", nil).Text
	var width, height float64
	_, err := fmt.Sscanf(size, "Screenshot, %f×%f", &width, &height)
	rig.Check(s.T, err)
	s.click("button")
	s.Do("video", stopVideo)
	p := s.play([2]float64{0.25 - 12/width, 0.25}, [2]float64{0.25 + 5/width, 0.25 + 12/height}, aside)
	if mark, pointer := p.story(0), p.story(1); !strings.Contains(mark, "press on") || !strings.HasPrefix(pointer, "red") || !strings.HasSuffix(pointer, "black") {
		s.Errorf("beside the press the video shows %s, and under the pointer %s", mark, pointer)
	}
	if math.Abs(p.Width-width) > 2 || math.Abs(p.Height-height) > 2 || p.story(2) != "red, lime" {
		s.Errorf("the video is %v×%v, and shows %s", p.Width, p.Height, p.story(2))
	}
}

func TestVideo(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, func(t *testing.T, r *rig.Rig) {
		scenarios{
			"the pointer": func(s scene) {
				s.Open(filled("red") + `<script>seen = 0; onload = () => new MutationObserver(() => seen++).observe(document, {subtree: true, childList: true});
					document.onvisibilitychange = () => seen += document.hidden</script>`)
				showsPress(s)
				s.Sees("seen", "0")
			},
			"the pointer on a phone": func(s scene) {
				s.Open(filled("red"))
				s.Do("emulate", args{"device": "iPhone 15"})
				showsPress(s)
			},
			"sites, popups and sizes": videoAcrossTabs,
			"it begins before the first tab": func(s scene) {
				s.Do("video", startVideo, "Recording")
				s.Open(filled("red"))
				s.click("button")
				s.Do("video", stopVideo)
				if story := s.play(aside).story(0); !strings.HasSuffix(story, "lime") {
					s.Errorf("the video shows %s", story)
				}
			},
			"the last picture of a page that has moved": func(s scene) {
				s.record(filled("red") + `<p id=counter>`)
				s.Do("evaluate", args{"expression": `(async () => {
					for (let i = 0; i < 30; i++) { counter.textContent = i; await new Promise(requestAnimationFrame) }
					document.documentElement.style.background = "blue" })()`})
				s.awaitFrame("blue")
				s.Do("video", stopVideo)
				s.shows("red, blue")
			},
			"it ends with the turn or the session": func(s scene) {
				for _, method := range []string{wire.TurnEnd, wire.TurnAbort, wire.SessionEnd} {
					s.record(filled("red"))
					s.click("button")
					saved := s.Do(method, nil, "Video, ")
					rig.Has(s.T, string(saved.Data), `"notes":["Video, `)
					s.shows("red, lime")
					if method != wire.SessionEnd {
						s.Fails(wire.InvalidArgument, "video", stopVideo, saved.Files[0])
					}
				}
				if left := s.encoders(); !s.hasExtension() {
					testbrowser.Eventually(s.T, fmt.Sprint("the end of ", left), func() bool { return len(s.encoders()) == 0 })
				}
			},
			"a pause": func(s scene) {
				s.record(filled("red"))
				s.Do(wire.Pause, nil)
				s.Behind(`document.documentElement.style.background = "blue"`)
				s.Do(wire.TurnEnd, nil, "blank where the user had the tab")
				s.shows("red, blank")
				s.Do(wire.Resume, nil)
			},
			"rules":            videoUnderRules,
			"the user's files": videoKeepsFiles,
		}.runIn(t, servePlayer(r))
	})
}

func videoAcrossTabs(s scene) {
	s.Open(filled("red"))
	earliest := time.Now()
	s.Do("video", startVideo)
	latest := time.Now()
	s.Do("navigate", args{"url": s.elsewhere("shop.test", filled("blue")+fmt.Sprintf(`<a href=%q target=_blank>More</a>`, s.rig.Site.Page(filled("lime"))))})
	s.awaitFrame("blue")
	s.Do("select_tab", args{"tabId": popupIn(s.T, s.Do("click", args{"target": "a"}))})
	s.awaitFrame("lime")
	s.Do("close_tab", nil)
	s.awaitFrame("blue")
	s.Do("extract", args{"urls": []string{s.rig.Site.Page(filled("red"))}})
	s.Do("emulate", args{"width": 300, "height": 600})
	least := time.Since(latest).Seconds()
	s.Do("video", stopVideo)
	most := time.Since(earliest).Seconds() + 0.5
	p := s.play(aside, [2]float64{0.05, 0.8})
	if p.Duration < least || p.Duration > most || p.Seekable != p.Duration {
		s.Errorf("the video takes %v s and can seek to %v, but was recorded for %v to %v s", p.Duration, p.Seekable, least, most)
	}
	s.Has(fmt.Sprintf("Video, %d.", int(p.Duration+0.05)))
	if story := strings.ReplaceAll(p.story(0), "white, ", ""); story != "red, blue, lime, blue" || !strings.HasSuffix(p.story(1), "blue, blank") {
		s.Errorf("the video shows %s, and at its edge %s", story, p.story(1))
	}
}

func videoUnderRules(s scene) {
	s.follow(`{"sites": {"confirm": ["bank.test"]}}`)
	bank := s.elsewhere("bank.test", filled("blue"))
	s.record(filled("red"))
	s.Behind(fmt.Sprintf(`document.body.innerHTML = '<iframe src=%q style="position:fixed;inset:0;width:100%%;height:100%%"></iframe>'`, bank))
	s.awaitFrame("blank")
	s.Do("navigate", args{"url": s.rig.Site.Page(filled("lime"))})
	s.awaitFrame("lime")
	s.Behind(fmt.Sprintf(`location.href = %q`, bank))
	s.awaitFrame("blank")
	s.Do("video", stopVideo, "the rules withheld")
	s.shows("red, blank, lime, blank")
	s.Fails(wire.ConfirmationRequired, "video", startVideo)
}

func videoKeepsFiles(s scene) {
	theirs := filepath.Join(s.Dir, "holiday.webm")
	rig.Check(s.T, os.WriteFile(theirs, []byte("theirs"), 0o600))
	s.Fails(wire.InvalidArgument, "video", stopVideo, "action start")
	s.record(filled("red"))
	s.Fails(wire.InvalidArgument, "video", startVideo, "already")
	s.Fails(wire.InvalidArgument, "video", args{"action": "stop", "path": "a.mp4"}, ".webm")
	s.Fails(wire.InvalidArgument, "video", args{"action": "stop", "path": "holiday.webm"}, "overwrite")
	s.click("button")
	s.Do("close_tab", nil)
	if rig.Read(s.T, theirs) != "theirs" {
		s.Fatal("the file was replaced")
	}
	s.Do("video", args{"action": "stop", "path": "holiday.webm", "overwrite": true}, theirs, "no tab was in use")
	if story := s.play(aside).story(0); !strings.HasPrefix(story, "red") || !strings.HasSuffix(story, "blank") {
		s.Errorf("the video shows %s", story)
	}
}

func TestVideoBesideAUser(t *testing.T) {
	t.Parallel()
	r, person := rig.WithUser(t)
	home := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	person.Visit(home.ID, home.TargetID)
	scenarios{
		"a zoomed tab in the background": func(s scene) {
			tab := s.Open(filled("red")).Tab.TabID
			s.userDoes(`chrome.tabs.setZoom(%d, 1.25)`, tab)
			defer s.userDoes(`chrome.tabs.setZoom(%d, 0)`, tab)
			s.awaitInPage("devicePixelRatio == 1.25")
			showsPress(s)
			if !rig.Tabs(s.T, r.Browser)[home.ID].Active {
				s.Error("the user's tab is no longer in front")
			}
		},
		"the clipboard and a new worker": func(s scene) {
			s.record(filled("red"))
			s.Do("clipboard", args{"action": "write", "text": "x"})
			connection := r.AwaitBrowsers(s.T, 1)[0].ConnectionID
			rig.StopWorker(s.T, r.Browser)
			r.AwaitReconnection(s.T, connection)
			s.awaitFrame("blank")
			s.Behind(`document.documentElement.style.background = "lime"`)
			s.Do("snapshot", nil)
			s.Do("video", stopVideo, "the extension was restarting")
			s.shows("red, blank, lime")
		},
		"the encoder is lost": func(s scene) {
			s.record(filled("red"))
			s.userDoes(`chrome.offscreen.closeDocument()`)
			s.Fails(wire.NotFound, "video", stopVideo, "lost")
			s.Do("video", startVideo)
			s.Do("video", stopVideo)
			s.shows("red")
		},
		"the user types": func(s scene) {
			defer person.In(s.T).Visit(home.ID, home.TargetID)
			userIsNotFilmed(s, func() {
				user := person.In(s.T)
				user.Visit(s.Tab.TabID, s.Tab.TargetID)
				user.Click(s.Tab.TargetID, "html", rig.LeftButton)
			})
		},
	}.runIn(t, servePlayer(r))
}

// Without the extension, nothing tells of the user's input.
func TestVideoInAWatchedBrowser(t *testing.T) {
	t.Parallel()
	r := rig.Natively(t, chromium.Options{Headed: true, Env: []string{"DISPLAY=" + rig.Desktop(t)}})
	scenarios{
		"the user types": func(s scene) {
			userIsNotFilmed(s, func() {
				tab := r.Browser.Attach(s.T, target.ID(s.Tab.TargetID))
				rig.Check(s.T, tab.Call(testbrowser.Context(s.T), "Input.dispatchMouseEvent", args{"type": "mousePressed", "x": 9, "y": 9, "button": "left", "clickCount": 1}, new(struct{})))
			})
		},
	}.runIn(t, servePlayer(r))
}

func userIsNotFilmed(s scene, press func()) {
	s.record(filled("red") + `<style>html { height: 100% }</style><script>onpointerdown = () => document.documentElement.style.background = "blue"</script>`)
	press()
	s.awaitInPage(`document.documentElement.style.background == "blue"`)
	s.awaitFrame("blank")
	s.Behind(`document.documentElement.style.background = "lime"`)
	s.Do("snapshot", nil)
	s.Do("video", stopVideo, "the user had the tab")
	s.shows("red, blank, lime")
}
