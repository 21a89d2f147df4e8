//go:build e2e

package browsers

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/core/replay"
	"errand/core/runner"
	"errand/internal/chrometest"
	"errand/internal/desktoptest"
	"errand/internal/sitetest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%+v", runner.ProblemOf(err))
	}
}

func open(t *testing.T, config runner.Config) *runner.Runner {
	t.Helper()
	t.Setenv("ERRAND_CHROME", chrometest.Path(t))
	config.ApproveAll = true
	r, err := runner.Open(config)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func state(t *testing.T, r *runner.Runner) runner.Browsers {
	t.Helper()
	browsers, err := r.Browsers()
	check(t, err)
	return browsers
}

func mineIs(t *testing.T, r *runner.Runner, wanted string) func() bool {
	return func() bool { return state(t, r).Mine.State == wanted }
}

func await(t *testing.T, r *runner.Runner, run runner.Run, status string) runner.Run {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	run, err := r.Wait(ctx, run.ID)
	check(t, err)
	if run.Status != status {
		t.Fatalf("the run is %s, not %s: %+v\n%+v", run.Status, status, run.Problem, run.Steps)
	}
	return run
}

// start replays an opening of the address, unless that is empty, and a click on each button.
func start(t *testing.T, r *runner.Runner, use runner.BrowserUse, address string, buttons ...string) runner.Run {
	t.Helper()
	var steps []string
	if address != "" {
		steps = append(steps, fmt.Sprintf(`{"navigate": {"url": %q}}`, address))
	}
	for _, name := range buttons {
		steps = append(steps, fmt.Sprintf(`{"click": {"target": {"kind": "button", "name": %q}}}`, name))
	}
	automation, err := replay.Load(strings.NewReader("["+strings.Join(steps, ",")+"]"), "test")
	check(t, err)
	run, err := r.StartReplay(runner.ReplayRequest{Use: use, Script: automation, StepTimeout: time.Minute})
	check(t, err)
	return run
}

// signedIn is what the office notes of a request from a browser that holds all of Ada's sign-in.
const signedIn = "lasting=ada session=ada"

// newOffice serves a site whose sign-in is a lasting cookie, a session cookie and a localStorage item.
// It notes each order with the cookies that came with it.
func newOffice(t *testing.T) *sitetest.Site {
	site := sitetest.New(t, map[string]string{
		"/sign-in": `<title>Loading</title><form method=post action=/session><input name=name autofocus onfocus="document.title='Sign in'"></form>`,
		"/notes":   `<title>Notes</title><p>Private to the person`,
		"/desk": `<title>Desk</title><script>const order = (what) => fetch('/order?' + what + ',' + localStorage.token, {method: 'POST'})</script>
			<button onclick="order('desk')">Order</button> <a href="/report.csv">Report</a> <button onclick="window.open('/slip')">Open the slip</button>`,
		"/slip": `<title>Slip</title><button onclick="if (confirm('Go on?')) fetch('/order?slip', {method: 'POST'})">Stamp</button>`,
	})
	site.Handle("/session", func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("name")
		http.SetCookie(w, &http.Cookie{Name: "lasting", Value: name, MaxAge: 3600, HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "session", Value: name, HttpOnly: true})
		site.Write(w, `<p id=name>`+html.EscapeString(name)+`</p><script>localStorage.token = $('#name').textContent; location.replace('/inbox')</script>`)
	})
	// The person's page. Its keys stand for what they do there: o orders, and d downloads.
	site.Page("/inbox", `<title>Inbox</title><script>
		onkeydown = ({key}) => {
			if (key === 'o') fetch('/order?inbox,' + localStorage.token + ',' + performance.getEntriesByType('navigation')[0].type, {method: 'POST'});
			if (key === 'd') Object.assign(document.createElement('a'), {href: '/theirs.csv', download: ''}).click();
		}</script>`)
	site.Handle("/order", func(_ http.ResponseWriter, r *http.Request) {
		cookies := strings.Split(r.Header.Get("Cookie"), "; ")
		slices.Sort(cookies)
		site.Note(r.URL.RawQuery + " " + strings.Join(cookies, " "))
	})
	for _, name := range []string{"report.csv", "theirs.csv"} {
		site.Handle("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename="+name)
			fmt.Fprint(w, "the ", name)
		})
	}
	return site
}

// signIn signs in as Ada at the keyboard, in the window that shows the office's sign-in page.
func signIn(d *desktoptest.Display) {
	d.AwaitFront("Sign in")
	d.Type("ada\n")
	d.AwaitFront("Inbox")
}
