package dom

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"errand/core/cdp"
	"errand/core/script"
)

const (
	// mostClickables bounds how many listeners one look ties to their elements.
	mostClickables = 400
	// frameLimit keeps one stuck advert from holding up the description of the page around it.
	frameLimit = 2 * time.Second
)

// line is a run of text, a control, or the place of a frame.
type line struct {
	Away    int      `json:"away"`
	Text    string   `json:"text"`
	Heading bool     `json:"heading"`
	ID      int      `json:"id"`
	Kind    string   `json:"kind"`
	Value   string   `json:"value"`
	States  []string `json:"states"`
	Options []string `json:"options"`
	// attributes are names and values in turn.
	attributes []string
}

type gathered struct {
	Page  PageFacts `json:"page"`
	Title string    `json:"title"`
	Lines []line    `json:"lines"`
	Above float64   `json:"above"`
	Below float64   `json:"below"`
}

// Ref is an element of a document, by the page script's number.
type Ref struct {
	Document *cdp.Document
	ID       int
}

// numbering gives the elements of all a tab's frames one series of numbers, until the tab navigates.
type numbering struct {
	sync.Mutex
	refs    []Ref
	numbers map[Ref]int
	// said holds, by number, a *script.Target with the kind and name that each control was last described by.
	said sync.Map
}

func (n *numbering) of(ref Ref) int {
	n.Lock()
	defer n.Unlock()
	if n.numbers[ref] == 0 {
		if n.numbers == nil {
			n.numbers = map[Ref]int{}
		}
		n.refs = append(n.refs, ref)
		n.numbers[ref] = len(n.refs)
	}
	return n.numbers[ref]
}

// Numbered returns the element that a description of this page gave a number to.
func Numbered(tab *cdp.Tab, number int) (Ref, bool) {
	top := tab.Top()
	if top == nil {
		return Ref{}, false
	}
	n := note[numbering](top)
	n.Lock()
	defer n.Unlock()
	if number < 1 || number > len(n.refs) {
		return Ref{}, false
	}
	return n.refs[number-1], true
}

// Glimpse returns the kind and name of a numbered element as it was last described, or nil.
func Glimpse(tab *cdp.Tab, number int) (target *script.Target) {
	if top := tab.Top(); top != nil {
		value, _ := note[numbering](top).said.Load(number)
		target, _ = value.(*script.Target)
	}
	return target
}

// Sight limits what a description shows. Its zero value shows everything.
type Sight struct {
	// Heard says that the field that was just typed in has a script of its own, which may be about to suggest.
	Heard bool
	// Mask is applied to every text from the page before it is quoted.
	Mask func(string) string
	// Withheld picks the frames that get one line, with a number whose Ref has no ID.
	Withheld func(*cdp.Document) bool
	// Attributes are shown for each control that has them.
	Attributes []string
}

// View returns what a model is shown of a tab: one numbered control a line, amid the text around it.
func View(ctx context.Context, tab *cdp.Tab, sight Sight) (*Description, error) {
	mask := sight.Mask
	if mask == nil {
		mask = strings.Clone
	}
	docs := tab.Documents()
	if len(docs) == 0 {
		return nil, cdp.ErrGone
	}
	pages := make([]gathered, len(docs))
	owners := make([]Ref, len(docs))
	errs := make([]error, len(docs))
	var reading sync.WaitGroup
	for i, doc := range docs {
		reading.Go(func() {
			if i == 0 {
				pages[i], errs[i] = gather(ctx, doc, sight)
				return
			}
			ctx, cancel := context.WithTimeout(ctx, frameLimit)
			defer cancel()
			if o, err := ownerOf(ctx, doc); err == nil && o.Visible {
				owners[i] = Ref{doc.Parent, o.ID}
				pages[i], errs[i] = gather(ctx, doc, sight)
			}
		})
	}
	reading.Wait()
	if errs[0] != nil {
		return nil, errs[0]
	}
	r := renderer{numbers: note[numbering](docs[0]), mask: mask, withheld: sight.Withheld, frames: map[Ref]frameLines{}}
	for i, doc := range docs {
		if i > 0 && errs[i] == nil {
			r.frames[owners[i]] = frameLines{doc, pages[i].Lines}
		}
	}
	r.render(frameLines{docs[0], pages[0].Lines}, "", 0)
	top := pages[0]
	return &Description{URL: mask(top.Page.URL), Title: mask(top.Title), rows: r.rows, above: top.Above, below: top.Below}, nil
}

func gather(ctx context.Context, doc *cdp.Document, sight Sight) (page gathered, err error) {
	marked := make(chan error, 1)
	go func() { marked <- markClickables(ctx, doc) }()
	_, err = OpenRoots(ctx, doc)
	if err = errors.Join(err, <-marked); err != nil {
		return page, err
	}
	if err = doc.Call(ctx, &page, "describe", sight.Heard); err == nil && len(sight.Attributes) > 0 {
		err = addAttributes(ctx, doc, page.Lines, sight.Attributes)
	}
	return page, err
}

// marks holds the nodes that the page script has been told of.
type marks struct{ sync.Map }

type mark struct {
	node     cdp.Node
	function string
}

func markClickables(ctx context.Context, doc *cdp.Document) error {
	listeners, err := doc.Listeners(ctx)
	if err != nil {
		return err
	}
	return errors.Join(
		markFresh(ctx, doc, listeners, "markClickable", func(events []string) bool {
			return hears(events, []string{"click", "mousedown", "pointerdown", "dblclick", "contextmenu"})
		}),
		// The root of a framework listens for everything, keys too, on behalf of what it holds.
		markFresh(ctx, doc, listeners, "markDropZone", func(events []string) bool {
			return slices.Contains(events, "drop") && !hears(events, keyEvents)
		}))
}

// markFresh hands a function of the page script the nodes that pass a test for the first time.
func markFresh(ctx context.Context, doc *cdp.Document, listeners map[cdp.Node][]string, function string, test func([]string) bool) error {
	known := note[marks](doc)
	var fresh []cdp.Node
	for node, events := range listeners {
		if _, seen := known.Load(mark{node, function}); !seen && test(events) {
			fresh = append(fresh, node)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	slices.SortFunc(fresh, cdp.Node.Compare)
	fresh = fresh[:min(len(fresh), mostClickables)]
	for _, node := range fresh {
		known.Store(mark{node, function}, true)
	}
	return doc.CallWith(ctx, nil, function, fresh...)
}
