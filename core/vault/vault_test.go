package vault

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"

	"errand/core/problem"
)

const (
	marker     = "tangerine-4471"
	passphrase = "quatre mots non li\u00e9s"
)

var (
	bank = Entry{Kind: Password, Name: "password", Site: "bank.example", Value: marker}
	shop = Entry{Kind: Password, Name: "password", Site: "shop.example", Value: " spaces\nand ünïcode "}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v (%v)", err, problem.From(err).Err)
	}
}

func expectCode(t *testing.T, err error, code string) {
	t.Helper()
	if !problem.Is(err, code) || problem.From(err).Next == "" || strings.Contains(err.Error(), marker) {
		t.Errorf("got %v, want a Problem of %s", err, code)
	}
}

// fresh returns a vault on a computer with a make-believe keychain.
func fresh(t *testing.T, entries ...Entry) *Vault {
	t.Helper()
	keyring.MockInit()
	t.Setenv(PassphraseVariable, "")
	v := New(t.TempDir())
	for _, entry := range entries {
		check(t, v.Keep(t.Context(), entry, false))
	}
	return v
}

func noKeychain() { keyring.MockInitWithError(errors.New("no answer")) }

func all(Entry) bool { return true }

func expectValues(t *testing.T, v *Vault, want ...Entry) {
	t.Helper()
	entries, err := v.Read(t.Context(), all)
	check(t, err)
	values := func(entries []Entry) map[string]string {
		byPlace := map[string]string{}
		for _, e := range entries {
			byPlace[e.Name+"@"+e.Site] = e.Value
		}
		return byPlace
	}
	if !maps.Equal(values(entries), values(want)) {
		t.Errorf("the vault holds %q, want %q", values(entries), values(want))
	}
}

func contents(t *testing.T, v *Vault) []byte {
	t.Helper()
	data, err := os.ReadFile(v.path())
	check(t, err)
	return data
}

func edit(t *testing.T, v *Vault, old, replacement string) {
	t.Helper()
	check(t, os.WriteFile(v.path(), bytes.Replace(contents(t, v), []byte(old), []byte(replacement), 1), 0o600))
}

func TestSecretsLastUnreadableAndMoveWithTheirFolder(t *testing.T) {
	v := fresh(t, bank, shop)
	if data := contents(t, v); bytes.Contains(data, []byte(marker)) {
		t.Errorf("the file is %s", data)
	}
	moved := filepath.Join(t.TempDir(), "moved")
	check(t, os.Rename(v.dir, moved))
	expectValues(t, New(moved), bank, shop)
}

func TestAVaultWithNothingWantedNeverAsksTheKeychain(t *testing.T) {
	v := fresh(t)
	noKeychain()
	expectValues(t, v)
	if left, _ := os.ReadDir(v.dir); len(left) > 0 || v.State().Status != NotSetUp {
		t.Errorf("reading left %v, and the state %+v", left, v.State())
	}

	v = New(fresh(t, bank).dir)
	noKeychain()
	_, err := v.Read(t.Context(), func(e Entry) bool { return e.Kind == APIKey })
	check(t, err)
	if found, err := v.Forget(t.Context(), bank); !found || err != nil {
		t.Fatalf("forgetting without the key gave %v, %v", found, err)
	}
	expectValues(t, v)
}

func TestADifferentValueIsReplacedOnlyOnRequest(t *testing.T) {
	v := fresh(t, bank, bank)
	changed := bank
	changed.Value = "another"
	expectCode(t, v.Keep(t.Context(), changed, false), CodeDiffers)
	expectValues(t, v, bank)
	check(t, v.Keep(t.Context(), changed, true))
	expectValues(t, v, changed)
}

func TestEditingTheFileCannotMoveASecret(t *testing.T) {
	for old, replacement := range map[string]string{
		"bank.example": "evil.example", `"name": "password"`: `"name": "nickname"`, `"kind": "password"`: `"kind": "api_key"`,
	} {
		v := fresh(t, bank, shop)
		edit(t, v, old, replacement)
		entries, err := v.Read(t.Context(), all)
		expectCode(t, err, CodeSpoilt)
		if entries[0].Value != "" || entries[1].Value != shop.Value {
			t.Errorf("with %s the entries are %+v", replacement, entries)
		}
	}
}

func TestAVaultThatCannotBeOpenedIsNamedAndLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		code    string
		listed  bool
		breakIt func(*Vault)
	}{
		"lost key":        {CodeKeyLost, true, func(*Vault) { keyring.MockInit() }},
		"locked keychain": {CodeKeychain, true, func(*Vault) { noKeychain() }},
		"another key": {CodeKeyLost, true, func(v *Vault) {
			f, _ := v.load()
			check(t, keyring.Set(keychainService, account(f.ID), strings.Repeat("ab", keyBytes)))
		}},
		"newer":         {CodeNewer, false, func(v *Vault) { edit(t, v, `"version": 1`, `"version": 2, "more": []`) }},
		"cut short":     {CodeDamaged, false, func(v *Vault) { check(t, os.Truncate(v.path(), 200)) }},
		"emptied":       {CodeDamaged, false, func(v *Vault) { check(t, os.Truncate(v.path(), 0)) }},
		"misspelt list": {CodeDamaged, false, func(v *Vault) { edit(t, v, `"entries"`, `"entrees"`) }},
		"greedy": {CodeDamaged, false, func(v *Vault) {
			edit(t, v, `"check"`, `"argon2id": {"salt": "AAAAAAAAAAAAAAAAAAAAAA==", "passes": 1, "lanes": 1, "memory_kib": 4000000000}, "check"`)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			v := New(fresh(t, bank).dir)
			c.breakIt(v)
			before := contents(t, v)
			entries, err := v.Read(t.Context(), all)
			expectCode(t, err, c.code)
			expectCode(t, v.State().Why, c.code)
			expectCode(t, v.Keep(t.Context(), shop, true), c.code)
			expectCode(t, v.SetPassphrase(t.Context(), passphrase), c.code)
			if (len(entries) == 1) != c.listed || !bytes.Equal(contents(t, v), before) {
				t.Errorf("it listed %+v, and the file is now %s", entries, contents(t, v))
			}

			setAside, err := v.StartAfresh(t.Context())
			check(t, err)
			if old, _ := os.ReadFile(setAside); !bytes.Equal(old, before) {
				t.Errorf("%s holds %s", setAside, old)
			}
			keyring.MockInit()
			check(t, v.Keep(t.Context(), shop, false))
			expectValues(t, v, shop)
		})
	}
}

func TestPuttingTheOldFileBackUndoesAFreshStart(t *testing.T) {
	v := fresh(t, bank)
	setAside, err := v.StartAfresh(t.Context())
	check(t, err)
	check(t, v.Keep(t.Context(), shop, false))
	check(t, os.Rename(setAside, v.path()))
	expectValues(t, New(v.dir), bank)
}

func TestWithNoKeychainOnlyAPassphraseWillDo(t *testing.T) {
	v := fresh(t)
	noKeychain()
	expectCode(t, v.Keep(t.Context(), bank, false), CodeNeedsPassphrase)
	expectCode(t, v.SetPassphrase(t.Context(), "short"), problem.BadInput)
	if left, _ := os.ReadDir(v.dir); len(left) > 0 {
		t.Errorf("the refusals left %v", left)
	}
	check(t, v.SetPassphrase(t.Context(), passphrase))
	check(t, v.Keep(t.Context(), bank, false))

	v = New(v.dir)
	entries, err := v.Read(t.Context(), all)
	expectCode(t, err, CodeLocked)
	expectCode(t, v.Unlock(t.Context(), marker), CodeWrongPassphrase)
	if state := v.State(); len(entries) != 1 || entries[0].Site != bank.Site || entries[0].Value != "" || state.Status != Locked {
		t.Errorf("while %+v it listed %+v", state, entries)
	}
	check(t, v.Unlock(t.Context(), "quatre mots non lie\u0301s"))
	expectValues(t, v, bank)

	t.Setenv(PassphraseVariable, marker)
	expectCode(t, New(v.dir).State().Why, CodeLocked)
	t.Setenv(PassphraseVariable, passphrase)
	if state := New(v.dir).State(); state != (State{Status: Open, Source: FromEnvironment}) {
		t.Errorf("with the variable set it is %+v", state)
	}
}

func TestANewKeyKeepsEverythingAndShutsOutTheOld(t *testing.T) {
	window := fresh(t, bank)
	command := New(window.dir)
	check(t, command.SetPassphrase(t.Context(), passphrase))
	expectCode(t, window.Keep(t.Context(), shop, false), CodeLocked)
	check(t, window.Unlock(t.Context(), passphrase))
	check(t, window.Keep(t.Context(), shop, false))
	check(t, command.UseKeychain(t.Context()))
	expectValues(t, New(window.dir), bank, shop)
}

func TestManySetUpAndWriteAtOnce(t *testing.T) {
	dir := fresh(t).dir
	t.Setenv(PassphraseVariable, passphrase)
	var want []Entry
	var writers sync.WaitGroup
	for writer := range 3 {
		var own []Entry
		for i := range 8 {
			own = append(own, Entry{Kind: Password, Name: fmt.Sprint("pin", i), Site: fmt.Sprint(writer, ".example"), Value: fmt.Sprint(writer, i)})
		}
		want = append(want, own...)
		writers.Go(func() {
			v := New(dir)
			for _, entry := range own {
				if err := v.Keep(t.Context(), entry, false); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	expectValues(t, New(dir), want...)
}

// Every later release must open this file as it is.
func TestTheFirstFormatOpens(t *testing.T) {
	dir := fresh(t).dir
	check(t, os.CopyFS(dir, os.DirFS("testdata/version1")))
	t.Setenv(PassphraseVariable, passphrase)
	expectValues(t, New(dir), bank)
}

func TestValuesAreCheckedAndSeedsAreKeptAsAddresses(t *testing.T) {
	const plain = "otpauth://totp/Errand?secret=JBSWY3DPEHPK3PXP"
	for entry, want := range map[Entry]string{
		{Kind: Seed, Value: " jbsw y3dp\u00a0ehpk-3pxp\n"}:                          plain,
		{Kind: Password, Name: "bank_bu_2fa_code", Value: "JBSWY3DPEHPK3PXP"}:       plain,
		{Kind: Password, Value: "otpauth://totp/A:ada?secret=jbswy3dpehpk3pxp&x=y"}: plain,
		{Kind: Seed, Value: "JBSWY3DPEHPK3PXPAA======"}:                             plain + "AA",
		{Kind: Seed, Value: plain + "&digits=8&period=60&algorithm=sha256"}:         "otpauth://totp/Errand?algorithm=SHA256&digits=8&period=60&secret=JBSWY3DPEHPK3PXP",
		{Kind: Password, Value: "JBSWY3DPEHPK3PXP"}:                                 "JBSWY3DPEHPK3PXP",

		{Kind: Seed, Value: "234567"}:                                  "",
		{Kind: Seed, Value: "JBSWY3DPEHPK3PX0"}:                        "",
		{Kind: Seed, Value: "JBSWY3DPEHPK3PXPA"}:                       "",
		{Kind: Seed, Value: marker + marker}:                           "",
		{Kind: Seed, Value: "otpauth://totp/A"}:                        "",
		{Kind: Seed, Value: strings.Replace(plain, "totp", "hotp", 1)}: "",
		{Kind: Seed, Value: plain + "&period=0"}:                       "",
		{Kind: Seed, Value: plain + "&algorithm=SHA3"}:                 "",
		{Kind: Password}:                                      "",
		{Kind: Password, Value: "p\x00a\x00"}:                 "",
		{Kind: Password, Value: strings.Repeat(marker, 1000)}: "",
	} {
		got, err := entry.Checked()
		if want == "" {
			expectCode(t, err, problem.BadInput)
		} else if err != nil || got.Value != want || (got.Kind == Seed) != strings.HasPrefix(want, "otpauth") {
			t.Errorf("%q became the %s %q, %v", entry.Value, got.Kind, got.Value, err)
		}
	}
}
