package relay

import (
	"net/http"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestTheProgramBringsItsOwnPDFReader(t *testing.T) {
	t.Parallel()
	_, port := testbrowser.LaunchWithPort(t)
	h, s := launchingHome(t, "default"), site.New(t)
	s.Handle("/", http.FileServer(http.Dir(rig.Root("testharness/e2e/testdata/cases/pdf-text"))))
	for _, flags := range [][]string{{"--launch"}, {"--cdp", port}} {
		expect(t, h.Run(t, append(flags, "open", s.URL("/bill.pdf"))...), 0, "This is a PDF")
		expect(t, h.Run(t, "extract"), 0, "[Page 1 of 1]", "417.20")
		expect(t, h.Run(t, "close"), 0)
	}
}
