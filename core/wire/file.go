package wire

// The methods of a file frame, whose body is a FileRequest.
const (
	FileStat  = "stat"  // answered with a FileInfo, also if nothing is there
	FileRead  = "read"  // answered with a Blob of up to FileChunk bytes from Offset
	FileWrite = "write" // stores the frame's Blob, and is answered with a FileInfo
	FileMove  = "move"  // moves Download, and is answered with a FileInfo
)

// FileChunk is the most that one frame carries of a file, in bytes.
const FileChunk = 1 << 20

// FileRequest says which file, and what of it.
type FileRequest struct {
	// Path is one that the call named, or the answer to the first chunk of a write.
	// Without it, a new file is made in the output folder, named after Name.
	Path     string        `json:"path,omitempty"`
	Name     string        `json:"name,omitempty"`
	Offset   int64         `json:"offset,omitzero"`
	Append   bool          `json:"append,omitzero"`
	Replace  bool          `json:"replace,omitzero"` // a file at Path may be lost
	Private  bool          `json:"private,omitzero"` // the Blob is the whole file, for the user's eyes only, and replaces another all at once
	Download *FileDownload `json:"download,omitzero"`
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
}
