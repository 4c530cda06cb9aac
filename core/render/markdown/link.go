package markdown

import (
	"cmp"
	"net/url"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
)

const (
	maxBaseLength = 4096 // every link repeats its base
	iconLength    = 32
)

// resolver resolves addresses. It caches the parsed base URL of the current document.
type resolver struct {
	doc  *dom.Document
	base *url.URL
	site *url.URL // the page's own address, which the reply gives; nil if it is not on the web
}

func siteOf(doc *dom.Document) *url.URL {
	for doc.Owner != nil {
		doc = doc.Owner.Doc
	}
	if page := parseURL(doc.URL); page != nil && page.Host != "" {
		return page
	}
	return nil
}

// shorten writes an address of the page's own origin as a path, and one within the page as its fragment.
func (b *resolver) shorten(target *url.URL) string {
	if b.site == nil || target.Scheme != b.site.Scheme || target.Host != b.site.Host || target.User != nil || strings.HasPrefix(target.Path, "//") {
		return target.String()
	}
	if target.Fragment != "" && target.Path == b.site.Path && target.RawQuery == b.site.RawQuery {
		return "#" + target.EscapedFragment()
	}
	short := url.URL{Path: cmp.Or(target.Path, "/"), RawPath: target.RawPath, RawQuery: target.RawQuery}
	short.Fragment, short.RawFragment = target.Fragment, target.RawFragment
	return short.String()
}

func (c *converter) link(n *dom.Node, at place) {
	href, isLink := n.Lookup("href")
	if strings.Contains(href, "#") && c.isPermalink(n, at) {
		return
	}
	target := ""
	toOwnHeading := at.heading && strings.HasPrefix(href, "#")
	if isLink && !c.plain && !at.linked() && !toOwnHeading {
		target = c.resolver.resolve(n.Doc, href)
	}
	switch {
	case target == "":
	case at.room == anyBlocks && c.tallies.of(n).holds&holdsHeading != 0:
		at.cardURL = target
	default:
		at.style, at.room = at.with(linkSpan(n, target)), oneLine
	}
	c.children(n, at)
}

func linkSpan(n *dom.Node, target string) span {
	return span{opening: "[", closing: "](" + target + ")", link: n}
}

// isPermalink reports whether a link to a fragment is only a sign beside a title.
func (c *converter) isPermalink(link *dom.Node, at place) bool {
	if c.tallies.of(link).text > int32(len("🔗\ufe0f")) {
		return false
	}
	switch strings.TrimSuffix(link.SeenText(), "\ufe0f") {
	case "¶", "🔗", "⚓":
		return true
	case "#", "§":
		return at.heading || link.Parent != nil && link.Parent.Tag == "dt"
	}
	return false
}

func (c *converter) image(n *dom.Node, at place) {
	alt, described := n.Lookup("alt")
	alt = dom.Squash(printable(alt))
	if !n.Is(dom.Seen) || isTiny(n) || described && alt == "" && !n.IsLargeImage() {
		return
	}
	source := ""
	// An icon or an emoji is not worth its address.
	if src := n.Attr("src"); src != "" && !c.plain && max(n.Box.W, n.Box.H) > iconLength {
		source = c.resolver.resolve(n.Doc, src)
	}
	if source == "" {
		if n.IsUndescribedStrip() || alt == "" && n.IsLargeImage() {
			c.out.words("[drawing]", at.style)
		} else if title := dom.Squash(n.Attr("title")); !described && title != "" && c.marks.Note(n) == "" {
			c.out.words(" "+looks.AfterIcon(title, ""), at.style)
		} else if !n.RepeatsCaption() {
			c.out.words(alt, at.style)
		}
		return
	}
	at.code = false
	c.out.begin(at.style)
	c.out.paragraph.image(alt, source)
}

var (
	ignoredInURLs     = strings.NewReplacer("\t", "", "\n", "", "\r", "")
	encodeSyntax      = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", "|", "%7C", `"`, "%22")
	encodeParentheses = strings.NewReplacer("(", "%28", ")", "%29")
)

// resolve returns an address that fits between parentheses, or "" if there is none that a reader could follow.
func (b *resolver) resolve(doc *dom.Document, reference string) string {
	if b.doc != doc {
		b.doc, b.base = doc, nil
		if len(doc.BaseURL) <= maxBaseLength {
			address, _, _ := strings.Cut(doc.BaseURL, "#") // or a link to "#" would inherit the fragment
			b.base = parseURL(address)
		}
	}
	target := parseURL(reference)
	if target == nil {
		return ""
	}
	if b.base != nil && b.base.Opaque == "" {
		target = b.base.ResolveReference(target)
	}
	switch target.Scheme {
	case "", "data", "javascript", "vbscript", "blob", "about":
		return ""
	}
	address := encodeSyntax.Replace(b.shorten(target))
	if !balanced(address) {
		return encodeParentheses.Replace(address)
	}
	return address
}

// parseURL forgives what a browser does: white space, and a percent sign that escapes nothing.
func parseURL(address string) *url.URL {
	address = strings.TrimSpace(printable(ignoredInURLs.Replace(address)))
	parsed, err := url.Parse(address)
	if err != nil {
		parsed, _ = url.Parse(strings.ReplaceAll(address, "%", "%25")) // nil if it is beyond repair
	}
	return parsed
}

func balanced(address string) bool {
	depth := 0
	for i := 0; i < len(address) && depth >= 0; i++ {
		switch address[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return depth == 0
}
