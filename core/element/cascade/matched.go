package cascade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/text/wording"
)

// matched is what is used of CSS.getMatchedStylesForNode. Its rules come the weakest first.
type matched struct {
	Rules      []match   `json:"matchedCSSRules"`
	Attributes style     `json:"attributesStyle"`
	Inline     style     `json:"inlineStyle"`
	Inherited  []matched `json:"inherited"`
}

type match struct {
	Matching []int `json:"matchingSelectors"`
	Rule     struct {
		Origin string `json:"origin"`
		Scope  int    `json:"originTreeScopeNodeId"`
		List   struct {
			Selectors []clause `json:"selectors"`
		} `json:"selectorList"`
		// These come the innermost first.
		Nesting    []string `json:"nestingSelectors"`
		Layers     []clause `json:"layers"`
		Media      []clause `json:"media"`
		Containers []clause `json:"containerQueries"`
		Style      style    `json:"style"`
	} `json:"rule"`
}

type clause struct {
	Text  string `json:"text"`
	Range start  `json:"range"`
}

type start struct {
	Line   int `json:"startLine"`
	Column int `json:"startColumn"`
}

type style struct {
	Sheet      string     `json:"styleSheetId"`
	Properties []property `json:"cssProperties"`
}

type property struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	Important bool   `json:"important"`
	Disabled  bool   `json:"disabled"` // it is in a comment
	Parsed    *bool  `json:"parsedOk"`
	Range     *start `json:"range"`
}

var importance = regexp.MustCompile(`(?i)\s*!\s*important\s*$`)

// declarations returns copies of a rule's facts, one for each of its properties.
func (s style) declarations(rule Declaration) (all []*Declaration) {
	// After the properties as they were written come their longhands, which are all that a rule without a text has.
	hasText := slices.ContainsFunc(s.Properties, func(p property) bool { return p.Range != nil })
	for _, p := range s.Properties {
		if p.Disabled || hasText && p.Range == nil {
			continue
		}
		d := rule
		d.Property, d.Value, d.Important, d.invalid = canonical(p.Name), importance.ReplaceAllString(p.Value, ""), p.Important, p.Parsed != nil && !*p.Parsed
		if p.Range != nil {
			d.line, d.column = p.Range.Line+1, p.Range.Column+1
		}
		all = append(all, &d)
	}
	return all
}

// canonical keeps the case only of a custom property.
func canonical(property string) string {
	if strings.HasPrefix(property, "--") {
		return property
	}
	return strings.ToLower(property)
}

func (m match) selector() (text string) {
	if selectors := m.Rule.List.Selectors; len(m.Matching) > 0 && m.Matching[0] < len(selectors) {
		text = selectors[m.Matching[0]].Text
	}
	for _, outer := range m.Rule.Nesting {
		if strings.Contains(outer, ",") {
			outer = ":is(" + outer + ")"
		}
		if !strings.Contains(text, "&") {
			text = strings.TrimSpace("& " + text)
		}
		text = strings.Replace(text, "&", outer, 1)
	}
	return text
}

func (m match) conditions() (text string) {
	for _, media := range m.Rule.Media {
		text += wording.When(media.Text != "all", " @media "+media.Text)
	}
	for _, container := range m.Rule.Containers {
		text += " @container " + container.Text
	}
	for _, layer := range m.Rule.Layers {
		text += strings.TrimRight(" @layer "+layer.Text, " ")
	}
	return text
}

// layer is the same for the rules of one layer. One without a name is known by its place.
func (m match) layer() (path string) {
	for _, layer := range slices.Backward(m.Rule.Layers) {
		path += "." + cmp.Or(layer.Text, fmt.Sprint(m.Rule.Style.Sheet, layer.Range))
	}
	return path
}

// fromWithin matches a selector by which a shadow tree styles an element of the tree around it.
var fromWithin = regexp.MustCompile(`(:host(\(\S*\))?|::slotted\(.*\))$`)

// own returns the declarations for the element itself, the strongest first.
func (m matched) own(inherited bool) []*Declaration {
	var ofBrowser, ofPage []*Declaration
	var last match
	context, layer := 0, 0
	for _, next := range m.Rules {
		if next.Rule.Origin != last.Rule.Origin || next.Rule.Scope != last.Rule.Scope {
			context++
		}
		if next.layer() != last.layer() {
			layer++
		}
		last = next
		rule := Declaration{Rule: next.selector() + next.conditions(), Inherited: inherited, sheet: next.Rule.Style.Sheet, context: context, layer: layer}
		if next.Rule.Origin == "user-agent" {
			rule.ofBrowser, rule.Source, rule.sheet = true, "browser default", ""
			ofBrowser = append(ofBrowser, next.Rule.Style.declarations(rule)...)
		} else {
			ofPage = append(ofPage, next.Rule.Style.declarations(rule)...)
		}
	}
	if last.Rule.Origin != "regular" || fromWithin.MatchString(last.selector()) {
		context++
	}
	hints := m.Attributes.declarations(Declaration{Rule: "HTML attribute", Inherited: inherited})
	inline := m.Inline.declarations(Declaration{Rule: "style attribute", Inherited: inherited, context: context, layer: -1})
	return byPrecedence(slices.Concat(ofBrowser, hints, ofPage, inline))
}

func (m matched) cascade() cascade {
	levels := cascade{m.own(false)}
	for _, ancestor := range m.Inherited {
		levels = append(levels, ancestor.own(true))
	}
	return levels
}
