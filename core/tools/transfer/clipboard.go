// Package transfer declares the tools that move files and data into or out of the browser.
package transfer

import (
	"bytes"
	"context"
	"encoding/base64"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "clipboard", Tier: call.Extra, Category: policy.Clipboard, Needs: port.CanClipboard, Finds: "read",
		Description: "Read or replace the user's clipboard.",
	}, clipboard)
}

const (
	maxClipboardImage = 20 << 20
	// Markup from an editor is many times longer than its text, and seldom wanted.
	shownHTML = 2000
)

type clipboardArgs struct {
	Action        string  `json:"action" arg:"required" enum:"read write"`
	Text          *string `json:"text" is:"secret"`
	HTML          string  `json:"html" is:"secret"`
	Image         string  `json:"image" is:"source" help:"A PNG's path"`
	UserRequested bool    `json:"userRequested" arg:"unlisted"` // named by the error that calls for it
	call.Anywhere
}

// Check refuses arguments that are missing, malformed or at odds.
func (args clipboardArgs) Check() error {
	words := args.Text != nil || args.HTML != ""
	switch {
	case args.Action == "read" && (words || args.Image != ""):
		return wire.Errorf(wire.InvalidArgument, "text, html and image go only with the action write.")
	case args.Action == "write" && words == (args.Image != ""):
		return wire.Errorf(wire.InvalidArgument, "Give text, html or both, or else image.")
	}
	return nil
}

func clipboard(ctx context.Context, c *call.Call, args clipboardArgs) (err error) {
	if args.Action == "read" {
		err = readClipboard(ctx, c)
	} else {
		err = writeClipboard(ctx, c, args)
	}
	if port.Refused(err) {
		return wire.Errorf(wire.Unsupported, "The browser could not %s the clipboard: %s", args.Action, quote.Line(err.Error()))
	}
	return err
}

func readClipboard(ctx context.Context, c *call.Call) error {
	content, err := c.Browser.Port.ReadClipboard(ctx)
	if err != nil {
		return err
	}
	if content.Text != "" {
		c.Show("Text: " + quote.JSON(wire.JSON(content.Text)))
	}
	var image string
	if tiles, noImage := screenshot.Split(content.PNG); noImage == nil {
		if image, err = c.SaveFile(ctx, call.Saving{}, "clipboard.png", content.PNG); err != nil {
			return err
		}
		c.Say("Image, %d×%d: %s", tiles.Size.X, tiles.Size.Y, image)
		if err := c.AttachImage(tiles, 0); err != nil {
			return err
		}
	}
	if len(content.HTML) > shownHTML {
		path, err := c.SaveFile(ctx, call.Saving{}, "clipboard.html", []byte(content.HTML))
		if err != nil {
			return err
		}
		c.Say("HTML, %s: %s", wording.Size(int64(len(content.HTML))), path)
	} else if content.HTML != "" {
		c.Show("HTML: " + quote.JSON(wire.JSON(content.HTML)))
	}
	if len(c.Lines) == 0 {
		c.Say("The clipboard holds no text, HTML or image.")
	}
	c.SetValue(struct {
		Text  string `json:"text"`
		HTML  string `json:"html,omitempty"`
		Image string `json:"image,omitempty"`
	}{content.Text, content.HTML, image})
	return nil
}

func writeClipboard(ctx context.Context, c *call.Call, args clipboardArgs) (err error) {
	content, forms := port.Clipboard{HTML: args.HTML}, []string{}
	if args.Text != nil {
		content.Text, forms = *args.Text, append(forms, "text")
	}
	if args.HTML != "" {
		forms = append(forms, "HTML")
	}
	if args.Image != "" {
		if content.PNG, err = readPNG(ctx, c, args.Image, args.UserRequested); err != nil {
			return err
		}
		forms = append(forms, "image")
	}
	if err = c.Browser.Port.WriteClipboard(ctx, content); err == nil {
		c.Say("The clipboard now holds the %s.", strings.Join(forms, " and "))
	}
	return err
}

// readPNG takes a path or a data URL.
func readPNG(ctx context.Context, c *call.Call, image string, userRequested bool) (content []byte, err error) {
	if data, inline := strings.CutPrefix(image, "data:image/png;base64,"); inline {
		content, _ = base64.StdEncoding.DecodeString(data) // what is cut short fails below
	} else if content, err = readImageFile(ctx, c, image, userRequested); err != nil {
		return nil, err
	}
	if _, _, err := screenshot.Size(content); err != nil || !bytes.HasPrefix(content, []byte("\x89PNG")) || !bytes.Contains(content, []byte("IEND")) {
		return nil, wire.Errorf(wire.InvalidArgument, "image is not a whole PNG, the only kind that the browser puts on the clipboard.")
	}
	return content, nil
}

func readImageFile(ctx context.Context, c *call.Call, path string, userRequested bool) ([]byte, error) {
	file, err := c.Files().Find(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := c.AdmitSecret(file.Secret, quote.Line(file.Path), "put on the clipboard", userRequested); err != nil {
		return nil, err
	}
	return c.Files().Read(ctx, path, maxClipboardImage)
}
