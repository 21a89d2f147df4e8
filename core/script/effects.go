package script

// Effects is what happened after a step, and what replay waits to see again.
type Effects struct {
	// Navigates is the address, without its query, of the document that the step loaded.
	Navigates string `json:"navigates,omitempty"`
	// Heading is that document's heading.
	Heading   string    `json:"heading,omitempty"`
	Requests  []Request `json:"requests,omitempty"`
	Dialogs   []Dialog  `json:"dialogs,omitempty"`
	OpensTab  bool      `json:"opens_tab,omitempty"`
	ClosesTab bool      `json:"closes_tab,omitempty"`
	// ClosesMS is how long the tab stayed open. After a pause, it was probably the person who closed it.
	ClosesMS  int `json:"closes_ms,omitempty"`
	Downloads int `json:"downloads,omitempty"`
	// Changes says that the page redrew itself at once.
	Changes bool `json:"changes,omitempty"`
	// Messages are the notices and errors that the page showed, and MessageMS is how long the first took.
	Messages  []string `json:"messages,omitempty"`
	MessageMS int      `json:"message_ms,omitempty"`
	// Value is what a field showed, when that was not the typed text.
	Value *string `json:"value,omitempty"`
	// Emptied is how many just-filled fields had lost their value again when the step began.
	Emptied int `json:"emptied,omitempty"`
}

// Request is a call that the page made to its server.
type Request struct {
	Method string `json:"method"`
	// URL has no query, which may hold tokens.
	URL string `json:"url"`
	// AfterMS is set when the request came after a pause, as a search or an autosave does.
	AfterMS int `json:"after_ms,omitempty"`
	// Refused says that the server refused it then too.
	Refused bool `json:"refused,omitempty"`
}

// Dialog is an alert, confirm, prompt or beforeunload box, and its answer.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Accept  bool   `json:"accept"`
	Text    string `json:"text,omitempty"`
}

// MapText returns a deep copy with change applied to every text. Nil Effects stay nil.
func (e *Effects) MapText(change func(string) string) *Effects {
	if e == nil {
		return nil
	}
	c := *e
	c.Navigates, c.Heading = change(c.Navigates), change(c.Heading)
	c.Messages = mapAll(c.Messages, change)
	c.Requests = mapAll(c.Requests, func(r Request) Request { r.URL = change(r.URL); return r })
	c.Dialogs = mapAll(c.Dialogs, func(d Dialog) Dialog {
		d.Message, d.Text = change(d.Message), change(d.Text)
		return d
	})
	if c.Value != nil {
		c.Value = new(change(*c.Value))
	}
	return &c
}
