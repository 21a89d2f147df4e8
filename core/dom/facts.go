// Package dom says what is on a page, and finds an element again. Its page script only gathers facts;
// ranking, deciding and rendering happen here.
package dom

import (
	"context"
	_ "embed"
	"errors"

	"errand/core/cdp"
	"errand/core/script"
)

// Script is the page script, built from pagescript/.
//
//go:embed page.js
var Script string

// The kinds of element that the code treats apart. The page script names a few more.
const (
	KindButton   = "button"
	KindLink     = "link"
	KindTextbox  = "textbox"
	KindSelect   = "select"
	KindCombobox = "combobox"
	KindCheckbox = "checkbox"
	KindRadio    = "radio"
	KindSlider   = "slider"
	KindFile     = "file"
	KindOption   = "option"
	KindCell     = "cell"
	KindCanvas   = "canvas"
	KindText     = "text"
	KindImage    = "image"
	KindArea     = "area" // a box that holds several things
	KindZone     = "zone" // a place to drop things on
)

// Facts is what the page script knows of one element.
type Facts struct {
	ID      int      `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Guessed bool     `json:"guessed"`
	Shown   string   `json:"shown"`
	Aliases []string `json:"aliases"`
	// Parts are the texts of a link or option that has several.
	Parts []Piece `json:"parts"`
	Badge string  `json:"badge"`

	// Rings is the text around it, from its own row outwards.
	Rings     [][]Piece `json:"rings"`
	ItemRings int       `json:"itemRings"`
	Card      bool      `json:"card"`
	Column    string    `json:"column"`
	Dialog    *struct {
		Title    string `json:"title"`
		Question string `json:"question"`
	} `json:"dialog"`

	Hidden       bool         `json:"hidden"`
	Disabled     bool         `json:"disabled"`
	Password     bool         `json:"password"`
	WithPassword bool         `json:"withPassword"`
	Cookies      bool         `json:"cookies"`
	Checked      *bool        `json:"checked"`
	State        string       `json:"state"`
	Does         string       `json:"does"`
	Hints        script.Hints `json:"hints"`
}

// Piece is one run of text near an element.
type Piece struct {
	Text    string `json:"text"`
	Shape   string `json:"shape"`
	Under   string `json:"under"`
	Heading bool   `json:"heading"`
	Strong  bool   `json:"strong"`
	Control bool   `json:"control"`
	Time    bool   `json:"time"`
	Before  bool   `json:"before"`
}

// PageFacts describes a whole document.
type PageFacts struct {
	URL     string `json:"url"`
	Origin  string `json:"origin"`
	Heading string `json:"heading"`
	// Lede is the text that follows the heading.
	Lede      string `json:"lede"`
	Passwords int    `json:"passwords"`
	Ready     string `json:"ready"`
	QuietMS   int    `json:"quietMs"`
}

// Sighting is the elements of one document that could be a target.
type Sighting struct {
	Page       PageFacts `json:"page"`
	Candidates []Facts   `json:"candidates"`
	Overflow   bool      `json:"overflow"`
}

// Portrait is an element that is being used, beside those that could be taken for it.
type Portrait struct {
	Sighting
	Element Facts `json:"element"`
}

// Element is an element of a live document.
type Element struct {
	Document *cdp.Document
	Page     PageFacts
	Facts
	// Spot is set when Facts tell of a drawing but ID is one of its shapes: it is where that shape is.
	Spot *cdp.Point
}

// ReadPage returns the facts of a document.
func ReadPage(ctx context.Context, doc *cdp.Document) (page PageFacts, err error) {
	err = doc.Call(ctx, &page, "pageFacts")
	return page, err
}

// OpenRoots hands the page script the closed shadow roots that it has not seen, and reports whether there were any.
func OpenRoots(ctx context.Context, doc *cdp.Document) (opened bool, err error) {
	for {
		hosts, err := doc.Nodes(ctx, "suspects")
		if err != nil {
			return opened, err
		}
		var roots []cdp.Node
		for _, host := range hosts {
			if host.ClosedRoot != nil {
				roots = append(roots, *host.ClosedRoot)
			}
		}
		if len(roots) == 0 {
			return opened, nil
		}
		opened = true
		if err := doc.CallWith(ctx, nil, "adopt", roots...); err != nil {
			return opened, err
		}
	}
}

// unlessGone passes over a frame that left while it was being read.
func unlessGone(err error) error {
	if errors.Is(err, cdp.ErrGone) {
		return nil
	}
	return err
}

// note returns what is remembered of a document under T, making it on first use.
func note[T any](doc *cdp.Document) *T {
	value, _ := doc.Notes.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}
