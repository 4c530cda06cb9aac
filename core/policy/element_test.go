package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestPurchases(t *testing.T) {
	for _, c := range []struct {
		want  bool
		names string
	}{
		{true, `Buy now|BUY IT NOW!|Buy|Place order|Place your order|Pay|Pay now|Pay $12.50|Pay 12,50 €|Pay with card|` +
			`Confirm and pay|Complete purchase|Submit payment|Buy with 1-Click|Subscribe for $9/month|Rent HD £3.49|Send money|` +
			`立即购买|提交订单|去支付|确认付款 ¥20|支付 ¥20|購入する|注文を確定する|今すぐ買う|결제하기|Zahlungspflichtig bestellen|Pagar`},
		{false, `Add to cart|Checkout|Payment methods|PayPal|Payroll|Pay stubs|How to pay|Buyers|Best Buy|Buy again|Order history|` +
			`Purchases|Purchase history|Subscribe|Send|Display now|Confirm|支付方式|我的订单|加入购物车|購入履歴|` + strings.Repeat("word ", 40) + "buy now"},
	} {
		for name := range strings.SplitSeq(c.names, "|") {
			if IsPurchase(name) != c.want {
				t.Errorf("%q: want %v", name, c.want)
			}
		}
	}
}

func TestFields(t *testing.T) {
	for want, fields := range map[string][]Field{
		"[payment_input]": {
			{Autocomplete: "section-a billing CC-Number"}, {Autocomplete: "cc-name"}, {Name: "cardNumber"}, {Name: "payment[card_no]"},
			{ID: "addCreditCardNumber"}, {Name: "ccnum"},
			{ID: "cvv2"}, {Name: "txtCVC"}, {Name: "expiry"}, {ID: "exp-month"}, {Label: "银行卡号"}, {Label: "安全码"}, {Label: "有效期"},
			{Label: "Card  number"}, {Label: "MM / YY"},
		},
		"[password_input]": {
			{Masked: true}, {Autocomplete: "new-password"}, {Autocomplete: "one-time-code"}, {Name: "user_password"}, {Label: "Password"},
			{Label: "密码"}, {Label: "短信验证码"},
		},
		"[payment_input password_input]": {{Masked: true, Name: "cvv"}},
		"[]": {
			{}, {Name: "cc", Label: "Cc"}, {Name: "accNumber"}, {Name: "experience"}, {ID: "discardNote"}, {Name: "cardNotes"},
			{Label: "Passport number"}, {Autocomplete: "email"},
		},
	} {
		for _, field := range fields {
			if got := fmt.Sprint(field.Categories()); got != want {
				t.Errorf("%+v gave %s", field, got)
			}
		}
	}
}

func TestAmounts(t *testing.T) {
	if got := strings.Join(Amounts("2 bolts at $4.50, 1.234,00 € or 300円; EUR 7. Order 12"), "|"); got != "$4.50|1.234,00 €|300円|EUR 7" {
		t.Error(got)
	}
}
