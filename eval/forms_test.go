//go:build miniwob

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var clicking = map[string]policy{
	"click-test":                       func(p *player) { p.click(p.all("button")[0]) },
	"click-test-2 click-test-transfer": func(p *player) { p.press(p.asks(`button (\w+)`)[0]) },
	"click-button unicode-test":        func(p *player) { p.press(p.quoted()[0]) },
	"click-link":                       func(p *player) { p.press(p.quoted()[0]) },
	"click-button-sequence":            func(p *player) { p.press("ONE"); p.press("TWO") },
	"click-dialog":                     func(p *player) { p.press("Close") },
	"click-dialog-2":                   func(p *player) { p.press(strings.Replace(p.quoted()[0], "x", "Close", 1)) },
	"click-option":                     func(p *player) { p.press(p.asks(`Select (\S+)`)[0]); p.submit() },
	"focus-text":                       func(p *player) { p.click(p.box()) },
	"focus-text-2":                     func(p *player) { p.click(p.all("textbox")[number(p.task)-1]) },
	"click-checkboxes click-checkboxes-large click-checkboxes-transfer": func(p *player) {
		wanted := strings.Split(p.asks(`Select (.*) and click`)[0], ", ")
		p.click(p.where(func(l line) bool { return l.kind == "checkbox" && slices.Contains(wanted, l.name) })...)
		p.submit()
	},
	"click-color": func(p *player) {
		colour := p.asks(`the (\w+) colored`)[0]
		p.click(last(p.where(func(l line) bool { return l.rest == colour })))
	},
	"click-shades": func(p *player) {
		colour := p.asks(`shades of (\w+)`)[0]
		p.click(p.where(func(l line) bool { return l.is(colour) })...)
		p.submit()
	},
	"click-widget": func(p *player) {
		kind := p.quoted()[0]
		p.click(p.where(func(l line) bool {
			return l.kind == kind || l.kind == "textbox" && l.is("multiline") == (kind == "textarea") && strings.HasPrefix(kind, "text")
		})[0])
	},
	"odd-or-even": func(p *player) {
		for _, l := range p.matching(`^-?\d+$`) {
			if number(l.name)%2 == 0 {
				p.click(p.lines[l.at+1])
			} else {
				p.click(p.lines[l.at-1])
			}
		}
		p.submit()
	},
	"generate-number": func(p *player) {
		for {
			p.press("Generate")
			p.look()
			n, limit := number(p.matching(`^\d+$`)[0].name), number(p.task)
			if (!p.says("less") || n < limit) && (!p.says("greater") || n > limit) && (!p.says("odd") || n%2 == 1) && (!p.says("even") || n%2 == 0) {
				p.submit()
				return
			}
		}
	},
}

// enter types into the page's last field, and submits.
func (p *player) enter(text string) {
	p.input(last(p.all("textbox")), text)
	p.submit()
}

func (p *player) reformat(pattern, from, to string) string {
	when, err := time.Parse(from, p.asks(pattern)[0])
	if err != nil {
		panic(err)
	}
	return when.Format(to)
}

// cell returns what stands beside a label in a table.
func (p *player) cell(label string) string {
	return strings.TrimPrefix(p.matching(`^` + regexp.QuoteMeta(label) + ` \| `)[0].name, label+" | ")
}

func calculate(a int, operator string, b int) int {
	return map[string]int{"+": a + b, "-": a - b, "x": a * b}[operator]
}

var forms = map[string]policy{
	"enter-text enter-text-dynamic": func(p *player) { p.enter(p.quoted()[0]) },
	"enter-text-2": func(p *player) {
		if p.says("lower case") {
			p.enter(strings.ToLower(p.quoted()[0]))
		} else {
			p.enter(strings.ToUpper(p.quoted()[0]))
		}
	},
	"enter-date": func(p *player) { p.enter(p.reformat(`Enter (\S+)`, "01/02/2006", time.DateOnly)) },
	"enter-time": func(p *player) { p.enter(p.reformat(`Enter (\S+ .M)`, "3:04 PM", "15:04")) },
	"enter-password": func(p *player) {
		p.input(p.named("Password"), p.quoted()[0])
		p.enter(p.quoted()[0])
	},
	"login-user": func(p *player) {
		p.input(p.named("Username"), p.quoted()[0])
		p.input(p.named("Password"), p.quoted()[1])
		p.press("Login")
	},
	"choose-list": func(p *player) { p.choose(p.all("select")[0], p.asks(`Select (.*) from the`)[0]); p.submit() },
	"click-scroll-list": func(p *player) {
		p.choose(p.all("select")[0], strings.ReplaceAll(p.asks(`Select (.*) from the`)[0], ", ", " | "))
		p.submit()
	},
	"copy-paste copy-paste-2": func(p *player) {
		areas := p.where(func(l line) bool { return l.is("multiline") })
		p.input(p.where(func(l line) bool { return l.kind == "textbox" && !l.is("multiline") })[0], areas[max(number(p.task), 1)-1].value)
		p.submit()
	},
	"scroll-text":   func(p *player) { p.enter(strings.Trim(last(strings.Fields(p.box().value)), ".")) },
	"scroll-text-2": func(p *player) { p.scroll(p.box(), p.says("bottom")); p.submit() },
	"sign-agreement": func(p *player) {
		if !p.says("Scroll") {
			p.press("Cancel")
			return
		}
		for p.box().is("more-below") {
			p.scroll(p.box(), true)
			p.look()
		}
		p.input(p.named("Name"), p.quoted()[0])
		p.press(p.quoted()[1])
	},
	"find-word": func(p *player) {
		words := strings.Fields(p.lines[p.box().at-1].name)
		word := last(words)
		if !p.says("last") {
			word = words[number(p.task)-1]
		}
		p.enter(strings.Trim(word, ".,"))
	},
	"text-transform": func(p *player) {
		text := ""
		for _, l := range p.matching(`^\w$`) {
			text += l.name
		}
		p.enter(text)
	},
	"read-table": func(p *player) { p.enter(p.cell(p.asks(`value of (.*) into`)[0])) },
	"read-table-2": func(p *player) {
		for _, l := range p.all("textbox") {
			p.input(l, p.cell(strings.TrimSuffix(l.name, ":")))
		}
		p.submit()
	},
	"simple-arithmetic": func(p *player) {
		sum := strings.Fields(p.box().name)
		p.enter(strconv.Itoa(calculate(number(sum[0]), sum[1], number(sum[2]))))
	},
	"simple-algebra": func(p *player) {
		equation := p.matching(`= -?\d`)[0].name
		for x := -200; x <= 200; x++ {
			if f := strings.Fields(strings.Replace(equation, "x", strconv.Itoa(x), 1)); calculate(number(f[0]), f[1], number(f[2])) == number(f[4]) {
				p.enter(strconv.Itoa(x))
			}
		}
	},
	"guess-number": func(p *player) {
		for low, high := 0, 9; ; {
			guess := (low + high) / 2
			p.enter(strconv.Itoa(guess))
			if p.look(); len(p.matching(`higher`)) > 0 {
				low = guess + 1
			} else {
				high = guess - 1
			}
		}
	},
	"multi-orderings": func(p *player) {
		asked := p.asks(`for (.*) movies directed by (.*) from year (\d+)`)
		for i, label := range []string{"Genre", "Director", "Year"} {
			p.input(p.named(label), asked[i])
		}
		p.press("Submit")
	},
	"multi-layouts": func(p *player) {
		asked := p.asks(`for (.*) movies directed by (.*) from year (\d+)`)
		// In one layout each label stands below its field.
		below := p.lines[last(p.all("textbox")).at+1].number == 0
		for _, field := range p.all("textbox") {
			label := field.name
			if below {
				label = p.lines[field.at+1].name
			}
			p.input(field, asked[slices.IndexFunc([]string{"Genre", "Director", ""}, func(word string) bool { return strings.Contains(label, word) })])
		}
		p.click(last(p.where(func(l line) bool { return l.number > 0 })))
	},
	"login-user-popup": func(p *player) {
		for {
			// Entering a field may raise a notice, which has to be declined.
			switch {
			case p.has("Cancel"):
				p.press("Cancel")
			case p.named("Username").value == "":
				p.input(p.named("Username"), p.quoted()[0])
			case !p.named("Password").is("filled"):
				p.input(p.named("Password"), p.quoted()[1])
			default:
				p.press("OK")
			}
			p.look()
		}
	},
	"form-sequence-2": func(p *player) {
		asked := p.asks(`the (\d).. radio .* the (\d).. textbox`)
		p.click(p.all("radio")[number(asked[0])-1])
		p.input(p.all("textbox")[number(asked[1])-1], p.quoted()[0])
		p.submit()
	},
	"use-spinner": func(p *player) {
		arrow := p.all("button")[0]
		if number(p.task) < 0 {
			arrow = p.all("button")[1]
		}
		for range max(number(p.task), -number(p.task)) {
			p.click(arrow)
		}
		p.submit()
	},
	"terminal": func(p *player) {
		run := func(command string) {
			p.keys(strings.ReplaceAll(strings.Join(strings.Split(command, ""), " "), "   ", " Space ") + " Enter")
			p.look()
		}
		p.click(p.all("clickable")[0])
		run("ls")
		_, extension, _ := strings.Cut(p.task, "extension .")
		_, listing, _ := strings.Cut(p.all("clickable")[0].name, "user$ ls ")
		for file := range strings.FieldsSeq(listing) {
			if _, ending, _ := strings.Cut(file, "."); ending == extension {
				run("rm " + file)
			}
		}
	},
}
