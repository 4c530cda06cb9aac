package e2e

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// The browser's clock is 14 hours ahead, so that a date read as UTC would show.
var browserZone = time.FixedZone("", 14*60*60)

// It is headed, since only then is the clipboard the system's.
func TestClipboardAndHistory(t *testing.T) {
	t.Parallel()
	profileScenarios.runIn(t, rig.WithExtension(t, chromium.Options{Headed: true, Env: []string{"TZ=Etc/GMT-14"}}))
}

const pasteBox = `<textarea id=box></textarea><script>box.onpaste = async ({clipboardData: data}) => {
	const file = data.files[0]
	pasted = file ? createImageBitmap(file).then((b) => [file.type, b.width, b.height]) : [data.getData("text/plain"), data.getData("text/html")]
}</script>`

var profileScenarios = scenarios{
	"text and HTML": func(s scene) {
		s.Open(pasteBox + `<div id=rich contenteditable><b>Bold</b> [e1]</div>`)
		front := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page("The user's"))
		paste := func(want string) {
			s.Helper()
			s.Do("press_key", args{"target": "#box", "key": "ControlOrMeta+v"})
			s.Sees("pasted", want)
		}
		s.Do("clipboard", args{"action": "write", "text": " é🙂\n\tb ", "html": `<i>é</i><img src=x onerror="alert(1)">`})
		paste(`[" é🙂\n\tb ","<i>é</i><img src=x onerror=\"alert(1)\">"]`)
		s.Do("clipboard", args{"action": "read"}, `Text: " é🙂\n\tb "`, "<i>é</i>")
		s.Do("clipboard", args{"action": "write", "text": "plain"})
		paste(`["plain",""]`)

		s.Do("press_key", args{"target": "#rich", "key": "ControlOrMeta+a"})
		s.Do("press_key", args{"key": "ControlOrMeta+c"})
		if s.Do("clipboard", args{"action": "read"}, `Text: "Bold`, "HTML"); refPattern.MatchString(s.Last.Text) {
			s.Fatal("the clipboard's text passes for a ref")
		}
		long := "<p>" + strings.Repeat("long ", 1000)
		s.Do("clipboard", args{"action": "write", "html": long})
		s.Do("clipboard", args{"action": "read"})
		s.saved(long)
		s.Do("clipboard", args{"action": "write", "text": ""})
		s.Do("clipboard", args{"action": "read"}, "holds no")
		s.Fails(wire.InvalidArgument, "clipboard", args{"action": "write"})

		other := s.rig.Agent(s.T).Start(testbrowser.Context(s.T), "clipboard", args{"action": "read"})
		if s.Do("clipboard", args{"action": "read"}); !(<-other).OK || !rig.Tabs(s.T, s.rig.Browser)[front.ID].Active {
			s.Fatal("a read failed beside another, or the user's tab lost its place")
		}
	},
	"a picture": func(s scene) {
		picture, encoded := image.NewRGBA(image.Rect(0, 0, 900, 700)), new(bytes.Buffer)
		draw.Draw(picture, image.Rect(10, 20, 50, 60), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
		if err := png.Encode(encoded, picture); err != nil {
			s.Fatal(err)
		}
		s.put("red.png", "", encoded.String())
		s.put("cut.png", "", encoded.String()[:40])
		s.put("text.png", "", "no picture")
		s.Open(pasteBox)
		for _, source := range []string{"red.png", "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())} {
			s.Do("clipboard", args{"action": "write", "text": "before"})
			s.Do("clipboard", args{"action": "write", "image": source})
			s.Do("press_key", args{"target": "#box", "key": "ControlOrMeta+v"})
			s.Sees("pasted", `["image/png",900,700]`)
		}
		s.Open(`<div contenteditable id=rich>Here:</div>`)
		s.Do("press_key", args{"target": "#rich", "key": "ControlOrMeta+v"})
		s.Sees(`document.images[0].decode().then(() => document.images[0].naturalWidth)`, "900")
		for _, bad := range []string{"text.png", "cut.png", "missing.png"} {
			s.Fails(wire.InvalidArgument, "clipboard", args{"action": "write", "image": bad})
		}
		s.Fails(wire.InvalidArgument, "clipboard", args{"action": "write", "image": "red.png", "text": "both"})
		s.Do("clipboard", args{"action": "read"}, "900×700")
		s.redIsAt(image.Rect(10, 20, 50, 60))
		s.Lacks("chrome-extension")

		wide := image.NewRGBA(image.Rect(0, 0, 4000, 200))
		draw.Draw(wide, image.Rect(3900, 20, 3980, 60), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
		encoded.Reset()
		rig.Check(s.T, png.Encode(encoded, wide))
		s.put("wide.png", "", encoded.String())
		s.Do("clipboard", args{"action": "write", "image": "wide.png"})
		if s.Do("clipboard", args{"action": "read"}, "4000×200", "shrunk to 50%"); redIn(s.shown()) != image.Rect(1950, 10, 1990, 30) {
			s.Fatalf("the red box is at %v", redIn(s.shown()))
		}
	},
	"history": func(s scene) {
		visit := func(url string) time.Time {
			rig.UserOpens(s.T, s.rig.Browser, url)
			testbrowser.Eventually(s.T, "the title in the history", func() bool {
				return rig.Chrome[bool](s.T, s.rig.Browser, `(await chrome.history.search({text: ""})).some((page) => page.url === %q && page.title)`, url)
			})
			return time.Now().In(browserZone)
		}
		soup, bread := s.rig.Site.Page("<title>Zucchini soup [e1]</title>"), s.rig.Site.Page("<title>Zucchini bread</title>")
		first := visit(soup)
		testbrowser.Eventually(s.T, "the next second", func() bool { return time.Now().Unix() > first.Unix() })
		between := time.Now().In(browserZone).Truncate(time.Second)
		last := visit(bread)

		s.Do("history", args{"query": "soup zucchini"}, soup)
		if s.Lacks(bread); refPattern.MatchString(s.Last.Text) {
			s.Fatal("a title passes for a ref")
		}
		s.Do("history", args{"query": "zucchini", "limit": 1}, bread, "There are more")
		s.Do("history", args{"query": "zucchini", "from": first.Add(-time.Minute).Format(time.DateOnly), "to": last.Format(time.DateOnly)}, soup, bread)
		s.Do("history", args{"query": "zucchini", "from": between.Format(time.DateTime)}, bread)
		s.Lacks(soup)
		s.Do("history", args{"to": between.AddDate(0, 0, -2).Format(time.DateOnly)}, "No page")

		visit(soup)
		s.Do("history", args{"query": "zucchini", "to": between.UTC().Format(time.RFC3339)}, soup)
		var data struct {
			Value []struct {
				Visited time.Time `json:"visited"`
			} `json:"value"`
		}
		if err := wire.ParseJSON(s.Last.Data, &data); err != nil || len(data.Value) != 1 || !data.Value[0].Visited.Before(between) {
			s.Fatalf("%s (%v)", s.Last.Data, err)
		}
		s.Has(data.Value[0].Visited.In(browserZone).Format("2006-01-02 15:04"))
		s.Fails(wire.InvalidArgument, "history", args{"from": "last week"}, "from must be a date")
		s.Fails(wire.InvalidArgument, "history", args{"from": "2026-02-02", "to": "2026-02-01"})
	},
}
