package policy

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Field is what tells a field's purpose.
type Field struct {
	Autocomplete, Name, ID string
	Label                  string // its accessible name
	Masked                 bool   // it shows dots
}

// FieldOf describes a field by its attributes.
func FieldOf(attribute func(name string) string, label string, masked bool) Field {
	return Field{Autocomplete: attribute("autocomplete"), Name: attribute("name"), ID: attribute("id"), Label: label, Masked: masked}
}

// pattern is compiled on first use, so that the core starts sooner.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

const amount = `\p{Sc} ?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)* ?(?:\p{Sc}|元|円|원|(?i:usd|eur|gbp|cny|jpy|chf|kr|zł))|` +
	`(?i:\b(?:usd|eur|gbp|cny|rmb|jpy|chf|inr)) ?\d+(?:[.,]\d+)*`

var (
	amounts   = pattern(amount)
	wordStart = pattern(`([a-z])([A-Z])`)
	separator = pattern(`[^a-z0-9]+`)

	cardWords = pattern(`(\b|credit|debit|bank)(card|cc) ?(number|num|no|nr|code|exp)\d?\b`, `cv[vc]`, `\b(csc|cvn|ccv)\d?\b`, `\bcredit ?card$`,
		`expiry|\bexpiration|\bexp ?(date|month|year|mm|yy)`, `\bsecurity ?code`)
	cardLabels = pattern(`\b(card (number|no\b|verification)|cv[vc]2?\b|security code|expiry|expiration (date|month|year)|mm ?/ ?yy)`,
		`卡号|卡號|安全码|安全碼|有效期|カード番号|セキュリティー?コード|有効期限|카드 ?번호|유효 ?기간`,
		`kartennummer|prüfnummer|numéro de (la )?carte|cryptogramme|número de (la )?tarjeta|número do cartão|numero (della )?carta|номер карты`)
	passwordWords  = pattern(`passw(or)?d|passcode|\b(pwd|t?otp)\b`)
	passwordLabels = pattern(`password|passcode|passphrase|(verification|one-time|authentication) code`,
		`密码|密碼|验证码|驗證碼|パスワード|暗証番号|認証コード|確認コード|비밀번호|인증 ?번호|passwort|mot de passe|contraseña|\bsenha|пароль`)

	purchaseNames = pattern(
		`^(buy|purchase|pay|donate)$`, `\b(buy|order|purchase|pay|donate) (it )?now\b`, `\b(and|&) (pay|buy|purchase)\b`, `\b1-click\b`,
		`^(buy|pay) (with|by|using|securely|in full|and|&|(the |my )?(bill|invoice|total|balance))( |$)`, `^pay \d`,
		`^(buy|purchase|pay|rent|subscribe|donate|upgrade|book|send|transfer)\b.*(`+amount+`)`,
		`\b(place|submit|confirm|complete|finish|finali[sz]e|authori[sz]e) ((your|my|the|this|an?) )?`+
			`(order|purchase|payment|checkout|booking|donation|bid|trade|transfer)\b`,
		`\b(make|send) (an? )?(payment|money)\b`,
		`(立即|马上|馬上|确认|確認|确定|確定|去|一键)(购买|購買|抢购|搶購|支付|付款|下单|下單)|(提交|确认|確認|送出)(订单|訂單)|^(购买|購買|支付|付款|下单|下單) ?($|\p{Sc}|\d)`,
		`購入する|今すぐ(買う|購入|支払)|(注文|購入|支払い?)を?確定|注文する|支払う|^購入$`, `(구매|결제|주문) ?하기|바로 ?구매`,
		`jetzt (kaufen|bezahlen|bestellen)|(zahlungs|kosten)pflichtig|^(kaufen|bezahlen)$`,
		`acheter maintenant|^(acheter|payer)($| maintenant| \d)|(passer|valider|confirmer) (la|ma|votre) commande`,
		`comprar (ahora|ya|agora)|^(comprar|pagar)($| ahora| agora)|(realizar|confirmar|finalizar) (el |o |la |a )?(pedido|compra)`,
		`(acquista|paga) (ora|adesso)|^(купить|оплатить)|оформить заказ`)
)

// words spells cardNumber, card_number and CARD-NUMBER alike.
func words(identifier string) string {
	return strings.TrimSpace(separator().ReplaceAllString(strings.ToLower(wordStart().ReplaceAllString(identifier, "$1 $2")), " "))
}

func plain(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), " ") }

// Categories returns those that input to the field has.
func (f Field) Categories() (found []Category) {
	name, id, label := words(f.Name), words(f.ID), plain(f.Label)
	payment := cardWords().MatchString(name) || cardWords().MatchString(id) || cardLabels().MatchString(label)
	password := f.Masked || passwordWords().MatchString(name) || passwordWords().MatchString(id) || passwordLabels().MatchString(label)
	for token := range strings.FieldsSeq(strings.ToLower(f.Autocomplete)) {
		payment = payment || strings.HasPrefix(token, "cc-")
		password = password || strings.HasSuffix(token, "-password") || token == "one-time-code"
	}
	if payment {
		found = append(found, PaymentInput)
	}
	if password {
		found = append(found, PasswordInput)
	}
	return found
}

// IsPurchase reports whether a control with this name spends money.
func IsPurchase(name string) bool {
	const longest = 160 // more is prose
	name = strings.Trim(plain(name), " .!›»>→🔒🛒")
	return utf8.RuneCountInString(name) <= longest && purchaseNames().MatchString(name)
}

// Amounts returns the sums of money in a text.
func Amounts(text string) []string { return amounts().FindAllString(text, -1) }
