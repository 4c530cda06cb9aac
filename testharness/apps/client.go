//go:build apps

package apps

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// object is a JSON object to send.
type object = map[string]any

// client is an HTTP client that keeps cookies.
type client struct{ *http.Client }

func newClient(t testing.TB) client {
	t.Helper()
	jar, err := cookiejar.New(nil)
	rig.Check(t, err)
	return client{&http.Client{Jar: jar, Timeout: testbrowser.Patience}}
}

// send returns the body of the response, and fails the test unless the request succeeded.
func (c client) send(t testing.TB, method, address string, header http.Header, body []byte) []byte {
	t.Helper()
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	rig.Check(t, err)
	request.Header = header
	response, err := c.Do(request)
	rig.Check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	rig.Check(t, err)
	if response.StatusCode >= http.StatusBadRequest {
		t.Fatalf("%s %s: %s\n%.1000s", method, address, response.Status, content)
	}
	return content
}

func (c client) get(t testing.TB, address string) string {
	t.Helper()
	return string(c.send(t, http.MethodGet, address, http.Header{}, nil))
}

func (c client) postForm(t testing.TB, address string, form url.Values) string {
	t.Helper()
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	return string(c.send(t, http.MethodPost, address, header, []byte(form.Encode())))
}

// callJSON sends body unless it is nil, and decodes the response into result unless that is nil.
func (c client) callJSON(t testing.TB, method, address string, header http.Header, body, result any) {
	t.Helper()
	var encoded []byte
	if body != nil {
		encoded = wire.JSON(body)
		header.Set("Content-Type", "application/json")
	}
	content := c.send(t, method, address, header, encoded)
	if result != nil {
		rig.Check(t, wire.ParseJSON(content, result))
	}
}

// copyCookies gives a browser the cookies that the client would send to an address.
func (c client) copyCookies(t testing.TB, b testbrowser.Browser, address string) {
	t.Helper()
	parsed, err := url.Parse(address)
	rig.Check(t, err)
	var cookies []*network.CookieParam
	for _, cookie := range c.Jar.Cookies(parsed) {
		cookies = append(cookies, &network.CookieParam{Name: cookie.Name, Value: cookie.Value, URL: address, Path: "/"})
	}
	testbrowser.Must(t, b.Session(), storage.SetCookies, storage.SetCookiesParams{Cookies: cookies})
}
