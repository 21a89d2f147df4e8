package cdp_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/core/cdp"
	"errand/core/problem"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

func visit(t *testing.T, b *cdp.Browser, address string) *cdp.Group {
	t.Helper()
	group, err := b.NewGroup(t.Context(), "", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	tab, err := group.NewTab(t.Context())
	if err == nil {
		_, err = tab.Navigate(t.Context(), address)
	}
	if err != nil {
		t.Fatal(err)
	}
	return group
}

func TestTheOwnProfileKeepsSignInsAndReloadsNothing(t *testing.T) {
	site := sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		site.Note(r.URL.RawQuery + ":" + strings.Join(strings.Fields(r.Header.Get("Cookie")), ""))
		http.SetCookie(w, &http.Cookie{Name: "lasting", Value: "1", MaxAge: 3600})
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
		site.Write(w, "")
	})
	options := cdp.LaunchOptions{Path: chrometest.Path(t), ProfileDir: t.TempDir(), Headless: true}
	for _, query := range []string{"order", "later"} {
		b, err := cdp.Launch(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		visit(t, b, site.URL+"/?"+query)
		if _, err := cdp.Launch(t.Context(), options); !problem.Is(err, "profile_in_use") {
			t.Errorf("a second launch gave %v", err)
		}
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
	}
	site.Expect(t, "order:", "later:lasting=1;session=1")
}

func TestAnAttachedBrowserKeepsItsOwnTabs(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/theirs": "", "/ours": ""})
	endpoint := chrometest.Endpoint(t)
	for _, path := range []string{"/theirs", "/ours"} {
		b, err := cdp.Attach(t.Context(), endpoint)
		if err != nil {
			t.Fatal(err)
		}
		group := visit(t, b, site.URL+path)
		if len(group.Tabs()) != 1 {
			t.Errorf("the group holds %d tabs", len(group.Tabs()))
		}
		group.Close(path == "/theirs")
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
	}
	sitetest.Until(t, "only their tab to be left", func() bool {
		response, err := http.Get(endpoint + "/json/list")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		var list strings.Builder
		_ = response.Write(&list)
		return strings.Contains(list.String(), "/theirs") && !strings.Contains(list.String(), "/ours")
	})
}

func TestABrowserThatIsNotThereIsExplained(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(broken, []byte("#!/bin/sh\necho no libraries >&2; exit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := cdp.Launch(t.Context(), cdp.LaunchOptions{Path: broken, ProfileDir: t.TempDir(), Headless: true})
	if !problem.Is(err, "browser_failed") || !strings.Contains(problem.From(err).Err.Error(), "no libraries") {
		t.Errorf("a broken browser gave %v", err)
	}
	if _, err := cdp.Attach(t.Context(), sitetest.New(t, nil).URL+"?token=hush"); !problem.Is(err, "browser_unreachable") || strings.Contains(err.Error(), "hush") {
		t.Errorf("a server that is no browser gave %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := cdp.Find(""); !problem.Is(err, "no_browser") {
		t.Errorf("an empty PATH gave %v", err)
	}
}
