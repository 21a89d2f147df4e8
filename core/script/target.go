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
	// Exact says that numbers and dates in the name tell it from its neighbours, so they may not differ.
	Exact bool `json:"exact,omitempty"`
	// Within is the text around it that sets it apart from look-alikes, such as its row's invoice number.
	Within []Landmark `json:"within,omitempty"`
	// Besides lists similar elements that stood beside it, as "kind:name". None of them can replace it.
	Besides []string `json:"besides,omitempty"`
	// Nth picks among look-alikes by position, from 1; -1 is the last.
	Nth int `json:"nth,omitempty"`
	// Of is how many look-alikes there must be for Nth to hold. 0 means any number.
	Of int `json:"of,omitempty"`
	// Frames leads from the page to the frame that holds the element.
	Frames []Frame `json:"frames,omitempty"`
	Page   *Page   `json:"page,omitempty"`
	Hints  Hints   `json:"hints,omitzero"`
}

// Landmark is one piece of text near an element.
type Landmark struct {
	Text string `json:"text"`
	// Ring is how many enclosing boxes with text lie between the element and this text.
	Ring int `json:"ring,omitempty"`
	// Role is "column" for a column's heading, "question" for a dialog's, and "title" for the heading of a
	// card that had no look-alike. It is empty for a row's own text.
	Role string `json:"role,omitempty"`
}

// The roles of a Landmark.
const (
	RoleColumn   = "column"
	RoleQuestion = "question"
	RoleTitle    = "title"
)

// Frame is how a frame is known: never by its position.
type Frame struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	Name  string `json:"name,omitempty"`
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
	Tag     string   `json:"tag,omitempty"`
	Type    string   `json:"type,omitempty"`
	ID      string   `json:"id,omitempty"`
	Field   string   `json:"field,omitempty"`
	TestID  string   `json:"test_id,omitempty"`
	Href    string   `json:"href,omitempty"`
	Classes []string `json:"classes,omitempty"`
	Icon    string   `json:"icon,omitempty"`
	// Path is the chain of tags from the document to the element, with positions.
	Path string `json:"path,omitempty"`
	// Form is the address that the element's form is sent to.
	Form         string `json:"form,omitempty"`
	Autocomplete string `json:"autocomplete,omitempty"`
	// Nearby is other text that stood close by.
	Nearby []string `json:"nearby,omitempty"`
	// Focused says that the keyboard reached the field without a click.
	Focused bool `json:"focused,omitempty"`
	// Listed says that the element was in a list, which may have to be scrolled to show it.
	Listed bool `json:"listed,omitempty"`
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
	for _, text := range []*string{&c.Name, &c.Shown, &h.ID, &h.Field, &h.TestID, &h.Href, &h.Icon, &h.Form} {
		*text = change(*text)
	}
	for _, list := range []*[]string{&c.Aliases, &c.Besides, &h.Classes, &h.Nearby} {
		*list = mapAll(*list, change)
	}
	c.Within = mapAll(c.Within, func(l Landmark) Landmark { l.Text = change(l.Text); return l })
	c.Frames = mapAll(c.Frames, func(f Frame) Frame { return Frame{change(f.URL), change(f.Title), change(f.Name)} })
	if c.Page != nil {
		c.Page = &Page{change(c.Page.URL), change(c.Page.Heading), c.Page.Passwords}
	}
	return &c
}
