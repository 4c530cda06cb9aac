package selftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"pi-browser/core/session"
	"pi-browser/core/wire"
)

var steps = []struct {
	name, shows string
	run         func(*run, context.Context) error
}{
	{"open", "a tab opens, in a group if the browser has them", (*run).open},
	{"snapshot", "it lists the page's controls", (*run).snapshot},
	{"click", "the page gets a real click", (*run).click},
	{"fill", "a field takes text", (*run).fill},
	{"keys", "select-all and a key replace that text", (*run).keys},
	{"frame", "a click reaches a frame of another site", (*run).frame},
	{"popup", "a link's new tab is the session's, and takes a click", (*run).popup},
	{"upload", "the page reads a local file", (*run).upload},
	{"download", "a file arrives whole", (*run).download},
	{"picture", "a screenshot shows the page", (*run).screenshot},
	{"claim", "a released tab is refused, then claimed, used and released", (*run).claim},
	{"tidy", "the session's tabs close, and the released one stays", (*run).tidy},
}

const (
	button = "getByRole('button', {name: 'Press'})"
	field  = "getByLabel('Name')"
	// The wait for a page or a file from loopback.
	loadMs = 10_000
)

// act makes a call, and waits until the page reports its effect.
func (r *run) act(ctx context.Context, tool string, args arguments, report string) error {
	if _, err := r.call(ctx, tool, args); err != nil {
		return err
	}
	return r.site.saw(ctx, report)
}

func (r *run) onlyTab(ctx context.Context, page, owner string) (wire.Tab, error) {
	tabs, err := r.tabs(ctx, page)
	switch {
	case err != nil:
		return wire.Tab{}, err
	case len(tabs) != 1:
		return wire.Tab{}, fmt.Errorf("%d tabs show the page %s", len(tabs), page)
	case tabs[0].Owner != owner:
		return tabs[0], fmt.Errorf("the tab's owner is %q, and should be %q", tabs[0].Owner, owner)
	}
	return tabs[0], nil
}

func (r *run) open(ctx context.Context) error {
	reply, err := r.call(ctx, "capabilities", arguments{})
	if err != nil {
		return err
	}
	var can struct {
		TabGroups bool `json:"tabGroups"`
	}
	if err := wire.ParseJSON(reply.Data, &can); err != nil {
		return err
	}
	if _, err := r.call(ctx, "new_tab", arguments{URL: r.site.url + "?main", TimeoutMs: loadMs}); err != nil {
		return err
	}
	tab, err := r.onlyTab(ctx, "?main", session.OwnerAgent)
	r.main = tab.TabID
	if err == nil && can.TabGroups && tab.GroupID == 0 {
		return errors.New("the tab is in no group")
	}
	return err
}

func (r *run) snapshot(ctx context.Context) error {
	reply, err := r.call(ctx, "snapshot", arguments{TabID: r.main})
	if err != nil {
		return err
	}
	for _, control := range []string{`button "Press" [e`, `textbox "Name" [e`, `link "Popup" [e`} {
		if !strings.Contains(reply.Text, control) {
			return fmt.Errorf("it lacks %s…]", control)
		}
	}
	return nil
}

func (r *run) click(ctx context.Context) error {
	return r.act(ctx, "click", arguments{TabID: r.main, Target: button}, "main: click on Press")
}

func (r *run) fill(ctx context.Context) error {
	return r.act(ctx, "fill", arguments{TabID: r.main, Target: field, Text: sample}, "main: text "+sample)
}

func (r *run) keys(ctx context.Context) error {
	if err := r.act(ctx, "type", arguments{TabID: r.main, Target: field, Text: "!"}, "main: text "+sample+"!"); err != nil {
		return err
	}
	if _, err := r.call(ctx, "press_key", arguments{TabID: r.main, Key: "ControlOrMeta+a"}); err != nil {
		return err
	}
	return r.act(ctx, "press_key", arguments{TabID: r.main, Key: "x"}, "main: text x")
}

func (r *run) frame(ctx context.Context) error {
	return r.act(ctx, "click", arguments{TabID: r.main, Target: "frameLocator('iframe')." + button}, "frame: click on Press")
}

func (r *run) popup(ctx context.Context) error {
	if _, err := r.call(ctx, "click", arguments{TabID: r.main, Target: "getByText('Popup')"}); err != nil {
		return err
	}
	tab, err := r.onlyTab(ctx, "?popup", session.OwnerAgent)
	if err != nil {
		return err
	}
	if _, err := r.call(ctx, "select_tab", arguments{TabID: tab.TabID}); err != nil {
		return err
	}
	return r.act(ctx, "click", arguments{TabID: tab.TabID, Target: button}, "popup: click on Press")
}

func (r *run) upload(ctx context.Context) error {
	path := filepath.Join(r.dir, "upload.txt")
	if err := os.WriteFile(path, []byte(sample), 0o600); err != nil {
		return err
	}
	return r.act(ctx, "upload", arguments{TabID: r.main, Target: "getByLabel('File')", Files: []string{path}}, "main: file "+sample)
}

func (r *run) download(ctx context.Context) error {
	path := filepath.Join(r.dir, "download.txt")
	if _, err := r.call(ctx, "click", arguments{TabID: r.main, Target: "getByText('Download')"}); err != nil {
		return err
	}
	if _, err := r.call(ctx, "download", arguments{Action: "wait", Path: path, TimeoutMs: loadMs}); err != nil {
		_, _ = r.call(ctx, "download", arguments{Action: "cancel"}) // there may be none
		return err
	}
	content, err := os.ReadFile(path)
	if err == nil && string(content) != sample {
		return fmt.Errorf("the file holds %.100q", content)
	}
	return err
}

func (r *run) screenshot(ctx context.Context) error {
	reply, err := r.call(ctx, "screenshot", arguments{TabID: r.main, Path: filepath.Join(r.dir, "page.png")})
	if err != nil {
		return err
	}
	content, err := os.ReadFile(filepath.Join(r.dir, "page.png"))
	if err != nil {
		return fmt.Errorf("%w, after the reply: %s", err, reply.Text)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		return err
	}
	// The page is green. A screen's colour profile or a dark mode changes the shade.
	if corner := color.RGBAModel.Convert(picture.At(2, 2)).(color.RGBA); corner.G <= corner.R || corner.G <= corner.B {
		return fmt.Errorf("its corner has the colour %v, and the page is green", corner)
	}
	return nil
}

// claim makes a tab the user's, so that it need touch none of theirs.
func (r *run) claim(ctx context.Context) error {
	if _, err := r.call(ctx, "new_tab", arguments{URL: r.site.url + "?lent", TimeoutMs: loadMs}); err != nil {
		return err
	}
	tab, err := r.release(ctx, arguments{})
	if err != nil {
		return err
	}
	press := arguments{TabID: tab.TabID, Target: button}
	if reply, _ := r.call(ctx, "click", press); !reply.Failed(wire.NotOwner) {
		return fmt.Errorf("a click in the released tab was not refused: %.200s", reply.Text)
	}
	if _, err := r.call(ctx, "claim_tab", arguments{TabID: tab.TabID, Title: tab.Title, URL: tab.URL}); err != nil {
		return err
	}
	clicked := r.act(ctx, "click", press, "lent: click on Press")
	_, err = r.release(ctx, arguments{TabID: tab.TabID})
	return errors.Join(clicked, err)
}

func (r *run) release(ctx context.Context, which arguments) (wire.Tab, error) {
	if _, err := r.call(ctx, "release", which); err != nil {
		return wire.Tab{}, err
	}
	return r.onlyTab(ctx, "?lent", session.OwnerUser)
}

func (r *run) tidy(ctx context.Context) error {
	if err := failureOf(r.caller(ctx, wire.TurnEnd, nil)); err != nil {
		return err
	}
	lent, err := r.onlyTab(ctx, "", session.OwnerUser)
	if err != nil {
		return fmt.Errorf("only the released tab should be left: %w", err)
	}
	_, err = r.call(ctx, "close_tab", arguments{TabID: lent.TabID, Force: true, UserRequested: true})
	return err
}
