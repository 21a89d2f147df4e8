package agent

import (
	"encoding/json"
	"errors"
	"slices"

	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

// Output is a model's reply.
type Output struct {
	Thought
	CurrentPlanItem *int     `json:"current_plan_item,omitempty"`
	PlanUpdate      []string `json:"plan_update,omitempty"`
	Actions         []Call   `json:"action"`
}

// Thought is what a model wrote for itself.
type Thought struct {
	Thinking   string `json:"thinking,omitempty"`
	Evaluation string `json:"evaluation_previous_goal,omitempty"`
	Memory     string `json:"memory,omitempty"`
	NextGoal   string `json:"next_goal,omitempty"`
}

// Call is one action as the model wrote it. Its JSON is {"name": {parameters}}.
type Call struct {
	Name   string
	Params json.RawMessage
}

// MarshalJSON writes the call as the model did.
func (c Call) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]json.RawMessage{c.Name: c.Params})
}

// UnmarshalJSON reads an object with one action in it.
func (c *Call) UnmarshalJSON(data []byte) error {
	var entry map[string]json.RawMessage
	if err := json.Unmarshal(data, &entry); err != nil {
		return err
	}
	found := 0
	for name, params := range entry {
		// Some models list every action, with null for those that they do not mean.
		if string(params) != "null" {
			c.Name, c.Params, found = name, params, found+1
		} else if len(entry) == 1 {
			c.Name, c.Params, found = name, json.RawMessage("{}"), 1
		}
	}
	if found != 1 {
		return errors.New("an entry must hold one action")
	}
	return nil
}

// parseOutput needs only "action", which may be empty. The rest is ignored where it is of the wrong type.
func parseOutput(data json.RawMessage) (output Output, _ error) {
	var needed struct {
		Actions []Call `json:"action"`
	}
	if json.Unmarshal(data, &needed) != nil || needed.Actions == nil {
		return output, problem.New(llm.CodeBadReply, `The model's reply had no "action" list with one action in each entry.`, "")
	}
	_ = json.Unmarshal(data, &output)
	if output.Actions = needed.Actions; len(output.Actions) > 1 && isDone(output.Actions[0]) {
		return Output{}, mistake("The model said it was done and asked for more actions in the same reply, so nothing was done. done must stand alone.")
	}
	return output, nil
}

// batch returns the calls to do now. A done after other actions is never among them: the model has not seen
// what they did.
func (o Output) batch(limit int) []Call {
	end := min(len(o.Actions), limit)
	if i := slices.IndexFunc(o.Actions, isDone); i > 0 {
		end = min(end, i)
	}
	return o.Actions[:end]
}

func isDone(c Call) bool { return c.Name == script.Done }
