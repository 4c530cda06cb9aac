package e2e

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check that markup within a secret, or between it and the words that give it away, does not get it past the mask.
func TestReadingSecrets(t *testing.T) {
	t.Parallel()
	splitSecretScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const (
	secretPiece = "q7Zk2Lm9Xw4Rt8Vb"
	wavyLine    = `<span style="text-decoration:underline wavy">`
)

func (s scene) readsWithout(html string, secrets ...string) {
	s.Open(html, "hides a secret")
	s.Lacks(secrets...)
	text := s.Do("extract", nil, "hides a secret").Text // its data is exact, for programs
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			s.Fatalf("the extract has %q", secret)
		}
	}
	s.Do("extract", args{"secrets": true}, secrets...)
}

var splitSecretScenarios = scenarios{
	"no markup lets a secret through": func(s scene) {
		var page strings.Builder
		for _, markup := range []string{`<b>%</b>`, `<code>%</code>`, `<s>%</s>`, `<ins>%</ins>`, `<mark>%</mark>`, `<a href=/x>%</a>`,
			`<span style="color:red">%</span>`, wavyLine + `%</span>`} {
			piece := strings.ReplaceAll(markup, "%", secretPiece)
			for _, text := range []string{"Authorization: Bearer\n  " + piece, "Use DB_PASSWORD=" + piece, "Use ghp_" + piece + "3Nc6Hd1abcdEFGH12345"} {
				page.WriteString(`<p>` + text + `<p><button>` + text + `</button><div contenteditable>` + text + `</div>`)
			}
		}
		s.readsWithout(page.String(), secretPiece)
	},
	"a card's number is masked in its groups": func(s scene) {
		s.readsWithout(`<p>Card <mark>4111</mark> 1111 1111 1111<p>Other <span>5555</span> <span>5555</span> <span>5555</span> <span>4444</span>`, "4111", "5555")
		s.Do("snapshot", nil, "Other ***4444")
	},
	"a mark quotes no line of a private key": func(s scene) {
		const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcw"
		s.readsWithout(`<div contenteditable><div>-----BEGIN PRIVATE KEY-----</div><div>`+wavyLine+line+`</span></div><div>-----END PRIVATE KEY-----</div></div>`, line)
	},
	"a secret that shows on hover is masked": func(s scene) {
		const link = `<a href=/x>` + secretPiece + `</a>`
		s.Open(`<style>li .none{display:none} li:hover .none{display:inline} li .clear{opacity:0} li:hover .clear{opacity:1}</style><ul>
			<li>First <span class=none>Bearer `+link+`</span><li>Bearer <span class=clear>`+link+`</span>
			<li>Bearer <span class=none><button>Copy</button></span> <b>`+secretPiece+`</b></ul>`, `link "***"`, `button "Copy"`, "[on hover]")
		s.Lacks(secretPiece)
	},
	"what stands beside a secret stays, and the secret can still be found and waited for": func(s scene) {
		const token = "ghp_" + secretPiece + "3Nc6Hd1abcdEFGH12345"
		s.Open(`<p><code>`+token+`</code><button>Copy</button><p><code>`+token+`</code><a href=/r>Revoke</a>
			<p>Bearer <a href=# onclick="document.title='used'">`+secretPiece+`</a>`, `button "Copy"`, `link "Revoke"`, `link "***"`)
		s.Do("wait", args{"text": "Bearer " + secretPiece})
		s.Do("click", args{"target": "getByRole('link', { name: '" + secretPiece + "', exact: true })"}, `"used"`)
		s.Do("click", args{"target": "getByText('" + secretPiece + "', { exact: true })"})
	},
}
