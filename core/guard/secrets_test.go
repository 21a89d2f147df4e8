package guard

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestNoEchoOfASecretSurvivesMasking(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	text := func(length int) string {
		alphabet := []rune(`abcXYZ019 &"'<>/\%+é€İ日`)
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for range 500 {
		value := "Qk" + text(6+random.IntN(20)) + "w7Vq9m"
		g := New(Options{})
		g.AddSecret(Secret{Name: "password", Value: value})
		quoted, _ := json.Marshal(value)
		for _, echo := range []string{
			value, strings.ToUpper(value), url.QueryEscape(value), strings.ToLower(url.PathEscape(value)), string(quoted[1 : len(quoted)-1]),
			strings.Join(strings.Split(value, ""), " \u200b"), hex.EncodeToString([]byte(value)),
		} {
			before, after := text(random.IntN(9)), text(random.IntN(9))
			if got, want := g.Mask(g.Mask(before+echo+after)), before+Masked("password")+after; got != want {
				t.Fatalf("%q as %q gave %q, want %q", value, echo, got, want)
			}
		}
		if basic := base64.StdEncoding.EncodeToString([]byte(text(random.IntN(9)) + ":" + value)); !strings.Contains(g.Mask(basic), Masked("password")) {
			t.Fatalf("%q is still in %s", value, basic)
		}
	}
}

// The values are RFC 6238's.
func TestASeedYieldsItsCode(t *testing.T) {
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for written, want := range map[string]string{"gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "287082", "otpauth://totp/x?digits=8&secret=" + seed: "94287082"} {
		if got, err := currentCode(written, time.Unix(59, 0)); got != want {
			t.Errorf("%s gave %s and %v, want %s", written, got, err, want)
		}
	}
	g := New(Options{})
	g.AddSecret(Secret{Name: "shop_bu_2fa_code", Value: seed, Site: "shop.example"})
	code, err := g.Reveal("shop_bu_2fa_code", "https://shop.example")
	if err != nil || len(code.Value) != 6 || strings.ContainsAny(strings.ReplaceAll(g.Mask(code.Value+seed), "_2fa", ""), "0123456789") {
		t.Errorf("got %+v and %v", code, err)
	}
}

func TestOneNameOnTwoSites(t *testing.T) {
	g := New(Options{})
	g.AddSecret(Secret{Name: "pin", Value: "1234", Site: "a.example", Kept: true})
	g.AddSecret(Secret{Name: "pin", Value: "5678", Site: "b.example", Kept: true})
	if got := g.Mask("1234 5678"); got != "1234 5678" {
		t.Errorf("away from their sites, short secrets masked %q", got)
	}
	g.Arrive("https://a.example/account")
	if secret, err := g.Reveal("pin", "https://b.example"); secret.Value != "5678" || g.Mask("1234 5678") != "<secret>pin</secret> <secret>pin</secret>" {
		t.Errorf("got %+v and %v, masking to %q", secret, err, g.Mask("1234 5678"))
	}
	if _, err := g.Reveal("pin", "https://c.example"); err == nil || strings.Contains(err.Error(), "a.example") {
		t.Errorf("on a third site: %v", err)
	}
}
