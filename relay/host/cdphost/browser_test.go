package cdphost

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/devtools"
)

// standIn is a browser that refuses one command, and answers the rest with nothing.
type standIn struct {
	refuses  string
	messages chan string
}

func (s standIn) Read() ([]byte, error) {
	if message, open := <-s.messages; open {
		return []byte(message), nil
	}
	return nil, io.EOF
}

func (s standIn) Write(message []byte) error {
	var command struct {
		ID     int    `json:"id"`
		Method string `json:"method"`
	}
	answer, err := `"result": {}`, wire.ParseJSON(message, &command)
	if command.Method == s.refuses {
		answer = `"error": {"message": "not supported"}`
	}
	s.messages <- fmt.Sprintf(`{"id": %d, %s}`, command.ID, answer)
	return err
}

func (s standIn) Close() error {
	close(s.messages)
	return nil
}

func attachTo(t *testing.T, refuses string) (*browser, standIn) {
	s := standIn{refuses, make(chan string, 10)}
	t.Cleanup(func() { _ = s.Close() })
	b := newBrowser(Options{Conn: devtools.New(s), Attached: true}, func(wire.Frame) {})
	if _, err := b.watch(t.Context()); err != nil {
		t.Fatal(err)
	}
	return b, s
}

func TestABrowserWithoutDownloadsCanDoTheRest(t *testing.T) {
	b, _ := attachTo(t, "Browser.setDownloadBehavior")
	if host, err := b.describe(t.Context()); err != nil || !slices.Equal(host.Capabilities, []string{port.CanFence}) {
		t.Fatal(host, err)
	}
}

func TestFencesThatTheBrowserRefusedNeverPassForSet(t *testing.T) {
	b, _ := attachTo(t, "Fetch.enable")
	for try := range 2 {
		if b.setFences(t.Context(), wire.JSON([]port.Fence{{Tabs: []int{1}, Blocked: []string{"a.test"}}})) == nil {
			t.Fatalf("try %d succeeded", try+1)
		}
	}
}

func TestDiscardingRemovesOnlyTheDownload(t *testing.T) {
	b, s := attachTo(t, "Browser.cancelDownload")
	for content, stays := range map[string]bool{"12345": false, "another file at the same path": true} {
		path := filepath.Join(t.TempDir(), "report.pdf")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s.messages <- `{"method": "Browser.downloadWillBegin", "params": {"guid": "d"}}`
		s.messages <- fmt.Sprintf(`{"method": "Browser.downloadProgress",
				"params": {"guid": "d", "state": "completed", "receivedBytes": 5, "filePath": %s}}`, wire.JSON(path))
		err := b.discardDownload(t.Context(), "d")
		if _, missing := os.Stat(path); (missing == nil) != stays {
			t.Errorf("the file with %q: %v, %v", content, missing, err)
		}
	}
}

func TestADownloadWithNoPathIsNotCalledComplete(t *testing.T) {
	b, s := attachTo(t, "")
	s.messages <- `{"method": "Browser.downloadWillBegin", "params": {"guid": "d"}}`
	s.messages <- `{"method": "Browser.downloadProgress",
				"params": {"guid": "d", "state": "completed"}}`
	if err := b.catchUp(t.Context()); err != nil || b.getDownload("d").State != port.Interrupted {
		t.Fatalf("%+v, %v", b.getDownload("d"), err)
	}
}
