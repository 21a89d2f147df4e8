package script

import (
	"regexp"
	"slices"
)

var dismisses = regexp.MustCompile(`(?i)^(close|dismiss|[x×✕✖]|no,? thanks?( you)?|not now|(maybe|remind me) later|skip( tour| for now)?|got it!?)$`)

// markNotices marks the clicks that close a dialog which no step opened.
func markNotices(steps []Step) {
	for i, step := range steps {
		if step.Action != Click || step.Part != "" || step.Target == nil || !step.Target.InDialog || !dismisses.MatchString(step.Target.Name) || i == 0 {
			continue
		}
		// A dialog that a step opened is part of the work: a question, or a receipt.
		before := steps[i-1]
		opened := before.Target != nil && before.Action != Input && (before.Effects == nil || before.Effects.Navigates == "") && before.Part == ""
		if !opened && !step.writes() {
			steps[i].Part = PartNotice
		}
	}
}

// writes reports whether the step was seen to send something that may change the site.
func (s Step) writes() bool {
	return s.Effects != nil && slices.ContainsFunc(s.Effects.Requests, func(r Request) bool { return r.Method != "GET" })
}
