package relay

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"pi-browser/testharness/rig/site"
)

func TestALaunchedBrowserTrustsAnyCertificateOnlyIfTold(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { site.WritePage(w, "Inside") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	h := launchingHome(t, "default")
	expect(t, h.Run(t, "--launch", "open", server.URL), 1, "certificate warning")
	expect(t, h.Run(t, "--launch", "--ignore-https-errors", "open", server.URL), 1, "Close it first")
	expect(t, h.Run(t, "close"), 0)
	expect(t, h.Run(t, "--launch", "--ignore-https-errors", "open", server.URL), 0, "Inside")
	expect(t, h.Run(t, "close"), 0)
}

func TestALaunchedBrowserGoesThroughItsProxy(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Hostname() != "app.test" {
			http.Error(w, "", http.StatusForbidden)
			return
		}
		site.WritePage(w, "By proxy")
	}))
	t.Cleanup(proxy.Close)
	h, url := launchingHome(t, "default"), site.New(t).Page("Direct")
	for range 2 {
		expect(t, h.Run(t, "--launch", "--proxy", proxy.Listener.Addr().String(), "open", url), 0, "By proxy")
	}
	expect(t, h.Run(t, "close"), 0)
}
