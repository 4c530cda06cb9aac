// Package media fetches what an element shows or links to, as the signed-in user.
package media

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The file is held in memory on its way to disk.
const maxSize = 32 << 20

// File is fetched media. Name comes from the page.
type File struct {
	Name    string
	Content []byte
}

// BeyondPage is the failure to fetch an address within the page, where a download by the browser may succeed.
type BeyondPage struct {
	URL string
	Err error
}

func (e BeyondPage) Error() string { return e.Err.Error() }

func (e BeyondPage) Unwrap() error { return e.Err }

// Fetch returns an element's media. It asks allow before it requests an address, which the page has chosen.
func Fetch(ctx context.Context, frame *page.Frame, element dom.ID, allow func(url string) error) (File, error) {
	p, err := frame.Probe(ctx)
	if err != nil {
		return File{}, err
	}
	found, err := p.Media(ctx, element)
	switch {
	case err != nil:
		return File{}, err
	case found.Problem != "":
		return File{}, wire.Errorf(wire.Unsupported, "The media cannot be saved: %s.", quote.Line(found.Problem))
	case strings.HasPrefix(found.URL, "data:"):
		return decodeDataURL(found.URL)
	case strings.HasPrefix(found.URL, "blob:"):
		return Blob(ctx, frame, found.URL)
	case !strings.HasPrefix(found.URL, "http:") && !strings.HasPrefix(found.URL, "https:"):
		return File{}, wire.Errorf(wire.InvalidArgument, "target neither shows nor links to a picture, video, sound or file on the web.")
	case found.LinksAway: // a page's request to another site lacks most of the cookies that following the link would send
		return File{}, BeyondPage{found.URL, wire.Errorf(wire.Unsupported, "The link leads to another site. Click it instead.")}
	}
	if err := allow(found.URL); err != nil {
		return File{}, err
	}
	content, err := Load(ctx, frame, found.URL)
	if port.Refused(err) { // the page's policy forbids fetching, though the browser may still have what it showed
		content, err = loaded(ctx, frame, found.URL)
	}
	if wire.HasCode(err, wire.TooLarge) || wire.HasCode(err, wire.Unsupported) {
		return File{}, BeyondPage{found.URL, err}
	}
	return File{nameOf(found.URL), content}, err
}

func nameOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Path != "" {
		return path.Base(parsed.Path)
	}
	return "media"
}

func nameForType(mediaType string) string {
	_, subtype, _ := strings.Cut(mediaType, "/")
	return "media." + strings.FieldsFunc(subtype+";bin", func(r rune) bool { return r == ';' || r == '+' })[0]
}

func decodeDataURL(address string) (File, error) {
	header, data, _ := strings.Cut(strings.TrimPrefix(address, "data:"), ",")
	text, err := url.PathUnescape(data)
	if err != nil {
		text = data // browsers take a stray percent sign as itself
	}
	if !strings.HasSuffix(header, ";base64") {
		return File{nameForType(header), []byte(text)}, nil
	}
	content, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return File{}, wire.Errorf(wire.InvalidArgument, "target has a damaged data URL: %v.", err)
	}
	return File{nameForType(header), content}, nil
}

// Load fetches an address as the frame would, with its cookies.
func Load(ctx context.Context, frame *page.Frame, address string) ([]byte, error) {
	session := frame.Session()
	answer, err := cdp.Call(ctx, session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: frame.ID, URL: address, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
	})
	if err != nil {
		return nil, err
	}
	if r := answer.Resource; !r.Success && r.HTTPStatusCode == 0 {
		return nil, wire.Errorf(wire.NavigationFailed, "Cannot fetch %s: %s.", quote.URL(address), r.NetErrorName)
	} else if !r.Success {
		return nil, wire.Errorf(wire.NavigationFailed, "Cannot fetch %s: %s (HTTP %.0f).", quote.URL(address), r.NetErrorName, r.HTTPStatusCode)
	}
	stream := answer.Resource.Stream
	defer session.Post(cdpio.CommandClose, cdpio.CloseParams{Handle: stream})
	var content []byte
	for len(content) <= maxSize {
		var chunk body
		if err := session.Call(ctx, cdpio.CommandRead, cdpio.ReadParams{Handle: stream, Size: 4 << 20}, &chunk); err != nil {
			return nil, err
		}
		content, err = chunk.appendTo(content)
		if err != nil || chunk.EOF {
			return content, err
		}
	}
	return nil, wire.Errorf(wire.TooLarge, "%s is over %d MB.", quote.URL(address), maxSize>>20)
}

func loaded(ctx context.Context, frame *page.Frame, address string) ([]byte, error) {
	var whole body
	err := frame.Session().Call(ctx, cdppage.CommandGetResourceContent, cdppage.GetResourceContentParams{FrameID: frame.ID, URL: address}, &whole)
	if port.Refused(err) {
		return nil, wire.Errorf(wire.Unsupported, "The browser will not fetch %s for this page: %v.", quote.URL(address), err)
	} else if err != nil {
		return nil, err
	}
	return whole.appendTo(nil)
}

// body is the answer of IO.read, which calls it data, or of Page.getResourceContent, which calls it content.
type body struct {
	Data    string `json:"data"`
	Content string `json:"content"`
	Base64  bool   `json:"base64Encoded"`
	EOF     bool   `json:"eof"`
}

func (b body) appendTo(content []byte) ([]byte, error) {
	if b.Base64 {
		return base64.StdEncoding.AppendDecode(content, []byte(b.Data+b.Content))
	}
	return append(content, b.Data+b.Content...), nil
}

// Blob returns what is at a blob address of the frame's origin.
func Blob(ctx context.Context, frame *page.Frame, address string) (File, error) {
	// Pages revoke the address of a picture once it has loaded. The browser has what it shows, until a fetch of that address fails.
	tree, err := cdp.Call(ctx, frame.Session(), cdppage.GetResourceTree, cdp.Empty{})
	if err != nil {
		return File{}, err
	}
	if mediaType := typeOfResource(tree.FrameTree, address); strings.HasPrefix(mediaType, "image/") {
		if content, err := loaded(ctx, frame, address); !wire.HasCode(err, wire.Unsupported) {
			return File{nameForType(mediaType), content}, err
		}
	}
	file, problem, err := fetchOwn(ctx, frame, address)
	if problem != "" {
		return File{}, wire.Errorf(wire.Unsupported, "The media cannot be saved: it is a stream, "+
			"or the page has revoked its address or forbids fetching it (%s).", problem)
	}
	return file, err
}

func typeOfResource(tree *cdppage.FrameResourceTree, address string) (mediaType string) {
	for _, resource := range tree.Resources {
		if resource.URL == address {
			return resource.MimeType
		}
	}
	for _, child := range tree.ChildFrames {
		mediaType = cmp.Or(mediaType, typeOfResource(child, address))
	}
	return mediaType
}

// fetchOwn returns a problem if the address gives nothing.
func fetchOwn(ctx context.Context, frame *page.Frame, address string) (file File, problem string, err error) {
	p, err := frame.Probe(ctx)
	if err != nil {
		return File{}, "", err
	}
	got, err := p.FetchOwn(ctx, address, maxSize)
	switch {
	case err != nil:
		return File{}, "", err
	case got.TooLarge:
		return File{}, "", errTooLarge
	case got.Problem != "":
		return File{}, quote.Line(got.Problem), nil
	}
	file, err = decodeDataURL(got.URL)
	return file, "", err
}
