package login

import (
	"cmp"
	"net/url"
	"strings"
)

func (o object) cookie() Cookie {
	o.require("name", "value")
	c := Cookie{Attributes: Attributes{
		Name: o.text("name"), Value: o.text("value"), Domain: strings.ToLower(o.text("domain")), Path: o.text("path"),
		Expires: member[float64](o, "expires", "a number of seconds since 1970"), HTTPOnly: o.flag("httpOnly"), Secure: o.flag("secure"),
		SameSite: o.choice("sameSite", "Strict", "Lax", "None"), Priority: o.choice("priority", "Low", "Medium", "High"),
		SourceScheme: o.choice("sourceScheme", "Unset", "NonSecure", "Secure"), SourcePort: member[int](o, "sourcePort", "a port"),
	}, SameSiteUnset: o.flag("_sameSiteUnset")}
	if address, err := url.Parse(o.text("url")); c.Domain == "" && err == nil {
		c.Domain, c.Secure = HostOf(address.String()), c.Secure || address.Scheme == "https"
		c.Path = cmp.Or(c.Path, address.Path[:strings.LastIndexByte(address.Path, '/')+1])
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
