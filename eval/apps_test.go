//go:build miniwob

package main

import (
	"regexp"
	"slices"
	"strings"
)

func mail(p *player) {
	row := p.matching(`^` + p.asks(`email by (\S+)`)[0] + ` `)[0]
	switch {
	case p.says("trash icon"):
		p.click(p.after(row, "delete"))
	case p.says("star icon"):
		p.click(p.after(row, "star"))
	case p.says("reply to them"):
		p.click(row)
		p.look()
		p.press("Reply")
		p.look()
		p.input(p.box(), p.quoted()[0])
		p.press("send")
	default:
		p.click(row)
		p.look()
		p.press("Forward")
		p.look()
		p.input(p.box(), p.asks(`email to (\S+)\.`)[0])
		p.press("send")
	}
}

func (p *player) postsBy() []line {
	return p.matching(regexp.QuoteMeta(p.asks(`(@[^ ,]+)`)[0]) + `( |$)`)
}

// book presses the button of the cheapest, dearest, shortest or longest offer.
func (p *player) book() {
	measure := func(l line) int { return number(l.name) }
	if p.says("shortest") || p.says("longest") {
		measure = func(l line) int {
			hours, minutes, _ := strings.Cut(p.lines[l.at-1].name, "h")
			return 60*number(hours) + number(minutes)
		}
	}
	p.click(best(p.matching(`^Book .*\$`), p.says("longest") || p.says("expensive"), measure))
}

var apps = map[string]policy{
	"email-inbox email-inbox-delete email-inbox-important email-inbox-reply email-inbox-forward email-inbox-noscroll email-inbox-star-reply": mail,
	"social-media": func(p *player) {
		post, button := p.postsBy()[0], p.quoted()[0]
		if slices.Contains([]string{"Reply", "Retweet", "Like"}, button) {
			p.click(p.after(post, strings.ToLower(button)))
			return
		}
		p.click(p.after(post, "more"))
		p.look()
		p.click(p.after(post, button))
	},
	"social-media-all social-media-some": func(p *player) {
		posts := p.postsBy()
		if !p.says("all posts") {
			posts = posts[:number(p.task)]
		}
		for _, post := range posts {
			p.click(p.after(post, strings.ToLower(p.quoted()[0])))
		}
		p.submit()
	},
	"search-engine": func(p *player) {
		const perPage = 3
		place := number(p.asks(`click the (\d+)`)[0]) - 1
		p.input(p.box(), p.quoted()[0])
		p.press("Search")
		for range place / perPage {
			p.look()
			p.press(">")
		}
		p.look()
		p.click(p.all("link")[place%perPage])
	},
	"phone-book": func(p *player) {
		asked := p.asks(`Find (\S+) .* their (\w)(\w+)`)
		for len(p.matching(`^# `+asked[0]+`$`)) == 0 {
			p.press(">")
			p.look()
		}
		p.click(p.lines[p.matching(`^` + strings.ToUpper(asked[1]) + asked[2] + `:$`)[0].at+1])
	},
	"order-food": func(p *player) {
		if _, dishes, byName := strings.Cut(p.task, "each item: "); byName {
			for dish := range strings.SplitSeq(dishes, ", ") {
				p.click(p.after(p.matching(`^` + regexp.QuoteMeta(dish) + `$`)[0], "+"))
			}
		} else {
			for range number(p.task) {
				p.click(p.after(p.matching(`picture: ` + p.asks(`that are (.*)`)[0])[0], "+"))
			}
		}
		p.look()
		p.press("Order!")
	},
	"buy-ticket": (*player).book,
	"book-flight book-flight-nodelay": func(p *player) {
		asked := p.asks(`from: (.*) to: (.*) on (\S+)\.`)
		for i, label := range []string{"From:", "To:"} {
			p.suggest(p.named(label), asked[i], func(airport string) bool { return strings.Contains(airport, asked[i]) })
		}
		p.pickDate(p.named("Departure Date"), asked[2])
		p.until(func() bool { return !p.has("15") })
		p.press("Search")
		p.look()
		p.book()
	},
}
