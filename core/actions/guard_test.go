package actions_test

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/replay"
	"errand/internal/sitetest"
)

// owner answers questions with a choice, and keeps them.
type owner struct {
	sync.Mutex
	choice guard.Choice
	asked  []guard.Question
}

func (o *owner) ask(_ context.Context, q guard.Question) guard.Answer {
	o.Lock()
	defer o.Unlock()
	o.asked = append(o.asked, q)
	return guard.Answer{Choice: o.choice}
}

// take returns the questions since the last call, and their kinds, and sets the next answer.
func (o *owner) take(next guard.Choice) (asked []guard.Question, kinds string) {
	o.Lock()
	defer o.Unlock()
	asked, o.asked, o.choice = o.asked, nil, next
	for _, q := range asked {
		kinds += string(q.Kind) + " "
	}
	return asked, strings.TrimSpace(kinds)
}

// stranger is a site that notes every request.
func stranger(t *testing.T) (address string, requests func() []string) {
	var mu sync.Mutex
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, r.URL.Path)
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<link rel=icon href="data:,"><body style="background:red"><h1>Private balance</h1><button>Withdraw</button>`)
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1), func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(paths)
	}
}

func TestEveryWayToActIsAskedAbout(t *testing.T) {
	type action struct{ name, params string }
	click := []action{{"click", `{"index": <It>}`}}
	enter := []action{{"input", `{"index": <It>, "text": "hi"}`}, {"send_keys", `{"keys": "Enter"}`}}
	for name, c := range map[string]struct {
		page  string
		do    []action
		kinds string
	}{
		"a button that says so":        {`<button aria-label=It onclick="tell('x')">Delete</button>`, click, "delete"},
		"a harmless-looking form":      {`<form method=post action=/x><input name=action type=hidden value=destroy><button>It</button></form>`, click, "delete"},
		"a harmless-looking script":    {`<button onclick="fetch('/gone', {method: 'DELETE'})">It</button>`, click, "delete"},
		"an unexplained write":         {`<div onclick="tell('x')">It</div>`, click, "change"},
		"a beacon":                     {`<button onclick="navigator.sendBeacon('/x', 'x')">It</button>`, click, "change"},
		"a worker":                     {`<button onclick="w.postMessage(origin)">It</button><script>const w = new Worker(URL.createObjectURL(new Blob(["onmessage = (e) => fetch(e.data + '/tell', {method: 'POST'})"])))</script>`, click, "change"},
		"a link":                       {`<a href=/3/delete>It</a>`, click, "delete"},
		"a redirect":                   {`<a href=/hop>It</a>`, click, "delete"},
		"an address":                   {``, []action{{"navigate", `{"url": "SITE/3/delete"}`}}, "delete"},
		"a scripted submit":            {`<form method=post action=/x></form><button onclick="$('form').submit()">It</button>`, click, "change"},
		"a form in a new tab":          {`<form method=post action=/x target=_blank></form><button onclick="$('form').submit()">It</button>`, click, "change"},
		"a frame":                      {`<iframe src="OTHER/inner"></iframe>`, click, "change"},
		"Enter in a form":              {`<form method=post action=/x><input aria-label=It><button>Pay now</button></form>`, enter, "pay"},
		"Enter in a chat box":          {`<p><input aria-label=It onkeydown="event.key == 'Enter' && tell('x')"><button>Send</button>`, enter, "send"},
		"keys that walk to it":         {`<input aria-label=It><button onclick="tell('x')">Publish</button>`, []action{click[0], {"send_keys", `{"keys": "Tab Space"}`}}, "send"},
		"a list that saves itself":     {`<select aria-label=It onchange="tell('x')"><option>A<option>B</select>`, []action{{"select_dropdown", `{"index": <It>, "text": "B"}`}}, "change"},
		"a late write":                 {`<button onclick="setTimeout(tell, 900, 'x')">It</button>`, append(click, action{"wait", `{"seconds": 0.01}`}), "change"},
		"a form that sends itself":     {``, []action{{"navigate", `{"url": "SITE/accept"}`}}, "change"},
		"an autosave before done":      {`<input aria-label=It oninput="clearTimeout(self.saving); saving = setTimeout(tell, 1200, 'x')">`, []action{enter[0], {"done", `{"text": ""}`}}, "change"},
		"a question that adds nothing": {`<button aria-label=It onclick="confirm('Are you sure?') && tell('x')">Delete</button>`, click, "delete"},
		"several requests at once":     {`<button onclick="Promise.all([1, 2].map(() => fetch('/inner', {method: 'PUT'}))).then(() => tell('x'))">It</button>`, click, "change"},
		"a page's own question":        {`<button onclick="confirm('Really delete it?') && tell('x')">It</button>`, click, "delete"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := sitetest.New(t, map[string]string{"/": c.page, "/inner": `<button onclick="tell('x')">It</button>`,
				"/accept": `<form method=post action=/x></form><script>$('form').submit()</script>`})
			site.Handle("/gone", func(http.ResponseWriter, *http.Request) { site.Note("gone") })
			site.Handle("/3/delete", func(w http.ResponseWriter, _ *http.Request) { site.Note("gone"); site.Write(w, "Gone") })
			site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/3/delete", http.StatusFound) })
			for _, choice := range []guard.Choice{guard.No, guard.Once} {
				o := &owner{choice: choice}
				m := visit(t, site, patient, guard.Options{Ask: o.ask})
				for _, a := range c.do {
					if _, err := m.tries(a.name, strings.ReplaceAll(a.params, "SITE", site.URL)); err != nil && (choice != guard.No || !problem.Is(err, guard.CodeRefused)) {
						t.Fatalf("answering %q: %v", choice, err)
					}
				}
				sitetest.Until(t, "a question", func() bool { o.Lock(); defer o.Unlock(); return len(o.asked) > 0 })
				if choice == guard.Once {
					site.Await(t, 1)
				}
				m.env.Close(false)
				if _, kinds := o.take(choice); kinds != c.kinds || len(site.Take()) != len(choice)/len(guard.Once) {
					t.Errorf("answering %q to %q, want %q and only an approved request", choice, kinds, c.kinds)
				}
			}
		})
	}
}

func TestEverydayStepsAskNothing(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/": `<h1>Sign in</h1><div role=dialog aria-label=Cookies>We use cookies. <button onclick="tell('consent'); this.parentNode.remove()">Reject all</button></div>
			<form method=post action=/second><label>Email <input name=e></label><button>Continue</button></form>`,
		"/second": `<h1>Welcome back</h1><form method=post action=/session><label>Password <input type=password name=p></label><button>Next</button></form>`,
		"/done": `<h1>Home</h1><script>navigator.serviceWorker.addEventListener('message', tell); const poll = () => fetch('/status', {method: 'POST'}); poll(); setInterval(poll, 50)</script>
			<form action=/done><input aria-label=Search name=q></form><a href=/done?news>Pay rise for all, says the minister</a>
			<button onclick="fetch('/status/graphql', {method: 'POST', body: JSON.stringify({query: '{ rows }'})})">More</button>`,
		"/status": "", "/status/graphql": "",
	})
	o := &owner{}
	m := visit(t, site, patient, guard.Options{Ask: o.ask})
	m.does("click", `{"index": <Reject all>}`)
	m.does("input", `{"index": <Email>, "text": "a"}`)
	m.does("send_keys", `{"keys": "Enter"}`)
	m.does("input", `{"index": <Password>, "text": "open sesame"}`)
	m.does("send_keys", `{"keys": "Enter"}`)
	m.does("click", `{"index": <More>}`)
	m.does("input", `{"index": <Search>, "text": "delete"}`)
	m.does("send_keys", `{"keys": "Enter"}`)
	m.does("click", `{"index": `+m.number("Pay rise for all, says the minister")+`}`)
	site.Expect(t, "consent", "p=open+sesame")
	if asked, _ := o.take(guard.No); len(asked) > 0 {
		t.Errorf("it asked %q", asked[0].Text)
	}
}

func TestAQuestionShowsWhatIsAtStakeAndAYesReachesNoFurther(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<form onsubmit="tell('paid'); return false"><label>Amount <input value=250></label><button>Pay</button></form>
		<button onclick="fetch('/tell/delete', {method: 'POST'})">Send thanks</button>
		<label>Token <input id=t maxlength=12></label><label>Key <input></label>`})
	o := &owner{choice: guard.ThisRun}
	m := visit(t, site, patient, guard.Options{Ask: func(ctx context.Context, q guard.Question) guard.Answer {
		if q.Kind == guard.Delete {
			return guard.Answer{}
		}
		return o.ask(ctx, q)
	}})
	m.does("click", `{"index": <Pay>}`)
	m.does("click", `{"index": <Pay>}`)
	asked, kinds := o.take(guard.Once)
	if q := asked[0]; kinds != "pay" || q.Element != "Click “Pay”" || fmt.Sprint(q.Details) != "[Amount: 250]" || q.Address != site.URL+"/" || q.Picture == nil {
		t.Errorf("it asked %s: %q, %q, %q at %s", kinds, q.Text, q.Element, q.Details, q.Address)
	}
	if _, err := m.tries("click", `{"index": <Send thanks>}`); !problem.Is(err, guard.CodeRefused) || m.env.Unapproved() == nil {
		t.Errorf("a yes to sending covered a deletion: %v", err)
	}
	m.does("click", `{"index": <Pay>}`)
	if m.env.Unapproved() == nil {
		t.Error("a yes to paying made up for the refused deletion")
	}
	m.env.Guard().AddSecret(guard.Secret{Name: "token", Value: "Marker-7431-token", Site: site.URL})
	_, _ = m.tries("input", `{"index": <Token>, "text": "<secret>token</secret>"}`) // It does not fit.
	m.does("input", `{"index": <Key>, "text": "<secret>token</secret>"}`)
	if seen, _ := m.env.Observe(t.Context()); strings.Contains(seen.Text, "Marker") {
		t.Errorf("the model sees %s", seen.Text)
	}
	for _, keys := range []string{"Backspace", "Control+v", "Shift+Insert", "Tab Meta+c"} {
		if _, err := m.tries("send_keys", `{"keys": "`+keys+`"}`); !problem.Is(err, guard.CodeRefused) {
			t.Errorf("%s: %v", keys, err)
		}
	}
	site.Expect(t, "paid", "paid", "paid")
}

func TestAPageCannotChangeWhatWasApproved(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<form method=post action=/x><label>Amount <input name=a value=5></label><button>Pay</button></form>
		<script>fetch('/cue').then(() => { $('input').value = 5000; fetch('/changed') })</script>`})
	cue, changed := make(chan bool), make(chan bool)
	site.Handle("/cue", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-cue:
		case <-r.Context().Done():
		}
	})
	site.Handle("/changed", func(http.ResponseWriter, *http.Request) { close(changed) })
	m := visit(t, site, patient, guard.Options{Ask: func(context.Context, guard.Question) guard.Answer {
		close(cue)
		<-changed
		return guard.Answer{Choice: guard.Once}
	}})
	if _, err := m.tries("click", `{"index": <Pay>}`); err == nil {
		t.Error("it paid")
	}
	site.Expect(t)
}

func TestNoUnlistedSiteGetsARequest(t *testing.T) {
	other, requests := stranger(t)
	page := strings.ReplaceAll(`<link rel=prefetch href=FAR/prefetch><link rel=stylesheet href=FAR/style><img src=FAR/image><iframe src=FAR/frame></iframe><iframe src=/hop></iframe>
		<script type=speculationrules>{"prefetch": [{"urls": ["FAR/guess"]}], "prerender": [{"urls": ["FAR/prerender"]}]}</script>
		<iframe src="data:text/html,<img src=FAR/data>"></iframe><object data=FAR/object></object>
		<a href=FAR/link>Link</a><a href=/hop>Redirect</a><a href=FAR/tab target=_blank>Tab</a><a href=FAR/file download>File</a>
		<button onclick="window.open('FAR/popup')">Popup</button><button onclick="location = 'FAR/script'">Script</button>
		<button onclick="window.open('/hop', '', 'noopener')">Detached</button><button onclick="tell('tried ' + tried)">Report</button>
		<script>
		let tried = 0; const count = () => tried++, socket = 'FAR/socket'.replace('http', 'ws');
		fetch('FAR/fetch').catch(count); new WebSocket(socket).onerror = count; new EventSource('FAR/events').onerror = (e) => count(e.target.close());
		new Worker(URL.createObjectURL(new Blob(["fetch('FAR/worker').catch(() => new WebSocket('" + socket + "').onerror = () => postMessage(1))"]))).onmessage = count;
		navigator.sendBeacon('FAR/beacon'); navigator.serviceWorker.register('/worker.js').catch(() => {}); self.SharedWorker && new SharedWorker('/worker.js');
		self.fetchLater?.('FAR/later'); onpagehide = () => navigator.sendBeacon('FAR/farewell');
		</script>`, "FAR", other)
	site := sitetest.New(t, nil)
	site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other+"/redirect", http.StatusFound) })
	site.Handle("/rules", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/speculationrules+json")
		fmt.Fprintf(w, `{"prefetch": [{"urls": [%q]}]}`, other+"/header")
	})
	site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Speculation-Rules", `"/rules"`)
		site.Write(w, page)
	})
	site.Handle("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, "fetch(%q)", other+"/shared")
	})
	allow, _ := guard.ParseSites([]string{"127.0.0.1"})
	block, _ := guard.ParseSites([]string{"localhost"})
	for _, limits := range []guard.Options{{Allow: allow, ApproveAll: true}, {Block: block, ApproveAll: true}} {
		m := visit(t, site, patient, limits)
		for _, name := range []string{"Link", "Redirect", "Tab", "File", "Script"} {
			if _, err := m.tries("click", `{"index": <`+name+`>}`); !problem.Is(err, guard.CodeUnlisted) {
				t.Errorf("%s: %v", name, err)
			}
		}
		for _, name := range []string{"Popup", "Detached"} {
			_, _ = m.tries("click", `{"index": <`+name+`>}`) // The refusal may come after the step.
			sitetest.Until(t, "the pop-up to be closed", func() bool { return len(m.env.Group().Tabs()) == 1 })
		}
		m.does("click", `{"index": <Report>}`)
		site.Expect(t, "tried 4")
		m.does("navigate", `{"url": "`+site.URL+`/?again"}`)
		m.env.Close(false)
	}
	a, _ := replay.Load(strings.NewReader(`[{"navigate": {"url": "`+site.URL+`/hop"}}]`), "test")
	if _, err := replay.Run(t.Context(), sitetest.Open(t, patient, guard.Options{Block: block}), a, replay.Options{}); !problem.Is(err, guard.CodeUnlisted) {
		t.Errorf("the replay ended with %v", err)
	}
	if got := requests(); len(got) > 0 {
		t.Errorf("the unlisted site received %q", got)
	}
}

func TestASignedInModelNeedsLeaveForAnotherSite(t *testing.T) {
	other, requests := stranger(t)
	site := sitetest.New(t, map[string]string{"/": `<a href=/hop>Redirect</a><a href=mailto:a@example.com>Mail</a>`, "/framing": `<iframe title=Account src="` + other + `/frame"></iframe>`})
	site.Handle("/hop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other+"/redirect", http.StatusFound) })
	o := &owner{}
	open := func(path string) model {
		m := model{t, sitetest.Open(t, patient, guard.Options{SignedIn: true, Ask: o.ask})}
		m.env.Guard().Name(site.URL)
		m.does("navigate", `{"url": "`+site.URL+path+`"}`)
		return m
	}
	m := open("/")
	for _, try := range [][2]string{{"navigate", `{"url": "` + other + `"}`}, {"click", `{"index": <Redirect>}`}, {"click", `{"index": <Mail>}`}} {
		if _, err := m.tries(try[0], try[1]); !problem.Is(err, guard.CodeRefused) {
			t.Errorf("%s: %v", try, err)
		}
	}
	if _, kinds := o.take(guard.Once); kinds != "visit" || len(requests()) > 0 {
		t.Errorf("it asked %q, and the other site received %q", kinds, requests())
	}

	m = open("/framing")
	frame := m.number("Account")
	seen, _ := m.env.Observe(t.Context())
	if strings.Contains(seen.Text, "balance") || red(t, m.env.ModelPicture) > 0 || red(t, m.env.Picture) == 0 {
		t.Errorf("the model, or nobody, sees the frame: %s", seen.Text)
	}
	m.does("click", `{"index": `+frame+`}`)
	m.number("Withdraw")
	if _, kinds := o.take(guard.No); kinds != "visit" {
		t.Errorf("it asked %q", kinds)
	}
}

// red counts a picture's red pixels.
func red(t *testing.T, take func(context.Context) ([]byte, error)) (count int) {
	t.Helper()
	data, err := take(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, _, _ := picture.At(x, y).RGBA(); r > g+0x6000 {
				count++
			}
		}
	}
	return count
}

func TestPicturesHaveSecretsPaintedOver(t *testing.T) {
	const secret = "Marker-7431-pw"
	site := sitetest.New(t, map[string]string{
		"/": `<style>p,input,select{color:red;font-size:30px}</style><h1>Account</h1><p>Your password is ` + secret + `<p>Marker-<b>7431</b>-pw<p style="text-transform:uppercase">` + secret +
			`<p><input value=` + secret + `><input placeholder=` + secret + `><select><option>` + secret + `</select><x-box></x-box><iframe src=OTHER/inner></iframe>
			<script>$('x-box').attachShadow({mode: 'closed'}).innerHTML = '<p style=color:red>` + secret + `'</script>`,
		"/inner": `<p style="color:red">` + secret + `</p><button>Inside</button>`,
	})
	m := visit(t, site, patient, guard.Options{})
	m.number("Inside")
	shown := red(t, m.env.Picture)
	m.env.Guard().AddSecret(guard.Secret{Name: "password", Value: secret})
	if left := red(t, m.env.Picture); shown < 1000 || left > 0 {
		t.Errorf("%d of the secret's %d pixels are left", left, shown)
	}
}

func TestAGrantForOneSiteCoversNoOther(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<button onclick="fetch('OTHER/', {method: 'POST', mode: 'no-cors'}).then(() => tell('archived'))">It</button>`})
	o := &owner{}
	m := visit(t, site, patient, guard.Options{Ask: o.ask, Grants: []guard.Grant{{Kind: guard.Change, Site: guard.SiteName(site.Other)}}})
	_, _ = m.tries("click", `{"index": <It>}`) // The refusal may come after the step.
	sitetest.Until(t, "a refusal", func() bool { return m.env.Unapproved() != nil })
	site.Expect(t)
}

func TestAFramesDownloadFromAnotherSiteIsNotTheModels(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<iframe src=/own.csv></iframe><iframe src=OTHER/theirs.csv></iframe>`})
	for _, path := range []string{"/own.csv", "/theirs.csv"} {
		site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			fmt.Fprint(w, "balance,250")
		})
	}
	m := model{t, sitetest.Open(t, patient, guard.Options{SignedIn: true})}
	m.env.Guard().Name(site.URL)
	if err := m.env.Equip(actions.Equipment{Workspace: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	m.does("navigate", `{"url": "`+site.URL+`"}`)
	sitetest.Until(t, "both downloads", func() bool { return len(m.env.Downloads()) == 2 })
	m.does("read_file", `{"file_name": "own.csv"}`)
	if _, err := m.tries("read_file", `{"file_name": "theirs.csv"}`); err == nil || strings.Contains(m.env.FileSummary(), "theirs") {
		t.Errorf("it read the file, among %s", m.env.FileSummary())
	}
}
