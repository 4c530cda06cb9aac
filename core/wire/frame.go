// Package wire defines the frames that clients, the relay, hosts and the core exchange.
package wire

import (
	"errors"
	"fmt"

	"github.com/fxamacker/cbor/v2"
)

const (
	// Version is the product's release.
	Version = "0.1.0"
	// Protocol rises when frames change so that an older peer would misread them.
	Protocol = 1
	// MinChrome is the oldest Chromium that has all we rely on, such as Page.navigate's isDownload and DOM.getOuterHTML's includeShadowDOM.
	MinChrome = 140

	// MaxFrame is the size of the largest encoded frame, in bytes.
	MaxFrame = 64 << 20
	// MaxArguments is the size of the largest JSON arguments of one call, in bytes.
	MaxArguments = 8 << 20
	// MaxPolicy is the size of the largest action policy file, in bytes.
	MaxPolicy = 256 << 10
)

// Kind says what a frame is for.
type Kind string

// Frames between a client, the relay and a core.
const (
	KindCall     Kind = "call"     // run Method with the arguments in Body
	KindCancel   Kind = "cancel"   // stop call ID
	KindProgress Kind = "progress" // Body is a JSON string about call ID
	KindReply    Kind = "reply"    // Body is the Reply to call ID; Blob is its image
	KindRefusal  Kind = "refusal"  // Error says why a frame was not taken
	KindAnnounce Kind = "announce" // Body is the core's Identity
	KindPresence Kind = "presence" // Body lists the sessions that have a client connected
	KindFile     Kind = "file"     // a core asks for file work on behalf of Call
)

// KindHeartbeat is what an extension sends so that Chrome keeps a quiet link open. The relay drops it.
const KindHeartbeat Kind = "heartbeat"

// Frames of the handshake, in order.
const (
	KindHello     Kind = "hello"
	KindChallenge Kind = "challenge"
	KindProof     Kind = "proof"
	KindWelcome   Kind = "welcome"
)

// Frames between a core and its host.
const (
	KindHost   Kind = "host"   // carry out the browser operation Method
	KindCDP    Kind = "cdp"    // send the CDP command Method to Tab
	KindResult Kind = "result" // answers the host, cdp or file frame ID with Body or Error
	KindEvent  Kind = "event"  // something happened in the browser
	KindNotice Kind = "notice" // Tab sent the CDP event Method
)

// Methods of a call that are not tools: they mark a session's life, or come from its user.
const (
	TurnEnd    = "turn.end"
	TurnAbort  = "turn.abort"
	SessionEnd = "session.end"
	Pause      = "session.pause"
	Resume     = "session.resume"
	Release    = "session.release" // gives the user all its tabs as they stand
	Configure  = "browser.configure"
	Answer     = "confirm.answer"     // to a held call, from a person at a terminal
	Reidentify = "browser.reidentify" // from the relay, to a browser whose id another one has
)

// Kinds of client.
const (
	ClientPi  = "pi"
	ClientCLI = "cli"
	ClientMCP = "mcp"
)

// Agents are those that a client can say it runs in, and that an organisation can turn away.
var Agents = []string{"pi", "codex", "claude", "opencode"}

// Frame is every message. Body is JSON, which is what tools and CDP speak, so
// whatever only forwards a frame never has to decode it.
type Frame struct {
	Kind   Kind   `cbor:"kind"`
	ID     uint64 `cbor:"id,omitempty"`
	Method string `cbor:"method,omitempty"`
	Body   []byte `cbor:"body,omitempty"`
	Blob   []byte `cbor:"blob,omitempty"`
	Error  string `cbor:"error,omitempty"`

	Envelope

	Call  uint64 `cbor:"call,omitempty"`
	Tab   int    `cbor:"tab,omitempty"`
	Child string `cbor:"child,omitempty"` // the CDP session of a cross-site frame within Tab

	// Local says that a call comes from one of the extension's own pages, and so from a person.
	// It is not part of the CBOR, so nothing that arrives over a socket can claim it. Only a Stream carries it.
	Local bool `cbor:"-"`
	// Remote says that a frame comes from a relay on another machine, which must not reach the browser's disk.
	// It travels as Local does, so that relay cannot leave it out.
	Remote bool `cbor:"-"`
}

// Envelope says who makes a call and where it should go.
type Envelope struct {
	Session  string `cbor:"session,omitempty"`
	Client   string `cbor:"client,omitempty"`
	Browser  string `cbor:"browser,omitempty"`
	Dir      string `cbor:"dir,omitempty"`      // the client's working folder, for relative paths
	UserHome string `cbor:"userHome,omitempty"` // the client's home folder, for paths that start with ~/

	Agents           []string `cbor:"agents,omitempty"` // those of Agents that the client runs in
	Policy           []byte   `cbor:"policy,omitempty"` // the action policy file, as it is on disk
	NoSensitiveSites bool     `cbor:"noSensitiveSites,omitempty"`
	Trace            bool     `cbor:"trace,omitempty"` // asks for Reply.Trace
}

// Encode returns the frame as CBOR.
func (f Frame) Encode() []byte {
	data, err := cbor.Marshal(f)
	if err != nil {
		panic(err) // every field of a Frame has a CBOR form
	}
	return data
}

// A folder's name, or an error that quotes one, need not be UTF-8, and must not make its frame unreadable.
var decoder, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()

// Decode reads one frame. Fields it does not know are ignored, so that a newer peer may add some.
func Decode(data []byte) (Frame, error) {
	var f Frame
	if err := decoder.Unmarshal(data, &f); err != nil {
		return Frame{}, fmt.Errorf("malformed frame: %w", err)
	}
	if f.Kind == "" {
		return Frame{}, errors.New("malformed frame: it has no kind")
	}
	return f, nil
}

// Refusal tells a peer why its frame was not taken.
func Refusal(id uint64, reason error) Frame {
	return Frame{Kind: KindRefusal, ID: id, Error: reason.Error()}
}

// Result answers the request id with value, or with err if there is one. Bytes go in the Blob, anything else in the Body.
func Result(id uint64, value any, err error) Frame {
	if err != nil {
		return Frame{Kind: KindResult, ID: id, Error: err.Error()}
	}
	if blob, ok := value.([]byte); ok {
		return Frame{Kind: KindResult, ID: id, Blob: blob}
	}
	return Frame{Kind: KindResult, ID: id, Body: JSON(value)}
}

// DefaultProfile is the label of a profile that has not been given one.
const DefaultProfile = "Default"

// Identity is what a core tells the relay about its browser.
type Identity struct {
	BrowserID string `json:"browserId"`
	Family    string `json:"family"`
	Profile   string `json:"profile"`
	Version   string `json:"version"`           // the browser's
	Session   string `json:"session,omitempty"` // set if the browser is that session's alone
	// Attached says that only sessions that ask for it by its id get it.
	Attached bool `json:"attached,omitzero"`
}
