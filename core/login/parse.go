package login

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const (
	maxItems      = 200_000 // of one storage area
	maxCookieSize = 4096    // the browser's
	latestExpiry  = 253402300799
)

// Parse reads a file. Storage that it gives without an origin is for the page at the address shown, if the file is of that site.
// An error is a clause that names the cause.
func Parse(file []byte, shown string) (State, error) {
	r := &reader{}
	top := r.document(file)
	if member[float64](top, "version", "a number") > version {
		r.failf("a newer pi-browser wrote it, so update this one")
	}
	if !slices.ContainsFunc([]string{"cookies", "origins", "localStorage", "sessionStorage"}, top.has) {
		r.failf(`it has neither "cookies" nor "origins", so it is no saved state`)
	}
	var s State
	top.each("cookies", maxCookies, func(place string, raw wire.RawJSON) { s.Cookies = append(s.Cookies, r.object(place, raw).cookie()) })
	top.each("origins", maxOrigins, func(place string, raw wire.RawJSON) {
		if raw.Kind() == '"' {
			raw = wire.JSON(map[string]wire.RawJSON{"origin": raw})
		}
		entry := r.object(place, raw)
		entry.require("origin")
		origin := OriginOf(entry.text("origin"))
		if origin == "" {
			r.failf("%s.origin must be an address such as https://example.com", place)
		}
		for _, area := range areas {
			s.add(origin, area, entry.items(area))
		}
		o := s.entry(origin)
		o.Databases = append(o.Databases, entry.databases()...)
		s.ignore(entry, "opfs", "private files (opfs)")
	})
	s.ignore(top, "credentials", "passkeys (credentials)")
	for _, area := range areas {
		s.addTopLevel(top, area, shown)
	}
	if len(s.Origins) > maxOrigins {
		r.failf("it has over %d origins, which is the limit", maxOrigins)
	}
	return s, r.fault
}

func (r *reader) document(file []byte) object {
	top := object{reader: r}
	text, ok := wire.Text(file)
	if !ok {
		r.failf("its text is not UTF-8, nor UTF-16 with a byte order mark")
		return top
	}
	var cookies []wire.RawJSON
	if wire.RawJSON(text).Kind() == '[' && wire.ParseJSON(text, &cookies) == nil {
		if len(cookies) == 0 {
			r.failf("its list of cookies is empty")
		}
		top.members = map[string]wire.RawJSON{"cookies": text}
		return top
	}
	var whole wire.RawJSON
	err := cmp.Or(wire.ParseJSON(text, &whole), wire.ParseJSON(whole, &top.members))
	broken, isSyntax := errors.AsType[*jsonv2.SyntacticError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		r.failf("it is empty")
	case isSyntax && bytes.Contains(text[:min(len(text), 100)], []byte("HTTP Cookie File")):
		r.failf("it is a cookies.txt; export the cookies as JSON")
	case isSyntax && strings.Contains(broken.Err.Error(), "EOF"):
		r.failf("its JSON breaks off before the end")
	case isSyntax:
		line := 1 + bytes.Count(text[:min(int(broken.ByteOffset), len(text))], []byte("\n"))
		r.failf("its JSON is damaged in line %d (%s)", line, quote.Line(quote.Cut(broken.Err.Error(), 100)))
	case err != nil:
		r.failf(`it must be one object with "cookies" and "origins", or a list of cookies`)
	}
	return top
}

const localArea, sessionArea = "localStorage", "sessionStorage"

var areas = []string{localArea, sessionArea}

// ignore notes a list that is not loaded, unless it is empty.
func (s *State) ignore(o object, name, what string) {
	var entries []wire.RawJSON
	if wire.ParseJSON(o.members[name], &entries) == nil && len(entries) > 0 && !slices.Contains(s.Ignored, what) {
		s.Ignored = append(s.Ignored, what)
	}
}

// entry returns an origin's, which it adds if need be.
func (s *State) entry(origin string) *Origin {
	at := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == origin })
	if at < 0 {
		at, s.Origins = len(s.Origins), append(s.Origins, Origin{Origin: origin})
	}
	return &s.Origins[at]
}

func (s *State) add(origin, area string, items Items) {
	o := s.entry(origin)
	if area == localArea {
		o.Local = append(o.Local, items...)
	} else {
		o.Session = append(o.Session, items...)
	}
}

// items reads a list of names and values, or an object of them.
func (o object) items(name string) (items Items) {
	if o.members[name].Kind() != '{' {
		o.each(name, maxItems, func(place string, raw wire.RawJSON) {
			item := o.object(place, raw)
			item.require("name", "value")
			items = append(items, Item{asString(item.members["name"]), asString(item.members["value"])})
		})
		return items
	}
	byName := o.object(o.place+name, o.members[name]).members
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		items = append(items, Item{wire.JSON(key), asString(byName[key])})
	}
	return items
}

// asString gives any other value as its JSON, which is how a page would have stored it.
func asString(value wire.RawJSON) wire.RawJSON {
	if value.Kind() == '"' {
		return value
	}
	return wire.JSON(string(wire.JSON(value)))
}

// addTopLevel reads an area at the top of the file. Its members are either origins with their items, or items.
func (s *State) addTopLevel(top object, area, shown string) {
	if top.members[area].Kind() == '{' {
		byOrigin := top.object(area, top.members[area])
		keys := slices.Sorted(maps.Keys(byOrigin.members))
		isItem := func(key string) bool {
			kind := byOrigin.members[key].Kind()
			return OriginOf(key) == "" || kind != '{' && kind != '['
		}
		if !slices.ContainsFunc(keys, isItem) {
			for _, key := range keys[:min(len(keys), maxOrigins+1)] {
				s.add(OriginOf(key), area, byOrigin.items(key))
			}
			return
		}
	}
	if items := top.items(area); len(items) > 0 {
		owner := s.owner(OriginOf(shown))
		if owner == "" {
			top.failf("it does not say which origin its %s is for. Open that site first, and load it then", area)
		}
		s.add(owner, area, items)
	}
}

// owner returns the origin that items without one are for, or "". They may be a token, so a page of another site never gets them.
func (s *State) owner(shown string) string {
	host := HostOf(shown)
	switch {
	case len(s.Origins) == 1:
		return s.Origins[0].Origin
	case len(s.Origins) == 0 && len(s.Cookies) == 0,
		slices.ContainsFunc(s.Origins, func(o Origin) bool { return o.Origin == shown }),
		len(s.Origins) == 0 && slices.ContainsFunc(s.Cookies, func(c Cookie) bool { return Within(host, c.Domain) }):
		return shown
	}
	return ""
}

func (o object) cookie() Cookie {
	o.require("name", "value")
	c := Cookie{Attributes: Attributes{
		Name: o.text("name"), Value: o.text("value"), Domain: strings.ToLower(o.text("domain")), Path: o.text("path"),
		Expires: o.expiry(), HTTPOnly: o.flag("httpOnly"), Secure: o.flag("secure"),
		SameSite: o.sameSite(), Priority: o.choice("priority", "Low", "Medium", "High"),
		SourceScheme: o.choice("sourceScheme", "Unset", "NonSecure", "Secure"), SourcePort: member[int](o, "sourcePort", "a port"),
	}, SameSiteUnset: o.flag("_sameSiteUnset")}
	if address, err := url.Parse(o.text("url")); c.Domain == "" && err == nil {
		c.Domain, c.Secure = HostOf(address.String()), c.Secure || address.Scheme == "https"
		c.Path = cmp.Or(c.Path, address.Path[:strings.LastIndexByte(address.Path, '/')+1])
	}
	if host := strings.TrimPrefix(c.Domain, "."); o.has("hostOnly") && host != "" {
		c.Domain = wording.Either(o.flag("hostOnly"), host, "."+host)
	}
	c.Path = cmp.Or(c.Path, "/")
	if c.Expires <= 0 {
		c.Expires = sessionExpiry
	}
	// Other browsers write None for a cookie that was set without it, and Chromium would drop that.
	if c.SameSite == "" || c.SameSite == "None" && !c.Secure {
		c.SameSite, c.SameSiteUnset = "Lax", true
	}
	partition, site, crossSite := o, "partitionKey", "_crHasCrossSiteAncestor"
	if raw := o.members[site]; raw.Kind() == '{' { // as CDP has it
		partition, site, crossSite = o.object(o.place+site, raw), "topLevelSite", "hasCrossSiteAncestor"
	}
	c.Partition = partition.text(site)
	if c.Partition != "" {
		c.CrossSite = new(partition.flag(crossSite) || !partition.has(crossSite))
	}
	if fault := c.fault(); fault != "" {
		o.failf("%s%s", o.place, fault)
	}
	return c
}

// expiry also takes the names that extensions and Selenium give it.
func (o object) expiry() (seconds float64) {
	for _, name := range []string{"expires", "expirationDate", "expiry"} {
		seconds = cmp.Or(seconds, member[float64](o, name, "a number of seconds since 1970"))
	}
	if o.flag("session") {
		return sessionExpiry
	}
	return seconds
}

// sameSite also takes the words of the API for extensions.
func (o object) sameSite() string {
	switch strings.ToLower(o.text("sameSite")) {
	case "no_restriction":
		return "None"
	case "unspecified":
		return ""
	}
	return o.choice("sameSite", "Strict", "Lax", "None")
}

// fault names what the browser would refuse without saying which cookie it meant.
func (c Cookie) fault() string {
	unfit := func(text, more string) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f || r == ';' || strings.ContainsRune(more, r) })
	}
	switch name := strings.ToLower(c.Name); {
	case c.Domain == "":
		return "domain is missing"
	case unfit(c.Domain, " /@"):
		return "domain must be a host such as example.com"
	case c.Path[0] != '/':
		return "path must begin with /"
	case unfit(c.Name, "="):
		return "name has a character that no cookie can have"
	case unfit(c.Value, ""):
		return "value has a character that no cookie can have"
	case len(c.Name)+len(c.Value) > maxCookieSize:
		return "value is longer than a cookie can be"
	case c.Expires > latestExpiry:
		return "expires must be in seconds since 1970, not in milliseconds"
	case !c.Secure && (c.Partition != "" || strings.HasPrefix(name, "__secure-") || strings.HasPrefix(name, "__host-")):
		return "secure must be true for such a cookie"
	}
	return ""
}

// reader keeps the first fault of a file. A fault names its place, and never quotes a value, which may be a secret.
type reader struct{ fault error }

func (r *reader) failf(format string, args ...any) {
	if r.fault == nil {
		r.fault = fmt.Errorf(format, args...)
	}
}

// object is a JSON object at a place in the file.
type object struct {
	*reader
	place   string // ends in a dot, unless it is the top
	members map[string]wire.RawJSON
}

func (r *reader) object(place string, raw wire.RawJSON) object {
	o := object{reader: r, place: place + "."}
	if raw.Kind() != '{' || wire.ParseJSON(raw, &o.members) != nil {
		r.failf("%s must be an object", place)
	}
	return o
}

func (o object) has(name string) bool { return o.members[name] != nil && o.members[name].Kind() != 'n' }

// member returns the zero value for one that is missing or null.
func member[T any](o object, name, kind string) (value T) {
	if wire.ParseJSON(o.members[name], &value) != nil {
		o.failf("%s%s must be %s", o.place, name, kind)
	}
	return value
}

func (o object) text(name string) string { return member[string](o, name, "a string") }
func (o object) flag(name string) bool   { return member[bool](o, name, "true or false") }

func (o object) require(names ...string) {
	for _, name := range names {
		if !o.has(name) {
			o.failf("%s%s is missing", o.place, name)
		}
	}
}

// each visits the elements of a list until there is a fault.
func (o object) each(name string, limit int, visit func(place string, element wire.RawJSON)) {
	elements := member[[]wire.RawJSON](o, name, "a list")
	if len(elements) > limit && o.fault == nil {
		o.fault = wire.Errorf(wire.TooLarge, "%s%s has %d entries, and the limit is %d", o.place, name, len(elements), limit)
	}
	for i := 0; i < len(elements) && o.fault == nil; i++ {
		visit(fmt.Sprintf("%s%s[%d]", o.place, name, i), elements[i])
	}
}

// choice returns one of the values, in whatever case the file has it, or "" if it has none.
func (o object) choice(name string, values ...string) string {
	given := o.text(name)
	if at := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, given) }); at >= 0 {
		return values[at]
	} else if given != "" {
		o.failf("%s%s must be one of %s", o.place, name, strings.Join(values, ", "))
	}
	return ""
}
