package journal

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMaskingExamples(t *testing.T) {
	for text, want := range map[string]string{
		`{"token_type":"bearer","max_tokens":5,"code":"E_LONG_AND_PLAIN_TO_SEE","password":""}`: "",
		`https://a.test/?code=US&key=7&author=kim&shipping=fast`:                                "",
		`https://kim:pw@a.test/?next=/b?access_token=abc&n=1#id_token=def`:                      `https://kim:***@a.test/?next=/b?access_token=***&n=1#id_token=***`,
		`/callback?code=0123456789abcdef&state=1`:                                               `/callback?code=***&state=1`,
		`user%5Bpassword_confirmation%5D=a+b&user%5Bname%5D=Kim`:                                `user%5Bpassword_confirmation%5D=***&user%5Bname%5D=Kim`,
		`{"apiKey": "a\"b", "pin": 1234, "secret": "cut sho`:                                    `{"apiKey": "***", "pin": "***", "secret": "***"`,
		`sent Bearer abcdefgh12 and eyJhbGciOiJI.eyJzdWIiOiIx.c2ln`:                             `sent Bearer *** and ***`,
	} {
		if got := Mask(text); want == "" && got != text || want != "" && got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, c := range [][3]string{
		{"Cookie", "a=1; b=x=y; bare; YQ==", "a=***; b=***; ***; ***"},
		{"set-cookie", "a=1; Path=/\nb=2", "a=***; Path=/\nb=***"},
		{"Proxy-Authorization", "Basic abc", "***"},
		{"X-CSRF-Token", "abc", "***"},
		{"Referer", "https://a.test/?token=abc", "https://a.test/?token=***"},
		{"Access-Control-Allow-Credentials", "true", "true"},
	} {
		if got := MaskHeader(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %s became %s", c[0], c[1], got)
		}
	}
}

func TestOnlySecretsAreMasked(t *testing.T) {
	forms := [][2]string{{`"%s":"%s"`, ","}, {`%s: '%s'`, ", "}, {"%s=%s", "&"}, {"form-data; name=\"%s\"\r\n\r\n%s", "\r\n--\r\n"}}
	secret := map[string]bool{"password": true, "user[password]": true, "refreshToken": true, "client_secret": true, "name": false, "tokens": false, "passenger": false}
	names := rapid.SampledFrom([]string{"password", "user[password]", "refreshToken", "client_secret", "name", "tokens", "passenger"})
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom(forms).Draw(t, "form")
		var given, want []string
		for _, name := range rapid.SliceOf(names).Draw(t, "names") {
			value := rapid.StringMatching(`[a-zé0-9%+/;$]{1,20}`).Draw(t, "value")
			member := fmt.Sprintf(form[0], name, value)
			if given = append(given, member); secret[name] {
				member = strings.ReplaceAll(fmt.Sprintf(form[0], name, Masked), "'", `"`)
			}
			want = append(want, member)
		}
		if got := Mask(strings.Join(given, form[1])); got != strings.Join(want, form[1]) {
			t.Fatalf("%q became %q", given, got)
		}
	})
}
