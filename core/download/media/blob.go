package media

import (
	"cmp"
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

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
