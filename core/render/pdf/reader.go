// Package pdf reads the text of a PDF. pdf.js parses the file in a blank tab and reports where text stands; the lines are made here.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Library names the bundle of reader.ts among the host's files.
const Library = "pdf-reader.js"

const chunkSize = 3 << 20

// ErrPassword is the failure to open a PDF that asks for a password.
var ErrPassword = wire.Errorf(wire.Unsupported, "The PDF is protected by a password. Once the user has entered it in the tab, browser_extract reads the text.")

// Reader is an open PDF.
type Reader struct {
	Pages int

	blank page.Session
}

// Open loads the library and a PDF into a blank tab, which is of no other use afterwards.
func Open(ctx context.Context, blank page.Session, library, content []byte) (*Reader, error) {
	r := &Reader{blank: blank}
	if err := r.evaluate(ctx, string(library)+"\n0", nil); err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(content, chunkSize) {
		if err := r.evaluate(ctx, fmt.Sprintf("reader.append(%s)", wire.JSON(chunk)), nil); err != nil {
			return nil, err
		}
	}
	return r, r.evaluate(ctx, "reader.open()", &r.Pages)
}

// Text returns the lines of a page, the first page being 1.
func (r *Reader) Text(ctx context.Context, number int) (string, error) {
	var facts string
	if err := r.evaluate(ctx, fmt.Sprintf("reader.page(%d)", number), &facts); err != nil {
		return "", err
	}
	var s sheet
	if err := wire.ParseJSON([]byte(facts), &s); err != nil {
		return "", err
	}
	return s.text(), nil
}

// Damaged is what pdf.js said of a file or a page that it could not parse.
type Damaged string

func (d Damaged) Error() string {
	return fmt.Sprintf("The PDF is damaged, and cannot be read: %s.", quote.String(string(d), 200))
}

// Code implements the interface by which wire.AsError finds a code.
func (Damaged) Code() wire.Code { return wire.Unsupported }

func (r *Reader) evaluate(ctx context.Context, expression string, into any) error {
	params := runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)}
	answer, err := cdp.Call(ctx, r.blank, runtime.Evaluate, params)
	switch {
	case errors.Is(err, page.ErrUnresponsive), errors.Is(err, page.ErrCrashed):
		return wire.Errorf(wire.TooLarge, "The PDF takes too much time or memory to read. browser_screenshot shows it.")
	case err != nil:
		return err
	case answer.ExceptionDetails != nil:
		description, _, _ := strings.Cut(answer.ExceptionDetails.Text, "\n")
		if strings.Contains(description, "PasswordException") {
			return ErrPassword
		}
		return Damaged(strings.TrimPrefix(description, "Uncaught (in promise) Error: "))
	case into == nil:
		return nil
	}
	return wire.ParseJSON(answer.Result.Value, into)
}
