package guard

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"errand/core/problem"
)

func listed(t *testing.T, allow, block []string) *Guard {
	t.Helper()
	allowed, err := ParseSites(allow)
	if err != nil {
		t.Fatal(err)
	}
	blocked, err := ParseSites(block)
	if err != nil {
		t.Fatal(err)
	}
	return New(Options{Allow: allowed, Block: blocked, SignedIn: true})
}

func TestWhatAnEntryCovers(t *testing.T) {
	for written, c := range map[string]struct{ shown, in, out string }{
		"example.com": {"example.com",
			"https://example.com http://www.example.com:8080/a https://a.b.example.com wss://example.com/s https://EXAMPLE.com./ blob:https://example.com/1 https://example.com/100%",
			"https://example.com.evil.test https://notexample.com https://example.com@evil.test https://evil.test/example.com https://evil.test/?https://example.com ftp://example.com"},
		" WWW.Example.com/ ":       {"example.com", "https://example.com https://www.example.com", "https://example.org"},
		"*.example.com":            {"example.com", "https://example.com http://a.example.com", "https://aexample.com"},
		"https://example.com":      {"https://example.com", "https://example.com/a https://example.com:443", "https://example.com.evil.test http://example.com https://a.example.com https://example.com:444"},
		"http*://example.com/*":    {"example.com", "http://example.com/a https://example.com", "https://example.org"},
		"https://*.example.com":    {"https://*.example.com", "https://a.example.com:8443", "http://a.example.com"},
		"example.com/docs/*":       {"example.com/docs", "https://example.com/docs https://example.com/Docs/a?b https://example.com//%64ocs/", "https://example.com/docsy https://example.com/docs/../admin https://example.com/?/docs"},
		"bücher.example":           {"xn--bcher-kva.example", "https://xn--bcher-kva.example https://BÜCHER.example", "https://bucher.example"},
		"github.io":                {"github.io", "https://github.io", "https://stranger.github.io"},
		"*.gov":                    {"*.gov", "https://www.tax.gov", "https://gov.example"},
		"127.0.0.1":                {"127.0.0.1", "http://127.0.0.1:81 http://[::ffff:127.0.0.1]/", "http://127.0.0.10 http://localhost http://a.127.0.0.1"},
		"localhost:81":             {"localhost:81", "http://localhost:81", "http://localhost:82 http://localhost"},
		"http://[0:0::1]:81/a%20b": {"http://[::1]:81/a%20b", "http://[::1]:81/a%20b/c", "http://[::2]:81/a%20b"},
		"*":                        {"*", "https://example.com http://10.0.0.1", "ftp://example.com"},
	} {
		site, err := ParseSite(written)
		if again, _ := ParseSite(site.String()); err != nil || site.String() != c.shown || again != site {
			t.Errorf("%q reads as %q (%v), and that as %+v; want %q", written, site, err, again, c.shown)
		}
		for want, addresses := range map[bool]string{true: c.in, false: c.out} {
			for address := range strings.FieldsSeq(addresses) {
				if site.Covers(address) != want {
					t.Errorf("%q covers %s: %v", written, address, !want)
				}
			}
		}
	}
	for _, written := range []string{"", "two words", "a.com,b.com", "exa*ple.com", "example.*", "file:///etc", "me@example.com", "example.com:port", "2130706433", "0x7f.1", "..", "*."} {
		if site, err := ParseSite(written); !problem.Is(err, problem.BadInput) {
			t.Errorf("%q was read as %q", written, site)
		}
	}
}

func TestTheBlockListOutranksALongAllowList(t *testing.T) {
	allow := []string{"*.example.com"}
	for i := range 500 {
		allow = append(allow, fmt.Sprintf("site%d.example", i))
	}
	g := listed(t, allow, []string{"mail.example.com"})
	for address, want := range map[string]bool{
		"https://docs.example.com": true, "https://www.site499.example": true, "about:blank": true, "data:text/html,hi": true,
		"https://mail.example.com": false, "https://a.mail.example.com.": false, "https://other.example": false, "blob:https://other.example/1": false,
	} {
		if err := g.Listed(address); (err == nil) != want || g.Open(address) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
	if got := fmt.Sprint(g.Unlisted()); got != "[other.example]" {
		t.Errorf("it offers to allow %s", got)
	}
}

func TestANamedSiteOpensNoNeighbour(t *testing.T) {
	g := listed(t, []string{"*"}, nil)
	g.Name("https://www.shop.example/cart")
	g.Name("https://docs.office.example")
	g.Name("http://127.0.0.1:81/a")
	for address, want := range map[string]bool{
		"https://shop.example": true, "https://pay.shop.example": true, "http://127.0.0.1:81/b": true,
		"https://mail.office.example": false, "https://office.example": false, "http://127.0.0.1:82": false, "http://": false,
	} {
		if g.Open(address) != want {
			t.Errorf("%s is open: %v", address, !want)
		}
	}
}

func TestNoDisguisePassesForAnAllowedSite(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	g := listed(t, []string{"bank.example", "https://pay.example/checkout"}, nil)
	for range 5000 {
		decoy := pick("bank.example", "pay.example", "BANK.example", "www.bank.example")
		address := pick("https://", "http://", "wss://", "blob:https://") +
			pick("", decoy+".", decoy+"@", decoy+":443@", decoy+"-", decoy+"%2F@") + pick("evil.test", "evil.test.", "xbank.example", "[::1]") + pick("", ":443") +
			pick("", "/"+decoy, "?"+decoy, "#@"+decoy, "/checkout", "/%", "/.."+decoy, "\\@"+decoy+"/")
		if g.Listed(address) == nil {
			t.Fatalf("%s passed", address)
		}
	}
}
