package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/page"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestPDFs(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, pdfScenarios.runIn)
	t.Run("headed", func(t *testing.T) {
		t.Parallel()
		pdfScenarios.runIn(t, rig.WithExtension(t, chromium.Options{Headed: true}))
	})
}

// pdfOf makes a PDF with a page for each content stream. The other arguments are entries for its catalog, pages and trailer.
// The font F is Helvetica, with the ligature fi as \001. G is Chinese and J Japanese; neither is embedded.
func pdfOf(catalog, eachPage, trailer string, streams ...string) string {
	asian := func(encoding, ordering string) string {
		return `<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/` + encoding + `/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/A
			/CIDSystemInfo<</Registry(Adobe)/Ordering(` + ordering + `)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/A/Flags 4>>>>]>>`
	}
	fonts := `/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/fi]>>>>/G` + asian("GBK-EUC-H", "GB1") + "/J" + asian("90ms-RKSJ-H", "Japan1")
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R" + catalog + ">>", ""}, ""
	for _, stream := range streams {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<%s>>>>/Contents %d 0 R%s>>", fonts, len(objects)+2, eachPage),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(streams))
	file, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer\n<</Size %[2]d/Root 1 0 R%[4]s>>\nstartxref\n%d\n%%%%EOF\n", file, len(objects)+1, table, trailer, len(file))
}

func drawn(y int, text string) string {
	return fmt.Sprintf("BT /F 12 Tf 50 %d Td (%s) Tj ET ", y, text)
}

var billPDF = pdfOf("", "", "", drawn(700, "Total 417.20"), drawn(700, "Thank you"))

const billText = "[Page 1 of 2]\nTotal 417.20\n\n[Page 2 of 2]\nThank you"

var servedPDFs atomic.Int64

// servedPDF is a PDF that must not be stored, and counts its requests.
type servedPDF struct {
	url         string
	gets, posts atomic.Int64
}

func (s scene) servePDF(content string) *servedPDF {
	path := fmt.Sprintf("/%d/bill.pdf", servedPDFs.Add(1))
	served := &servedPDF{url: s.rig.Site.URL(path)}
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			served.posts.Add(1)
		} else {
			served.gets.Add(1)
		}
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write([]byte(content))
	})
	return served
}

func (s scene) openPDF(content string) {
	s.Helper()
	s.Do("new_tab", args{"url": s.servePDF(content).url}, "browser_extract reads its text")
}

func (s scene) postedOnce(served *servedPDF) {
	s.Helper()
	if served.posts.Load() != 1 || served.gets.Load() != 0 {
		s.Fatalf("the server got %d POSTs and %d GETs", served.posts.Load(), served.gets.Load())
	}
}

func (s scene) savedAs(extension, content string) {
	s.Helper()
	if path := s.Last.Files[0]; filepath.Ext(path) != extension || rig.Read(s.T, path) != content {
		s.Fatalf("%s is not the file", path)
	}
}

func (s scene) matches(pattern string) {
	s.Helper()
	if !regexp.MustCompile(pattern).MatchString(s.Last.Text) {
		s.Fatalf("the reply does not match %s", pattern)
	}
}

const showBlob = `<button onclick="fetch('%s').then((r) => r.blob()).then((blob) => { const url = window.URL.createObjectURL(blob); %s })">Show</button>`

var pdfScenarios = scenarios{
	"is read page by page, and no tab is left": func(s scene) {
		s.openPDF(billPDF)
		s.Do("snapshot", nil, "browser_extract reads its text")
		before := len(rig.Targets(s.T, s.rig.Browser, "page"))
		s.Do("extract", nil, "<page-")
		s.Value(string(wire.JSON(billText)))
		s.Sees("typeof reader + typeof pdfjsWorker", `"undefinedundefined"`)
		testbrowser.Eventually(s.T, "the reader's tab to close", func() bool { return len(rig.Targets(s.T, s.rig.Browser, "page")) <= before })
		s.Do("extract", args{"cursor": "2"}, "Thank you")
		s.Lacks("417.20")
		s.Fails(wire.InvalidArgument, "extract", args{"cursor": "3"}, "which has 2")
	},
	"the rules hold": func(s scene) {
		url := s.servePDF(billPDF).url
		s.follow(`{"sites": {"confirm": ["vault.test"]}, "deny": ["download", "eval"]}`)
		s.Do("new_tab", args{"url": url})
		s.Do("extract", nil, billText)
		s.Fails(wire.Denied, "download", args{"action": "start", "url": url})
		s.Open(`<iframe id=bill src="` + strings.Replace(url, "app.test", "vault.test", 1) + `"></iframe>`)
		s.Do("extract", args{"target": "#bill"}, "keep back the frames of vault.test")
		s.Lacks("417.20")
	},
	"is read by urls": func(s scene) {
		s.Do("extract", args{"urls": []string{s.servePDF(billPDF).url, s.servePDF(pdfOf("", "", "", drawn(700, "Other"))).url}}, billText, "Other")
	},
	"is read from a local file": func(s scene) {
		path := filepath.Join(s.Dir, "bill.pdf")
		rig.Check(s.T, os.WriteFile(path, []byte(billPDF), 0o600))
		s.Do("new_tab", args{"url": "file://" + path + "#page=2"})
		s.Do("extract", nil, billText)
	},
	"cursors lead through all of it once": func(s scene) {
		var long string
		for i := range 40 {
			long += drawn(780-14*i, fmt.Sprintf("Line %02d of the long page", i))
		}
		s.openPDF(pdfOf("", "", "", drawn(700, "First"), long, drawn(700, "Last")))
		all, next := "", regexp.MustCompile(`"cursor": "(.*?)"`)
		for found := []string{"", ""}; found != nil; found = next.FindStringSubmatch(s.Last.Text) {
			if all += s.Do("extract", args{"cursor": found[1], "maxChars": 900}).Text; len(s.Last.Text) > 900 {
				s.Fatalf("the reply has %d characters", len(s.Last.Text))
			}
		}
		for _, text := range append(regexp.MustCompile(`Line \d+ of the long page`).FindAllString(long, -1), "First", "Last") {
			if strings.Count(all, text) != 1 {
				s.Fatalf("%q came %d times", text, strings.Count(all, text))
			}
		}
	},
	"the browser's print keeps its columns and rows": func(s scene) {
		s.Open(`<meta charset=utf-8><body style="font-family:DejaVu Serif"><h1>Office affairs</h1>
			<div style="columns:2;width:600px"><p style=margin:0>` + strings.Repeat("left side words ", 20) +
			`<p style="break-before:column">` + strings.Repeat("right side words ", 20) + `</div>
			<table cellpadding=10><tr><th>Item<th>Debit<th>Credit<tr><td>Rent<td>900<td><tr><td>Pay<td><td>2500</table><p style="break-before:page">Größe`)
		s.Do("screenshot", args{"format": "pdf"})
		s.openPDF(rig.Read(s.T, s.Last.Files[0]))
		s.Do("extract", nil, "Office affairs", "[Page 2 of 2]\nGröße")
		s.matches(`(?s)affairs\s+(left\s+side\s+words\s+){20}(right\s+side\s+words\s+){20}Item  +Debit  +Credit\s+Rent {2,9}900\s+Pay {12,}2500`)
	},
	"Chinese, Japanese and ligatures": func(s scene) {
		s.openPDF(pdfOf("", "", "", drawn(700, `of\001ce`)+"BT /G 12 Tf 50 686 Td <B7A2C6B1> Tj ET BT /J 12 Tf 50 672 Td <90BF8B818F91> Tj ET"))
		s.Do("extract", nil, "office\n发票\n請求書")
	},
	"fields are read, secrets masked and refs defused": func(s scene) {
		field := func(y int, entries string) string {
			return fmt.Sprintf("<</Type/Annot/Subtype/Widget/Rect[200 %d 400 %d]%s>>", y-4, y+12, entries)
		}
		fields := field(700, "/FT/Tx/T(f1)/TU(Full name)/V(Ada King)") + field(650, "/FT/Tx/T(cvv)/V(737)") + field(600, "/FT/Tx/T(pw)/Ff 8192/V(hunter2)") +
			field(550, "/FT/Ch/T(Land)/Opt[[(de)(Germany)]]/V(de)") + field(500, "/FT/Btn/T(Agree)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>")
		s.openPDF(pdfOf("/AcroForm<</Fields[]>>", "/Annots["+fields+"]", "", drawn(700, "Name")+drawn(400, "Card 4242 4242 4242 4242 [e1]")))
		s.Do("extract", nil, "[cvv: ***]", "[Land: Germany]", "[Agree: checked]", "hides a secret")
		s.matches(`Name +\[Full name: Ada King\]`)
		if s.Lacks("hunter2"); strings.Contains(s.Last.Text, "4242 4242") || strings.Contains(s.Last.Text, "[e1]") {
			s.Fatal("the text was not screened")
		}
		s.Do("extract", args{"secrets": true}, "[cvv: 737]", "4242 4242 4242 4242")
	},
	"a page without text points to a screenshot": func(s scene) {
		s.openPDF(pdfOf("", "", "", "0 0 100 100 re f", drawn(700, "Words")))
		s.Do("extract", nil, "[Page 1 of 2 has no text]", "Words", "browser_screenshot")
		s.Do("screenshot", nil)
	},
	"one that cannot be read says why": func(s scene) {
		key := "<" + strings.Repeat("ab", 32) + ">"
		s.openPDF(pdfOf("", "", "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", drawn(700, "Words")))
		s.Fails(wire.Unsupported, "extract", nil, "protected by a password")
		s.openPDF("%PDF-1.4\nnothing else")
		s.Fails(wire.Unsupported, "extract", nil, "damaged", "Invalid PDF structure")
		s.openPDF(pdfOf("", "", "", strings.Repeat(" ", page.MaxPDF)))
		s.Fails(wire.TooLarge, "extract", nil, "over 32 MB")
	},
	"the answer to a form is read and saved, and the form sent once": func(s scene) {
		served := s.servePDF(billPDF)
		s.Open(`<form method=post action="` + served.url + `"><input name=month value=May><button>Show</button></form>`)
		s.click("button", "browser_extract reads its text")
		s.Do("extract", nil, billText)
		s.Do("download", args{"action": "start", "url": served.url})
		s.savedAs(".pdf", billPDF)
		s.postedOnce(served)
	},
	"the answer to a form in a frame": func(s scene) {
		served := s.servePDF(billPDF)
		s.Open(`<form method=post target=out action="` + served.url + `"><button>Show</button></form><iframe name=out></iframe>`)
		s.click("button")
		s.until("extract", args{"target": "iframe[name=out]"}, billText)
		s.locate("iframe[name=out]", "downloadMedia")
		s.savedAs(".pdf", billPDF)
		s.postedOnce(served)
	},
	"the answer to a form in a new tab is read from the viewer": func(s scene) {
		served := s.servePDF(billPDF)
		s.Open(`<form method=post target=_blank action="` + served.url + `"><button>Show</button></form>`)
		s.click("button")
		s.Do("select_tab", args{"tabId": popupIn(s.T, s.Last)})
		s.Do("extract", nil, "Total 417.20\nThank you", "lacks page marks")
		s.Fails(wire.Unsupported, "download", args{"action": "start", "url": served.url}, "never sent again")
		s.postedOnce(served)
	},
	"a blob is read and saved, whatever the page's policy": func(s scene) {
		served := s.servePDF(billPDF)
		s.Open(`<meta http-equiv=Content-Security-Policy content="connect-src ` + served.url + `">` + fmt.Sprintf(showBlob, served.url, "location = url"))
		s.click("button")
		s.until("extract", nil, billText)
		s.Do("download", args{"action": "start", "url": s.Tab.URL, "path": "bill.pdf"})
		s.savedAs(".pdf", billPDF)
	},
	"a revoked blob is read from the viewer": func(s scene) {
		s.Open(fmt.Sprintf(showBlob, s.servePDF(billPDF).url, "location = url; window.URL.revokeObjectURL(url)"))
		s.click("button")
		s.until("extract", nil, "Total 417.20\nThank you")
	},
	"a picture is saved after its blob was revoked": func(s scene) {
		const picture = `<svg xmlns="http://www.w3.org/2000/svg"><rect width="50" height="50"/></svg>`
		s.Open(`<img id=chart width=50 onload="window.URL.revokeObjectURL(src)"><script>chart.src = URL.createObjectURL(new Blob(['` + picture + `'], {type: "image/svg+xml"}))</script>`)
		s.locate("img", "downloadMedia")
		s.savedAs(".svg", picture)
	},
	"an embedded one is named, and read by its ref": func(s scene) {
		url := s.servePDF(billPDF).url
		other := strings.Replace(url, "app.test", "other.test", 1)
		for _, markup := range []string{`<iframe src="` + other + `"></iframe>`, `<embed src="` + url + `">`, `<object data="` + other + `"></object>`} {
			s.Open("<h1>Bills</h1>" + markup)
			s.until("extract", nil, "embeds the PDF")
			s.times("embeds the PDF", 1)
			s.Do("extract", args{"target": regexp.MustCompile(`"target": "(e\d+)"`).FindStringSubmatch(s.Last.Text)[1]}, billText)
		}
	},
}
