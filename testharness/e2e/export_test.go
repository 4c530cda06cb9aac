package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// serveGoogle stands in for Google's editors. An export holds the address that it was asked for.
func serveGoogle(w http.ResponseWriter, r *http.Request) {
	_, signedOut := r.Cookie("SID")
	switch {
	case r.Host == "accounts.google.com":
		site.WritePage(w, "<title>Sign in</title>")
	case r.Host == "doc-0.googleusercontent.com":
		attach(w, "Plan.dat")
		_, _ = io.WriteString(w, r.FormValue("asked"))
	case !strings.Contains(r.URL.Path, "/export"):
		http.SetCookie(w, &http.Cookie{Name: "SID", Value: "1", Path: "/", Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		site.WritePage(w, "<title>Plan</title>")
	case signedOut != nil || strings.Contains(r.URL.Path, "/expired/"):
		http.Redirect(w, r, "https://accounts.google.com/signin?continue=secret", http.StatusFound)
	case strings.Contains(r.URL.Path, "/locked/"):
		http.Error(w, "no access", http.StatusForbidden)
	default:
		http.Redirect(w, r, "https://doc-0.googleusercontent.com/file?asked="+strings.ReplaceAll(r.URL.String(), "&", "%26"), http.StatusTemporaryRedirect)
	}
}

func TestExport(t *testing.T) {
	t.Parallel()
	google := httptest.NewTLSServer(http.HandlerFunc(serveGoogle))
	defer google.Close()
	options := chromium.Options{Args: testbrowser.StandIn(google.Listener.Addr().(*net.TCPAddr).Port, "docs.google.com", "accounts.google.com", "doc-0.googleusercontent.com")}
	t.Run("extension", func(t *testing.T) { exportScenarios.runIn(t, rig.WithExtension(t, options)) })
	t.Run("wazero", func(t *testing.T) {
		r := rig.UnderWazero(t, options)
		exportScenarios.runIn(t, r)
		a := r.Agent(t)
		a.Fails(wire.Unsupported, "history", nil, "needs the extension")
		a.Fails(wire.Unsupported, "clipboard", args{"action": "read"}, "needs the extension")
	})
}

var exportScenarios = scenarios{
	"documents, sheets and slides": func(s scene) {
		for page, exports := range map[string]map[string]string{
			"/document/u/1/d/ID/edit":      {"md": "/document/u/1/d/ID/export?format=md", "docx": "/document/u/1/d/ID/export?format=docx"},
			"/presentation/d/ID/edit#id.p": {"pptx": "/presentation/d/ID/export/pptx", "pdf": "/presentation/d/ID/export/pdf"},
		} {
			s.Do("navigate", args{"url": "https://docs.google.com" + page})
			for format, want := range exports {
				s.Do("export", args{"format": format})
				s.saved(want)
			}
			s.Fails(wire.InvalidArgument, "export", args{"format": "csv"})
		}
		s.Do("navigate", args{"url": "https://docs.google.com/spreadsheets/d/ID/edit?gid=0#gid=0"})
		s.Behind(`location.hash = "gid=42"`)
		s.Do("export", args{"path": "sheet.csv"}, filepath.Join(s.Dir, "sheet.csv"))
		s.saved("/spreadsheets/d/ID/export?format=csv&gid=42")
		s.put("sheet.csv", "", "the user's edits")
		s.Fails(wire.InvalidArgument, "export", args{"path": "sheet.csv"}, "exists")
		s.Sees("location.pathname", `"/spreadsheets/d/ID/edit"`)
	},
	"what is not the file is an error": func(s scene) {
		before, _ := os.ReadDir(s.rig.Browser.Downloads)
		for id, why := range map[string]string{"expired": "accounts.google.com/signin", "locked": "turned downloads off"} {
			s.Do("navigate", args{"url": fmt.Sprintf("https://docs.google.com/document/d/%s/edit", id)})
			s.Fails(wire.NavigationFailed, "export", args{"path": "plan.pdf"}, why)
			s.Lacks("secret")
		}
		left, _ := os.ReadDir(s.Dir)
		if after, _ := os.ReadDir(s.rig.Browser.Downloads); len(left) > 0 || len(after) > len(before) {
			s.Fatal(left, after)
		}
		s.Open("Another page")
		s.Fails(wire.Unsupported, "export", nil, "no Google Doc")
	},
}
