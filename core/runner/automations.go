package runner

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/core/actions"
	"errand/core/replay"
	"errand/core/script"
	"errand/storage"
)

const (
	maxNameLength     = 200
	derivedNameLength = 80
)

// Automation is a saved automation.
type Automation struct {
	ID        int64  `json:"id"`
	Name      string `json:"name"`
	CreatedAt int64  `json:"created_at"`
	UpdatedAt int64  `json:"updated_at"`
	StepCount int    `json:"step_count"`
	// LastRun is the latest run that made or replayed it.
	LastRun *Run `json:"last_run,omitempty"`
	// Variables and Steps, which are in plain words, are empty in lists.
	Variables []Variable `json:"variables"`
	Steps     []string   `json:"steps"`
}

// Variable is a value to ask for before a replay.
type Variable struct {
	Name string `json:"name"`
	// Label is never empty.
	Label   string `json:"label"`
	Default string `json:"default"`
	Secret  bool   `json:"secret"`
	Site    string `json:"site"`
	File    bool   `json:"file"`
	// OneTime says that it is a one-time code, which the run asks for at its step.
	OneTime bool `json:"one_time"`
	// Supplied says that the environment or the vault holds this secret, so it may be left blank.
	Supplied bool `json:"supplied"`
}

// Draft returns what a run would be saved as.
func (r *Runner) Draft(runID int64) (*script.Automation, error) {
	_, draft, err := r.draft(runID)
	return draft, err
}

func (r *Runner) draft(runID int64) (Run, *script.Automation, error) {
	run, err := r.Run(runID)
	switch {
	case err != nil:
		return run, nil, err
	case run.Kind == KindReplay || run.Kind == KindDemo:
		return run, nil, badInput("That run replayed an automation, so there is nothing new to save.", "Save a task or a recording.")
	case !run.worthSaving():
		return run, nil, badInput("That run did not finish its task, so it cannot be saved.", "Save a run that worked.")
	case !run.CanSave:
		return run, nil, badInput("That run has no steps that would do the same again: it took none, was resumed halfway, or had the model write a file.",
			"Save a run that did all of its work on pages.")
	}
	// From memory when it can be, so that a full disk under the database does not lose a recording.
	if j := r.job(runID); j != nil && j.journal.draft() != nil {
		draft := *j.journal.draft()
		return run, &draft, nil
	}
	file, err := r.store.Draft(runID)
	if err != nil {
		return run, nil, err
	}
	draft, err := replay.Load(bytes.NewReader(file), fmt.Sprint("of run ", runID))
	return run, draft, err
}

// SaveAutomation keeps a run's steps. An empty name is taken from the run; one in use gets a number.
func (r *Runner) SaveAutomation(runID int64, name string) (Automation, error) {
	run, draft, err := r.draft(runID)
	if err != nil {
		return Automation{}, err
	}
	if name == "" && run.AutomationID != 0 {
		return r.Automation(run.AutomationID) // a second click on Save
	}
	if draft.Name, err = checkName(cmp.Or(name, draft.Name)); err != nil {
		return Automation{}, err
	}
	row := storage.Automation{Name: draft.Name, StepCount: len(draft.Steps)}
	if row.Script, err = draft.Encode(); err != nil {
		return Automation{}, err
	}
	for _, v := range draft.Variables {
		// Only in a recording did the person pick the file; a task's may have come from someone's automation.
		if run.Kind == KindRecording && v.File && filepath.IsAbs(v.Default) {
			row.Files = append(row.Files, v.Default)
		}
	}
	id, err := r.store.AddAutomation(row, runID)
	if err != nil {
		return Automation{}, err
	}
	r.tell(Event{Type: EventAutomations})
	r.tell(Event{Type: EventRuns})
	return r.Automation(id)
}

// Automations lists the saved automations, newest first.
func (r *Runner) Automations() ([]Automation, error) {
	rows, err := r.store.Automations()
	if err != nil {
		return nil, err
	}
	return r.withLastRuns(rows)
}

func (r *Runner) withLastRuns(rows []storage.Automation) ([]Automation, error) {
	runs, err := r.store.LastRuns()
	last := map[int64]*Run{}
	for _, run := range runs {
		last[run.AutomationID] = new(r.present(run))
	}
	return each(rows, func(row storage.Automation) Automation {
		return Automation{ID: row.ID, Name: row.Name, CreatedAt: row.CreatedAt, UpdatedAt: row.UpdatedAt,
			StepCount: row.StepCount, LastRun: last[row.ID], Variables: []Variable{}, Steps: []string{}}
	}), err
}

// Automation returns one with its variables and steps.
func (r *Runner) Automation(id int64) (Automation, error) {
	row, automation, err := r.load(id)
	if err != nil {
		return Automation{}, err
	}
	views, err := r.withLastRuns([]storage.Automation{row})
	view := views[0]
	view.Steps = labelsOf(automation)
	view.Variables = each(automation.Variables, func(v script.Variable) Variable {
		return Variable{Name: v.Name, Label: cmp.Or(v.Label, strings.ReplaceAll(v.Name, "_", " ")), Default: v.Default,
			Secret: v.Secret, Site: v.Site, File: v.File, OneTime: v.OneTime,
			Supplied: v.Secret && secretFromEnvironment(v.Name) != "" || r.kept(v)}
	})
	return view, err
}

// AutomationNamed returns the ID of the automation with this name, whatever its case, or 0.
func (r *Runner) AutomationNamed(name string) (int64, error) {
	return r.store.AutomationNamed(oneLine(name))
}

// RenameAutomation refuses a name that another automation has.
func (r *Runner) RenameAutomation(id int64, name string) error {
	name, err := checkName(name)
	if err != nil {
		return err
	}
	return r.announce(EventAutomations, r.store.RenameAutomation(id, name))
}

// DeleteAutomation removes an automation. Its runs stay in History.
func (r *Runner) DeleteAutomation(id int64) error {
	return r.announce(EventRuns, r.announce(EventAutomations, r.store.DeleteAutomation(id)))
}

// announce tells of a change unless making it failed, and passes the failure on.
func (r *Runner) announce(eventType string, err error) error {
	if err == nil {
		r.tell(Event{Type: eventType})
	}
	return err
}

func (r *Runner) load(id int64) (storage.Automation, *script.Automation, error) {
	row, err := r.store.Automation(id)
	if err != nil {
		return row, nil, err
	}
	automation, err := replay.Load(bytes.NewReader(row.Script), "“"+row.Name+"”")
	if err == nil {
		automation.Name = row.Name
	}
	return row, automation, err
}

func labelsOf(automation *script.Automation) []string {
	return each(automation.Steps, func(step script.Step) string { return actions.Label(step, automation) })
}

func checkName(name string) (string, error) {
	name = oneLine(name)
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return "", badInput(fmt.Sprintf("An automation's name must have from 1 to %d characters.", maxNameLength), "Choose another name.")
	}
	return name, nil
}

// nameFrom shortens a task to a name.
func nameFrom(task string) string {
	name := []rune(cmp.Or(oneLine(task), "Task"))
	if len(name) <= derivedNameLength {
		return string(name)
	}
	short := string(name[:derivedNameLength])
	if space := strings.LastIndexByte(short, ' '); space > 0 {
		short = short[:space]
	}
	return short + "…"
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
