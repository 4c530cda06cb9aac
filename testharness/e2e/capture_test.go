package e2e

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestCapture(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, captureScenarios.runIn)
}

// picture decodes the latest reply's image, which must be what its file holds.
func (s scene) picture() image.Image {
	s.Helper()
	saved, err := os.ReadFile(s.Last.Files[0])
	if err != nil || !bytes.Equal(saved, s.Last.Image) {
		s.Fatalf("the file is not the image: %v", err)
	}
	decoded, _, err := image.Decode(bytes.NewReader(saved))
	if err != nil {
		s.Fatal(err)
	}
	return decoded
}

// shown decodes the latest reply's image, which must be one that every model takes.
func (s scene) shown() image.Image {
	s.Helper()
	decoded, format, err := image.Decode(bytes.NewReader(s.Last.Image))
	if err != nil || "image/"+format != s.Last.ImageType {
		s.Fatalf("the image is a %s, called %s (%v)", format, s.Last.ImageType, err)
	}
	if size := decoded.Bounds().Size(); max(size.X, size.Y) > 2000 {
		s.Fatalf("the image is %v", size)
	}
	return decoded
}

// redIn returns the smallest rectangle around the pure red pixels.
func redIn(picture image.Image) (found image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xf000 && g < 0x2000 && b < 0x2000 {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func (s scene) redIsAt(want image.Rectangle) {
	s.Helper()
	if got := redIn(s.picture()); !got.In(want.Inset(-2)) || !want.Inset(2).In(got) {
		s.Fatalf("the red box is at %v, want %v", got, want)
	}
}

const redBox = `<body style="margin:0;height:3000px"><button id=red onclick="clicked = true" style="position:absolute;left:200px;top:2000px;width:40px;height:30px;border:0;background:red"></button>`

func TestCoordinatesAtAnyZoomAndPixelRatio(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{Args: []string{"--force-device-scale-factor=2", "--window-size=2600,900"}})
	scenarios{"a pixel of a screenshot can be clicked": func(s scene) {
		for _, zoom := range []float64{1, 1.5, 0.75} {
			s.Open(redBox)
			rig.Chrome[any](s.T, r.Browser, `chrome.tabs.setZoom(%d, %g)`, s.Tab.TabID, zoom)
			s.Do("scroll", args{"target": "#red"})
			s.Do("screenshot", nil)
			picture := s.picture()
			red := redIn(picture)
			if size := picture.Bounds().Size(); size.X > 2000 || size.X < 1700 || red.Empty() {
				s.Fatalf("at zoom %g the picture is %v, with red at %v", zoom, size, red)
			}
			s.Do("cua", args{"action": "click", "x": red.Max.X - 3, "y": red.Max.Y - 3})
			s.Sees("clicked", "true")
			s.Do("screenshot", args{"target": "#red"})
			s.redIsAt(image.Rect(0, 0, 40, 30))
		}
	}}.runIn(t, r)
}

var captureScenarios = scenarios{
	"screenshots": func(s scene) {
		s.Open(redBox)
		s.Do("screenshot", args{"fullPage": true, "tile": 2}, "×1530 at 0,1470")
		if got := redIn(s.shown()); got != image.Rect(200, 530, 240, 560) {
			s.Fatalf("the red box is at %v", got)
		}
		s.Behind("scrollTo(0, 1900)")
		s.Do("screenshot", args{"path": "shots/view.jpg"}, filepath.Join(s.Dir, "shots", "view.jpg"))
		if s.redIsAt(image.Rect(200, 100, 240, 130)); s.Last.ImageType != "image/jpeg" {
			s.Fatal(s.Last.ImageType)
		}
		s.Do("screenshot", args{"annotate": true}, "button [e")
		if r, g, _, _ := s.picture().At(201, 86).RGBA(); r < 0x8000 || g > 0x4000 {
			s.Fatal("there is no label above the button")
		}
		s.Do("screenshot", args{"format": "pdf"})
		if printed, err := os.ReadFile(s.Last.Files[0]); err != nil || !bytes.HasPrefix(printed, []byte("%PDF")) {
			s.Fatalf("no PDF: %v", err)
		}
		s.Fails(wire.InvalidArgument, "screenshot", args{"path": "notes.txt"})
		for _, replaces := range []bool{false, true} {
			s.Do("screenshot", args{"path": "page.pdf"})
			printed, _ := os.ReadFile(filepath.Join(s.Dir, "page.pdf"))
			if !bytes.HasSuffix(bytes.TrimSpace(printed), []byte("%%EOF")) || strings.Contains(s.Last.Text, "Replaced") != replaces {
				s.Fatalf("printed %d bytes", len(printed))
			}
		}

		s.Open(fmt.Sprintf(`<div style="height:1500px"></div><iframe src=%q style="margin-left:70px"></iframe>`, s.elsewhere("other.test", redBox)))
		s.locate("frameLocator('iframe').locator('#red')", "elementScreenshot", "40×30")
		s.redIsAt(image.Rect(0, 0, 40, 30))
	},
	"a picture of the whole page has its right edge": func(s scene) {
		s.Open(`<body style="margin:0;height:1500px"><div style="float:right;width:40px;height:30px;background:red"></div>`)
		s.Do("screenshot", args{"fullPage": true, "path": "first.png"})
		width := s.picture().Bounds().Dx()
		s.redIsAt(image.Rect(width-40, 0, width, 30))
		s.Do("screenshot", args{"fullPage": true, "compare": "first.png"})
		s.Lacks("The earlier picture is")
	},
	"a page does not notice a picture of all of it, and its timers go on": func(s scene) {
		s.Open(`<body style="margin:0"><div style="height:1200px"></div><div id=chart style="width:40px;height:30px;background:red"></div>
			<script>onresize = () => chart.remove(); (function tick() { window.onTick?.(); setTimeout(tick, 1) })()</script>`)
		for range 3 {
			s.Do("screenshot", args{"fullPage": true})
			s.redIsAt(image.Rect(0, 1200, 40, 1230))
		}
		s.Sees("new Promise((resolve) => { onTick = () => resolve(chart.isConnected) })", "true")
	},
	"a page that is too long for one picture is taken in stretches": func(s scene) {
		s.Open(`<body style="margin:0"><div style="height:16100px"></div><div style="width:40px;height:30px;background:red"></div><div style="height:2500px"></div>`)
		s.Behind("scrollTo(0, 16000)")
		s.Do("screenshot", args{"fullPage": true}, "18630 pixels long", "16000 to 18630")
		s.Do("screenshot", args{"tile": 1, "path": "part.png"}, "part.png", "tile 1 of 2")
		s.redIsAt(image.Rect(0, 100, 40, 130))
	},
	"a long picture comes in tiles": func(s scene) {
		s.Open(`<body style="margin:0"><div style="width:100px;height:4500px;background:linear-gradient(white, green, blue)">
			<button style="margin-top:4400px">Last</button></div>`)
		s.Fails(wire.NotFound, "screenshot", args{"tile": 2}, "fullPage")
		s.Do("screenshot", args{"target": "div", "path": "whole.png"}, "100×4500", "tile 1 of 3", `"tile": 2`)
		whole, _, err := image.Decode(strings.NewReader(s.savedFile()))
		if err != nil || whole.Bounds().Dy() != 4500 {
			s.Fatalf("the file is not whole: %v", err)
		}
		s.Behind(`document.querySelector("div").style.opacity = 0`) // the tiles are of the picture, not of the page as it is now
		for i, top := range []int{0, 1480, 2960} {
			if i > 0 {
				s.Do("screenshot", args{"tile": i + 1}, fmt.Sprintf("tile %d of 3: 100×1540 at 0,%d", i+1, top))
			}
			tile := s.shown()
			for y := range 1540 {
				if color.RGBAModel.Convert(tile.At(90, y)) != color.RGBAModel.Convert(whole.At(90, top+y)) {
					s.Fatalf("row %d of tile %d is not the file's", y, i+1)
				}
			}
		}
		s.Fails(wire.InvalidArgument, "screenshot", args{"tile": 4}, "has 3 tiles")
		s.Do("batch", args{"steps": []args{{"tool": "screenshot", "args": args{"tile": 1}}, {"tool": "screenshot", "args": args{"tile": 2}}}}, "replaces that of the earlier step")

		s.Do("screenshot", args{"target": "div", "annotate": true, "format": "jpeg"}, "tile 1 of 3")
		s.shown()
		s.Behind(`document.querySelector("div").style.opacity = 1; document.querySelector("button").style.background = "red"`)
		if s.Do("screenshot", args{"target": "div", "compare": "whole.png"}, "tile 3 of 3"); redIn(s.shown()).Empty() {
			s.Fatal("the tile does not show the change")
		}
		s.Do("screenshot", nil)
		s.Lacks("tile ")
		s.Fails(wire.NotFound, "screenshot", args{"tile": 2})
	},
	"media comes with the user's cookies": func(s scene) {
		const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"/>`
		s.rig.Site.HandleFunc("/private/", func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("member"); err != nil {
				http.Error(w, "sign in", http.StatusForbidden)
				return
			}
			w.Header().Set("Content-Type", "image/svg+xml")
			_, _ = w.Write([]byte(drawing))
		})
		s.Open(`<script>document.cookie = "member=1; SameSite=Strict"</script><body style="margin:0"><img id=i src="/private/..%2Flogo.svg"><a id=a href=/private/file.svg>File</a><img id=b><canvas></canvas><p>Prose</p>
			<script>b.src = URL.createObjectURL(new Blob(['` + drawing + `'], {type: "image/svg+xml"}))</script>`)
		saved := func(want string) {
			s.Helper()
			if got, err := os.ReadFile(s.Last.Files[0]); err != nil || !strings.HasPrefix(string(got), want) {
				s.Fatalf("saved %q (%v)", got, err)
			}
		}
		for _, target := range []string{"#i", "#a", "#b"} {
			s.locate(target, "downloadMedia", s.rig.Path("output"))
			saved(drawing)
		}
		s.Do("cua", args{"action": "downloadMedia", "x": 30, "y": 120})
		saved(drawing)
		s.Do("dom_cua", args{"action": "downloadMedia", "nodeId": "canvas"})
		saved("\x89PNG")
		s.Fails(wire.InvalidArgument, "locator", args{"target": "p", "action": "downloadMedia"})
	},
	"extracts": func(s scene) {
		s.Open(`<nav><a href=/>Home</a></nav><main><h1>Guide</h1><p>See <a href="/next">this</a> [e1].</p><iframe srcdoc="<p>Framed"></iframe></main><footer>Legal</footer>`)
		s.Do("extract", nil, "# Guide", "[this](/next)", "Framed", "Legal")
		s.Do("extract", args{"main": true}, "# Guide")
		s.Lacks("Legal", "Home")
		s.Do("extract", args{"format": "text", "target": "h1"})
		s.Value(`"Guide"`)
		if s.Do("extract", args{"format": "html", "target": "main"}, "<h1>Guide</h1>"); refPattern.MatchString(s.Last.Text) {
			s.Fatal("page text passes for a ref")
		}

		s.Open(rows(3000, "<li>Entry # é"))
		entries, cursors := 0, regexp.MustCompile(`"cursor": "(\d+)"`)
		for cursor := []string{"", ""}; cursor != nil; cursor = cursors.FindStringSubmatch(s.Last.Text) {
			s.Do("extract", args{"cursor": cursor[1]}, fmt.Sprintf("- Entry %d é", entries+1))
			entries += strings.Count(s.Last.Text, "Entry")
		}
		if entries != 3000 {
			s.Fatalf("paging gave %d entries", entries)
		}
	},
	"temporary tabs are always closed": func(s scene) {
		asked := make(chan struct{})
		s.rig.Site.HandleFunc("/never", func(w http.ResponseWriter, r *http.Request) {
			close(asked)
			<-r.Context().Done()
			site.WritePage(w, "")
		})
		s.Open("Mine")
		before := len(rig.Targets(s.T, s.rig.Browser, "page"))
		allClosed := func() {
			s.Helper()
			testbrowser.Eventually(s.T, "closing", func() bool { return len(rig.Targets(s.T, s.rig.Browser, "page")) == before })
		}
		urls := []string{"http://nowhere.invalid/", s.rig.Site.Page("<script>alert('Hi')</script>")}
		for i := range 5 {
			urls = append(urls, s.rig.Site.Page(fmt.Sprintf("<h1>Page %d</h1>", i)))
		}
		s.Do("extract", args{"urls": urls}, "ERR_NAME_NOT_RESOLVED", "# Page 0", "# Page 4")
		allClosed()
		s.Fails(wire.NavigationFailed, "extract", args{"urls": urls[:1]})
		ctx, cancel := context.WithCancel(testbrowser.Context(s.T))
		replied := s.Start(ctx, "extract", args{"urls": []string{s.rig.Site.URL("/never")}})
		testbrowser.Receive(s.T, asked)
		if cancel(); (<-replied).OK {
			s.Fatal("a cancelled call succeeded")
		}
		allClosed()
		s.Do("snapshot", nil, "Mine")
	},
}
