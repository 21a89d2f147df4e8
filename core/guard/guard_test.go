package guard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	for written, want := range map[string]string{
		" example.com/a?b=c ": "https://example.com/a?b=c", "localhost:8080": "http://localhost:8080", "127.0.0.1:81/x": "http://127.0.0.1:81/x",
		"127.example.com": "https://127.example.com", "HTTP://Example.com": "HTTP://Example.com",
		"file:///etc/passwd": "", "javascript:alert(1)": "", "chrome://settings": "", "data:text/html,x": "", "view-source:https://example.com": "",
		"": "", "two words": "", "mailto:a@example.com": "",
	} {
		if got, err := Address(written); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", written, got, err, want)
		}
	}
}

func TestASecretGoesOnlyToItsOwnSite(t *testing.T) {
	for _, c := range []struct {
		site, origin string
		allowed      bool
	}{
		{"https://bank.example", "https://bank.example", true},
		{"bank.example", "https://bank.example:8443", true},
		{"bank.example", "http://bank.example", false},
		{"https://bank.example", "https://bank.example.evil.test", false},
		{"https://bank.example", "https://login.bank.example", false},
		{"http://127.0.0.1:81", "http://127.0.0.1:82", false},
		{"https://bank.example", "null", false},
		{"", "https://bank.example", false},
		{"*", "https://bank.example", false},
		{"bank.example", "https://login.bank.example", true},
		{"bank.example", "https://mybank.example", false},
		{"github.io", "https://stranger.github.io", false},
		{"127.0.0.1:81", "http://127.0.0.1:81", true},
	} {
		g := New(Options{})
		g.AddSecret(Secret{Name: "pin", Value: "4711", Site: c.site})
		if value, err := g.Reveal("pin", c.origin); (err == nil) != c.allowed || (value.Value != "") != c.allowed {
			t.Errorf("%+v gave %+v and %v", c, value, err)
		}
	}
}

func TestMaskingCoversEverySpellingAndCanBeRepeated(t *testing.T) {
	g := New(Options{})
	g.AddSecret(Secret{Name: "password", Value: "pass & *word~"})
	g.AddSecret(Secret{Name: "short", Value: "pass"})
	const want = "<secret>password</secret> <secret>password</secret> <secret>password</secret> <secret>short</secret>"
	if got := g.Mask(g.Mask("pass & *word~ pass+%26+*word%7E pass &amp; *word~ pass")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestOnlyPickedFilesAreRead(t *testing.T) {
	root := t.TempDir()
	path := func(name string) string { return filepath.Join(root, name) }
	for _, name := range []string{"picked/a.txt", "picked-not/b.txt"} {
		if err := os.MkdirAll(filepath.Dir(path(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path(name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(path("picked-not/b.txt"), path("picked/link.txt")); err != nil {
		t.Fatal(err)
	}
	g := New(Options{Files: []string{path("picked"), ""}})
	for name, allowed := range map[string]bool{
		"picked/a.txt": true, "picked-not/b.txt": false, "picked/link.txt": false, "picked/../picked-not/b.txt": false, "picked": false, "picked/none": false,
	} {
		if _, err := g.File(root + "/" + name); (err == nil) != allowed {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
