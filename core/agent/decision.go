package agent

import (
	"encoding/json"
	"slices"

	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

// decision is a model's reply.
type decision struct {
	Thinking, Memory, NextGoal string
	Calls                      []call
}

// call is one action as the model wrote it.
type call struct {
	name   string
	params json.RawMessage
}

// parseDecision needs only "action". The rest is prose, and is ignored when it is anything else.
func parseDecision(data json.RawMessage) (decision, error) {
	malformed := problem.New(llm.CodeBadReply, `The model's reply had no "action" list with one action in each entry.`, "")
	var reply struct {
		Thinking any                          `json:"thinking"`
		Memory   any                          `json:"memory"`
		NextGoal any                          `json:"next_goal"`
		Action   []map[string]json.RawMessage `json:"action"`
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Action) == 0 {
		return decision{}, malformed
	}
	var d decision
	d.Thinking, _ = reply.Thinking.(string)
	d.Memory, _ = reply.Memory.(string)
	d.NextGoal, _ = reply.NextGoal.(string)
	for i, entry := range reply.Action {
		for name, params := range entry {
			// Some models list every action, with null for those that they do not mean.
			if string(params) != "null" || len(entry) == 1 {
				d.Calls = append(d.Calls, call{name, params})
			}
		}
		if len(d.Calls) != i+1 {
			return decision{}, malformed
		}
	}
	if d.Calls[0].name == script.Done && len(d.Calls) > 1 {
		return decision{}, mistake("The model said it was done and asked for more actions in the same reply, so nothing was done. done must stand alone.")
	}
	return d, nil
}

// batch returns the calls to do now. A done after other actions is never among them: the model has not seen
// what they did.
func (d decision) batch(limit int) []call {
	end := min(len(d.Calls), limit)
	if i := slices.IndexFunc(d.Calls, isDone); i > 0 {
		end = min(end, i)
	}
	return d.Calls[:end]
}

func isDone(c call) bool { return c.name == script.Done }
