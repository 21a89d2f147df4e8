package sitetest

import (
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
)

// eyes let the person see where an element is, by a selector that has nothing to do with how Errand finds it.
const eyes = `errand.personSees = (selector) => {
  const el = document.querySelector(selector);
  if (!el?.checkVisibility() || document.readyState !== 'complete') return null;
  el.scrollIntoView({block: 'nearest'});
  const box = el.getBoundingClientRect();
  return {x: box.left + box.width / 2, y: box.top + box.height / 2};
};`

// pace is the time that a quick person leaves between gestures.
const pace = 200 * time.Millisecond

// Person uses a run's tabs with the mouse and keyboard alone.
type Person struct {
	t testing.TB
	// Tab is the tab that they are looking at.
	Tab *cdp.Tab
}

// NewPerson must be called before a recorder starts on env.
func NewPerson(t testing.TB, env *actions.Env) *Person {
	t.Helper()
	p := &Person{t: t, Tab: env.Tab()}
	p.must(env.Group().Listen(t.Context(), eyes, nil))
	return p
}

func (p *Person) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Person) did(err error) {
	p.t.Helper()
	p.must(err)
	time.Sleep(pace)
}

// See waits for an element to show in any frame, and returns its middle.
func (p *Person) See(selector string) (at cdp.Point) {
	p.t.Helper()
	Until(p.t, selector+" to show", func() bool {
		for _, doc := range p.Tab.Documents() {
			var seen *cdp.Point
			if doc.Call(p.t.Context(), &seen, "personSees", selector) == nil && seen != nil {
				at = p.inTab(doc, *seen)
				return true
			}
		}
		return false
	})
	return at
}

func (p *Person) inTab(doc *cdp.Document, at cdp.Point) cdp.Point {
	for ; doc.Parent != nil; doc = doc.Parent {
		var frame struct {
			ID int `json:"id"`
		}
		owner, err := doc.Owner(p.t.Context())
		p.must(err)
		p.must(doc.Parent.CallWith(p.t.Context(), &frame, "frameFacts", owner))
		p.must(doc.Parent.Call(p.t.Context(), &at, "aimThrough", frame.ID, at))
		time.Sleep(pace) // A frame takes the mouse only once it has been drawn.
	}
	return at
}

// Hover rests the mouse on an element.
func (p *Person) Hover(selector string) {
	p.t.Helper()
	p.did(p.Tab.Move(p.t.Context(), p.See(selector)))
}

// Click clicks an element, plainly or as how says.
func (p *Person) Click(selector string, how ...cdp.Click) {
	p.t.Helper()
	p.ClickAt(p.See(selector), how...)
}

// ClickAt clicks a point.
func (p *Person) ClickAt(at cdp.Point, how ...cdp.Click) {
	p.t.Helper()
	p.must(p.Tab.Move(p.t.Context(), at))
	p.did(p.Tab.Click(p.t.Context(), at, append(how, cdp.Click{})[0]))
}

// Type types where the focus is.
func (p *Person) Type(text string) {
	p.t.Helper()
	p.did(p.Tab.Type(p.t.Context(), text))
}

// Fill clicks a field and types.
func (p *Person) Fill(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	p.Type(text)
}

// Press presses keys such as "Control+a Backspace".
func (p *Person) Press(keys string) {
	p.t.Helper()
	chords, err := cdp.ParseChords(keys)
	p.must(err)
	p.did(p.Tab.Keys(p.t.Context(), chords...))
}

// Drag drags one element onto another.
func (p *Person) Drag(from, to string) {
	p.t.Helper()
	held, err := p.Tab.Press(p.t.Context(), p.See(from))
	p.must(err)
	p.must(held.MoveTo(p.t.Context(), p.See(to), 12))
	p.did(held.Drop(p.t.Context()))
}

// Choose clicks something that opens a file dialog, and picks a file there.
func (p *Person) Choose(env *actions.Env, selector, path string) {
	p.t.Helper()
	since := time.Now()
	p.Tab.Top().CatchChoosers(true)
	p.Click(selector)
	Until(p.t, "a file dialog", func() bool { return len(env.Group().Since(since).Choosers) > 0 })
	p.did(env.Group().Since(since).Choosers[0].Input.SetFiles(p.t.Context(), []string{path}))
}

// Visit types an address into the address bar.
func (p *Person) Visit(address string) {
	p.t.Helper()
	_, err := p.Tab.Navigate(p.t.Context(), address)
	p.did(err)
}

// Back presses the Back button.
func (p *Person) Back() {
	p.t.Helper()
	p.did(p.Tab.Back(p.t.Context()))
}
