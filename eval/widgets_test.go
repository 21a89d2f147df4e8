//go:build miniwob

package main

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// search opens each tab or section in turn until it shows the task's link.
func (p *player) search() {
	for _, tab := range p.all("tab") {
		if p.has(p.quoted()[0]) {
			break
		}
		p.click(tab)
		p.look()
	}
	p.press(p.quoted()[0])
}

// pickDate works a calendar that opens on a click.
func (p *player) pickDate(field line, date string) {
	wanted, _ := time.Parse("01/02/2006", date)
	p.click(field)
	for {
		p.until(func() bool { return p.has("15") })
		shown, err := time.Parse("January 2006", p.matching(`^[A-Z][a-z]+ \d{4}$`)[0].name)
		switch {
		case err != nil:
			panic(err)
		case shown.After(wanted):
			p.press("Prev")
		case shown.Month() != wanted.Month():
			p.press("Next")
		default:
			p.press(strconv.Itoa(wanted.Day()))
			return
		}
	}
}

// suggest types into a field, and takes the first suggestion that passes a test.
func (p *player) suggest(field line, text string, test func(string) bool) {
	offered := func() []line { return p.where(func(l line) bool { return l.kind == "clickable" && test(l.name) }) }
	// A list that is redrawn under the press loses the click, so the field has the last word.
	for chosen := text + "?"; !slices.ContainsFunc(p.all("textbox"), func(l line) bool { return l.value == chosen }); p.look() {
		p.input(field, text)
		p.until(func() bool { return len(offered()) > 0 })
		chosen = offered()[0].name
		p.click(offered()[0])
	}
}

// slide moves the nth slider, whose value the page writes below it, by its keys.
func (p *player) slide(n, to int) {
	slider := func() line {
		return p.where(func(l line) bool { return l.number > 0 && strings.Contains(l.name, "slider") })[n]
	}
	p.click(slider())
	p.look()
	if by := to - number(p.lines[slider().at+1].name); by != 0 {
		p.keys(strings.Repeat("ArrowRight ", max(by, 0)) + strings.Repeat("ArrowLeft ", max(-by, 0)))
		p.look()
	}
}

var widgets = map[string]policy{
	"click-tab": func(p *player) { p.press(p.asks(`(Tab #\d)`)[0]) },
	"click-tab-2 click-tab-2-easy click-tab-2-medium click-tab-2-hard click-collapsible-2 click-collapsible-2-nodelay": (*player).search,
	"click-collapsible click-collapsible-nodelay": func(p *player) { p.click(p.all("tab")[0]); p.look(); p.submit() },
	"click-menu": func(p *player) {
		path := strings.Split(p.asks(`Select (.*)`)[0], ">")
		for i, name := range path[:len(path)-1] {
			p.hover(p.named(name))
			p.until(func() bool { return p.has(path[i+1]) })
		}
		p.press(last(path))
	},
	"navigate-tree": func(p *player) {
		for opened := map[int]bool{}; !p.has(p.quoted()[0]); p.look() {
			// A folder has a wordless box beside its name, which opens it.
			closed := p.where(func(l line) bool {
				return l.kind == "clickable" && strings.Contains(l.name, "expand") && !opened[l.number]
			})[0]
			opened[closed.number] = true
			p.click(closed)
		}
		p.press(p.quoted()[0])
	},
	"choose-date choose-date-easy choose-date-medium choose-date-nodelay": func(p *player) {
		p.pickDate(p.box(), p.asks(`Select (\S+)`)[0])
		p.until(func() bool { return !p.has("15") })
		p.submit()
	},
	"use-autocomplete use-autocomplete-nodelay": func(p *player) {
		start, end := p.quoted()[0], strings.Join(p.quoted()[1:], "")
		p.suggest(p.box(), start, func(item string) bool { return strings.HasPrefix(item, start) && strings.HasSuffix(item, end) })
		p.submit()
	},
	"use-slider": func(p *player) { p.slide(0, number(p.task)); p.submit() },
	"use-slider-2": func(p *player) {
		for i, value := range p.asks(`\[(\d+),(\d+),(\d+)\]`) {
			p.slide(i, number(value))
		}
		p.submit()
	},
	"form-sequence": func(p *player) {
		p.slide(0, number(p.task))
		p.click(p.all("checkbox")[number(p.asks(`the (\d).. checkbox`)[0])-1])
		p.submit()
	},
	"form-sequence-3": func(p *player) {
		p.click(p.all("clickable")[0])
		p.look()
		p.press(p.asks(`Choose (.*) from`)[0])
		p.look()
		p.press(p.quoted()[0])
	},
	"drag-items": func(p *player) {
		items, item := p.all("clickable"), p.named(p.asks(`Drag (\S+)`)[0])
		to := number(p.task) - 1
		switch from := slices.Index(items, item); {
		case p.says("top"):
			to = 0
		case p.says("bottom"):
			to = len(items) - 1
		case p.says(" up "):
			to = from - 1
		case p.says(" down "):
			to = from + 1
		}
		p.drag(item, items[to])
	},
	"drag-items-grid": func(p *player) {
		asked := p.asks(`Drag (\S+) (?:to the )?(.*)\.`)
		items, item := p.all("clickable"), p.named(asked[0])
		to := slices.Index([]string{"top left", "top center", "top right", "center left", "center", "center right", "bottom left", "bottom center", "bottom right"}, asked[1])
		if to < 0 {
			to = slices.Index(items, item) + map[string]int{"up by one": -3, "down by one": 3, "left by one": -1, "right by one": 1}[asked[1]]
		}
		p.drag(item, items[to])
	},
	"drag-sort-numbers": func(p *player) {
		for place := range p.all("clickable") {
			rest := p.all("clickable")[place:]
			if least := best(rest, false, func(l line) int { return number(l.name) }); least != rest[0] {
				p.drag(least, rest[0])
				p.look()
			}
		}
		p.submit()
	},
	"drag-box": func(p *player) { p.drag(p.named("s"), p.named("L")); p.submit() },
}
