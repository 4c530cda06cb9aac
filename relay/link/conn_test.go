package link

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
)

func TestASilentPeerIsDropped(t *testing.T) {
	ended := make(chan error, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		go Conn{socket}.CloseWhenSilent(t.Context(), 20*time.Millisecond)
		_, err = Conn{socket}.Read(t.Context())
		ended <- err
	}))
	defer server.Close()
	silent, _, err := websocket.Dial(t.Context(), server.URL, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		t.Fatal(err)
	}
	defer Conn{silent}.Close() // it never reads, and so answers no ping
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("the connection is still open")
	}
}
