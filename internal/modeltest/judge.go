package modeltest

import (
	"encoding/json"
	"slices"
)

// Verdict is a judge's reply. reason says why a task was not done.
func Verdict(done bool, reason string) Reply {
	return JSON(object{"reasoning": "The steps were compared with the task.", "verdict": done, "failure_reason": reason,
		"impossible_task": false, "reached_captcha": false})
}

// SetJudge replaces the judge, which otherwise agrees with everything. Its Prompt.Call counts judgements.
func (s *Server) SetJudge(judge func(Prompt) Reply) { s.locked(func() { s.judge = judge }) }

// Judgements returns the prompts that reached the judge. They are left out of Prompts and Calls.
func (s *Server) Judgements() (prompts []Prompt) {
	s.locked(func() { prompts = slices.Clone(s.judgements) })
	return prompts
}

func (p Prompt) forJudge() bool {
	var schema struct{ Properties map[string]json.RawMessage }
	return json.Unmarshal(p.Schema, &schema) == nil && schema.Properties["verdict"] != nil
}
