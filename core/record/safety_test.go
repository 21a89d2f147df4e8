package record_test

import (
	"net/http"
	"strings"
	"testing"

	"errand/core/cdp"
	"errand/core/script"
)

func holdsNo(t *testing.T, a *script.Automation, secret string) {
	t.Helper()
	if file, _ := a.Encode(); strings.Contains(string(file), secret) {
		t.Fatalf("the file holds %q", secret)
	}
}

func TestAButtonThatActsOnThePressIsPressedOnce(t *testing.T) {
	site := page(t, `<div><span>1</span><button id=more onpointerdown="$('span').textContent++">+</button></div>
		<p><button id=send onclick="tell($('span').textContent)">Send</button>`)
	s := start(t, site)
	s.Click("#more")
	s.Click("#send")
	replays(t, s.finish(t, "2"))
	site.Expect(t, "2")
}

func TestACodeThatSendsItselfIsSecretAndSentOnce(t *testing.T) {
	site := page(t, `<label>PIN <input type=password oninput="if (value.length === 4) { tell(value); value = '' }"></label>`)
	s := start(t, site)
	s.Fill("input", "xq21")
	a := s.finish(t, "xq21")
	holdsNo(t, a, "xq2")
	replays(t, a, "password", "9977")
	site.Expect(t, "9977")
}

func TestAPasswordIsSecretWhereverItIsTyped(t *testing.T) {
	site := page(t, `<span id=slot><input type=password name=pw aria-label=Key></span>
		<button id=show onclick="$('#slot').innerHTML = '<input name=pw aria-label=Key>'">Show</button>
		<button id=send onclick="tell($('input').value + ' ' + prompt('Your admin password'))">Send</button>`)
	s := start(t, site)
	s.env.Group().OnDialog(func(d cdp.Dialog) { d.Answer(true, "pear-Kettle-2") })
	s.Click("#show")
	s.Fill("input", "plum-Kettle-1")
	s.Click("#send")
	a := s.finish(t, "plum-Kettle-1 pear-Kettle-2")
	holdsNo(t, a, "Kettle")
	replays(t, a, "password", "first-secret", "password_2", "second-secret")
	site.Expect(t, "first-secret second-secret")
}

func TestAPasswordTypedWhilePausedStaysOut(t *testing.T) {
	site := page(t, `<form action=/in><input type=password name=p aria-label=Password></form>`)
	site.Page("/in", `<h1>Hello plum-Kettle-77</h1><button onclick="tell('go')">Go</button>`)
	s := start(t, site)
	s.recorder.Pause()
	s.Fill("input", "plum-Kettle-77")
	s.Press("Enter")
	s.See("button")
	s.recorder.Resume()
	s.Click("button")
	holdsNo(t, s.finish(t, "go"), "Kettle")
}

func TestAShiftClickOnACheckboxKeepsItsShift(t *testing.T) {
	site := page(t, `<style>.nav:is(:focus-within, :hover) label {display: block}</style>
		<div class=nav><label><input type=checkbox onclick="tell('shift ' + event.shiftKey)"> Last</label></div>`)
	s := start(t, site)
	s.Click("input", cdp.Click{Modifiers: cdp.Shift})
	replays(t, s.finish(t, "shift true"))
	site.Expect(t, "shift true")
}

func TestNothingHidesAFailureAtTheEnd(t *testing.T) {
	order := func(then string) string {
		return `<h1>Desk</h1><button onclick="fetch('/payments/collect', {method: 'POST', body: 'pay'}).then(() => ` + then + `)">Order</button>`
	}
	const thanks = `<h1>Thank you</h1><dialog><button id=close onclick="parentNode.close()">No thanks</button></dialog><script>$('dialog').showModal()</script>`
	site := page(t, order("location = '/after'"))
	site.Page("/after", thanks)
	site.Handle("/payments/collect", func(http.ResponseWriter, *http.Request) {})
	s := start(t, site)
	s.Click("button")
	s.Click("#close")
	a := s.finish(t)
	site.Page("/after", "<h1>Thank you</h1>")
	replays(t, a)

	site.Page("/after", "<h1>Verify your card</h1>")
	stops(t, a, 3, "Verify your card")
	site.Page("/", order("alert('Payment failed')"))
	stops(t, a, 2, "Payment failed")
	site.Handle("/payments/collect", func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength == int64(len("pay")) {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	site.Page("/", order("fetch('/payments/collect', {method: 'POST', body: 'refresh'})"))
	stops(t, a, 2, "500")
}

func TestAHiddenOptionIsNotSwappedForTheNext(t *testing.T) {
	list := func(b string) string {
		return `<label>Plan <select onchange="tell(value)"><option>A<option ` + b + `>B<option>C</select></label>`
	}
	site := page(t, list(""))
	s := start(t, site)
	s.See("select")
	s.Press("Tab ArrowDown")
	a := s.finish(t, "B")
	site.Page("/", list("hidden"))
	stops(t, a, 2, "“B”")
	site.Expect(t)
}
