//go:build miniwob

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var placed = regexp.MustCompile(`(\d+)x(\d+) at (-?\d+),(-?\d+)`)

type place struct{ width, height, x, y int }

func (l line) place() place {
	m := placed.FindStringSubmatch(l.rest)
	return place{number(m[1]), number(m[2]), number(m[3]), number(m[4])}
}

func (p *player) shapes() []line {
	return p.where(func(l line) bool { return placed.MatchString(l.rest) })
}

func (p *player) drawing() line { return p.all("drawing")[0] }

// words are what a task may call a shape.
func (l line) words() []string {
	const smallest = 15
	words := []string{"item", "small", strings.Replace(strings.Fields(l.rest)[0], "cyan", "aqua", 1)}
	if l.place().height > smallest {
		words[1] = "large"
	}
	switch {
	case l.kind != "text":
		return append(words, "shape", l.kind)
	case unicode.IsDigit(rune(l.name[0])):
		return append(words, "digit", l.name)
	}
	return append(words, "letter", l.name)
}

// described returns the shapes that fit words such as "large red digit".
func (p *player) described(phrase string) []line {
	return slices.DeleteFunc(p.shapes(), func(l line) bool {
		return slices.ContainsFunc(strings.Fields(phrase), func(word string) bool { return !slices.Contains(l.words(), word) })
	})
}

func (p *player) boxes() []line {
	return p.where(func(l line) bool { return l.kind == "rectangle" && l.is("outline") })
}

// mark puts the page's dot on a point. The page draws it a little beside the pointer, which a second click makes up for.
func (p *player) mark(at place) {
	p.clickAt(p.drawing(), at.x, at.y)
	p.look()
	dot := last(p.all("circle")).place()
	p.clickAt(p.drawing(), 2*at.x-dot.x, 2*at.y-dot.y)
	p.submit()
}

// byDistance are the tasks whose reward falls with each fraction of a pixel, and what they must earn.
var byDistance = map[string]float64{"circle-center": 0.9, "find-midpoint": 0.9}

var drawings = map[string]policy{
	"click-shape": func(p *player) { p.click(p.described(p.asks(`Click on a (.*)`)[0])[0]) },
	"count-shape": func(p *player) {
		count := strconv.Itoa(len(p.described(p.asks(`How many (.*)s are there`)[0])))
		p.click(last(p.called(count)))
	},
	"identify-shape": func(p *player) {
		switch figure := p.all("clickable")[0].name; {
		case len(figure) > 1:
			p.press(strings.ToUpper(figure[:1]) + figure[1:])
		case unicode.IsDigit(rune(figure[0])):
			p.press("Number")
		default:
			p.press("Letter")
		}
	},
	"ascending-numbers": func(p *player) {
		// The first click covers the other numbers up, so their places have to be remembered.
		numbers := p.all("text")
		slices.SortFunc(numbers, func(a, b line) int { return strings.Compare(a.name, b.name) })
		for _, l := range numbers {
			p.click(best(p.shapes(), false, func(s line) int {
				dx, dy := s.place().x-l.place().x, s.place().y-l.place().y
				return dx*dx + dy*dy
			}))
			p.look()
		}
	},
	"grid-coordinate": func(p *player) {
		asked := p.asks(`\((-?\d),(-?\d)\)`)
		dots := p.all("circle")
		slices.SortFunc(dots, func(a, b line) int { return 1000*(a.place().x-b.place().x) + b.place().y - a.place().y })
		p.click(dots[5*(number(asked[0])+2)+number(asked[1])+2])
	},
	"circle-center": func(p *player) { p.mark(p.all("circle")[0].place()) },
	"find-midpoint": func(p *player) {
		a, b := p.all("circle")[0].place(), p.all("circle")[1].place()
		p.mark(place{x: (a.x + b.x) / 2, y: (a.y + b.y) / 2})
	},
	"drag-circle drag-single-shape": func(p *player) {
		const by = 15
		shape, way := p.shapes()[0], p.asks(`(left|right|up|down) then`)[0]
		at := shape.place()
		p.drag(shape, p.drawing(), at.x+map[string]int{"left": -by, "right": by}[way], at.y+map[string]int{"up": -by, "down": by}[way])
		p.submit()
	},
	"drag-shapes": func(p *player) {
		for _, shape := range p.described(p.asks(`Drag all (\w+)s into`)[0]) {
			if !shape.is("outline") {
				p.drag(shape, p.boxes()[0])
			}
		}
		p.submit()
	},
	"drag-shapes-2": func(p *player) {
		chosen := p.described(p.asks(`Drag all (\w+?)(?:s| shapes) into`)[0])
		for _, shape := range p.shapes() {
			if !shape.is("outline") {
				p.drag(shape, best(p.boxes(), !slices.Contains(chosen, shape), func(l line) int { return l.place().x }))
			}
		}
		p.submit()
	},
}
