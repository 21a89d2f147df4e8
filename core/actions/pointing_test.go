package actions_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"errand/core/guard"
	"errand/core/problem"
	"errand/internal/sitetest"
)

func TestAModelsMouseReachesWhatAPersonsDoesAndReplays(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `
		<style>#menu a{display:none} #menu:hover a{display:inline} #row{cursor:pointer;width:200px;text-align:center;position:relative}
		#row i{position:absolute;left:80px;width:40px;height:18px} .zone{min-height:50px;width:200px}</style>
		<div id=menu><button>Reports</button><a href=# onclick="tell('weekly');return false">Weekly</a></div>
		<button ondblclick="tell('twice')" oncontextmenu="tell('right');return false">Photo</button>
		<p>Read the whole of our <span style="cursor:pointer" onclick="tell('terms')">Terms</span></p>
		<div id=row onclick="tell('row')"><i title=Flag onclick="tell('flag');event.stopPropagation()"></i>Letter</div>
		<select multiple aria-label=Days onchange="tell([...this.selectedOptions].map(o => o.text).join())"><option>Mon<option>Tue<option>Wed</select>
		<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
		<div class=zone ondragover="return false" ondrop="tell('dropped');return false"><h3>Finished</h3></div>
		<svg width=200 height=100 aria-label=Plan onclick="tell(event.target.id || Math.round(event.offsetX / 10))">
		<circle id=dot cx=20 cy=20 r=10 /><rect id=block x=80 y=30 width=40 height=40 /></svg>`})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	m.does("hover", `{"index": <Reports>}`)
	m.does("click", `{"index": <Weekly>}`)
	m.does("special_click", `{"index": <Photo>, "double": true}`)
	m.does("special_click", `{"index": <Photo>, "right": true}`)
	m.does("click", `{"index": <Terms>}`)
	m.does("click", `{"index": <Flag>}`)
	m.does("select_dropdown", `{"index": <Days>, "text": "Mon | Wed"}`)
	m.does("drag", `{"index": <Card>, "to_index": <Finished>}`)
	m.does("click", `{"index": `+m.numberOf("circle")+`}`)
	m.does("special_click", `{"index": <Plan>, "at": [170, 20]}`)
	want := []string{"weekly", "twice", "right", "terms", "flag", "Mon,Wed", "dropped", "dot", "17"}
	site.Expect(t, want...)
	m.replays(nil)
	site.Expect(t, want...)

	m.does("click", `{"index": <Letter>}`)
	site.Expect(t, "row")
	if _, err := m.tries("special_click", `{"index": <Plan>, "at": [900, 20]}`); err == nil {
		t.Error("a point outside the drawing was clicked")
	}
}

// numberOf returns the number of the first element of a kind.
func (m model) numberOf(kind string) string {
	m.Helper()
	o, err := m.env.Observe(m.Context())
	if err != nil {
		m.Fatal(err, errors.Unwrap(err))
	}
	before, _, _ := strings.Cut(o.Text, "] "+kind)
	return before[strings.LastIndex(before, "[")+1:]
}

func TestEveryUseOfTheMouseIsJudgedAsAClickIs(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `
		<button onmouseover="tell('over')" ondblclick="tell('twice')" style="margin:40px">Delete account</button>
		<div draggable=true ondragstart="tell('lifted')">Card</div>
		<div ondragover="return false" ondrop="tell('dropped');return false">Delete</div>`})
	m := visit(t, site, patient, guard.Options{Ask: func(context.Context, guard.Question) (no guard.Answer) { return no }})
	for action, params := range map[string]string{
		"hover":         `{"index": <Delete account>}`,
		"special_click": `{"index": <Delete account>, "double": true}`,
		"drag":          `{"index": <Card>, "to_index": <Delete>}`,
	} {
		if _, err := m.tries(action, params); !problem.Is(err, guard.CodeRefused) {
			t.Errorf("%s gave %v", action, err)
		}
	}
	site.Expect(t)
}

func TestAFieldThatIsAboutToBeSwitchedOnIsWaitedFor(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<input aria-label=Name disabled oninput="tell(this.value)">
		<button onclick="setTimeout(() => $('input').disabled = false, 900)">Unlock</button>`})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	name := m.number("Name")
	m.does("click", `{"index": <Unlock>}`)
	m.does("input", `{"index": `+name+`, "text": "A"}`)
	site.Expect(t, "A")
}

func TestTheDescriptionWaitsForSuggestions(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<input aria-label=City aria-autocomplete=list
		oninput="setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p role=option>Paris'), 250)">`})
	m := visit(t, site, patient, guard.Options{})
	m.does("input", `{"index": <City>, "text": "P"}`)
	if o, err := m.env.Observe(t.Context()); err != nil || !strings.Contains(o.Text, `option "Paris"`) {
		t.Errorf("got %+v, %v", o, err)
	}
}
