package runner

import (
	"fmt"
	"slices"
	"testing"

	"errand/core/guard"
	"errand/core/problem"
	"errand/storage"
)

func TestAFlagReplacesTheAllowListAndAddsToTheBlockList(t *testing.T) {
	r := open(t, Config{})
	check(t, r.AddSites(ListAllow, []string{" WWW.Shop.example ", "shop.example", "https://bank.example:443/"}))
	check(t, r.AddSites(ListBlock, []string{"ads.example"}))
	if err := r.AddSites(ListBlock, []string{"good.example", "not a site"}); !problem.Is(err, problem.BadInput) {
		t.Errorf("a bad entry gave %v", err)
	}
	expect := func(r *Runner, want string) {
		t.Helper()
		limits, err := r.limits()
		check(t, err)
		if got := fmt.Sprint(limits.Allow, limits.Block); got != want {
			t.Errorf("the lists are %s, want %s", got, want)
		}
	}
	expect(open(t, r.config), "[https://bank.example shop.example] [ads.example]")
	expect(open(t, Config{DataDir: r.config.DataDir, AllowSites: []string{"news.example"}, BlockSites: []string{"spam.example"}}),
		"[news.example] [ads.example spam.example]")
	check(t, r.RemoveSite(ListAllow, "www.shop.example"))
	expect(r, "[https://bank.example] [ads.example]")
}

func TestAListThatCannotBeReadStartsNoRun(t *testing.T) {
	for _, rule := range []storage.SiteRule{{List: ListAllow, Site: "a b"}, {List: ListBlock, Site: "a b"}, {List: "later", Site: "a.example"}} {
		r := open(t, Config{})
		check(t, r.store.AddSiteRules([]storage.SiteRule{rule}))
		if _, err := r.StartRecording(RecordRequest{}); !problem.Is(err, CodeSiteList) {
			t.Errorf("with %v a run gave %v", rule, err)
		}
		check(t, r.RemoveSite(rule.List, rule.Site))
		_, err := r.limits()
		check(t, err)
	}
}

func TestAnAlwaysLastsUntilItIsRevoked(t *testing.T) {
	r := open(t, Config{})
	pay, send := guard.Grant{Kind: guard.Pay, Site: "shop.example"}, guard.Grant{Kind: guard.Send, Site: "shop.example"}
	for _, grant := range []guard.Grant{pay, pay, send} {
		check(t, r.remember(grant))
	}
	expect := func(want ...guard.Grant) {
		t.Helper()
		if limits, err := open(t, r.config).limits(); err != nil || !slices.Equal(limits.Grants, want) {
			t.Errorf("the grants are %v, %v", limits.Grants, err)
		}
	}
	expect(pay, send)
	check(t, r.Revoke("WWW.shop.example", "pay"))
	expect(send)
	if err := r.Revoke("shop.example", "pay"); !problem.Is(err, CodeNotFound) {
		t.Errorf("revoking twice gave %v", err)
	}
	check(t, r.Revoke("shop.example", ""))
	expect()
}
