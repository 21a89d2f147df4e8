package actions_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
	"errand/internal/sitetest"
)

const marker = "tr0ub4dor_and*3"

// reader stands in for the model that reads: it answers with the text that it was given, unless told what to say.
type reader struct {
	room   int
	answer string
	asked  []actions.Extraction
}

func (r *reader) Room() int     { return r.room }
func (r *reader) Capacity() int { return r.room }

func (r *reader) Extract(_ context.Context, request actions.Extraction) (string, error) {
	if r.asked = append(r.asked, request); r.answer != "" {
		return r.answer, nil
	}
	return request.Text, nil
}

func (r *reader) SearchTerms(_ context.Context, goal, _ string) ([]string, error) {
	return strings.Split(goal, ","), nil
}

// equipped is a model with a workspace and a reader, on a site that its task names.
type equipped struct {
	model
	reader *reader
	dir    string
}

func equip(t *testing.T, site *sitetest.Site, limits guard.Options, equipment actions.Equipment) equipped {
	t.Helper()
	m := equipped{model{t, sitetest.Open(t, patient, limits)}, &reader{room: 200_000}, filepath.Join(t.TempDir(), "workspace")}
	equipment.Workspace, equipment.Reader = m.dir, m.reader
	if err := m.env.Equip(equipment); err != nil {
		t.Fatal(err)
	}
	m.env.Guard().Name(site.URL)
	m.does("navigate", `{"url": "`+site.URL+`"}`)
	return m
}

func (m model) reads(action, params string, want ...string) actions.Result {
	m.Helper()
	result := m.does(action, params)
	for _, text := range want {
		absent, negated := strings.CutPrefix(text, "not ")
		if got := result.Note + "\n" + result.Content; strings.Contains(got, absent) == negated {
			m.Errorf("%s %s: want %q in\n%s", action, params, text, got)
		}
	}
	return result
}

func (m model) fails(action, params, want string) {
	m.Helper()
	if _, err := m.tries(action, params); err == nil || !strings.Contains(err.Error(), want) {
		m.Errorf("%s %s: got %v, want an error with %q", action, params, err, want)
	}
}

func (m model) saves(want ...string) *script.Automation {
	m.Helper()
	a := m.env.Automation("Test")
	var got []string
	for _, step := range a.Steps {
		got = append(got, step.Action)
	}
	if err := actions.Check(a); err != nil || !slices.Equal(got, want) {
		m.Fatalf("the automation has %q (%v), want %q", got, err, want)
	}
	return a
}

func TestReadingReachesTheWholePage(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{
		"/": `<h2>Stock</h2><p>Was <s>9</s>, <a href=/offer>see the offer</a> <img alt=Logo src=/logo.png><p hidden>Draft</p>
			<table><tr><th>Item<th>Size<th>Left<tr><td rowspan=2>Bolt<td>M4<td>a|b<tr><td>M5<td>7<tr><td colspan=2>Total<td>12</table>
			<ol start=3><li>Third<ul><li>Inner</ul></ol><details><summary>More</summary>Folded</details>
			<form><label>Town <input id=town name=attributes></label></form><label><input type=checkbox checked> Gift</label>
			<label>Size <select><option>S<option selected>L<option disabled>XL</select></label>
			<div role=combobox aria-label=Colour aria-controls=colours tabindex=0>None</div><ul id=colours hidden><li role=option>Red</ul>
			<x-box><b>slotted</b></x-box><div style="height:4000px"></div><iframe src="OTHER/frame"></iframe>
			<script>town.value = 'Oslo'; document.title = 'Half \ud83d'; customElements.define('x-box', class extends HTMLElement {
				constructor() { super(); this.attachShadow({mode: 'closed'}).innerHTML = '<p class=deep>Closed and <slot></slot></p>' } })</script>`,
		"/frame": `<p class=deep>Far <i>below</i> here</p><button>Deep</button>`,
	})
	m := equip(t, site, guard.Options{}, actions.Equipment{})
	sitetest.Until(t, "the frame", func() bool {
		return strings.Contains(m.does("search_page", `{"pattern": "far below"}`).Note, "Matches: 1")
	})
	m.reads("extract", `{"query": "all"}`, "## Stock\nWas ~~9~~, see the offer (picture: Logo)\n",
		"| Item | Size | Left |\n|---|---|---|\n| Bolt | M4 | a\\|b |\n| | M5 | 7 |\n| Total | | 12 |\n3. Third\n  - Inner\nMore\nTown Oslo\n[x] Gift\nSize L\n",
		"Closed and slotted\nFar below here", "not Draft", "not Folded", "not /offer")
	m.reads("extract_content", `{"goal": "all", "should_strip_link_urls": false, "extract_images": true}`,
		"[see the offer]("+site.URL+"/offer)", "![Logo]("+site.URL+"/logo.png)")
	m.reads("search_page", `{"pattern": "total 12", "context_chars": 0}`, "Matches: 1.", "1. Total | | 12")
	m.reads("search_page", `{"pattern": "M\\d", "regex": true, "case_sensitive": true, "css_scope": "table, td", "max_results": 1}`, "Matches: 2. The first 1 ")
	m.reads("search_page", `{"pattern": "stock", "case_sensitive": true}`, "Matches: 0.")
	m.reads("find_elements", `{"selector": ".deep, a, p[hidden]", "attributes": ["href"]}`,
		"Elements: 4.", `a "see the offer" href="`+site.URL+`/offer"`, `p (hidden) "Draft"`, `"Closed and slotted"`, `"Far below here"`)
	m.fails("find_elements", `{"selector": "a["}`, "not a CSS selector")
	m.reads("dropdown_options", `{"index": <Size>}`, "- S\n- L (selected)\n- XL (disabled)")
	m.reads("get_dropdown_options", `{"index": <Colour>}`, "- Red")
	m.fails("find_text", `{"text": "Draft"}`, "does not say")
	m.does("find_text", `{"text": "far below HERE"}`)
	m.number("Deep")
	m.saves("navigate")
}

func TestReadingIsNoOracle(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{
		"/": `<p>Key: <b>` + marker[:5] + `</b><a href="/use?key=` + marker + `">` + marker[5:] + `</a></p>
			<input type=password value=opensesame data-copy=opensesame><input type=HIDDEN value=opensesame><input autocomplete=cc-number value=opensesame>
			<iframe src="OTHER/mail"></iframe>`,
		"/mail": `<p>Private letter</p>`,
	})
	m := equip(t, site, guard.Options{SignedIn: true}, actions.Equipment{})
	m.env.Guard().AddSecret(guard.Secret{Name: "key", Value: marker, Site: site.URL})
	sitetest.Until(t, "the frame", func() bool { return strings.Contains(m.does("extract", `{"query": "all"}`).Content, "is left out") })
	m.reads("extract", `{"query": "all", "extract_links": true}`, "Key: <secret>key</secret>", "not "+marker[:5], "not "+marker[5:], "not opensesame", "not letter")
	m.reads("search_page", `{"pattern": "tr0u|4dor|opens|letter", "regex": true}`, "Matches: 0.")
	m.reads("find_elements", `{"selector": "[href*=tr0u], [value^=o], [data-copy], [type=hidden i], :contains(tr0u), :contains(letter)"}`, "Elements: 0.")
	m.reads("find_elements", `{"selector": "input", "attributes": ["value", "data-copy"]}`, "Elements: 2.", "not opensesame")
	m.fails("find_text", `{"text": "Key: tr0u"}`, "does not say")
	m.fails("find_text", `{"text": "Private letter"}`, "does not say")
	m.fails("save_as_pdf", `{}`, "secret")

	_ = m.env.Equip(actions.Equipment{Attributes: []string{"HREF", "value", "data-copy", "autocomplete"}})
	if o, err := m.env.Observe(t.Context()); err != nil || strings.Contains(o.Text, "opensesame") ||
		!strings.Contains(o.Text, `/use?key=<secret>key</secret>"`) || !strings.Contains(o.Text, `autocomplete="cc-number"`) {
		t.Errorf("with attributes, the page is described as %v (%v)", o, err)
	}
}

func TestALongPageIsReadInParts(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := range 400 {
		fmt.Fprintf(&rows, "<tr><td>Строка %d<td>%s", i, map[bool]string{true: "refund due", false: "paid in full"}[i == 333])
	}
	m := equip(t, sitetest.New(t, map[string]string{"/": "<table><tr><th>Row<th>State" + rows.String()}), guard.Options{}, actions.Equipment{})
	m.reader.room = 5000
	var all string
	for from := "0"; from != ""; {
		result := m.reads("extract", `{"query": "rows", "already_collected": ["a"], "start_from_char": `+from+`}`, "| Row | State |\n|---|---|\n| Строка")
		if all, from = all+result.Content+"\n", ""; len([]rune(result.Content)) > m.reader.room {
			t.Errorf("a part has %d characters", len([]rune(result.Content)))
		}
		if next := regexp.MustCompile(`start_from_char (\d+)`).FindStringSubmatch(result.Note); next != nil {
			from = next[1]
		}
	}
	if got := len(regexp.MustCompile(`(?m)^\| Строка \d+ \| .+ \|$`).FindAllString(all, -1)); got != 400 || m.reader.asked[0].Collected[0] != "a" {
		t.Errorf("the parts hold %d whole rows", got)
	}
	if kept, _ := os.ReadFile(filepath.Join(m.dir, "extracted_content_1.md")); string(kept) != m.reader.asked[1].Text {
		t.Errorf("the second answer was kept as %q", kept)
	}
	m.fails("extract", `{"query": "rows", "start_from_char": 999999}`, "has only")
	m.reads("read_long_content", `{"goal": "refund,overdue"}`, "Строка 0 ", "Строка 333 | refund due", "not Строка 200 ")

	const typed = `{"query": "rows", "output_schema": {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}}`
	m.reader.answer = `{"n": "many"}`
	m.fails("extract", typed, "does not fit the schema")
	m.reader.answer = `{"n": 400}`
	m.reads("extract", typed, m.reader.answer)
}

func TestSearchOpensAnEngine(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": "Start"})
	site.Handle("/find", func(w http.ResponseWriter, r *http.Request) {
		site.Note(r.FormValue("q"))
		site.Write(w, "Results")
	})
	actions.UseEngine(t, "google", site.URL+"/find?q=")
	m := equip(t, site, guard.Options{}, actions.Equipment{})
	if !m.does("search_google", `{"query": "nuts & bolts #4"}`).EndsBatch {
		t.Error("a search did not end the batch")
	}
	site.Expect(t, "nuts & bolts #4")
	m.replays(map[string]string{"search_for": "washers"})
	site.Expect(t, "washers")
}

func TestAPointIsClickedAsItsElement(t *testing.T) {
	t.Parallel()
	const at = `style="position:fixed;border:0;width:200px;height:100px;`
	site := sitetest.New(t, map[string]string{
		"/": `<canvas aria-label=Map ` + at + `left:0;top:0" onclick="tell([event.offsetX, event.offsetY].map((n) => Math.round(n / 10)))"></canvas>
			<iframe title=Panel src="OTHER/panel" ` + at + `left:300px;top:200px"></iframe>`,
		"/panel": `<button ` + at + `left:0;top:50px" onclick="tell('deleted')"><b>Delete</b></button>`,
	})
	var asked []guard.Kind
	agree := func(_ context.Context, q guard.Question) guard.Answer {
		asked = append(asked, q.Kind)
		return guard.Answer{Choice: guard.Once}
	}
	m := equip(t, site, guard.Options{Ask: agree}, actions.Equipment{Coordinates: true, PictureScale: func() (x, y float64) { return 2, 2 }})
	m.number("Delete")
	m.does("click", `{"coordinate_x": 75, "coordinate_y": 10}`)
	if result := m.does("click", `{"coordinate_x": 200, "coordinate_y": 140}`); result.Label != "Click “Delete”" || !slices.Contains(asked, guard.Delete) {
		t.Errorf("%s asked about %q", result.Label, asked)
	}
	m.fails("click", `{"coordinate_x": 9000, "coordinate_y": 10}`, "nothing at")
	site.Expect(t, "15,2", "deleted")
	m.replays(nil)
	site.Expect(t, "15,2", "deleted")
}

func TestScriptsNeedASwitchAndAYes(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<h1>Hello</h1><input type=password><script>var own = {n: 7}</script>`})
	var shown []string
	refused := guard.Script
	ask := func(_ context.Context, q guard.Question) guard.Answer {
		if q.Kind == guard.Script {
			shown = append(shown, strings.Join(q.Details, "\n"))
		}
		return guard.Answer{Choice: map[bool]guard.Choice{true: guard.No, false: guard.Always}[q.Kind == refused]}
	}
	equip(t, site, guard.Options{ApproveAll: true}, actions.Equipment{}).fails("evaluate", `{"code": "tell('off')"}`, "switched off")
	m := equip(t, site, guard.Options{Ask: ask}, actions.Equipment{Scripts: true})
	m.fails("evaluate", `{"code": "tell('unasked')"}`, "not approved")
	refused = guard.Change
	m.fails("evaluate", `{"code": "tell('held')"}`, "")
	site.Expect(t)
	m.reads("evaluate", `{"code": "const it = [own, $('h1'), await 2]; it"}`, `[{"n":7},"<h1>Hello</h1>",2]`)
	m.reads("evaluate", `{"code": "async () => own.n * 6"}`, "42")
	m.fails("evaluate", `{"code": "missing()"}`, "missing is not defined")
	if result := m.does("evaluate", `{"code": "'я'.repeat(50000)"}`); len([]rune(result.Content)) != 20_001 || !result.EndsBatch {
		t.Errorf("a long value has %d characters", len([]rune(result.Content)))
	}
	if len(shown) != 6 || shown[0] != "tell('unasked')" {
		t.Errorf("the person was shown %q", shown)
	}
	m.does("evaluate", `{"code": "$('input').value = 'typed'"}`)
	m.fails("evaluate", `{"code": "[...$('input').value].reverse()"}`, "holds a password")

	a, err := replay.Load(strings.NewReader(`[{"go_to_url": {"url": "`+site.URL+`"}}, {"evaluate": {"code": "tell('replayed')"}}]`), "It")
	if err != nil {
		t.Fatal(err)
	}
	env := sitetest.Open(t, patient, guard.Options{Ask: ask})
	if report, err := replay.Run(t.Context(), env, a, replay.Options{}); !problem.Is(err, problem.BadInput) || len(report.Steps) > 0 {
		t.Errorf("with scripts off, a replay did %v and gave %v", report.Steps, err)
	}
	_ = env.Equip(actions.Equipment{Scripts: true})
	if _, err := replay.Run(t.Context(), env, a, replay.Options{}); err != nil || shown[len(shown)-1] != "tell('replayed')" {
		t.Errorf("with scripts on, a replay showed %q and gave %v", shown, err)
	}
	site.Expect(t, "replayed")
}

func TestAScriptThatHangsIsEnded(t *testing.T) {
	t.Parallel()
	env := sitetest.Open(t, patient, guard.Options{ApproveAll: true})
	_ = env.Equip(actions.Equipment{Scripts: true})
	m := model{t, env}
	site := sitetest.New(t, map[string]string{"/": `<button>Alive</button>`})
	m.does("navigate", `{"url": "`+site.URL+`"}`)
	ctx, stop := context.WithCancel(t.Context())
	site.Handle("/began", func(http.ResponseWriter, *http.Request) { stop() })
	step, _ := actions.FromModel("evaluate", []byte(`{"code": "fetch('/began'); for (;;);"}`))
	if _, err := env.Do(ctx, step); err == nil {
		t.Error("it finished")
	}
	m.number("Alive")
}

func TestWhatAReplayCannotDoIsRefusedOnLoading(t *testing.T) {
	for step, want := range map[string]string{
		`{"extract": {"query": "prices"}}`:                       "needs a model",
		`{"find_elements": {"selector": "a"}}`:                   "only informs a model",
		`{"screenshot": {}}`:                                     "only informs a model",
		`{"append_file": {"file_name": "a.md", "content": "x"}}`: "same text every time",
		`{"click": {"coordinate_x": 1, "coordinate_y": 2}}`:      "means nothing on another day",
		`{"drag_drop": {}}`:                                      `"drag_drop" has been retired`,
	} {
		if _, err := replay.Load(strings.NewReader("["+step+"]"), "It"); !problem.Is(err, problem.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", step, err, want)
		}
	}
}
