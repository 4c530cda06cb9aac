package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"pi-browser/core/login"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// The browser's limit on a name and a value together.
const maxCookieBytes = 4096

// CookieOptions are the attributes that browser_storage can give a cookie. The reply about a new cookie names them.
type CookieOptions struct {
	HTTPOnly *bool  `json:"httpOnly" arg:"unlisted" help:"Keep the cookie from the page's scripts"`
	SameSite string `json:"sameSite" arg:"unlisted" enum:"Strict Lax None"`
	MaxAge   int    `json:"maxAge" arg:"unlisted" range:"1 34560000" help:"How many seconds the cookie lasts"`
}

func checkCookie(name, value string) error {
	switch {
	case name == "" || strings.Contains(name, "="):
		return wire.Errorf(wire.InvalidArgument, "A cookie's name cannot be empty or have an equals sign.")
	case strings.Contains(name+value, ";") || strings.ContainsFunc(name+value, unicode.IsControl):
		return wire.Errorf(wire.InvalidArgument, "A cookie's name and value cannot have a semicolon or a control character. "+
			"Its attributes are httpOnly, sameSite and maxAge.")
	case name != strings.TrimSpace(name) || value != strings.TrimSpace(value):
		return wire.Errorf(wire.InvalidArgument, "A cookie's name and value cannot begin or end with a space.")
	case len(name+value) > maxCookieBytes:
		return wire.Errorf(wire.TooLarge, "The cookie's name and value take %d bytes; the limit is %d.", len(name+value), maxCookieBytes)
	}
	return nil
}

func cookieAttributes(c login.Cookie) string {
	attributes := []string{
		wording.When(strings.HasPrefix(c.Domain, "."), "Domain="+c.Domain),
		wording.When(c.Path != "/", "Path="+c.Path),
		wording.When(c.Expires > 0, "Expires="+time.Unix(int64(c.Expires), 0).UTC().Format("2006-01-02T15:04Z")),
		wording.When(c.HTTPOnly, "HttpOnly"),
		wording.When(c.Secure, "Secure"),
		wording.When(!c.SameSiteUnset, "SameSite="+c.SameSite),
		wording.When(c.Partition != "", "Partitioned"),
	}
	return quote.Line(strings.Join(slices.DeleteFunc(attributes, func(text string) bool { return text == "" }), "; "))
}

// readCookies returns the site's cookies that the call selects.
func (s siteStorage) readCookies(ctx context.Context) ([]login.Cookie, error) {
	cookies, err := login.CookiesOf(ctx, s.Page.Session(), login.HostOf(s.origin))
	return slices.DeleteFunc(cookies, func(c login.Cookie) bool { return !s.args.selects(c.Name) }), err
}

func (s siteStorage) isHTTPS() bool { return strings.HasPrefix(s.origin, "https:") }

func (s siteStorage) port() int {
	_, digits, _ := strings.Cut(s.origin, "//"+login.HostOf(s.origin)+":")
	port, _ := strconv.Atoi(cmp.Or(digits, wording.Either(s.isHTTPS(), "443", "80"))) // the browser wrote the address
	return port
}

// isOfAnotherApp reports whether a cookie may be the user's login to some other server on this computer. All ports of a host share its cookies.
func (s siteStorage) isOfAnotherApp(c login.Cookie) bool {
	return !s.mayChangeAll() && c.SourcePort != s.port()
}

func (s siteStorage) otherAppAdvice() string {
	return "set from another port, perhaps by another app of the user's. Only if the user asked for this, give " +
		s.ArgumentHint("userRequested", "--user-requested")
}

// setCookie gives each cookie of the name the new value, and keeps its attributes. Without one, it makes one for the whole host.
func (s siteStorage) setCookie(ctx context.Context) error {
	cookies, err := s.readCookies(ctx)
	if err != nil {
		return err
	}
	name := quote.String(*s.args.Name, 100)
	if slices.ContainsFunc(cookies, s.isOfAnotherApp) {
		return wire.Errorf(wire.Denied, "Nothing was changed: the cookie %s was %s.", name, s.otherAppAdvice())
	}
	isNew := len(cookies) == 0
	if isNew {
		cookies = []login.Cookie{s.newCookie()}
	}
	for i := range cookies {
		s.args.applyTo(&cookies[i])
	}
	dropped, err := login.SetCookies(ctx, s.Page.Session(), cookies)
	if len(dropped) > 0 || wire.HasCode(err, wire.InvalidArgument) {
		return wire.Errorf(wire.InvalidArgument, "The browser did not take the cookie %s. "+
			"sameSite None, and a name that begins with __Secure- or __Host-, need https.", name)
	} else if err != nil {
		return err
	}
	for _, c := range cookies {
		attributes := cookieAttributes(c)
		s.Show(fmt.Sprintf("%s the cookie %s of %s%s.", wording.Either(isNew, "Set", "Replaced"), name, login.HostOf(s.origin),
			wording.When(attributes != "", "; "+attributes)))
	}
	if isNew && s.args.CookieOptions == (CookieOptions{}) {
		s.Say("[It lasts until the browser closes; maxAge, httpOnly and sameSite give it attributes]")
	}
	return nil
}

func (s siteStorage) newCookie() login.Cookie {
	return login.Cookie{SameSiteUnset: true, Attributes: login.Attributes{
		Name: *s.args.Name, Domain: login.HostOf(s.origin), Path: "/", Secure: s.isHTTPS(), SourcePort: s.port(),
		SourceScheme: wording.Either(s.isHTTPS(), "Secure", "NonSecure"),
	}}
}

func (args storageArgs) applyTo(c *login.Cookie) {
	c.Value = *args.Value
	if args.HTTPOnly != nil {
		c.HTTPOnly = *args.HTTPOnly
	}
	if args.SameSite != "" {
		c.SameSite, c.SameSiteUnset = args.SameSite, false
	}
	if args.MaxAge > 0 {
		c.Expires = float64(time.Now().Unix() + int64(args.MaxAge))
	}
}

func (s siteStorage) clearCookies(ctx context.Context) error {
	all, err := s.readCookies(ctx)
	if err != nil {
		return err
	}
	own := slices.DeleteFunc(slices.Clone(all), s.isOfAnotherApp)
	for _, c := range own {
		if err := c.Delete(ctx, s.Page.Session()); err != nil {
			return err
		}
	}
	s.Show(fmt.Sprintf("Removed %s of %s.", wording.Count(len(own), "cookie"), login.HostOf(s.origin)))
	if kept := len(all) - len(own); kept > 0 {
		s.Say("[Kept %s %s]", wording.Count(kept, "cookie"), s.otherAppAdvice())
	}
	return nil
}
