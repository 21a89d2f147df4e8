package record_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"errand/core/guard"
	"errand/core/replay"
	"errand/internal/sitetest"
)

func TestAFailedStepStopsTheRunAndItCanContinue(t *testing.T) {
	form := func(second string) string {
		return `<button id=a onclick="tell('one')">First</button><span id=slot>` + second + `</span><button id=c onclick="tell('three')">Third</button>
			<input type=button id=mend value=Mend onclick="$('#slot').innerHTML = '<button onclick=tell(\'two\')>Second</button>'">`
	}
	site := page(t, form(`<button id=b onclick="tell('two')">Second</button>`))
	s := start(t, site)
	s.Click("#a")
	s.Click("#b")
	s.Click("#c")
	a := s.finish(t, "one", "two", "three")

	site.Page("/", form(`<button id=b onclick="tell('wrong')">Erase</button>`))
	env := sitetest.Open(t, 2*brief, guard.Options{})
	person := sitetest.NewPerson(t, env)
	report, err := replay.Run(t.Context(), env, a, replay.Options{})
	if err == nil || report.StoppedAt != 2 || len(report.Steps) != 3 || report.Steps[1].Status != replay.Done ||
		!strings.Contains(err.Error(), "“Second”") || !strings.Contains(err.Error(), "“Erase”") {
		t.Fatalf("got %+v and %v", report, err)
	}
	site.Expect(t, "one")
	person.Click("#mend")
	if _, err := replay.Run(t.Context(), env, a, replay.Options{From: report.StoppedAt}); err != nil {
		t.Fatal(err)
	}
	site.Expect(t, "two", "three")
}

func TestTheLastStepIsNotDoneUnlessTheSiteTookIt(t *testing.T) {
	const working = `<h1>Desk</h1><button onclick="tell('order')">Order</button>`
	site := page(t, working)
	s := start(t, site)
	s.Click("button")
	a := s.finish(t, "order")

	t.Run("nothing is sent", func(t *testing.T) {
		site.Page("/", `<h1>Desk</h1><button onclick="void 0">Order</button>`)
		stops(t, a, 2, "did not send")
	})
	t.Run("another question comes up", func(t *testing.T) {
		site.Page("/", `<h1>Desk</h1><button onclick="confirm('Pay double?') && tell('order')">Order</button>`)
		stops(t, a, 2, "Pay double?")
	})
	site.Page("/", working)
	t.Run("the request is refused", func(t *testing.T) {
		site.Handle("/tell", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusConflict) })
		stops(t, a, 2, "409")
	})
	t.Run("an accepted request carries an error", func(t *testing.T) {
		site.Handle("/tell", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "The desk is out of stock.") })
		stops(t, a, 2, "out of stock")
	})
	site.Expect(t)
}

func TestPassingStateDoesNotIdentify(t *testing.T) {
	icons := func(order ...string) (markup string) {
		for _, name := range order {
			markup += `<button id=` + name + ` class=tool onmouseover="classList.add('is-hovered', 'focused')" onclick="tell(id)"><i class="fa fa-` + name + `"></i></button>`
		}
		return strings.ReplaceAll(markup, "class=tool", `class=tool style="width:30px;height:30px"`)
	}
	site := page(t, icons("trash", "star"))
	s := start(t, site)
	s.Hover("#star")
	s.Click("#star")
	a := s.finish(t, "star")
	site.Page("/", strings.Replace(icons("trash", "print", "star"), "class=tool", `class="tool is-hovered focused"`, 1))
	replays(t, a)
	site.Expect(t, "star")
	site.Page("/", strings.Replace(icons("print", "trash"), "id=trash class=tool", `id=trash class="tool is-hovered focused"`, 1))
	stops(t, a, 2, "looked for")
	site.Expect(t)
}

func TestAFrameIsNotKnownByItsPosition(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/":      `<iframe title=Order src="OTHER/order"></iframe>`,
		"/order": `<button onclick="tell('order')">Continue</button>`,
		"/ad":    `<button onclick="tell('advert')">Continue</button>`,
	})
	s := start(t, site)
	s.Click("button")
	a := s.finish(t, "order")
	site.Page("/", `<iframe title=Offer src="OTHER/ad"></iframe><div style="height:1500px"></div>
		<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<iframe title=Order src="OTHER/order"></iframe>'), 400)</script>`)
	replays(t, a)
	site.Expect(t, "order")
}

func TestAStepDoesNotRunOnTheOldPage(t *testing.T) {
	site := page(t, `<h1>Wizard</h1><button onclick="tell('first').then(() => setTimeout(() => location = '/second', 300))">Next</button>`)
	site.Handle("/second", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		site.Write(w, `<h1>Wizard</h1><button id=second onclick="tell('second')">Next</button>`)
	})
	s := start(t, site)
	s.Click("button")
	s.Click("#second")
	replays(t, s.finish(t, "first", "second"))
	site.Expect(t, "first", "second")
}

func TestANamesakeMakesTheStepAmbiguous(t *testing.T) {
	site := page(t, `<button onclick="tell('mine')">Approve</button>`)
	s := start(t, site)
	s.Click("button")
	a := s.finish(t, "mine")
	site.Page("/", `<button onclick="tell('other')">Approve</button><button onclick="tell('mine')">Approve</button>`)
	stops(t, a, 2, "2 that look the same")
	site.Expect(t)
}

func TestATargetFollowsItsVariable(t *testing.T) {
	site := page(t, `<label>Customer <input></label><table>
		<tr><td>INV-1041<td>Acme Ltd<td><button onclick="confirm('Remind Acme Ltd?') && tell('acme')">Remind</button>
		<tr><td>INV-1042<td>Globex Ltd<td><button onclick="confirm('Remind Globex Ltd?') && tell('globex')">Remind</button></table>`)
	s := start(t, site)
	s.agreeToDialogs()
	s.Fill("input", "Acme")
	s.Click("button")
	a := s.finish(t, "acme")
	replays(t, a, "customer", "Globex")
	site.Expect(t, "globex")
	stops(t, a, 3, "Hooli", "customer", "Hooli")
	site.Expect(t)
}

func TestAPressThatThePageShiftsAwayFromHitsNothing(t *testing.T) {
	const rows = `<p><button id=keep onclick="tell('keep')">Keep</button><p><button onclick="tell('erase')">Erase</button>`
	site := page(t, rows)
	s := start(t, site)
	s.Click("#keep")
	a := s.finish(t, "keep")
	site.Page("/", rows+`<script>$('#keep').addEventListener('pointerover', () => document.body.prepend($('p:last-of-type')), {once: true})</script>`)
	replays(t, a)
	site.Expect(t, "keep")
}

func TestLateHydration(t *testing.T) {
	form := func(ms int) string {
		return fmt.Sprintf(`<button>Add</button><script>setTimeout(() => { $('button').onclick = () => tell('add'); $('button').id = 'ready' }, %d)</script>`, ms)
	}
	site := page(t, form(0))
	s := start(t, site)
	s.Click("#ready")
	a := s.finish(t, "add")
	site.Page("/", form(900))
	replays(t, a)
	site.Expect(t, "add")
}

func TestCookieNoticesComeAndGo(t *testing.T) {
	const form = `<h1>Dinner</h1><button id=reply onclick="tell('reply')">Accept</button>`
	const notice = `<div style="position:fixed;inset:0;background:#fff">We use cookies.
		<button id=all onclick="parentNode.remove(); tell('all')">Accept all</button><button onclick="parentNode.remove(); tell('none')">Only necessary</button></div>`
	site := page(t, form+notice)
	s := start(t, site)
	s.Click("#all")
	s.Click("#reply")
	withNotice := s.finish(t, "all", "reply")
	site.Page("/", form)
	replays(t, withNotice)
	site.Expect(t, "reply")

	s = start(t, site)
	s.Click("#reply")
	without := s.finish(t, "reply")
	site.Page("/", form+notice)
	replays(t, without)
	site.Await(t, 2)
	if got := strings.Join(site.Take(), " "); got != "none reply" && got != "reply none" {
		t.Fatalf("the site received %s", got)
	}
}

func TestAListIsScrolledUntilItLoadsTheRow(t *testing.T) {
	list := func(first int) string {
		return fmt.Sprintf(`<div id=list style="height:200px;overflow:auto"></div><script>
		let next = %d;
		const more = () => { for (let i = 0; i < 10 && next < 160; i++) $('#list').insertAdjacentHTML('beforeend',
		  '<p>Parcel ' + next + ' <button id=p' + next + ' onclick="tell(id)">Send</button>'), next++ };
		$('#list').onscroll = ({target: l}) => l.scrollTop + l.clientHeight > l.scrollHeight - 20 && setTimeout(more, 50);
		more()</script>`, first)
	}
	site := page(t, list(150))
	s := start(t, site)
	s.Click("#p152")
	a := s.finish(t, "p152")
	site.Page("/", list(100))
	replays(t, a)
	site.Expect(t, "p152")
}

func TestADropdownThatRevertsStopsTheRun(t *testing.T) {
	form := func(onchange string) string {
		return `<label>Plan <select onchange="` + onchange + `"><option>Free<option>Team<option>Pro</select></label><button onclick="tell($('select').value)">Save</button>`
	}
	site := page(t, form("if (!event.isTrusted) value = 'Free'"))
	s := start(t, site)
	s.See("select")
	s.Press("Tab ArrowDown ArrowDown")
	s.Click("button")
	a := s.finish(t, "Pro")
	replays(t, a)
	site.Expect(t, "Pro")
	site.Page("/", form("value = 'Free'"))
	stops(t, a, 2, "went back to “Free”")
	site.Expect(t)
}

func TestOptionsThatAppearAfterTyping(t *testing.T) {
	site := page(t, `<label>City <input></label><ul role=listbox><li role=option onclick="tell('stale')">Porto</ul><script>
		$('input').oninput = () => { clearTimeout(window.timer); window.timer = setTimeout(async () => {
		  $('ul').innerHTML = await (await fetch('/cities?q=' + $('input').value)).text() }, 200) }</script>`)
	site.Handle("/cities", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		_, _ = fmt.Fprint(w, `<li role=option id=fresh onclick="tell('fresh')">Porto`)
	})
	s := start(t, site)
	s.Fill("input", "Por")
	s.Click("#fresh")
	replays(t, s.finish(t, "fresh"))
	site.Expect(t, "fresh")
}

func TestADateIsSetInOneStep(t *testing.T) {
	site := page(t, `<label>Due <input type=date></label><button onclick="tell($('input').value)">Save</button>`)
	s := start(t, site)
	s.See("input")
	s.Press("Tab")
	s.Type("03142031")
	s.Click("button")
	a := s.finish(t, "2031-03-14")
	stepsAre(t, a, "Set “Due” to “2031-03-14”", "Click “Save”")
	replays(t, a, "due", "2040-12-01")
	site.Expect(t, "2040-12-01")
	stops(t, a, 2, "instead of", "due", "next week")
	site.Expect(t)
}

func TestARichEditorsFinalTextIsChecked(t *testing.T) {
	editor := func(oninput string) string {
		return `<div contenteditable aria-label=Body oninput="` + oninput + `" style="min-height:40px"></div><button onclick="tell($('div').innerText)">Post</button>`
	}
	site := page(t, editor(""))
	s := start(t, site)
	s.Fill("div", "Hello 🎉")
	s.Click("button")
	a := s.finish(t, "Hello 🎉")
	replays(t, a, "body", "<b>Ăn</b>")
	site.Expect(t, "<b>Ăn</b>")
	site.Page("/", editor("if (/^H(?!H)/.test(innerText)) this.prepend('H')"))
	stops(t, a, 2, "HHello")
	site.Expect(t)
}

func TestAValueThatThePageWipesStopsTheRun(t *testing.T) {
	form := func(onfocus string) string {
		return `<label>Name <input id=a></label><label>Town <input id=b onfocus="` + onfocus + `"></label><button onclick="tell($('#a').value)">Send</button>`
	}
	site := page(t, form(""))
	s := start(t, site)
	s.Fill("#a", "Ada")
	s.Fill("#b", "Bath")
	s.Click("button")
	a := s.finish(t, "Ada")
	site.Page("/", form("$('#a').value = ''"))
	stops(t, a, 4, "changed what Errand had entered in “Name”")
	site.Expect(t)
}

func TestADownloadIsOneFileWithItsRealName(t *testing.T) {
	site := page(t, `<a href=/file target=_blank>Statement</a>`)
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		site.Note("fetched")
		w.Header().Set("Content-Disposition", `attachment; filename="March report.csv"`)
		_, _ = fmt.Fprint(w, "a,b")
	})
	s := start(t, site)
	s.Click("a")
	sitetest.Until(t, "the download", func() bool { return len(s.env.Downloads()) > 0 })
	a := s.finish(t, "fetched")

	env := sitetest.Open(t, patient, guard.Options{})
	for _, name := range []string{"March report.csv", "March report (2).csv"} {
		report, err := replay.Run(t.Context(), env, a, replay.Options{})
		if err != nil || !strings.Contains(report.Steps[1].Note, "March report.csv") {
			t.Fatalf("got %+v and %v", report, err)
		}
		path := env.Downloads()[len(env.Downloads())-1]
		if content, _ := os.ReadFile(path); filepath.Base(path) != name || string(content) != "a,b" {
			t.Fatalf("%s holds %q", path, content)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(env.Downloads()[0])); len(files) != 2 {
		t.Fatalf("the folder holds %v", files)
	}
	site.Expect(t, "fetched", "fetched")
}

func TestWorkFollowsOurTabsEvenWhenHidden(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/":     `<h1>List</h1><a href=/form target=_blank>Open form</a><button id=finish onclick="tell('finish')">Finish</button>`,
		"/form": `<h1>Form</h1><button id=sign onclick="alert('Signed.'); tell('sign')">Sign</button>`,
	})
	s := start(t, site)
	s.agreeToDialogs()
	first := s.Tab
	s.Click("a")
	sitetest.Until(t, "a new tab", func() bool { return len(s.env.Group().Tabs()) == 2 })
	s.Tab = s.env.Group().Tabs()[1]
	s.Click("#sign")
	s.Tab = first
	if err := first.Show(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.Click("#finish")
	a := s.finish(t, "sign", "finish")
	stepsAre(t, a, "Click “Open form”", "Click “Sign”", "Go to tab 1", "Click “Finish”")

	// Somebody else opens a tab in front before every step.
	env, stranger := sitetest.Open(t, patient, guard.Options{}), sitetest.Open(t, patient, guard.Options{})
	_, err := replay.Run(t.Context(), env, a, replay.Options{OnStep: func(step replay.StepReport) {
		if step.Status != replay.Running {
			return
		}
		if _, err := stranger.Group().NewTab(t.Context()); err != nil {
			t.Error(err)
		}
	}})
	if err != nil || len(env.Group().Tabs()) != 2 {
		t.Fatalf("got %v, with %d tabs", err, len(env.Group().Tabs()))
	}
	site.Expect(t, "sign", "finish")
}

func TestAnUnexpectedSignInPageStopsTheRun(t *testing.T) {
	site := page(t, `<h1>Invite</h1><form method=post action=/invite><input name=email placeholder=Email></form>`)
	s := start(t, site)
	s.Fill("input", "lin@example.test")
	s.Press("Enter")
	a := s.finish(t, "email=lin%40example.test")
	site.Page("/", `<h1>Invite</h1><form method=post action=/login><input name=email placeholder=Email><input type=password><button>Go</button></form>`)
	stops(t, a, 2, "sign-in")
	site.Expect(t)
}
