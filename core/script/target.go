package script

// Target is how a person would recognise an element. Everything but Hints is identity, and must agree.
type Target struct {
	// Kind is the sort of control: button, link, textbox, checkbox, select, option, text and so on.
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	// Shown is the text on the element, when it has any.
	Shown string `json:"shown,omitempty"`
	// Aliases are its other names: tooltip, placeholder, caption.
	Aliases []string `json:"aliases,omitempty"`
	// Parts are the lasting texts of a card-like link or option that also shows prices, dates or counts.
	Parts []string `json:"parts,omitempty"`
	// Exact says that numbers and dates in the name tell it from its neighbours, so they may not differ.
	Exact bool `json:"exact,omitempty"`
	// AnyName says that it is a table cell, known by its row and column whatever value it shows.
	AnyName bool `json:"any_name,omitempty"`
	// Within is the text around it that sets it apart from look-alikes, such as its row's invoice number.
	Within []Landmark `json:"within,omitempty"`
	// Besides lists similar elements that stood beside it, as "kind:name". None of them can replace it.
	Besides []string `json:"besides,omitempty"`
	// Nth picks among look-alikes by position, from 1; -1 is the last.
	Nth int `json:"nth,omitempty"`
	// Of is how many look-alikes there must be for Nth to hold. 0 means any number.
	Of int `json:"of,omitempty"`
	// InDialog says that it was in a dialog of the page's own.
	InDialog bool `json:"in_dialog,omitempty"`
	// Frames leads from the page to the frame that holds the element.
	Frames []Frame `json:"frames,omitempty"`
	Page   *Page   `json:"page,omitempty"`
	Hints  Hints   `json:"hints,omitzero"`
	// Begins is set by Resolve when the name began with a variable that now has another value. The rest of
	// the name belonged to the old value ("Acme Ltd"), so any name that begins with the new one may do.
	Begins string `json:"-"`
}

// Landmark is one piece of text near an element.
type Landmark struct {
	Text string `json:"text"`
	// Role is empty for the text of the element's own row or card.
	Role string `json:"role,omitempty"`
	// Ring is how many enclosing boxes with text lie between the element and this text.
	Ring int `json:"ring,omitempty"`
	// Exact says that its numbers and dates may not differ.
	Exact bool `json:"exact,omitempty"`
	// Leads says that the row began with it, and Under names its table column. Either tells "Sam's row"
	// from "a row that mentions Sam".
	Leads bool   `json:"leads,omitempty"`
	Under string `json:"under,omitempty"`
	// Crowded says that text of the same style stood nearer, and that this was still the element's own.
	Crowded bool `json:"crowded,omitempty"`
	// Mentions marks a variable that the row only happened to mention. It counts once the variable has another value.
	Mentions bool `json:"mentions,omitempty"`
	// Begins is set by Resolve: see Target.Begins.
	Begins string `json:"-"`
}

// The roles of a Landmark.
const (
	RoleSection  = "section"  // the heading of the part of the page
	RoleColumn   = "column"   // the heading of the element's table column
	RoleTitle    = "title"    // the heading of a card or dialog that had no look-alike
	RoleSubject  = "subject"  // what an earlier step chose, repeated in the heading of the pane or page that it opened
	RoleStage    = "stage"    // the heading above a button such as Next, which says what it agrees to
	RoleQuestion = "question" // what a dialog asked
)

// Frame is how a frame is known: never by its position.
type Frame struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	Name  string `json:"name,omitempty"`
	// Label is the heading above it, kept when another frame looked the same.
	Label string `json:"label,omitempty"`
}

// Page is the document that held the element.
type Page struct {
	// URL has no query, which may hold tokens.
	URL     string `json:"url,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Passwords is how many password fields it showed.
	Passwords int `json:"passwords,omitempty"`
}

// Hints back up a near match and tune how the element is used. They never identify it alone.
type Hints struct {
	Tag    string `json:"tag,omitempty"`
	Type   string `json:"type,omitempty"`
	ID     string `json:"id,omitempty"`
	Field  string `json:"field,omitempty"`
	TestID string `json:"test_id,omitempty"`
	// Href is a link's path, with a digest in place of its query.
	Href    string   `json:"href,omitempty"`
	Classes []string `json:"classes,omitempty"`
	Icon    string   `json:"icon,omitempty"`
	// Path is the chain of tags from the document to the element, with positions.
	Path string `json:"path,omitempty"`
	// Form is the address that the element's form is sent to.
	Form         string `json:"form,omitempty"`
	Autocomplete string `json:"autocomplete,omitempty"`
	// Heading is the nearest heading above it.
	Heading string `json:"heading,omitempty"`
	// Nearby is other text that stood close by.
	Nearby []string `json:"nearby,omitempty"`
	// Guessed says that the name was only the text beside an unlabelled field.
	Guessed bool `json:"guessed,omitempty"`
	// Focused says that the keyboard reached the field without a click.
	Focused bool `json:"focused,omitempty"`
	// Listed says that the element was in a list, which may have to be scrolled to show it.
	Listed bool `json:"listed,omitempty"`
	// ReadToEnd says that something had been scrolled to its end, which some pages demand before they enable a button.
	ReadToEnd bool `json:"read_to_end,omitempty"`
	// State is how a toggle stood before the step: open, closed, on or off.
	State string `json:"state,omitempty"`
	// Keys says that the field's script listened for single keys.
	Keys bool `json:"keys,omitempty"`
	// Wiring is where the page's script listened for the element's events.
	Wiring Wiring `json:"wiring,omitempty"`
}

// Wiring tells a page whose script has started from one that only looks ready.
type Wiring int

// The places where a script may listen, from weakest to strongest.
const (
	WiredNowhere Wiring = iota
	WiredAbove
	WiredItself
)

// MapText returns a deep copy with change applied to every text. A nil Target stays nil.
func (t *Target) MapText(change func(string) string) *Target {
	if t == nil {
		return nil
	}
	c := *t
	h := &c.Hints
	for _, text := range []*string{&c.Name, &c.Shown, &h.ID, &h.Field, &h.TestID, &h.Href, &h.Icon, &h.Form, &h.Heading} {
		*text = change(*text)
	}
	for _, list := range []*[]string{&c.Aliases, &c.Parts, &c.Besides, &h.Classes, &h.Nearby} {
		*list = mapAll(*list, change)
	}
	c.Within = mapAll(c.Within, func(l Landmark) Landmark {
		l.Text, l.Under = change(l.Text), change(l.Under)
		return l
	})
	c.Frames = mapAll(c.Frames, func(f Frame) Frame { return Frame{change(f.URL), change(f.Title), change(f.Name), change(f.Label)} })
	if c.Page != nil {
		c.Page = &Page{change(c.Page.URL), change(c.Page.Heading), c.Page.Passwords}
	}
	return &c
}
