package wire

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
