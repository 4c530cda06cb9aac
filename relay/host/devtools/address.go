package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
)

// Address is where a running browser takes debugging connections. It may hold a token, so it prints as its host alone.
type Address struct {
	url url.URL
	// Owner is the session that shares its connection with no other, if there is one.
	Owner string
}

// For returns the address with an Owner. A pool gives each connection a browser of its own.
func (a Address) For(owner string) Address { return Address{a.url, owner} }

// ErrPort is the error for an address whose port is out of range.
var ErrPort = errors.New("must have a port from 1 to 65535")

// ParseURL reads the address of a server as a person gives it. Without a scheme it is http.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return nil, errors.New("must have a host") // the parser's error would repeat the text
	}
	if port, err := strconv.ParseUint(cmp.Or(u.Port(), "1"), 10, 16); err != nil || port == 0 {
		return nil, ErrPort
	}
	return u, nil
}

// ParseAddress takes a port of this machine, a host with a port, or an http, https, ws or wss URL. Its error does not repeat the text.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789") == "" {
		text = "127.0.0.1:" + text
	}
	u, err := ParseURL(text)
	if errors.Is(err, ErrPort) {
		return Address{}, err
	}
	if err != nil || !strings.Contains(text, "://") && u.Port() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return Address{}, errors.New("must be a port such as 9222, or an http, https, ws or wss address")
	}
	u.Host, u.Fragment = strings.ToLower(u.Host), ""
	return Address{url: *u}, nil
}

func (a Address) String() string { return a.url.Host }

// Secret returns the whole address.
func (a Address) Secret() string { return a.url.String() }

func (a Address) isSocket() bool { return strings.HasPrefix(a.url.Scheme, "ws") }

func (a Address) isLocal() bool {
	ip := net.ParseIP(a.url.Hostname())
	return a.url.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

// Chromium's own socket is at this path, followed by an id that is new each time it starts.
const browserPath = "/devtools/browser"

// Key is the same for the addresses that Resolve gives for one browser. It may hold the token.
func (a Address) Key() string {
	if _, id, _ := strings.Cut(a.url.Path, browserPath+"/"); len(id) == len("01234567-89ab-cdef-0123-456789abcdef") {
		return id // it is the same browser for every connection
	}
	if a.isLocal() {
		a.url.Host = "localhost:" + a.url.Port()
	}
	return a.Secret() + a.Owner
}

const (
	// A browser may ask its user first, and a service may have to start one.
	dialTimeout    = 45 * time.Second
	resolveTimeout = 15 * time.Second
	maxVersion     = 1 << 20
	maxMessage     = 256 << 20
)

// A redirect would take the token to another server.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Resolve returns the address of the browser's socket.
func (a Address) Resolve(ctx context.Context) (Address, error) {
	if a.isSocket() {
		return a, nil
	}
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	asked, socket := a.url, a
	base := strings.TrimSuffix(strings.TrimSuffix(a.url.Path, "/"), "/json/version")
	asked.Path, socket.url.Path, socket.url.Scheme = base+"/json/version", base+browserPath, strings.Replace(a.url.Scheme, "http", "ws", 1)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, asked.String(), nil)
	if err != nil {
		return Address{}, a.explain(nil, err)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return Address{}, a.explain(nil, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return socket, nil // debugging that was turned on at chrome://inspect has the socket alone
	}
	if response.StatusCode != http.StatusOK {
		return Address{}, a.explain(response, nil)
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxVersion))
	err = cmp.Or(err, wire.ParseJSON(body, &version))
	told, parseErr := ParseAddress(version.Socket)
	if err != nil || parseErr != nil || !told.isSocket() {
		return Address{}, fmt.Errorf("what answers at %s is not a browser's debugging port", a)
	}
	if !told.isLocal() && told.url.Hostname() != a.url.Hostname() {
		return told.For(a.Owner), nil // a service that sends us on adds a token of its own
	}
	// Behind a tunnel or a proxy, a browser does not know how it is reached.
	socket.url.Path, socket.url.RawQuery = base+strings.TrimPrefix(told.url.Path, base), cmp.Or(told.url.RawQuery, a.url.RawQuery)
	return socket, nil
}

// Dial connects to an address that Resolve gave.
func (a Address) Dial(ctx context.Context) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	//nolint:bodyclose // the library closes it
	conn, response, err := websocket.Dial(ctx, a.Secret(), &websocket.DialOptions{HTTPClient: httpClient})
	if err != nil {
		return nil, a.explain(response, err)
	}
	conn.SetReadLimit(maxMessage)
	return New(socket{conn}), nil
}

var adviceByStatus = map[int]string{
	http.StatusUnauthorized:        "Check the token",
	http.StatusForbidden:           "Check the token, or allow the connection in the browser",
	http.StatusNotFound:            "Check the address: a browser's socket has a new one each time it starts",
	http.StatusInternalServerError: "Chromium answers only when it is called by an IP address, or as localhost",
}

// explain says why the browser cannot be reached. Neither the library's words nor the server's are passed on, since both may quote the address.
func (a Address) explain(response *http.Response, err error) error {
	failed, ofRequest := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not answer in time", a)
	case ofRequest && a.isLocal():
		return fmt.Errorf("%s cannot be reached (%w). Start the browser with --remote-debugging-port=%s and a --user-data-dir", a, failed.Err, a.url.Port())
	case ofRequest:
		return fmt.Errorf("%s cannot be reached (%w)", a, failed.Err)
	case response == nil:
		return fmt.Errorf("%s cannot be reached", a)
	}
	advice := cmp.Or(adviceByStatus[response.StatusCode], "Check that this is a browser's debugging address")
	return fmt.Errorf("%s answered HTTP %d. %s", a, response.StatusCode, advice)
}
