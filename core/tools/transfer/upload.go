package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/action/form"
	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "upload", Tier: call.Extra, Category: policy.Upload,
		Description: "Give local files to a file input, a chooser's button or a drop zone. Without target, to the open chooser.",
	}, upload)
}

// The page may have to hold all of it in memory.
const maxUpload = 100 << 20

type uploadArgs struct {
	Files         []string `json:"files" is:"source" arg:"required" range:"1 100"`
	Target        string   `json:"target" is:"target"`
	UserRequested bool     `json:"userRequested" arg:"unlisted"` // named by the error that calls for it
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args uploadArgs) Check() error {
	if slices.Contains(args.Files, "") {
		return wire.Errorf(wire.InvalidArgument, "files has an empty path.")
	}
	return nil
}

func upload(ctx context.Context, c *call.Call, args uploadArgs) error {
	t, err := call.OptionalTarget(args.Target)
	if err != nil {
		return err
	}
	var total int64
	files := make([]wire.FileInfo, len(args.Files))
	for i, path := range args.Files {
		if files[i], err = c.Files().Find(ctx, path); err != nil {
			return err
		}
		if err := c.AdmitSecret(files[i].Secret, quote.Line(files[i].Path), "uploaded", args.UserRequested); err != nil {
			return err
		}
		total += files[i].Size
	}
	if total > maxUpload {
		return wire.Errorf(wire.TooLarge, "The files take %s; the limit is %d MB in one call. "+
			"For more, ask the user with browser_request_manual_handoff.", wording.Size(total), maxUpload>>20)
	}
	progress := func(sent int64) { c.Progress("Passed %s of %s to the page", wording.Size(sent), wording.Size(total)) }
	return c.Act(ctx, args.OnPage, func(p *call.PageCall) error {
		progress(0)
		done, err := form.Upload(ctx, p.Actor, t, form.Files{List: files, Source: c.Files(), Progress: progress})
		if err == nil {
			sayUploaded(p, files, total, done)
		} else if done.Clicked && !wire.HasCode(err, wire.NotActionable) {
			p.Show(fmt.Sprintf("Clicked %s.", done.Element))
		}
		return err
	})
}

func sayUploaded(p *call.PageCall, files []wire.FileInfo, total int64, done form.Uploaded) {
	what := wording.Count(len(files), "file")
	if len(files) == 1 {
		what = quote.String(files[0].Name, 100)
	}
	what += " (" + wording.Size(total) + ")"
	switch {
	case done.Dropped:
		p.Show(fmt.Sprintf("Dropped %s on %s.", what, done.Element))
	case done.Element.Node == nil:
		p.Show(fmt.Sprintf("Gave %s to the file chooser.", what))
	default:
		p.Show(fmt.Sprintf("Gave %s to %s.", what, done.Element))
	}
	if i := slices.IndexFunc(files, func(file wire.FileInfo) bool { return !accepts(done.Accept, file) }); i >= 0 {
		p.Show(fmt.Sprintf("[The input asks for %s, which %s is not]", quote.String(done.Accept, 100), quote.String(files[i].Name, 100)))
	}
}

// accepts reports whether a file may be of a kind that an accept attribute lists. A person can pick any other all the same.
func accepts(accept string, file wire.FileInfo) bool {
	return strings.TrimSpace(accept) == "" || slices.ContainsFunc(strings.Split(strings.ToLower(accept), ","), func(kind string) bool {
		if kind = strings.TrimSpace(kind); strings.HasPrefix(kind, ".") {
			return strings.HasSuffix(strings.ToLower(file.Name), kind)
		}
		return file.Type == "" || kind == "*/*" || kind == file.Type || strings.HasSuffix(kind, "/*") && strings.HasPrefix(file.Type, kind[:len(kind)-1])
	})
}
