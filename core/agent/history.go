package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
	"errand/internal/private"
)

// History is what an agent has done, with secrets masked. Its file has the shape of browser-use's.
type History struct {
	Version int    `json:"version"`
	Items   []Item `json:"history"`
	Usage   Usage  `json:"usage"`
	// State resumes the work.
	State *State `json:"agent_state"`
}

// Item is one step. Step 0 holds what was done before the model was asked.
type Item struct {
	// Output is nil when the model gave no usable reply.
	Output *Output `json:"model_output"`
	// Results has one entry for each action that was tried, or else the step's error.
	Results  []ActionResult `json:"result"`
	Page     PageState      `json:"state"`
	Metadata struct {
		Step int `json:"step_number"`
		// Start and End are Unix seconds.
		Start float64 `json:"step_start_time"`
		End   float64 `json:"step_end_time"`
	} `json:"metadata"`
	Prompt string `json:"state_message"`
	// Picture is a JPEG of the page before the step, or nil.
	Picture []byte `json:"-"`

	page string
}

// PageState is the browser before a step.
type PageState struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// ScreenshotPath is set once the history has been saved.
	ScreenshotPath string `json:"screenshot_path,omitempty"`
	// Targets has the element of each result, or nil.
	Targets []*script.Target `json:"targets"`
}

// ActionResult is what came of one action.
type ActionResult struct {
	Label string `json:"label"`
	// Content is what it read or, for done, the answer. Note is what the model goes on being told.
	Content     string   `json:"extracted_content,omitempty"`
	Note        string   `json:"long_term_memory,omitempty"`
	Error       string   `json:"error,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	IsDone      bool     `json:"is_done"`
	Success     *bool    `json:"success,omitempty"`
	Judgement   *Verdict `json:"judgement,omitempty"`
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

func (a *Agent) beginItem() *Item {
	a.items = append(a.items, Item{Results: []ActionResult{}})
	item := &a.items[len(a.items)-1]
	item.Metadata.Step, item.Metadata.Start = a.state.Steps, seconds(time.Now())
	return item
}

func (item *Item) see(page *actions.Observation) {
	item.Page.URL, item.Page.Title, item.page = page.URL, page.Title, page.URL+"\n"+page.Text
}

func (item *Item) add(report replay.StepReport, result actions.Result) {
	r := ActionResult{Label: report.Label, Content: cmp.Or(result.Answer, result.Content), Note: report.Note, Attachments: result.Attachments, IsDone: result.Done}
	if result.Done {
		r.Success = new(result.Success)
	}
	if report.Problem != nil {
		r.Error = report.Problem.What
	}
	item.Results, item.Page.Targets = append(item.Results, r), append(item.Page.Targets, result.Step.Target)
	item.Metadata.End = seconds(time.Now())
}

// History returns a copy of what the agent has done since it was made.
func (a *Agent) History() *History {
	h := &History{Version: stateVersion, Items: masked(a.items, a.mask), Usage: a.Usage(), State: a.State()}
	for i, item := range a.items {
		// A page that showed what has since become a secret shows it in its picture too.
		if a.mask(item.page) == item.page {
			h.Items[i].Picture = item.Picture
		}
	}
	return h
}

// Save writes the history to a file, and its pictures to a folder beside it.
func (h *History) Save(path string) (err error) {
	dir := strings.TrimSuffix(path, filepath.Ext(path)) + "_screenshots"
	for i := range h.Items {
		if item := &h.Items[i]; item.Picture != nil && err == nil {
			item.Page.ScreenshotPath, _ = filepath.Abs(filepath.Join(dir, fmt.Sprintf("step_%d.jpg", item.Metadata.Step))) // Writing reports a bad path.
			err = errors.Join(os.MkdirAll(dir, 0o700), private.Write(item.Page.ScreenshotPath, item.Picture))
		}
	}
	data, encodeErr := json.MarshalIndent(h, "", " ")
	if err = errors.Join(err, encodeErr, private.Write(path, data)); err != nil {
		return problem.New(codeUnsaved, "Errand could not save the history as "+path+".", "Check that the folder is there and can be written to.").Because(err)
	}
	return nil
}

// LoadHistory reads what Save wrote. The pictures stay in their files.
func LoadHistory(path string) (*History, error) {
	var h History
	data, err := readText(path)
	if err == nil {
		err = json.Unmarshal(data, &h)
	}
	if err == nil && h.State != nil {
		err = h.State.check()
	}
	if err != nil || h.Version != stateVersion {
		return nil, problem.New(problem.BadInput, path+" is not a history that this Errand wrote.", "Choose another file.").Because(err)
	}
	return &h, nil
}

func perStep[T any](h *History, pick func(Item) T) []T {
	all := make([]T, len(h.Items))
	for i, item := range h.Items {
		all[i] = pick(item)
	}
	return all
}

func (h *History) last() ActionResult {
	if results := h.ActionResults(); len(results) > 0 {
		return results[len(results)-1]
	}
	return ActionResult{}
}

// FinalResult returns what the last action gave: the answer, once the model has finished.
func (h *History) FinalResult() string { return h.last().Content }

// IsDone reports whether the last action was done.
func (h *History) IsDone() bool { return h.last().IsDone }

// IsSuccessful returns the model's word, or nil until it has finished.
func (h *History) IsSuccessful() *bool { return h.last().Success }

// StructuredOutput decodes an answer that was given under an output schema.
func (h *History) StructuredOutput(into any) error {
	return json.Unmarshal([]byte(h.FinalResult()), into)
}

// Judgement returns the judge's verdict, or nil.
func (h *History) Judgement() *Verdict { return h.last().Judgement }

// IsJudged reports whether there is a verdict.
func (h *History) IsJudged() bool { return h.Judgement() != nil }

// IsValidated reports whether the judge agreed.
func (h *History) IsValidated() bool { return h.IsJudged() && h.Judgement().Verdict }

// URLs returns each step's page.
func (h *History) URLs() []string { return perStep(h, func(item Item) string { return item.Page.URL }) }

// Errors returns each step's error, or "".
func (h *History) Errors() []string {
	return perStep(h, func(item Item) (first string) {
		for _, r := range item.Results {
			first = cmp.Or(first, r.Error)
		}
		return first
	})
}

// HasErrors reports whether any step had one.
func (h *History) HasErrors() bool { return cmp.Or(h.Errors()...) != "" }

// Screenshots returns each step's JPEG, or nil.
func (h *History) Screenshots() [][]byte {
	return perStep(h, func(item Item) []byte { return item.Picture })
}

// ScreenshotPaths returns where Save put each step's picture, or "".
func (h *History) ScreenshotPaths() []string {
	return perStep(h, func(item Item) string { return item.Page.ScreenshotPath })
}

// ModelOutputs returns each step's reply, or nil.
func (h *History) ModelOutputs() []*Output {
	return perStep(h, func(item Item) *Output { return item.Output })
}

// ModelThoughts returns the prose of each step's reply.
func (h *History) ModelThoughts() []Thought {
	return perStep(h, func(item Item) Thought { return cmp.Or(item.Output, &Output{}).Thought })
}

// ActionHistory returns the actions that each step's reply asked for.
func (h *History) ActionHistory() [][]Call {
	return perStep(h, func(item Item) []Call { return cmp.Or(item.Output, &Output{}).Actions })
}

// AgentSteps returns each step in plain words.
func (h *History) AgentSteps() []string {
	return perStep(h, func(item Item) string {
		text := fmt.Sprintf("Step %d:", item.Metadata.Step)
		for _, r := range item.Results {
			text += strings.TrimRight(" "+r.Label+". "+cmp.Or(r.Error, r.Note), " ")
		}
		return text
	})
}

// ModelActions returns every action that the model asked for or, given names, those of them.
func (h *History) ModelActions(names ...string) []Call {
	return slices.DeleteFunc(slices.Concat(h.ActionHistory()...), func(c Call) bool { return len(names) > 0 && !slices.Contains(names, c.Name) })
}

// ActionNames returns the name of each of ModelActions.
func (h *History) ActionNames() (names []string) {
	for _, c := range h.ModelActions() {
		names = append(names, c.Name)
	}
	return names
}

// LastAction returns the last of ModelActions, or nil.
func (h *History) LastAction() *Call {
	if calls := h.ModelActions(); len(calls) > 0 {
		return &calls[len(calls)-1]
	}
	return nil
}

// ActionResults returns every result.
func (h *History) ActionResults() []ActionResult {
	return slices.Concat(perStep(h, func(item Item) []ActionResult { return item.Results })...)
}

// ExtractedContent returns all that was read, and the answer.
func (h *History) ExtractedContent() (contents []string) {
	for _, r := range h.ActionResults() {
		if r.Content != "" {
			contents = append(contents, r.Content)
		}
	}
	return contents
}

// NumberOfSteps counts the items.
func (h *History) NumberOfSteps() int { return len(h.Items) }

// TotalDuration adds up the steps' times.
func (h *History) TotalDuration() (total time.Duration) {
	for _, item := range h.Items {
		total += time.Duration((item.Metadata.End - item.Metadata.Start) * float64(time.Second))
	}
	return total
}
