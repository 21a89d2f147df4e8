package agent

import (
	"bytes"
	"encoding/json"

	"errand/core/actions"
	"errand/core/problem"
)

// stateVersion is the format of State and History that this release writes, and the newest that it reads.
const stateVersion = 1

// State is all that an agent needs to go on later, in another process too. It holds no secret.
type State struct {
	Version int    `json:"version"`
	TaskID  string `json:"task_id"`
	// Tasks are the first task and its follow-ups. TaskBegan is how many Steps came before the last.
	Tasks     []string `json:"tasks"`
	TaskBegan int      `json:"task_began"`
	Steps     int      `json:"steps"`
	// Failures counts the latest steps that achieved nothing.
	Failures int `json:"failures"`
	// Finished says that the model has ended the task. Unless it also Succeeded, as far as any judge saw, it can be resumed.
	Finished  bool `json:"finished"`
	Succeeded bool `json:"succeeded"`
	// Pending is the action under way, and Refusals what the model has been kept from doing.
	Pending  string            `json:"pending"`
	Refusals []actions.Refusal `json:"refusals"`

	Plan        Plan           `json:"plan"`
	LastOutput  *Output        `json:"last_output"`
	LastResults []ActionResult `json:"last_results"`
	Memory      memory         `json:"memory"`
	Loops       loops          `json:"loops"`
	// Address is the last page, without its query.
	Address   string `json:"address"`
	Workspace string `json:"workspace"`
	// AllActions says that the model has asked for the actions that a short prompt leaves out.
	AllActions bool `json:"all_actions"`
	OnFallback bool `json:"on_fallback"`
}

// State returns a copy of the agent's state, for Options.State.
func (a *Agent) State() *State {
	a.state.Refusals = a.env.Refusals()
	return a.state.Masked(a.mask)
}

// Masked returns a copy with mask applied to every text.
func (s *State) Masked(mask func(string) string) *State {
	clean := masked(*s, mask)
	clean.TaskID, clean.Workspace = s.TaskID, s.Workspace
	return &clean
}

// ParseState reads a State's JSON.
func ParseState(data []byte) (*State, error) {
	var s State
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, errNoState.Because(err)
	}
	return &s, s.check()
}

var errNoState = problem.New(problem.BadInput, "That is not the saved state of a task, or a newer Errand wrote it.", "Start the task afresh.")

func (s *State) check() error {
	if s.Version != stateVersion || len(s.Tasks) == 0 || !plainName.MatchString(s.TaskID) {
		return errNoState
	}
	return nil
}

// masked returns a deep copy of a value that JSON can hold, with mask applied to its texts. A word can become a
// secret long after it was written down, so what is kept is masked again each time that it is handed out.
func masked[T any](value T, mask func(string) string) (clean T) {
	data, _ := json.Marshal(value) // It was made of JSON.
	data, _ = json.Marshal(mapLeaves(decode(data), func(leaf any) any {
		if text, ok := leaf.(string); ok {
			return mask(text)
		}
		return leaf
	}))
	_ = json.Unmarshal(data, &clean)
	return clean
}

// decode reads valid JSON, keeping its numbers as they are written.
func decode(data []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	return tree
}

// mapLeaves changes a decoded JSON value in place. A property whose value becomes null is removed.
func mapLeaves(tree any, change func(any) any) any {
	switch node := tree.(type) {
	case map[string]any:
		for key, child := range node {
			if node[key] = mapLeaves(child, change); node[key] == nil {
				delete(node, key)
			}
		}
	case []any:
		for i, child := range node {
			node[i] = mapLeaves(child, change)
		}
	default:
		return change(tree)
	}
	return tree
}
