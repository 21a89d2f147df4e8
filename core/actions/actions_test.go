package actions_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/replay"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

const patient = 20 * time.Second

// model acts as one would: by the numbers in the page's description.
type model struct {
	*testing.T
	env *actions.Env
}

func visit(t *testing.T, site *sitetest.Site, timeout time.Duration, limits guard.Options) model {
	t.Helper()
	m := model{t, sitetest.Open(t, timeout, limits)}
	m.does("navigate", `{"url": "`+site.URL+`"}`)
	return m
}

func (m model) number(name string) (number string) {
	m.Helper()
	sitetest.Until(m, name+" to be described", func() bool {
		o, err := m.env.Observe(m.Context())
		if err != nil {
			m.Fatal(err, errors.Unwrap(err))
		}
		if found := regexp.MustCompile(`\[(\d+)\] \w+ "` + name + `"`).FindStringSubmatch(o.Text); found != nil {
			number = found[1]
		}
		return number != ""
	})
	return number
}

// tries does an action, in whose parameters <Name> stands for that element's number.
func (m model) tries(action, params string) (actions.Result, error) {
	m.Helper()
	params = regexp.MustCompile(`<[A-Z][\w ]*>`).ReplaceAllStringFunc(params, func(name string) string { return m.number(name[1 : len(name)-1]) })
	step, err := actions.FromModel(action, []byte(params))
	if err != nil {
		m.Fatal(err)
	}
	return m.env.Do(m.Context(), step)
}

func (m model) does(action, params string) actions.Result {
	m.Helper()
	result, err := m.tries(action, params)
	if err != nil {
		m.Fatalf("%s: %v (%v)", result.Label, err, errors.Unwrap(err))
	}
	return result
}

func (m model) replays(values map[string]string) {
	m.Helper()
	a := m.env.Automation("Test")
	if err := actions.Check(a); err != nil {
		m.Fatal(err)
	}
	if _, err := replay.Run(m.Context(), sitetest.Open(m, patient, guard.Options{}), a, replay.Options{Values: values}); err != nil {
		file, _ := a.Encode()
		m.Fatalf("%v\n%s", err, file)
	}
}

func TestEveryActionOfAModelReplays(t *testing.T) {
	site := sitetest.New(t, map[string]string{
		"/": `<h1>Home</h1><a href=/other>Other</a><a href=/help target=_blank>Help</a>
			<iframe title=Form src="OTHER/form" height=200></iframe><div style="height:2500px"></div><button onclick="tell('bottom')">Bottom</button>`,
		"/other": `<h1>Other</h1>`,
		"/help":  `<h1>Help</h1><button onclick="tell('help')">Useful</button>`,
		"/form": `<label>Name <input value=Dr></label><label><input type=checkbox> Gift</label><label>Size <select><option>S<option>L</select></label>
			<div role=combobox aria-label=Colour tabindex=0 onclick="$('ul').hidden = false">None</div>
			<ul hidden><li role=option onclick="$('[role=combobox]').textContent = 'Red'; $('ul').hidden = true">Red</ul>
			<script>$('input').onkeydown = (e) => { if (e.key === 'Enter') tell([e.target.value, $('[type=checkbox]').checked, $('select').value, $('div').textContent].join()) }</script>`,
	})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	if !m.does("click", `{"index": <Other>}`).Moved {
		t.Error("a link did not move the page")
	}
	m.does("go_back", `{}`)
	m.does("click", `{"index": <Help>}`)
	m.does("click", `{"index": <Useful>}`)
	m.does("switch", `{"tab_id": "1"}`)
	m.does("close", `{"tab_id": "2"}`)
	m.does("click", `{"index": <Gift>}`)
	m.does("select_dropdown", `{"index": <Size>, "text": "L"}`)
	m.does("select_dropdown", `{"index": <Colour>, "text": "Red"}`)
	if _, err := m.tries("click", `{"index": 999}`); !problem.Is(err, actions.CodeNotFound) {
		t.Errorf("an unknown number gave %v", err)
	}
	m.does("input", `{"index": <Name>, "text": " {{Ada}}", "clear": false}`)
	m.does("send_keys", `{"keys": "Enter"}`)
	m.does("wait", `{"seconds": 0.05}`)
	m.does("scroll", `{"pages": 3}`)
	m.does("click", `{"index": <Bottom>}`)
	if result := m.does("done", `{"text": "Fine"}`); !result.Done || !result.Success || result.Answer != "Fine" {
		t.Errorf("done gave %+v", result)
	}
	site.Expect(t, "help", "Dr {{Ada}},true,L,Red", "bottom")
	m.replays(map[string]string{"name": " Bo"})
	site.Expect(t, "help", "Dr Bo,true,L,Red", "bottom")
}

func TestAPagesQuestionGoesToThePerson(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<button onclick="confirm('Erase it?') && tell('erased')">Erase</button>
		<button onclick="const name = prompt('New name'); if (name) tell(name)">Rename</button>`})
	if _, err := visit(t, site, patient, guard.Options{}).tries("click", `{"index": <Erase>}`); !problem.Is(err, guard.CodeRefused) {
		t.Errorf("with nobody to ask, got %v", err)
	}
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	m.does("click", `{"index": <Erase>}`)
	if _, err := m.tries("click", `{"index": <Rename>}`); err == nil || !strings.Contains(err.Error(), "New name") {
		t.Errorf("a prompt with no answer gave %v", err)
	}
	m.does("click", `{"index": <Rename>, "answer": "Apollo"}`)
	site.Expect(t, "erased", "Apollo")
	m.replays(map[string]string{"new_name": "Zeus"})
	site.Expect(t, "erased", "Zeus")
}

func TestAFormSentTooEarlyIsLeftOut(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<form method=post action=/send><label>Name <input name=n required></label>
		<label>Password <input name=p type=password></label><button>Send</button></form>`})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	if _, err := m.tries("click", `{"index": <Send>}`); err == nil || !strings.Contains(err.Error(), "Name") {
		t.Errorf("an incomplete form gave %v", err)
	}
	m.does("input", `{"index": <Name>, "text": "Ada"}`)
	if result := m.does("input", `{"index": <Password>, "text": "plum-77"}`); strings.Contains(fmt.Sprint(result), "plum") {
		t.Errorf("the password shows in %+v", result)
	}
	m.does("click", `{"index": <Send>}`)
	site.Expect(t, "n=Ada&p=plum-77")
	if file, _ := m.env.Automation("").Encode(); strings.Contains(string(file), "plum") || strings.Count(string(file), `"click"`) != 1 {
		t.Errorf("the automation is %s", file)
	}
	m.replays(map[string]string{"password": "pear-78"})
	site.Expect(t, "n=Ada&p=pear-78")
}

func TestANumberDoesNotFollowItsElementToAnotherRow(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<div><b>Ivy</b> <button onclick="tell($('b').textContent)">Remove</button></div>
		<p><a href=# onclick="$('b').textContent = 'Sam'; return false">Sort</a>`})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	remove, sort := m.number("Remove"), m.number("Sort")
	m.does("click", `{"index": `+sort+`}`)
	if _, err := m.tries("click", `{"index": `+remove+`}`); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("got %v", err)
	}
	site.Expect(t)
}

func TestAPageOrServerThatNeverAnswersEndsTheStep(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<button onclick="for (;;);">Spin</button><button onclick="tell('x')">Ask</button>`})
	asked := make(chan bool, 2)
	site.Handle("/tell", func(_ http.ResponseWriter, r *http.Request) {
		asked <- true
		<-t.Context().Done()
	})
	m := visit(t, site, patient, guard.Options{ApproveAll: true})
	step, _ := actions.FromModel("click", []byte(`{"index": `+m.number("Ask")+`}`))
	ctx, stop := context.WithCancel(t.Context())
	go func() { <-asked; stop() }()
	if _, err := m.env.Do(ctx, step); !errors.Is(err, context.Canceled) {
		t.Errorf("Stop gave %v", err)
	}
	for name, want := range map[string]string{"Ask": "did not answer", "Spin": "stopped responding"} {
		m := visit(t, site, 1500*time.Millisecond, guard.Options{ApproveAll: true})
		if _, err := m.tries("click", `{"index": <`+name+`>}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
		m.env.Close(false)
	}
}
