package panel

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/record"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// Draft is a finished recording, as its user sees it.
type Draft struct {
	Steps []DraftStep `json:"steps"`
}

// DraftStep is a step, or else a gap.
type DraftStep struct {
	Gap     string `json:"gap,omitempty"` // see record.Gap
	Tool    string `json:"tool"`
	Variant string `json:"variant,omitempty"`
	Element string `json:"element,omitempty"`
	Detail  string `json:"detail,omitempty"` // what it enters, or where it goes
	// Asked is "secret" or "file" if each run must be given what it enters.
	Asked string `json:"asked,omitempty"`
	// Values are those that can become inputs. Each is listed by the first step that has it.
	Values []string `json:"values"`
}

func showDraft(_ context.Context, c *call.Call, _ struct{}) error {
	r, err := endedRecorder(c)
	if err != nil {
		return err
	}
	steps, draft := r.Recording().Steps, Draft{}
	secrets := secretsIn(steps)
	isSecret := func(text string) bool {
		return c.Named.Hide(mask.Prose(text)) != text || slices.ContainsFunc(secrets, func(secret string) bool {
			return text == secret || len(secret) >= 6 && strings.Contains(text, secret)
		})
	}
	show := func(text string) string {
		if isSecret(text) {
			return "***"
		}
		return quote.Line(quote.Cut(text, 120))
	}
	var offered []string
	for _, s := range steps {
		entered := enteredBy(s)
		shown := DraftStep{
			Gap: string(s.Gap), Tool: s.Tool, Variant: s.Args.Action, Element: show(elementOf(s.Targets[s.Args.Target])),
			Detail: show(cmp.Or(s.Args.URL, s.Args.Key, elementOf(s.Targets[s.Args.To]), strings.Join(slices.Concat(entered, s.Args.Files), ", "))),
		}
		if slices.ContainsFunc(entered, isSecret) {
			shown.Asked = "secret"
		} else if s.Args.Files != nil {
			shown.Asked = "file"
		}
		for _, value := range slices.Concat(entered, foundBy(s)) {
			if strings.TrimSpace(value) != "" && !isSecret(value) && !slices.Contains(offered, value) {
				offered, shown.Values = append(offered, value), append(shown.Values, value)
			}
		}
		draft.Steps = append(draft.Steps, shown)
	}
	c.SetValue(draft)
	return nil
}

func elementOf(t steplog.Target) string {
	if strings.Contains(t.Label, `"`) || t.Text == "" {
		return t.Label
	}
	return quote.String(t.Text, 80)
}

func enteredBy(s record.Step) []string {
	switch {
	case s.Args.Text != nil:
		return []string{*s.Args.Text}
	case s.Args.Until != "":
		return []string{s.Args.Until}
	}
	return s.Args.Values
}

// foundBy returns the option's name, and the texts of the row, by which a step's element can be found.
func foundBy(s record.Step) (texts []string) {
	for _, target := range []steplog.Target{s.Targets[s.Args.Target], s.Targets[s.Args.To]} {
		for _, text := range append([]string{s.Picked}, target.Record...) {
			literal := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text)
			for _, choice := range target.Choices {
				if strings.Contains(choice.Locator, literal) {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

// secretsIn returns what was entered in fields and prompts for passwords and cards.
func secretsIn(steps []record.Step) (secrets []string) {
	prompt := ""
	for _, s := range steps {
		secret := s.Targets[s.Args.Target].Secret
		if s.Tool == "dialog" {
			secret = steplog.SecretOf(policy.Field{Label: prompt})
		} else if s.Recipient != nil {
			secret = s.Recipient.Secret
		}
		if secret != "" && s.Args.Text != nil && *s.Args.Text != "" {
			secrets = append(secrets, *s.Args.Text)
		}
		prompt = cmp.Or(s.Outcome.Dialog, prompt)
	}
	return secrets
}
