package runner

// The kinds of Run.
const (
	KindTask      = "task"
	KindReplay    = "replay"
	KindDemo      = "demo"
	KindRecording = "recording"
)

// The statuses of a Run. The last five are final, except that a run whose page is still open may go on.
const (
	StatusQueued      = "queued"
	StatusRunning     = "running"
	StatusDone        = "done"
	StatusStopped     = "stopped"     // it could not go on; Problem says why
	StatusUnconfirmed = "unconfirmed" // the model says that it succeeded, and the judge that it did not
	StatusCancelled   = "cancelled"   // the person stopped it, which is no failure
	StatusInterrupted = "interrupted" // its process died
)

// The statuses of a Step, besides running, done, stopped, cancelled and interrupted.
const (
	StepSkipped = "skipped"
	StepFailed  = "failed" // a model's action that did not work; the task went on
)

// The Actions of the steps that are not Errand's.
const (
	ActionPerson   = "person"    // what the person did while they had taken the run over
	ActionFollowUp = "follow_up" // a further task, which is its label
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

	// CanFollowUp says that it is a task that TaskRequest.After may name.
	CanFollowUp bool `json:"can_follow_up"`
	Work        Work `json:"work"`

	// CanContinue says that its page is still open: for Continue if it is a replay, and for a follow-up if it is a task.
	CanContinue bool `json:"can_continue"`
	// Question waits for Answer.
	Question *Question `json:"question,omitempty"`
	// Listening says that a recording has begun.
	Listening bool `json:"listening"`
	// Paused says that a recording is ignoring the person, or that a task or replay is waiting for Resume.
	// Pausing says that it will, once its step has ended.
	Paused  bool `json:"paused"`
	Pausing bool `json:"pausing"`
	// TakenOver says that the person has the browser, and is being recorded into the run until Resume.
	TakenOver bool `json:"taken_over"`
	// Unlisted names the sites that the allow list kept it from, for an offer to allow them. It is not stored.
	Unlisted []string `json:"unlisted"`
	// Passwords may be put in the vault, until the next run has ended.
	Passwords []TypedPassword `json:"passwords"`
	// Warning is set when the run could not be written to History.
	Warning *Problem `json:"warning,omitempty"`

	// Steps is empty in lists and events.
	Steps []Step `json:"steps"`
}

// Work is what only a task has.
type Work struct {
	Plan []PlanItem `json:"plan"`
	// Calls and Tokens count what every model was asked. Cost is in US dollars, when it was asked for and is known.
	Calls  int      `json:"calls"`
	Tokens int      `json:"tokens"`
	Cost   *float64 `json:"cost,omitempty"`
	// Files are the paths that the model handed over.
	Files []string `json:"files"`
	// Confirmation is the judge's reason for agreeing. It is empty when the result was not checked.
	Confirmation string `json:"confirmation"`
}

// PlanItem is one stage of a model's plan.
type PlanItem struct {
	Text string `json:"text"`
	// Status is pending, current, done or skipped.
	Status string `json:"status"`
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

// Question is something that a run is waiting to hear from the person.
type Question struct {
	ID int64 `json:"id"`
	// Kind is a guard.Kind. An approval is visit, pay, send, delete, change, expose, confirm or cloud. text wants
	// words, code wants a password or code that is never shown, and help wants the person to take over.
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Lasts says that the answer may be "run" or "always", which then cover this kind on Site.
	Lasts bool   `json:"lasts"`
	Site  string `json:"site"`
	// Address is the page, or what is about to be opened.
	Address string `json:"address"`
	// Element names what is about to be used, and Details say with what: a form's values, or a request.
	Element string   `json:"element"`
	Details []string `json:"details"`
	// HasPicture says that QuestionPicture has the page, with the element outlined.
	HasPicture bool `json:"has_picture"`
}

// Answer answers a Question.
type Answer struct {
	// Choice is empty for no, else once, run or always. once also sends Text, and takes over for a help question.
	Choice string `json:"choice"`
	Text   string `json:"text"`
}

// TypedPassword is a password that the person typed during a run, and that the vault does not hold.
type TypedPassword struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Site  string `json:"site"`
}

// The types of Event.
const (
	EventRun         = "run"         // Run is new or has changed
	EventRuns        = "runs"        // a run was deleted or saved
	EventAutomations = "automations" // one was saved, renamed or deleted
	EventSettings    = "settings"    // settings, site lists, approvals or secrets
	EventBrowsers    = "browsers"    // the profiles, or the connection to the person's Chrome
)

// Event says that something has changed. The change can already be read back.
type Event struct {
	Type string `json:"type"`
	Run  *Run   `json:"run,omitempty"`
	// Steps are the run's new and changed steps. Those from Run.StepCount on are gone.
	Steps []Step `json:"steps,omitempty"`
}

// Observation is what a model is shown of a page.
type Observation struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// ElapsedMS is the median time to describe the page, without loading it.
	ElapsedMS float64 `json:"elapsed_ms"`
}
