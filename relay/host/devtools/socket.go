package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
)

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
	} else if response.StatusCode != http.StatusOK {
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
		return told, nil // a service that sends us on adds a token of its own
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
	advice := map[int]string{
		http.StatusUnauthorized: "Check the token", http.StatusForbidden: "Check the token, or allow the connection in the browser",
		http.StatusNotFound:            "Check the address: a browser's socket has a new one each time it starts",
		http.StatusInternalServerError: "Chromium answers only when it is called by an IP address, or as localhost",
	}[response.StatusCode]
	return fmt.Errorf("%s answered HTTP %d. %s", a, response.StatusCode, cmp.Or(advice, "Check that this is a browser's debugging address"))
}

type socket struct{ conn *websocket.Conn }

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
