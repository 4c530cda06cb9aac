package port

import "context"

// The operations on a video. The host runs core/render/video/encoder.ts in a page that is no tab, and calls the function of each name.
const (
	OpOpenVideo   = "video.open"
	OpDrawVideo   = "video.draw"
	OpFinishVideo = "video.finish"
	OpReadVideo   = "video.read"
	OpCloseVideo  = "video.close"
)

// VideoLibrary names the encoder's bundle among the host's files.
const VideoLibrary = "video-encoder.js"

// VideoParams are the arguments of those operations; each uses a few.
type VideoParams struct {
	ID     string      `json:"id"`
	Width  int         `json:"width,omitzero"`
	Height int         `json:"height,omitzero"`
	Rate   int         `json:"rate,omitzero"` // the most frames in a second
	Offset int         `json:"offset,omitzero"`
	Frame  *VideoFrame `json:"frame,omitzero"`
}

// VideoFrame says what a video shows from some time on.
type VideoFrame struct {
	Seconds  float64 `json:"seconds"`
	Duration float64 `json:"duration"`
	// Picture is a JPEG in base64. Without one the earlier picture stays, unless the frame is Blank.
	Picture string      `json:"picture,omitempty"`
	Blank   bool        `json:"blank,omitzero"`
	Pointer *VideoSpot  `json:"pointer,omitzero"`
	Presses []VideoSpot `json:"presses,omitempty"`
}

// VideoSpot is a point of the picture, in shares of its width and height.
type VideoSpot struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Video carries out an operation on a video, and decodes its result into result unless that is nil.
func (p *Port) Video(ctx context.Context, op string, params VideoParams, result any) error {
	return p.request(ctx, operation(op, params), result)
}
