package wire

// The methods of a file frame, whose body is a FileRequest.
const (
	FileStat     = "stat"     // answered with a FileInfo, also if nothing is there
	FileRead     = "read"     // answered with a Blob of up to FileChunk bytes from Offset
	FileWrite    = "write"    // stores the frame's Blob, and is answered with a FileInfo
	FileMove     = "move"     // moves Download, and is answered with a FileInfo
	FileSecrets  = "secrets"  // answered with the home's list of NamedSecret
	FileClassify = "classify" // answered with a FileClass for Paths, which the call need not have named
)

// FileChunk is the most that one frame carries of a file, in bytes.
const FileChunk = 1 << 20

// MaxWrite is the size of the largest file that a call can write, in bytes.
const MaxWrite = 1 << 30

// FileRequest says which file, and what of it.
type FileRequest struct {
	// Path is one that the call named, or the answer to the first chunk of a write.
	// Without it, a new file is made in the output folder, named after Name.
	Path     string        `json:"path,omitempty"`
	Name     string        `json:"name,omitempty"`
	Offset   int64         `json:"offset,omitzero"`
	Append   bool          `json:"append,omitzero"`  // the Blob goes on from the last one
	More     bool          `json:"more,omitzero"`    // another chunk follows, and nothing is stored before the last
	Replace  bool          `json:"replace,omitzero"` // a file at Path may be lost, even if it is not ours
	Private  bool          `json:"private,omitzero"` // the file is a saved login, for the user's eyes only
	Writing  bool          `json:"writing,omitzero"` // a stat is for a file that is about to be written
	Download *FileDownload `json:"download,omitzero"`

	// Paths are as the browser would open them. They are bytes, since a file: URL can spell a name that is not UTF-8.
	Paths  [][]byte `json:"paths,omitempty"`
	Within bool     `json:"within,omitzero"` // a folder among Paths stands for all it holds
}

// NamedSecret is a value that the user has stored for agents to enter on some sites.
type NamedSecret struct {
	Name  string   `json:"name"`
	Sites []string `json:"sites"` // as vault.ParseSite returns them
	Value string   `json:"value,omitempty"`
}

// Secret is a kind of file that pages and models are kept from. It is empty for any other file.
type Secret string

// The kinds of secret.
const (
	SecretPairing     Secret = "pairing"
	SecretLogin       Secret = "login"       // one that pi-browser saved, or keeps in the profile of a browser that it launched
	SecretCredentials Secret = "credentials" // another program's, which the user may ask for
)

// FileClass is all that a call learns of paths that it did not name: the most sensitive kind among them.
type FileClass struct {
	Secret Secret `json:"secret,omitempty"`
}

// FileDownload is a finished download as the browser has it. Times are Unix milliseconds.
type FileDownload struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Started int64  `json:"started"`
	Ended   int64  `json:"ended"`
}

// FileInfo describes an ordinary file. After a write or a move, Exists says that another was replaced.
type FileInfo struct {
	Path     string `json:"path"` // absolute
	Exists   bool   `json:"exists"`
	Name     string `json:"name,omitempty"`
	Type     string `json:"type,omitempty"` // the media type that its name suggests
	Size     int64  `json:"size,omitzero"`
	Modified int64  `json:"modified,omitzero"` // in Unix milliseconds
	Ours     bool   `json:"ours,omitzero"`     // we wrote it, and it has not changed since; only a stat for writing tells
	Secret   Secret `json:"secret,omitempty"`  // only a stat for reading tells
}
