package cli

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"errand/core/runner"
	"errand/core/vault"
	"errand/internal/sitetest"
)

const (
	// password needs escaping in addresses, markup and JSON. Searches look for its stem, which none of them changes.
	password, stem = "Tangerine4471 &<x>", "tangerine4471"
	passphrase     = "four unrelated words"
)

func keptValue(t *testing.T, name string) string {
	t.Helper()
	v := vault.New("data")
	check(t, v.Unlock(t.Context(), passphrase))
	entries, err := v.Read(t.Context(), func(e vault.Entry) bool { return e.Name == name })
	if err != nil || len(entries) != 1 {
		t.Fatalf("the vault holds %d of %s: %v", len(entries), name, err)
	}
	return entries[0].Value
}

func holdsPassword(data []byte) bool {
	// Chrome writes some of its files in UTF-16.
	return bytes.Contains(bytes.ToLower(bytes.ReplaceAll(data, []byte{0}, nil)), []byte(stem))
}

func expectUnseen(t *testing.T, p *process) {
	t.Helper()
	if shown := p.stdout.String() + p.stderr.String(); holdsPassword([]byte(shown)) || strings.Contains(shown, passphrase) {
		t.Errorf("errand %q showed a secret:\n%s", p.cmd.Args[1:], shown)
	}
}

func TestAScriptKeepsListsAndForgetsSecrets(t *testing.T) {
	setUp(t)
	refused := func(p *process, exit int, code string) {
		t.Helper()
		if got := decode[report](p.exits(exit)).Problem; got.Code != code {
			t.Errorf("errand %q gave %+v, want %s", p.cmd.Args[1:], got, code)
		}
		expectUnseen(t, p)
	}
	set := []string{"secrets", "set", "password@https://Shop.example/login?next=1", "--json"}
	refused(feed(t, password, set...), 1, vault.CodeNeedsPassphrase)
	t.Setenv(vault.PassphraseVariable, passphrase)
	feed(t, password+"\r\n", set...).exits(0)
	refused(feed(t, "another", set...), 1, vault.CodeDiffers)
	refused(feed(t, "", set...), 2, "bad_input")
	refused(feed(t, password, append(set, "--totp")...), 2, "bad_input")
	refused(start(t, append(set, password)...), 2, "bad_input")
	for _, place := range []string{stem, "a=" + stem + "@a.example", "a@*.example", "a@http*://a.example", "a@me:" + stem + "@a.example"} {
		refused(feed(t, "value", "secrets", "set", place, "--json"), 2, "bad_input")
	}
	feed(t, "jbsw y3dp ehpk 3pxp\n", "secrets", "set", "code@www.bank.example", "--totp").exits(0)

	t.Setenv(vault.PassphraseVariable, "")
	if got := keptValue(t, "password"); got != password {
		t.Errorf("the vault holds %q", got)
	}
	if state := decode[runner.VaultState](start(t, "vault", "--json").exits(1)); state.Status != vault.Locked {
		t.Errorf("the vault is %+v", state)
	}
	expectText(t, &start(t, "secrets", "list").exits(0).stdout, "https://shop.example", "one-time codes")
	start(t, "secrets", "forget", "password@https://shop.example/").exits(0)
	refused(start(t, "secrets", "forget", "password@https://shop.example", "--json"), 2, runner.CodeNotFound)
	if left := decode[map[string][]runner.Secret](start(t, "secrets", "--json").exits(0))["secrets"]; len(left) != 1 || left[0].Site != "bank.example" || !left[0].TOTP {
		t.Errorf("what is left is %+v", left)
	}

	refused(start(t, "vault", "reset", "--json"), 2, "bad_input")
	_, err := os.Stat(decode[map[string]string](start(t, "vault", "reset", "--yes", "--json").exits(0))["set_aside"])
	check(t, err)
	expectText(t, &start(t, "vault").exits(0).stdout, "not set up")
}

func TestAPersonSetsTheVaultUpAndNothingTypedIsShown(t *testing.T) {
	setUp(t)
	set := []string{"secrets", "set", "password@shop.example"}
	expectUnseen(t, atTerminal(t, set...).sees("(unseen):").types(password+"\x03").exits(1).process)
	expectUnseen(t, atTerminal(t, set...).answers("(unseen):", "old").
		answers("new passphrase", passphrase).answers("again", "a slip").sees("differ").
		answers("new passphrase", passphrase).answers("again", passphrase).exits(0).process)

	atTerminal(t, set...).answers("(unseen):", password).answers("leaves it locked", passphrase).answers("Replace it?", "").exits(1)
	expectUnseen(t, atTerminal(t, set...).answers("(unseen):", password+"z\x7f").
		answers("leaves it locked", "a wrong one").sees("not the vault's").answers("leaves it locked", passphrase).
		answers("Replace it?", "y").exits(0).process)
	if got := keptValue(t, "password"); got != password {
		t.Errorf("the vault holds %q", got)
	}

	atTerminal(t, "vault", "passphrase").answers("leaves it locked", passphrase).
		answers("new passphrase", "some other words").answers("again", "some other words").exits(0)
	t.Setenv(vault.PassphraseVariable, "some other words")
	expectText(t, &start(t, "vault").exits(0).stdout, "The vault opens")
}

func TestAKeptSeedIsTypedAsItsCurrentCode(t *testing.T) {
	setUp(t)
	t.Setenv(vault.PassphraseVariable, passphrase)
	site := sitetest.New(t, map[string]string{"/": `<label>Code <input></label><button onclick="tell($('input').value)">Check</button>`})
	writeFile(t, "code.json", `{"variables": [{"name": "code", "secret": true, "site": "`+site.URL+`"}], "initial_actions": [
		{"navigate": {"url": "`+site.URL+`"}}, {"input": {"text": "{{code}}", "target": {"kind": "textbox", "name": "Code"}}},
		{"click": {"target": {"kind": "button", "name": "Check"}}}]}`)
	feed(t, "jbsw y3dp ehpk 3pxp", "secrets", "set", "code@"+site.URL, "--totp").exits(0)
	began := time.Now()
	start(t, "replay", "code.json", "--headless", "--browser", "guest").exits(0)

	var current []string
	for at := began.Truncate(30 * time.Second); at.Before(time.Now()); at = at.Add(30 * time.Second) {
		code, err := totp.GenerateCode("JBSWY3DPEHPK3PXP", at)
		check(t, err)
		current = append(current, code)
	}
	if got := site.Take(); len(got) != 1 || !slices.Contains(current, got[0]) {
		t.Errorf("the site received %q, want one of %q", got, current)
	}
}
