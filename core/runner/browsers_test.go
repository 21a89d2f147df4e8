package runner

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"errand/core/cdp"
	"errand/core/problem"
	"errand/core/replay"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

// personsChrome is a browser that lets Errand in without asking, and in which open opens the person's tabs.
func personsChrome(t *testing.T) (open func(address string)) {
	address, folder := chrometest.Running(t)
	t.Setenv("ERRAND_CHROME_DATA", folder)
	return func(page string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, address+"/json/new?"+page, nil)
		check(t, err)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
	}
}

func replaySteps(t *testing.T, r *Runner, use BrowserUse, status, steps string) Run {
	t.Helper()
	automation, err := replay.Load(strings.NewReader("["+steps+"]"), "test")
	check(t, err)
	return finish(t, r, status)(r.StartReplay(ReplayRequest{Use: use, Script: automation}))
}

func TestProfilesKeepTheirSignInsApart(t *testing.T) {
	t.Setenv("ERRAND_CHROME_DATA", t.TempDir())
	site := startSite(t, `<form method=post action=/in><button>Go</button></form>`)
	r := open(t, Config{ApproveAll: true})
	folder := t.TempDir()
	theirs := filepath.Join(folder, "Default", "Sessions", "theirs")
	check(t, os.MkdirAll(filepath.Dir(theirs), 0o700))
	check(t, os.WriteFile(theirs, nil, 0o600))
	for name, folder := range map[string]string{"Work": "", "Old": folder} {
		_, err := r.AddProfile(name, folder)
		check(t, err)
	}
	for _, name := range []string{"Work", "Old", "work", "old"} {
		run := finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{Use: BrowserUse{Profile: name}, Script: site.clicks(t, "Go")}))
		if !strings.Contains(strings.ToLower(run.Browser), "profile “"+strings.ToLower(name)) {
			t.Errorf("a run in %s says that it used %q", name, run.Browser)
		}
	}
	site.expect(t, "/in", "/in", "/in again", "/in again")

	other := open(t, Config{DataDir: r.config.DataDir, Profile: "Old"})
	run := finish(t, other, StatusStopped)(other.StartReplay(ReplayRequest{Script: site.clicks(t, "Go")}))
	state, err := other.Browsers()
	check(t, err)
	if run.Problem.Code != cdp.CodeProfileInUse || state.Profiles[1].State != ProfileElsewhere || !problem.Is(other.RemoveProfile("Old"), cdp.CodeProfileInUse) {
		t.Errorf("a second Errand got %+v, and sees %+v", run.Problem, state.Profiles)
	}

	check(t, r.RemoveProfile("Old"))
	check(t, r.RemoveProfile("Work"))
	if _, err := os.Stat(theirs); err != nil {
		t.Errorf("a file in the person's folder is gone: %v", err)
	}
	if left, _ := os.ReadDir(filepath.Join(r.config.DataDir, "profiles")); len(left) > 0 {
		t.Errorf("a removed profile left %v", left)
	}
	if _, err := r.StartReplay(ReplayRequest{Use: BrowserUse{Profile: "Work"}, Script: site.clicks(t)}); !problem.Is(err, problem.BadInput) {
		t.Errorf("a run in a removed profile gave %v", err)
	}
}

func TestBadChoicesOfBrowserAreRefused(t *testing.T) {
	t.Setenv("ERRAND_CHROME_DATA", t.TempDir())
	r := open(t, Config{})
	_, err := r.AddProfile("Work", "")
	check(t, err)
	_, err = r.SaveSettings(Settings{Profile: "Work"})
	check(t, err)
	add := func(name, folder string) error { _, err := r.AddProfile(name, folder); return err }
	carry := func(sites ...string) error { _, err := r.CarrySignIns(t.Context(), "", sites); return err }
	config := func(c Config) error { _, err := c.checked(); return err }
	_, tabAsGuest := r.chooseBrowser(BrowserUse{Browser: BrowserGuest, Tab: "inbox"})
	for what, err := range map[string]error{
		"no name": add(" ", ""), "a path as a name": add("../x", ""), "a name twice": add("WORK", ""), "the first name": add("Default", ""),
		"the everyday folder": add("a", os.Getenv("ERRAND_CHROME_DATA")), "the data folder": add("a", r.config.DataDir),
		"removing the chosen one": r.RemoveProfile("work"), "removing none": r.RemoveProfile(""),
		"signing in at a file": r.SignIn(t.Context(), "", "file:///notes.txt"),
		"carrying nothing":     carry(), "carrying everything": carry("*"), "a tab as a guest": tabAsGuest,
		"a profile of mine": config(Config{Browser: BrowserMine, Profile: "Work"}),
	} {
		if !problem.Is(err, problem.BadInput) {
			t.Errorf("%s gave %v", what, err)
		}
	}
	checks := open(t, Config{Browser: BrowserMine}).Doctor(t.Context(), "")
	if i := slices.IndexFunc(checks, func(c Check) bool { return c.Name == "browser" }); checks[i].Problem == nil || checks[i].Problem.Code != cdp.CodeNotRunning {
		t.Errorf("with no Chrome open, the doctor says %+v", checks[i])
	}
}

func TestTheGuestsOfAKilledErrandAreSwept(t *testing.T) {
	data, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	for _, name := range []string{"killed", "live", "unrelated"} {
		dir := filepath.Join(temp, guestPrefix+name)
		check(t, os.MkdirAll(filepath.Join(dir, guestProfile), 0o700))
		lock := flock.New(filepath.Join(dir, guestLock))
		if name != "unrelated" {
			check(t, lock.Lock())
			t.Cleanup(func() { check(t, lock.Unlock()) })
		}
		if name == "killed" {
			check(t, lock.Unlock())
		}
	}
	check(t, open(t, Config{DataDir: data}).Close())
	left, err := filepath.Glob(filepath.Join(temp, guestPrefix+"*"))
	check(t, err)
	if names := each(left, filepath.Base); !slices.Equal(names, []string{guestPrefix + "live", guestPrefix + "unrelated"}) {
		t.Errorf("left are %v", names)
	}
}

func TestAHandedOverTabCanGoBackAndAStuckTabHoldsNothingUp(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/stuck":  `<title>Stuck page</title><script>tell('stuck').then(() => alert('Still there?'))</script>`,
		"/second": `<title>Second page</title><script>tell('second')</script>`,
	})
	site.Handle("/first", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Del("Cache-Control") // so that Chrome keeps the page alive behind the next
		site.Write(w, `<button onclick="tell('pressed')">Press</button><script>onload = () => sessionStorage.left ??= setTimeout(() => location = '/second')</script>`)
	})
	openTab := personsChrome(t)
	openTab(site.URL + "/first")
	site.Await(t, 1)
	openTab(site.Other + "/stuck")
	site.Await(t, 2)
	site.Take()
	r := open(t, Config{ApproveAll: true})
	const backAndPress = `{"go_back": {}}, {"click": {"target": {"kind": "button", "name": "Press"}}}`
	for _, words := range []string{"page", "nowhere"} {
		if run := replaySteps(t, r, BrowserUse{Tab: words}, StatusStopped, backAndPress); run.Problem.Code != problem.BadInput {
			t.Errorf("handing over %q gave %+v", words, run.Problem)
		}
	}
	replaySteps(t, r, BrowserUse{Tab: "second"}, StatusDone, backAndPress)
	site.Expect(t, "pressed")
	sitetest.Until(t, "the run to let go", func() bool { return r.DisconnectMine() == nil })
	if tabs, err := r.MyTabs(t.Context()); err != nil || len(tabs) != 2 {
		t.Errorf("their tabs are %v, %v", tabs, err)
	}
}

func TestOnlyTheChosenSitesAreCarriedOver(t *testing.T) {
	site := sitetest.New(t, nil)
	site.Handle("/in", func(w http.ResponseWriter, _ *http.Request) {
		for _, cookie := range []string{"session=1; HttpOnly; SameSite=Strict", "__Host-lasting=1; Secure; Path=/; Max-Age=900", "part=1; Secure; Partitioned; SameSite=None"} {
			w.Header().Add("Set-Cookie", cookie)
		}
		site.Write(w, `<script>localStorage.token = 'kept'; tell('in')</script>`)
	})
	site.Handle("/who", func(w http.ResponseWriter, r *http.Request) {
		site.Note(strings.Join(slices.Sorted(strings.SplitSeq(r.Header.Get("Cookie"), "; ")), " "))
		site.Write(w, `<button onclick="tell(localStorage.token + ' ' + document.cookie.includes('session'))">Tell</button>`)
	})
	site.Handle("/", func(http.ResponseWriter, *http.Request) { site.Note("a request while carrying") })
	openTab := personsChrome(t)
	openTab(site.URL + "/in")
	openTab(site.Other + "/in")
	site.Await(t, 2)
	site.Take()
	r := open(t, Config{ApproveAll: true})
	carried, err := r.CarrySignIns(t.Context(), "", []string{"localhost", "unvisited.example", "https://accounts.google.co.uk"})
	check(t, err)
	if carried[0] != (Carried{Site: "localhost", Cookies: 3, Stored: 1}) || carried[1].LeftOut == "" || !strings.Contains(carried[2].LeftOut, "Google") {
		t.Errorf("carried %+v", carried)
	}
	for _, address := range []string{site.Other, site.URL} {
		replaySteps(t, r, BrowserUse{}, StatusDone, `{"navigate": {"url": "`+address+`/who"}}, {"click": {"target": {"kind": "button", "name": "Tell"}}}`)
	}
	site.Expect(t, "__Host-lasting=1 part=1 session=1", "kept false", "", "undefined false")
}

func TestWhichCookiesBelongToASite(t *testing.T) {
	sites, err := parseCarried([]string{"https://app.shop.example/orders"})
	check(t, err)
	for domain, want := range map[string]bool{
		"app.shop.example": true, ".app.shop.example": true, "api.app.shop.example": true, ".shop.example": true,
		"shop.example": false, "mail.shop.example": false, "myapp.shop.example": false, ".hop.example": false,
	} {
		if sites[0].owns(domain) != want {
			t.Errorf("a cookie of %s: want %t", domain, want)
		}
	}
}

func TestAProfileRemembersNothingThatWasTypedOrShown(t *testing.T) {
	const marker = "quince-7f3a"
	site := sitetest.New(t, map[string]string{"/": `<form action=/echo><label>Word <input name=word></label><button>Go</button></form>`})
	site.Handle("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		site.Note(r.FormValue("word"))
		site.Write(w, "<title>"+marker+"</title>"+marker)
	})
	r := open(t, Config{ApproveAll: true})
	replaySteps(t, r, BrowserUse{}, StatusDone, `{"navigate": {"url": "`+site.URL+`"}},
		{"input": {"target": {"kind": "textbox", "name": "Word"}, "text": "`+marker+`"}}, {"click": {"target": {"kind": "button", "name": "Go"}}}`)
	site.Expect(t, marker)
	check(t, r.Close())
	expectNowhere(t, filepath.Join(r.config.DataDir, "profiles"), marker)
}
