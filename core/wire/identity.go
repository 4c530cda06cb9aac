package wire

// Identity is what a core tells the relay about its browser.
type Identity struct {
	BrowserID string `json:"browserId"`
	Family    string `json:"family"`
	Profile   string `json:"profile"`
	Version   string `json:"version"`           // the browser's
	Session   string `json:"session,omitempty"` // set if the browser is that session's alone
}

// FileWrite is the method of a file frame that stores its Blob. It is answered with the file's absolute path.
const FileWrite = "write"

// FileChunk is the body of a file frame.
type FileChunk struct {
	// Path is one that the call named, or the answer to the first chunk.
	// Without it, a new file is made in the output folder, named after Name.
	Path   string `json:"path,omitempty"`
	Name   string `json:"name,omitempty"`
	Append bool   `json:"append,omitzero"`
}
