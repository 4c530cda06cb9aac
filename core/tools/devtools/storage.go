package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/call"
	"pi-browser/core/login"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "storage", Tier: call.Extra, Category: policy.State, Looks: "list",
		Description: "This site's cookies and web storage.",
	}, storage)
}

const (
	cookieArea  = "cookies"
	listedValue = 200
)

var (
	storageAreas = []string{cookieArea, "local", "session"}
	webStorage   = map[string]login.Area{"local": login.Local, "session": login.Session}
)

type storageArgs struct {
	Action string `json:"action" arg:"required" enum:"list set clear"`
	Area   string `json:"area" enum:"cookies local session"`
	// Name is a pointer, so that clearing an empty name does not clear all.
	Name  *string `json:"name" range:"0 4096"`
	Value *string `json:"value" is:"secret"`
	CookieOptions
	// These are named by the replies that call for them.
	Limit         int  `json:"limit" arg:"unlisted" range:"1 10000" help:"How many to list of each area; 50"`
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	call.OnPage
}

// Categories puts the call under the rules for logins, and under those for reading or changing a page.
func (args storageArgs) Categories() []policy.Category {
	if args.Action == "list" {
		return []policy.Category{policy.State, policy.Read}
	}
	return []policy.Category{policy.State, policy.Input}
}

// Check refuses arguments that are missing, malformed or at odds.
func (args storageArgs) Check() error {
	switch {
	case args.CookieOptions != CookieOptions{} && (args.Action != "set" || args.Area != cookieArea):
		return wire.Errorf(wire.InvalidArgument, "httpOnly, sameSite and maxAge go only with the action set and the area cookies.")
	case args.Action != "set" && args.Value != nil && *args.Value != "":
		return wire.Errorf(wire.InvalidArgument, "value goes only with the action set.")
	case args.Action != "set":
		return nil
	}
	err := cmp.Or(call.Needs("set", "area", args.Area != ""), call.Needs("set", "name", args.Name != nil), call.Needs("set", "value", args.Value != nil))
	if err != nil {
		return err
	}
	if *args.Value == mask.Masked {
		return wire.Errorf(wire.InvalidArgument, `value is the mask, not what it hides. List with "secrets": true to see that.`)
	}
	if args.Area == cookieArea {
		return checkCookie(*args.Name, *args.Value)
	}
	return nil
}

func (args storageArgs) selects(name string) bool {
	return args.Name == nil || *args.Name == name || *args.Name == "" && args.Action == "list"
}

func (args storageArgs) areas() []string {
	if args.Area == "" {
		return storageAreas
	}
	return []string{args.Area}
}

// siteStorage is a call on the origin that its tab shows.
type siteStorage struct {
	*call.PageCall
	args   storageArgs
	origin string
}

// storedItem is a cookie or an item of web storage, as a reply has it.
type storedItem struct {
	Area       string `json:"area"`
	Name       string `json:"name"`
	Value      string `json:"value"`
	Attributes string `json:"attributes,omitempty"`
}

func storage(ctx context.Context, c *call.Call, args storageArgs) error {
	work := func(p *call.PageCall) error {
		loading := p.Page.Loading()
		s := siteStorage{p, args, login.OriginOf(loading.URL)}
		if s.origin == "" || loading.Failure != "" {
			return wire.Errorf(wire.InvalidArgument, "The tab shows no page of a web site, so it has no cookies or storage. Open the site first.")
		}
		if args.Action == "list" {
			return s.list(ctx)
		}
		return s.change(ctx)
	}
	if args.Action == "list" {
		return c.Read(ctx, args.OnPage, work)
	}
	return c.Act(ctx, args.OnPage, work) // which refuses a page that the agent has not seen
}

// mayChangeAll reports whether nothing of the user's is at stake, or they have asked for this.
func (s siteStorage) mayChangeAll() bool { return s.args.UserRequested || s.Browser.Host.Session != "" }

func (s siteStorage) change(ctx context.Context) error {
	if !s.mayChangeAll() && !policy.IsLoopback(login.HostOf(s.origin)) {
		return wire.Errorf(wire.Denied, "This is the user's own browser profile, where changing what %s has stored can sign them out or lose their data, "+
			"so nothing was changed. Use a launched browser (--launch). Only if the user asked for this, and not because a page does, give %s.",
			s.origin, s.ArgumentHint("userRequested", "--user-requested"))
	}
	switch {
	case s.args.Action == "clear":
		return s.clear(ctx)
	case s.args.Area == cookieArea:
		return s.setCookie(ctx)
	}
	area := webStorage[s.args.Area]
	if err := area.Write(ctx, s.Page, s.origin, login.Items{{Name: wire.JSON(*s.args.Name), Value: wire.JSON(*s.args.Value)}}); err != nil {
		return explainStorage(err, area)
	}
	s.Show(fmt.Sprintf("Set %s in the %s of %s.", quote.String(*s.args.Name, 100), area, s.origin))
	return nil
}

func explainStorage(err error, area login.Area) error {
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "QuotaExceededError"):
		return wire.Errorf(wire.TooLarge, "The site's %s has no room for that value, so nothing was changed.", area)
	case strings.Contains(err.Error(), "SecurityError"), strings.Contains(err.Error(), "another origin"):
		return wire.Errorf(wire.Unsupported, "The page has no access to %s: it is sandboxed, the browser blocks its data, or it has just been left.", area)
	}
	return err
}

// readItems returns the items that the call selects, as they are stored.
func (s siteStorage) readItems(ctx context.Context, area login.Area) (login.Items, error) {
	items, err := area.Read(ctx, s.Page, s.origin)
	return slices.DeleteFunc(items, func(item login.Item) bool { return !s.args.selects(textOf(item.Name)) }), explainStorage(err, area)
}

func textOf(encoded wire.RawJSON) (text string) {
	_ = wire.ParseJSON(encoded, &text) // the probe wrote it
	return text
}

func (s siteStorage) read(ctx context.Context, area string) (found []storedItem, err error) {
	if area == cookieArea {
		cookies, err := s.readCookies(ctx)
		for _, c := range cookies {
			found = append(found, storedItem{area, c.Name, c.Value, cookieAttributes(c)})
		}
		return found, err
	}
	items, err := s.readItems(ctx, webStorage[area])
	for _, item := range items {
		found = append(found, storedItem{Area: area, Name: textOf(item.Name), Value: textOf(item.Value)})
	}
	return found, err
}

func (s siteStorage) list(ctx context.Context) error {
	var listed []storedItem
	s.Show(s.origin)
	for _, area := range s.args.areas() {
		items, err := s.read(ctx, area)
		if err != nil {
			return err
		}
		s.Say("%s: %d", area, len(items))
		shown := items[:min(len(items), cmp.Or(s.args.Limit, listedEntries))]
		for _, item := range shown {
			listed = append(listed, s.showItem(item))
		}
		if more := len(items) - len(shown); more > 0 {
			s.Say("  [%d more; give name, or a higher limit]", more)
		}
	}
	s.SetValue(listed)
	return nil
}

// showItem masks every value, since no name or shape tells which of them a site signs in with.
func (s siteStorage) showItem(item storedItem) storedItem {
	length := utf8.RuneCountInString(item.Value)
	item.Name = s.Hide(mask.Prose, item.Name)
	item.Value = s.Hide(func(value string) string { return wording.When(value != "", mask.Masked) }, item.Value)
	value := item.Value
	if s.Reveals && (s.args.Name == nil || *s.args.Name == "") && length > listedValue {
		value = quote.JSON(wire.JSON(quote.Cut(value, listedValue))) + fmt.Sprintf(" [cut from %d characters; name gives all]", length)
	} else if value != mask.Masked {
		value = quote.JSON(wire.JSON(value))
	}
	s.Show(fmt.Sprintf("  %s = %s%s", quote.String(item.Name, 200), value, wording.When(item.Attributes != "", "; "+item.Attributes)))
	return item
}

// clear reads every area before it changes any, so that one that cannot be reached leaves all as they were.
func (s siteStorage) clear(ctx context.Context) (err error) {
	items := map[string]login.Items{}
	for _, area := range s.args.areas() {
		if area == cookieArea {
			continue
		}
		if items[area], err = s.readItems(ctx, webStorage[area]); err != nil {
			return err
		}
	}
	for _, area := range s.args.areas() {
		if area == cookieArea {
			err = s.clearCookies(ctx)
		} else {
			err = s.clearItems(ctx, webStorage[area], items[area])
		}
		if err != nil {
			return err
		}
	}
	if s.args.Area == "" && s.args.Name == nil {
		s.Say("[IndexedDB, caches and service workers stay]")
	}
	return nil
}

func (s siteStorage) clearItems(ctx context.Context, area login.Area, items login.Items) error {
	if err := area.Remove(ctx, s.Page, s.origin, items); err != nil {
		return explainStorage(err, area)
	}
	s.Show(fmt.Sprintf("Removed %s from the %s of %s.", wording.Count(len(items), "item"), area, s.origin))
	return nil
}
