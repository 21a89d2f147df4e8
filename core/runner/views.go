package runner

// The kinds of Run.
const (
	KindTask      = "task"
	KindReplay    = "replay"
	KindDemo      = "demo"
	KindRecording = "recording"
)

// The statuses of a Run. The last four are final, except that a stopped replay may be continued.
const (
	StatusQueued      = "queued"
	StatusRunning     = "running"
	StatusDone        = "done"
	StatusStopped     = "stopped"     // it could not go on; Problem says why
	StatusCancelled   = "cancelled"   // the person stopped it, which is no failure
	StatusInterrupted = "interrupted" // its process died
)

// The statuses of a Step, besides running, done, stopped, cancelled and interrupted.
const (
	StepSkipped = "skipped"
	StepFailed  = "failed" // a model's action that did not work; the task went on
)

// Run is one task, replay, demo or recording. Times are Unix milliseconds, and 0 when not reached.
type Run struct {
	ID   int64  `json:"id"`
	Kind string `json:"kind"`
	// Title is the task's sentence, or the automation's name.
	Title  string `json:"title"`
	Status string `json:"status"`
	// AutomationID is the saved automation that it replayed or was saved as, or 0.
	AutomationID int64 `json:"automation_id"`
	// Model is PROVIDER:NAME, and empty unless the run is a task.
	Model string `json:"model"`
	// Browser says in plain words which browser and profile it used.
	Browser   string `json:"browser"`
	CreatedAt int64  `json:"created_at"`
	StartedAt int64  `json:"started_at"`
	EndedAt   int64  `json:"ended_at"`
	// ElapsedMS is the time spent on steps, without starting the browser.
	ElapsedMS int64 `json:"elapsed_ms"`
	// Answer is a task's answer, or what the practice shop received.
	Answer    string   `json:"answer"`
	Problem   *Problem `json:"problem,omitempty"`
	Downloads []string `json:"downloads"`
	StepCount int      `json:"step_count"`
	// Picture is the ID of its latest picture, or 0.
	Picture int64 `json:"picture"`
	// CanSave says that it may be saved as an automation.
	CanSave bool `json:"can_save"`

	// CanContinue says that it is a stopped replay whose page is still open.
	CanContinue bool `json:"can_continue"`
	// Question waits for Answer.
	Question *Question `json:"question,omitempty"`
	// Listening says that a recording has begun; Paused, that it is ignoring the person for now.
	Listening bool `json:"listening"`
	Paused    bool `json:"paused"`
	// Warning is set when the run could not be written to History.
	Warning *Problem `json:"warning,omitempty"`

	// Steps is empty in lists and events.
	Steps []Step `json:"steps"`
}

// Finished reports whether the run is neither waiting nor working.
func (r Run) Finished() bool { return r.Status != StatusQueued && r.Status != StatusRunning }

// Step is one line of a run.
type Step struct {
	// Index is its place in the run, from 0.
	Index  int    `json:"index"`
	Action string `json:"action"`
	Label  string `json:"label"`
	Status string `json:"status"`
	Note   string `json:"note"`
	// Thought is why a model chose it.
	Thought   string   `json:"thought"`
	Address   string   `json:"address"`
	ElapsedMS int64    `json:"elapsed_ms"`
	Problem   *Problem `json:"problem,omitempty"`
	// Picture is the ID of the page's picture after the step, or 0.
	Picture int64 `json:"picture"`
	// HasPageText says that PageText has what the model saw.
	HasPageText bool `json:"has_page_text"`
}

// Problem is a problem.Problem as it is stored and shown: masked, with its cause as text.
type Problem struct {
	Code    string `json:"code"`
	What    string `json:"what"`
	Next    string `json:"next"`
	Details string `json:"details,omitempty"`
}

// Question is an approval that a run is waiting for.
type Question struct {
	ID   int64  `json:"id"`
	Text string `json:"text"`
	Site string `json:"site"`
}

// The types of Event.
const (
	EventRun         = "run"         // Run is new or has changed
	EventRuns        = "runs"        // a run was deleted or saved
	EventAutomations = "automations" // one was saved, renamed or deleted
	EventSettings    = "settings"
)

// Event says that something has changed. The change can already be read back.
type Event struct {
	Type string `json:"type"`
	Run  *Run   `json:"run,omitempty"`
	// Steps are the run's new and changed steps. Those from Run.StepCount on are gone.
	Steps []Step `json:"steps,omitempty"`
}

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
	// Supplied says that the environment holds this secret, so it may be left blank.
	Supplied bool `json:"supplied"`
}

// Settings are the person's lasting choices.
type Settings struct {
	Model ModelChoice `json:"model"`
	// Browser is own or guest.
	Browser string `json:"browser"`
	// BrowserPath is empty to find Chrome, Chromium, Edge or Brave.
	BrowserPath string `json:"browser_path"`

	// KeyKept says where the key for Model's address is: "", keychain or memory. SaveSettings ignores it.
	KeyKept string `json:"key_kept"`
	// DataDir is the data folder. SaveSettings ignores it.
	DataDir string `json:"data_dir"`
}

// Where an API key is kept.
const (
	KeyInKeychain = "keychain"
	KeyInMemory   = "memory" // there is no keychain, so it lasts until Errand quits
)

// ModelChoice names a model and where it is served.
type ModelChoice struct {
	// Provider is ollama or openai.
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// BaseURL is empty for the provider's usual address.
	BaseURL string `json:"base_url"`
	// APIKey goes in only: it is never stored in the database or handed back. Empty means the key
	// already kept for this address.
	APIKey string `json:"api_key,omitempty"`
}

// The outcomes of a Check.
const (
	CheckOK      = "ok"
	CheckSkipped = "skipped" // nothing is set up, and nothing needs to be
	CheckFailed  = "failed"
)

// Check is one line of Doctor's report.
type Check struct {
	// Name is data, browser or model.
	Name    string   `json:"name"`
	Status  string   `json:"status"`
	Detail  string   `json:"detail"`
	Problem *Problem `json:"problem,omitempty"`
}

// Observation is what a model is shown of a page.
type Observation struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// ElapsedMS is the median time to describe the page, without loading it.
	ElapsedMS float64 `json:"elapsed_ms"`
}
