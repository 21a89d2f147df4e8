package dom_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"errand/core/dom"
)

var mutations = flag.Int("mutations", 250, "how many mutations to try")

var mutationSeed = flag.Uint64("seed", 1, "the seed of the mutation test")

// A model of a page: records with controls, a form in sections, and a toolbar. Any control can be the target.
type (
	row struct {
		name, code, owner, status, date string
		controls                        []string
	}
	section struct {
		title  string
		fields []string
	}
	model struct {
		rows     []row
		sections []section
		tools    []string
		layout   string
		columns  []int
		// build renames every id and class, and wraps is the chance of a wrapper around any part.
		build int
		wraps float64
		// truth is the target's key: its row, section or "tools", and its name.
		truth [2]string
	}
)

var (
	firstNames = strings.Fields("Ada Bo Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lev Mira Noor Otto Pia")
	lastNames  = strings.Fields("Abara Brandt Costa Dahl Eze Fuchs Gill Haas Imai Jovic Kaur Lund")
	rowActions = []string{"Edit", "Delete", "Remind", "Download", "checkbox", "quantity", "icon-star", "icon-trash"}
	fieldNames = []string{"Street", "City", "Postcode", "Phone", "Email", "Company", "Country"}
	titles     = []string{"Billing address", "Delivery address", "Head office", "Warehouse", "Returns"}
	toolNames  = []string{"Save", "Publish", "Discard", "Export", "Print", "Archive", "Send", "Delete"}
	layouts    = []string{"table", "cards", "list", "grid", "flat"}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func some[T any](r *rand.Rand, from []T, n int) []T {
	from = slices.Clone(from)
	shuffle(r, from)
	return from[:n]
}

func shuffle[T any](r *rand.Rand, all []T) {
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
}

func (m *model) newRow(r *rand.Rand, controls []string) row {
	for {
		fresh := row{
			name: pick(r, firstNames) + " " + pick(r, lastNames), code: fmt.Sprintf("INV-%d", 1000+r.IntN(400)),
			owner: pick(r, firstNames) + " " + pick(r, lastNames), controls: slices.Clone(controls),
		}
		fresh.age(r)
		if !slices.ContainsFunc(m.rows, func(other row) bool { return other.code == fresh.code }) && fresh.code != m.truth[0] {
			return fresh
		}
	}
}

func (w *row) age(r *rand.Rand) {
	w.status = pick(r, []string{"Paid", "Open", "Overdue", "Draft"})
	w.date = pick(r, []string{fmt.Sprintf("%d days ago", 2+r.IntN(20)), fmt.Sprintf("%d March 2031", 1+r.IntN(28)), "yesterday"})
}

func newModel(r *rand.Rand) *model {
	m := &model{layout: pick(r, layouts), columns: []int{0, 1, 2, 3, 4}, tools: some(r, toolNames, 3)}
	if r.IntN(2) == 0 {
		m.columns = []int{1, 0, 3, 2, 4}
	}
	controls := some(r, rowActions, 1+r.IntN(3))
	for range pick(r, []int{2, 3, 5, 8, 40}) {
		m.rows = append(m.rows, m.newRow(r, controls))
	}
	for _, title := range some(r, titles, 1+r.IntN(3)) {
		m.sections = append(m.sections, section{title, some(r, fieldNames, 4)})
	}
	switch n := r.IntN(10); {
	case n < 6:
		m.truth = [2]string{pick(r, m.rows).code, pick(r, controls)}
	case n < 8:
		s := pick(r, m.sections)
		m.truth = [2]string{s.title, pick(r, s.fields)}
	default:
		m.truth = [2]string{"tools", pick(r, m.tools)}
	}
	return m
}

func (m model) clone() *model {
	m.rows, m.sections, m.tools, m.columns = slices.Clone(m.rows), slices.Clone(m.sections), slices.Clone(m.tools), slices.Clone(m.columns)
	for i := range m.rows {
		m.rows[i].controls = slices.Clone(m.rows[i].controls)
	}
	for i := range m.sections {
		m.sections[i].fields = slices.Clone(m.sections[i].fields)
	}
	return &m
}

func (m *model) mutate(r *rand.Rand) {
	target := slices.IndexFunc(m.rows, func(w row) bool { return w.code == m.truth[0] })
	chance := func(p float64) bool { return r.Float64() < p }
	if chance(0.6) && target >= 0 { // Look-alikes: the same name, a longer name, the next number, a mention.
		was := m.rows[target]
		for range 1 + r.IntN(3) {
			alike := m.newRow(r, was.controls)
			switch r.IntN(4) {
			case 0:
				alike.name, alike.owner = was.name, was.owner
			case 1:
				alike.name = was.name + " Jr"
			case 2:
				alike.name, alike.code = was.name, was.code+fmt.Sprint(r.IntN(10))
			case 3:
				alike.owner = was.name
			}
			m.rows = append(m.rows, alike)
		}
	}
	if chance(0.5) {
		m.tools = append(m.tools, m.truth[1]+pick(r, []string{" all", " and close", " as draft", " later"}))
		for i := range m.sections {
			m.sections[i].fields = append(m.sections[i].fields, pick(r, []string{"Confirm ", "Previous ", "Backup "})+strings.ToLower(m.truth[1]))
		}
	}
	if chance(0.3) { // The target goes, alone or with its whole row or section.
		without := func(names []string) []string {
			return slices.DeleteFunc(names, func(name string) bool { return name == m.truth[1] })
		}
		switch whole := chance(0.5); {
		case target >= 0 && whole:
			m.rows = slices.Delete(m.rows, target, target+1)
		case target >= 0:
			m.rows[target].controls = without(m.rows[target].controls)
		case m.truth[0] == "tools":
			m.tools = without(m.tools)
		default:
			i := slices.IndexFunc(m.sections, func(s section) bool { return s.title == m.truth[0] })
			if m.sections[i].fields = without(m.sections[i].fields); whole {
				m.sections = slices.Delete(m.sections, i, i+1)
			}
		}
	}
	if chance(0.7) {
		shuffle(r, m.rows)
		shuffle(r, m.sections)
		shuffle(r, m.tools)
		for i := range m.sections {
			shuffle(r, m.sections[i].fields)
		}
	}
	for i := range m.rows {
		m.rows[i].age(r)
	}
	if chance(0.15) {
		shuffle(r, m.columns)
	}
	if chance(0.15) {
		m.layout = pick(r, layouts)
	}
	m.build, m.wraps = r.IntN(3), pick(r, []float64{0, 0.3, 1})
}

func (m *model) render(r *rand.Rand) string {
	name := func(plain string) string {
		if m.build == 0 {
			return plain
		}
		return fmt.Sprintf("x%x", m.build*7919+len(plain)*31+int(plain[0])*257)
	}
	wrap := func(markup string) string {
		if r.Float64() < m.wraps {
			return `<div class="` + name("wrap") + `" style="display:inline-block">` + markup + `</div>`
		}
		return markup
	}
	ids := 0
	control := func(owner, what string) string {
		ids++ // Ids go by position, so after a shuffle they point at the wrong thing.
		attributes := fmt.Sprintf(`id="%s%d" class="%s"`, name("c"), ids, name("control"))
		if m.truth == [2]string{owner, what} {
			attributes += " data-truth"
		}
		switch icon, isIcon := strings.CutPrefix(what, "icon-"); {
		case isIcon:
			return `<button ` + attributes + `><i class="fa fa-` + icon + `" style="display:block;width:12px;height:12px"></i></button>`
		case what == "checkbox":
			return `<input type=checkbox ` + attributes + `>`
		case what == "quantity":
			return `<input aria-label=Quantity size=3 ` + attributes + `>`
		case owner != "tools" && !strings.HasPrefix(owner, "INV"):
			return `<label>` + what + ` <input ` + attributes + `></label>`
		}
		return `<button ` + attributes + `>` + what + `</button>`
	}
	join := func(owner string, names []string) (markup string) {
		for _, what := range names {
			markup += wrap(control(owner, what)) + " "
		}
		return markup
	}

	headers, rows := "", ""
	for _, column := range m.columns {
		headers += "<th>" + []string{"Customer", "Number", "Owner", "Status", "Updated"}[column]
	}
	for _, w := range m.rows {
		cells := ""
		for _, column := range m.columns {
			text := []string{w.name, w.code, w.owner, w.status, w.date}[column]
			switch {
			case m.layout == "table":
				cells += "<td>" + wrap(text)
			case m.layout == "cards" && column == 0:
				cells += wrap("<h3>" + text + "</h3>")
			case m.layout == "flat":
				cells += "<span>" + text + "</span> "
			default:
				cells += wrap(`<span class="`+name("cell")+`">`+text+"</span>") + " "
			}
		}
		switch controls := join(w.code, w.controls); m.layout {
		case "table":
			rows += "<tr>" + cells + "<td>" + controls
		case "list":
			rows += "<li>" + cells + controls
		case "flat":
			rows += cells + controls + "<br>"
		default:
			rows += `<div class="` + name("row") + `">` + cells + "<div>" + controls + "</div></div>"
		}
	}
	switch m.layout {
	case "table":
		rows = "<table><thead><tr>" + headers + "<th><tbody>" + rows + "</table>"
	case "list":
		rows = "<ul>" + rows + "</ul>"
	}
	form := ""
	for _, s := range m.sections {
		form += wrap("<fieldset><legend>" + s.title + "</legend>" + join(s.title, s.fields) + "</fieldset>")
	}
	return `<h1>Accounts</h1><div role=toolbar>` + join("tools", m.tools) + `</div><h2>Invoices</h2><div>` + rows + "</div><form>" + form + "</form>"
}

func TestMutatedPagesNeverGiveTheWrongElement(t *testing.T) {
	const mutationsEach = 5
	pages := *mutations / mutationsEach
	env := open(t, map[string]string{"/": ""})
	doc := env.Tab().Top()
	var survived, found, wrong int
	for page := range uint64(pages) {
		r := rand.New(rand.NewPCG(*mutationSeed, page))
		original := newModel(r)
		_, target, err := dom.Portray(t.Context(), doc, show(t, doc, original.render(r)))
		if err != nil {
			t.Fatal(err)
		}
		for range mutationsEach {
			mutated := original.clone()
			mutated.mutate(r)
			truth := show(t, doc, mutated.render(r))
			match, err := dom.Find(t.Context(), env.Tab(), dom.Search{Target: target})
			if err != nil && !errors.As(err, new(*dom.Obstacle)) {
				t.Fatal(err)
			}
			if truth != 0 {
				survived++
			}
			story := fmt.Sprintf("page %d, %s to %s, %q as %s %+v", page, original.layout, mutated.layout, original.truth, dom.Describe(target), target.Within)
			switch {
			case err == nil && match.ID == truth:
				found++
			case err == nil:
				wrong++
				t.Errorf("%s: picked %q beside %+v", story, match.Name, match.Rings[0])
			case truth != 0:
				t.Logf("%s: missed, %v", story, err)
			}
		}
	}
	t.Logf("%d mutations: %d wrong; %d of %d surviving targets found", pages*mutationsEach, wrong, found, survived)
	if found*100 < survived*95 {
		t.Errorf("only %d of %d surviving targets were found", found, survived)
	}
}
