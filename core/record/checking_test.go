package record_test

import (
	"fmt"
	"testing"
)

func TestAPaneMustShowWhatWasOpened(t *testing.T) {
	mail := func(open string) string {
		return `<ul><li id=rent onclick="` + open + `">Rent due<li id=party onclick="` + open + `">Party invite</ul>
			<main><h2>Rent due</h2><button onclick="tell($('h2').textContent)">Delete</button></main>`
	}
	site := page(t, mail("$('h2').textContent = textContent"))
	s := start(t, site)
	s.Click("#party")
	s.Click("button")
	a := s.finish(t, "Party invite")
	site.Page("/", mail("setTimeout(() => $('h2').textContent = textContent, 600)"))
	replays(t, a)
	site.Expect(t, "Party invite")
	site.Page("/", mail("void 0"))
	stops(t, a, 3, "“Party invite”")
	site.Expect(t)
}

func TestPagesAreTurnedUntilTheRowIsThere(t *testing.T) {
	list := func(first int) string {
		return fmt.Sprintf(`<ul></ul><button id=more onclick="more()">Load more</button><script>let next = %d;
			const more = () => [0, 1, 2].forEach(() => { $('ul').insertAdjacentHTML('beforeend', '<li>Order ' + next + ' <button id=o' + next + ' onclick="tell(id)">Ship</button>'); next++ });
			more()</script>`, first)
	}
	site := page(t, list(110))
	s := start(t, site)
	s.Click("#more")
	s.Click("#o114")
	a := s.finish(t, "o114")
	for _, first := range []int{113, 101} {
		site.Page("/", list(first))
		replays(t, a)
		site.Expect(t, "o114")
	}
}

func TestANumberChangedOnLeavingItsFieldIsNotSent(t *testing.T) {
	form := func(most int) string {
		return fmt.Sprintf(`<label>Amount <input onblur="value = Math.min(%d, parseFloat(value.replace(',', ''))).toLocaleString('en', {minimumFractionDigits: 2})"></label>
			<button onclick="confirm('Pay $' + $('input').value + '?') && tell($('input').value)">Pay</button>`, most)
	}
	site := page(t, form(9000))
	s := start(t, site)
	s.agreeToDialogs()
	s.Fill("input", "250")
	s.Click("button")
	a := s.finish(t, "250.00")
	replays(t, a, "amount", "1400.5")
	site.Expect(t, "1,400.50")
	site.Page("/", form(100))
	stops(t, a, 3, "changed what Errand had entered")
	site.Expect(t)
}

func TestKeysThatThePageTakesForItselfAreKept(t *testing.T) {
	site := page(t, `<label>Tags <input></label><div contenteditable aria-label=Memo></div>
		<button id=bold onmousedown="return false" onclick="document.execCommand('bold')">Bold</button>
		<button id=send onclick="tell(tags.join('+') + ' ' + $('b')?.textContent)">Send</button><script>const tags = [];
		$('input').onkeydown = (e) => { if (e.key === ',') { e.preventDefault(); tags.push(e.target.value); e.target.value = '' } }</script>`)
	s := start(t, site)
	s.Fill("input", "red,green,")
	s.Fill("div", "Due ")
	s.Click("#bold")
	s.Type("Friday")
	s.Click("#send")
	replays(t, s.finish(t, "red+green Friday"))
	site.Expect(t, "red+green Friday")
}

func TestARunWaitsForAPageThatSavesByItself(t *testing.T) {
	note := func(save string) string {
		return `<h1>Notes</h1><label>Note <textarea oninput="clearTimeout(window.timer); window.timer = ` + save + `"></textarea></label>`
	}
	site := page(t, note("setTimeout(() => tell(value), 400)"))
	s := start(t, site)
	s.Fill("textarea", "Milk")
	a := s.finish(t, "Milk")
	site.Page("/", note("setTimeout(() => tell(value), 1600)"))
	replays(t, a)
	site.Expect(t, "Milk")
	site.Page("/", note("0"))
	stops(t, a, 2, "did not save")
}

func TestARecycledRowIsNotTakenForItsFormerSelf(t *testing.T) {
	list := func(first int) string {
		return fmt.Sprintf(`<div id=view style="height:160px;overflow:auto"><div style="height:2400px;position:relative"></div></div><script>
			const rows = [0, 1, 2, 3, 4].map(() => $('#view div').appendChild(document.createElement('div')));
			rows.forEach((row) => row.innerHTML = '<span></span> <button onclick="tell(previousElementSibling.textContent)">Wipe</button>');
			const draw = () => rows.forEach((row, i) => { const n = Math.floor($('#view').scrollTop / 40) + i;
			  row.style = 'position:absolute;top:' + n * 40 + 'px'; row.firstChild.textContent = 'Laptop ' + (%d + n); row.id = 'l' + n });
			$('#view').onscroll = () => { clearTimeout(window.timer); window.timer = setTimeout(draw, 60) }; draw()</script>`, first)
	}
	site := page(t, list(220))
	s := start(t, site)
	s.Click("#l2 button")
	a := s.finish(t, "Laptop 222")
	for _, first := range []int{218, 200} {
		site.Page("/", list(first))
		replays(t, a)
		site.Expect(t, "Laptop 222")
	}
}

func TestAFormIsFollowedIntoAFrame(t *testing.T) {
	const form = `<label>Subject <input name=subject></label><button onclick="tell($('input').value)">Open ticket</button>`
	site := page(t, form)
	s := start(t, site)
	s.Fill("input", "Printer")
	s.Click("button")
	a := s.finish(t, "Printer")
	site.Page("/form", form)
	site.Page("/", `<iframe src="OTHER/form"></iframe>`)
	replays(t, a)
	site.Expect(t, "Printer")
}

func TestTermsAreScrolledToTheirEndWhereThePersonDidSo(t *testing.T) {
	site := page(t, `<div style="height:100px;overflow:auto" onscroll="$('button').disabled = scrollTop < 700"><p style="height:800px">Terms<p id=end>The end.</div>
		<button disabled onclick="tell('agreed')">I agree</button>`)
	s := start(t, site)
	s.Hover("#end")
	s.Click("button:enabled")
	replays(t, s.finish(t, "agreed"))
	site.Expect(t, "agreed")
}

func TestTwinEditorsAreKnownByTheirHeadings(t *testing.T) {
	editors := func(headings ...string) (markup string) {
		for i, heading := range headings {
			markup += fmt.Sprintf(`<h3>%s</h3><iframe title=Editor id=e%d height=60 srcdoc="<input class=n%d onchange='parent.tell(&quot;%[1]s&quot;)'>"></iframe>`, heading, i, i)
		}
		return markup
	}
	site := page(t, editors("Summary", "Notes"))
	s := start(t, site)
	s.Fill(".n1", "Staff only")
	s.Press("Enter")
	a := s.finish(t, "Notes")
	site.Page("/", editors("Notes", "Summary"))
	replays(t, a)
	site.Expect(t, "Notes")
	site.Page("/", editors("Summary", "Public reply"))
	stops(t, a, 2, "not there")
	site.Expect(t)
}
