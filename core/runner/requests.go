package runner

import (
	"time"

	"errand/core/agent"
	"errand/core/script"
)

// TaskRequest asks a model to do something. The fields without a JSON name are for the command line.
type TaskRequest struct {
	Use  BrowserUse `json:"use"`
	Task string     `json:"task"`
	// Model is PROVIDER:NAME, or empty for the one in Settings.
	Model string `json:"model,omitempty"`
	// Options are NAME=VALUE.
	Options []string `json:"options,omitempty"`
	// Files are those that the person attached. The model may read and upload them.
	Files []string `json:"files,omitempty"`
	// After is the run that this follows up. With an empty Task, that run's unfinished task is resumed.
	After int64 `json:"after,omitempty"`
	// earlier is that run's state, once it has been read.
	earlier *agent.State
	// Secrets are NAME@SITE. Their values come from ERRAND_SECRET_<NAME>.
	Secrets []string `json:"-"`
	// Initial is replayed before the model is asked, with Values for its variables.
	Initial *script.Automation `json:"-"`
	Values  map[string]string  `json:"-"`
}

// ReplayRequest asks for a replay of a saved automation, or of Script when that is set.
type ReplayRequest struct {
	Use          BrowserUse `json:"use"`
	AutomationID int64      `json:"automation_id"`
	// Values are by variable name. One that is left out takes its default; a secret that is left out or
	// blank comes from ERRAND_SECRET_<NAME>.
	Values map[string]string `json:"values"`
	// PickedFiles says that the person gave the paths in Values in the window's form, so they may be uploaded.
	PickedFiles bool               `json:"-"`
	Script      *script.Automation `json:"-"`
	// AllowScripts lets the automation run scripts, each after approval, whatever Settings says.
	AllowScripts bool `json:"-"`
	// StepTimeout is 0 for ten seconds.
	StepTimeout time.Duration `json:"-"`
}

// RecordRequest asks to record what the person does.
type RecordRequest struct {
	Use BrowserUse `json:"use"`
	// URL is empty to start on a blank tab.
	URL string `json:"url"`
	// Name is empty to be named after the site.
	Name string `json:"name,omitempty"`
}
