package record_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/replay"
	"errand/internal/sitetest"
)

func page(t *testing.T, markup string) *sitetest.Site {
	return sitetest.New(t, map[string]string{"/": markup})
}

func TestOneGestureIsOneStepAndReachesThePage(t *testing.T) {
	site := page(t, `<label id=box><input type=checkbox onchange="tell('box ' + this.checked)"> <b>Gift</b> wrap</label>
		<button onclick="tell('send')"><span><i id=inner>Send</i></span></button>`)
	s := start(t, site)
	s.Click("#box b")
	s.Click("#inner")
	a := s.finish(t, "box true", "send")
	stepsAre(t, a, "Tick “Gift wrap”", "Click “Send”")
	replays(t, a)
	site.Expect(t, "box true", "send")
}

func TestTheRecordingHoldsItsOwnFirstPage(t *testing.T) {
	site := page(t, `<button onclick="tell('go')">Go</button>`)
	s := start(t, site)
	s.Click("button")
	s.recorder.Undo()
	s.recorder.Undo()
	a := s.finish(t, "go")
	if len(a.Steps) != 1 || a.Steps[0].Text("url") != site.URL+"/" {
		t.Fatalf("the steps are %+v", a.Steps)
	}
}

func TestRepeatedClicksAreKept(t *testing.T) {
	site := page(t, `<p id=n>Page 1</p><button onclick="$('#n').textContent = 'Page ' + ++n" id=next>Next</button>
		<button onclick="tell('print ' + n)" id=print>Print</button><script>let n = 1</script>`)
	s := start(t, site)
	s.Click("#next", cdp.Click{Count: 3})
	s.Click("#print")
	a := s.finish(t, "print 4")
	stepsAre(t, a, "Click “Next”", "Click “Next”", "Click “Next”", "Click “Print”")
	replays(t, a)
	site.Expect(t, "print 4")
}

func TestAFieldIsOneStepHoweverItWasEdited(t *testing.T) {
	site := page(t, `<form method=post action=/send><label>City <input name=city value=Rome></label>
		<label>Notes <textarea name=notes>Old.</textarea></label><label>Code <input name=code></label><button>Send</button></form>`)
	s := start(t, site)
	s.Click("[name=city]")
	s.Press("Control+a")
	s.Type("Oslx")
	s.Press("Backspace")
	s.Type("o")
	s.Press("Control+a Control+c")
	s.Click("[name=notes]")
	s.Press("Control+End Enter")
	s.Type("New {{code}}.")
	s.Press("Tab Control+v Home")
	s.Type("X-")
	s.Press("Enter")
	a := s.finish(t, "city=Oslo&notes=Old.%0D%0ANew+%7B%7Bcode%7D%7D.&code=X-Oslo")
	stepsAre(t, a, "Type “Oslo” in “City”", "Type “New {{code}}.” in “Notes”", "Type “X-Oslo” in “Code”", "Press Enter in “Code”")

	site.Page("/", `<form method=post action=/send><label>City <input name=city value=Paris></label>
		<label>Notes <textarea name=notes>Today.</textarea></label><label>Code <input name=code></label><button>Send</button></form>`)
	replays(t, a, "city", "{{notes}}")
	site.Expect(t, "city=%7B%7Bnotes%7D%7D&notes=Today.%0D%0ANew+%7B%7Bcode%7D%7D.&code=X-Oslo")
}

func TestTypingInAFrameIsWholeAndShownAsItArrives(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/":     `<h1>Pay</h1><iframe title=Card src="OTHER/card"></iframe>`,
		"/card": `<label>Holder <input></label><button onclick="tell($('input').value)">Pay</button>`,
	})
	s := start(t, site)
	s.Fill("input", "Ada Byron")
	for labels := range s.shown {
		if slices.Contains(labels, "Type “Ada Byron” in “Holder”") {
			break
		}
	}
	s.Click("button")
	a := s.finish(t, "Ada Byron")
	replays(t, a)
	site.Expect(t, "Ada Byron")
}

func TestAHoverThatRevealsTheTargetIsKept(t *testing.T) {
	for name, markup := range map[string]string{
		"by style": `<style>.m ul{display:none} .m:hover ul{display:block}</style>
			<div class=m><span id=open>Export</span><ul><li><button onclick="tell('csv')">As CSV</button></ul></div>`,
		"by script": `<span id=open>Export</span><script>
			$('#open').onmouseenter = () => document.body.insertAdjacentHTML('beforeend',
			  '<div style="position:absolute;top:26px"><button onclick="tell(\'csv\')">As CSV</button></div>')</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			site := page(t, markup)
			s := start(t, site)
			s.Hover("#open")
			s.Click("button")
			a := s.finish(t, "csv")
			stepsAre(t, a, "Point at “Export”", "Click “As CSV”")
			replays(t, a)
			site.Expect(t, "csv")
		})
	}
}

func TestOtherClicks(t *testing.T) {
	site := page(t, `<p id=a ondblclick="tell('open')" style="user-select:none">notes.txt</p>
		<p id=b oncontextmenu="event.preventDefault(); tell('menu')">plan.pdf</p>
		<p id=c onclick="tell('shift ' + event.shiftKey)">team.png</p><p id=d>Nothing listens here.</p>
		<canvas width=200 height=100 aria-label=Map onclick="tell(Math.floor(event.offsetX / 50) + ',' + Math.floor(event.offsetY / 50))"></canvas>`)
	s := start(t, site)
	s.Click("#a", cdp.Click{Count: 2})
	s.Click("#b", cdp.Click{Button: "right"})
	s.Click("#c", cdp.Click{Modifiers: cdp.Shift})
	s.Click("#d")
	middle := s.See("canvas")
	s.ClickAt(cdp.Point{X: middle.X + 75, Y: middle.Y - 25})
	a := s.finish(t, "open", "menu", "shift true", "3,0")
	stepsAre(t, a, "Double-click “notes.txt”", "Right-click “plan.pdf”", "Shift-click “team.png”", "Click “Map”")
	replays(t, a)
	site.Expect(t, "open", "menu", "shift true", "3,0")
}

func TestKeyboardChoicesAreRecordedByName(t *testing.T) {
	form := func(sizes, cities string) string {
		return `<label>Size <select>` + sizes + `</select></label>
		<label>City <input role=combobox></label><ul role=listbox>` + cities + `</ul>
		<div role=slider tabindex=0 aria-label=Volume aria-valuenow=2 style="height:20px"></div>
		<button onclick="tell([$('select').value, city, $('[role=slider]').ariaValueNow].join())">Save</button>
		<script>
		let at = -1, city; const options = [...document.querySelectorAll('li')];
		options.forEach((li, i) => Object.assign(li, {id: 'o' + i, role: 'option', onclick: () => city = li.textContent}));
		$('input').onkeydown = (e) => e.key === 'ArrowDown' ? e.target.setAttribute('aria-activedescendant', 'o' + ++at) : void (e.key === 'Enter' && options[at].click());
		$('[role=slider]').onkeydown = (e) => e.target.ariaValueNow -= {ArrowRight: -1, ArrowLeft: 1}[e.key] ?? 0;
		</script>`
	}
	site := page(t, form("<option>S<option>M<option>L", "<li>Bern<li>Lima<li>Oslo"))
	s := start(t, site)
	s.See("select")
	s.Press("Tab ArrowDown ArrowDown Tab ArrowDown ArrowDown Enter")
	s.Press("Tab ArrowRight ArrowRight ArrowRight")
	s.Press("Tab Enter")
	a := s.finish(t, "L,Lima,5")
	stepsAre(t, a, "Choose “L” in “Size”", "Choose “Lima”", "Set “Volume” to “5”", "Click “Save”")
	site.Page("/", form("<option>XS<option>S<option>M<option>L", "<li>Lima<li>Oslo<li>Bern"))
	replays(t, a, "volume", "1")
	site.Expect(t, "L,Lima,1")
}

func TestBothKindsOfDrag(t *testing.T) {
	board := func(columns ...string) string {
		markup := `<p draggable=true id=card>Fix login</p><p id=token style="width:80px;user-select:none">Token</p><div style="display:flex">`
		for _, name := range columns {
			markup += `<section id=` + name + ` style="width:200px;height:200px" ondragover="event.preventDefault()" ondrop="tell('card ' + id)"
				onpointerup="if (held) tell('token ' + id); held = false"><h2>` + name + `</h2></section>`
		}
		return markup + `</div><script>let held; $('#token').onpointerdown = () => held = true</script>`
	}
	site := page(t, board("Doing", "Done"))
	s := start(t, site)
	s.Drag("#card", "#Done")
	s.Drag("#token", "#Doing")
	a := s.finish(t, "card Done", "token Doing")
	stepsAre(t, a, "Drag “Fix login” to “Done”", "Drag “Token” to “Doing”")
	site.Page("/", board("Done", "Review", "Doing"))
	replays(t, a)
	site.Expect(t, "card Done", "token Doing")
	site.Page("/", board("Doing", "Review"))
	stops(t, a, 2, "“Done”")
	site.Expect(t)
}

func TestClosedShadowRoots(t *testing.T) {
	site := page(t, `<code-box style="display:block;width:200px"></code-box><script>
		customElements.define('code-box', class extends HTMLElement { connectedCallback() {
		  const root = this.attachShadow({mode: 'closed'});
		  root.innerHTML = '<input aria-label="Code" style="width:190px">';
		  root.firstChild.onkeydown = (e) => { if (e.key === 'Enter') tell(e.target.value) };
		}})</script>`)
	s := start(t, site)
	s.Hover("code-box")
	s.Fill("code-box", "SPRING")
	s.Press("Enter")
	a := s.finish(t, "SPRING")
	replays(t, a, "code", "AUTUMN")
	site.Expect(t, "AUTUMN")
}

func TestAnUploadBehindAButtonNeedsItsFileAllowed(t *testing.T) {
	site := page(t, `<button>Attach</button><script>$('button').onclick = () => {
		const input = Object.assign(document.createElement('input'), {type: 'file', onchange: async () => tell(await input.files[0].text())});
		input.click() }</script>`)
	path := filepath.Join(t.TempDir(), "receipt.txt")
	if err := os.WriteFile(path, []byte("Taxi"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := start(t, site)
	s.Choose(s.env, "button", path)
	a := s.finish(t, "Taxi")
	stepsAre(t, a, "Attach “receipt.txt” at “Attach”")
	stops(t, a, 2, "may not read")
	if _, err := replay.Run(t.Context(), sitetest.Open(t, patient, guard.Options{Files: []string{path}}), a, replay.Options{}); err != nil {
		t.Fatal(err)
	}
	site.Expect(t, "Taxi")
}

func TestTheAddressBarAndBackAreSteps(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/":      `<h1>Home</h1><button id=home onclick="tell('home')">Wave</button>`,
		"/stock": `<h1>Stock</h1><a href=/item>Gear</a><button id=stock onclick="tell('stock')">Count</button>`,
		"/item":  `<h1>Gear</h1><button id=return onclick="history.back()">Return</button>`,
	})
	s := start(t, site)
	s.See("#home")
	s.Visit(site.URL + "/stock")
	s.Click("a")
	s.Click("#return")
	s.Click("#stock")
	s.Back()
	s.Click("#home")
	a := s.finish(t, "stock", "home")
	stepsAre(t, a, "Open "+site.URL+"/stock", "Click “Gear”", "Click “Return”", "Click “Count”", "Go back", "Click “Wave”")
	replays(t, a)
	site.Expect(t, "stock", "home")
}

func TestAPageCannotForgeSteps(t *testing.T) {
	site := page(t, `<label>Name <input id=name></label><label><input type=checkbox id=box> Agree</label>
		<button id=trap onclick="tell('trap')">Delete</button><button id=real onclick="forge()">Start</button>
		<script>async function forge() {
		  $('#box').click(); $('#box').labels[0].click(); $('#name').focus(); document.execCommand('insertText', false, 'forged');
		  for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput', 'input', 'dblclick']) $('#trap').dispatchEvent(new Event(type, {bubbles: true}));
		  await tell(typeof errandSignal + ' ' + typeof errand);
		  history.pushState(null, '', '/elsewhere');
		}</script>`)
	s := start(t, site)
	s.Click("#real")
	stepsAre(t, s.finish(t, "undefined undefined"), "Click “Start”")
}

func TestPauseAndUndoLeaveStepsOut(t *testing.T) {
	site := page(t, `<button id=a onclick="tell('a')">Ay</button><button id=b onclick="tell('b')">Bee</button><button id=c onclick="tell('c')">Sea</button>`)
	s := start(t, site)
	s.Click("#a")
	site.Await(t, 1)
	s.recorder.Pause()
	s.Click("#b")
	site.Await(t, 2)
	s.recorder.Resume()
	s.Click("#b")
	site.Await(t, 3)
	s.recorder.Undo()
	s.Click("#c")
	a := s.finish(t, "a", "b", "b", "c")
	replays(t, a)
	site.Expect(t, "a", "c")
}

func TestClosingTheTabKeepsTheSteps(t *testing.T) {
	site := page(t, `<label>Name <input></label><button onclick="tell($('input').value)">Send</button>`)
	s := start(t, site)
	s.Fill("input", "Ada")
	s.Click("button")
	site.Await(t, 1)
	if err := s.Tab.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	<-s.recorder.Ended()
	a := s.finish(t, "Ada")
	replays(t, a)
	site.Expect(t, "Ada")
}

func signInSite(t *testing.T, password string) *sitetest.Site {
	site := sitetest.New(t, nil)
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("in"); err == nil {
			site.Write(w, `<h1>Timesheet</h1><p role=status>Signed in with `+password+`</p><button id=clock onclick="tell('clock')">Clock in</button>`)
			return
		}
		site.Write(w, `<h1>Sign in</h1><form method=post action=/login><label>User <input name=user></label>
			<label>Password <input name=pw type=password></label><button id=login>Sign in</button></form>`)
	})
	site.Handle("/login", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != "user=marta&pw="+password {
			site.Note("refused")
			w.WriteHeader(http.StatusUnauthorized)
			site.Write(w, `<h1>Sign in</h1><p role=alert>Wrong password.</p><form method=post action=/login><label>User <input name=user></label>
				<label>Password <input name=pw type=password></label><button id=login>Sign in</button></form>`)
			return
		}
		site.Note("login")
		http.SetCookie(w, &http.Cookie{Name: "in", Value: "1"})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	return site
}

func TestASignIn(t *testing.T) {
	const password = "plum-Kettle-77"
	site := signInSite(t, password)
	s := start(t, site)
	for _, attempt := range []string{"plum-Kettle-76", password} {
		s.Fill("[name=user]", "marta")
		s.Fill("[name=pw]", attempt)
		s.Click("#login")
	}
	s.Click("#clock")
	a := s.finish(t, "refused", "login", "clock")
	stepsAre(t, a, "Type “marta” in “User”", "Type the secret in “Password”", "Click “Sign in”", "Click “Clock in”")
	file, _ := a.Encode()
	if strings.Contains(string(file), "Kettle") {
		t.Fatal("the password is in the file")
	}
	secret := a.Variables[1]
	if !secret.Secret || secret.Site != site.URL || secret.Name != "password" || len(a.Variables) != 2 {
		t.Fatalf("the variables are %+v", a.Variables)
	}

	t.Run("is never retried", func(t *testing.T) {
		stops(t, a, 4, "Wrong password", "password", "other")
		site.Expect(t, "refused")
	})
	t.Run("is skipped when signed in", func(t *testing.T) {
		env := sitetest.Open(t, patient, guard.Options{})
		for _, values := range []map[string]string{{"password": password}, nil} {
			if _, err := replay.Run(t.Context(), env, a, replay.Options{Values: values}); err != nil {
				t.Fatal(err)
			}
		}
		site.Expect(t, "login", "clock", "clock")
		if seen, err := env.Observe(t.Context()); err != nil || !strings.Contains(seen.Text, guard.Masked("password")) {
			t.Fatalf("a page that spells out the password reads %+v, with %v", seen, err)
		}
	})
	t.Run("stays on its own site", func(t *testing.T) {
		a.Steps[0].Params["url"] = site.Other + "/"
		stops(t, a, 3, "belongs to", "password", password)
		site.Expect(t)
	})
}
