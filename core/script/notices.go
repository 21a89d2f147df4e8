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
		// A dialog that follows something sent, such as a receipt, is that step's confirmation.
		before := steps[i-1]
		sent := before.Effects != nil && slices.ContainsFunc(before.Effects.Requests, func(r Request) bool { return r.Method != "GET" && r.AfterMS == 0 })
		if (!sent || before.Effects.Navigates != "") && (before.Target == nil || !before.Target.InDialog) {
			steps[i].Part = PartNotice
		}
	}
}
