package devtools

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAddressesAsUsersTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"9222": "http://127.0.0.1:9222", " 9222\r\n": "http://127.0.0.1:9222", "localhost:9222": "http://localhost:9222", "[::1]:9222": "http://[::1]:9222",
		"WSS://Grid.test/a?token=B#c": "wss://grid.test/a?token=B",
		"":                            "", "0": "", "65536": "", "chrome": "", "ftp://a.test": "", "ws://": "", "ws://a b/?token=B": "",
	} {
		got, err := ParseAddress(text)
		if got.Secret() != want || (err == nil) != (want != "") || strings.Contains(got.String(), "token") {
			t.Errorf("%q gave %s (%v)", text, got.Secret(), err)
		}
	}
}

func TestResolvingKeepsTheTokenWithItsServer(t *testing.T) {
	for told, want := range map[string]string{
		"ws://0.0.0.0:3000/devtools/browser/1": "ws://HOST/base/devtools/browser/1?token=T",
		"wss://other.test/run/2":               "wss://other.test/run/2",
		"":                                     "ws://HOST/base/devtools/browser?token=T",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if told == "" || r.URL.String() != "/base/json/version?token=T" {
				http.NotFound(w, r)
			} else {
				_, _ = io.WriteString(w, `{"webSocketDebuggerUrl": "`+told+`"}`)
			}
		}))
		address, _ := ParseAddress(server.URL + "/base/?token=T")
		if got, err := address.Resolve(t.Context()); got.Secret() != strings.Replace(want, "HOST", address.String(), 1) {
			t.Errorf("%q gave %s (%v)", told, got.Secret(), err)
		}
		server.Close()
	}
}
