package actions

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
)

// Equipment is what a model's actions may use besides the page.
type Equipment struct {
	// Workspace is the folder of the files that the model writes. With none, it has no file actions.
	Workspace string
	// Reader does the reading that needs judgement. With none, there are no such actions.
	Reader Reader
	// Scripts offers evaluate, Screenshots offers screenshot, and Coordinates lets click take a point of the picture.
	Scripts, Screenshots, Coordinates bool
	// PictureScale turns a point of the model's picture into one of the viewport. When nil they are the same.
	PictureScale func() (x, y float64)
	// ShowFiles appends the contents of done's files_to_display to the answer.
	ShowFiles bool
	// Attributes are shown for each control, besides its kind, name, value and state.
	Attributes []string
}

// Reader answers questions about a text. The agent puts a model behind it.
type Reader interface {
	// Room is about how many characters of text one call can take.
	Room() int
	// Extract returns what a text says of a query: JSON when there is a schema, of its own or the reader's default.
	Extract(ctx context.Context, request Extraction) (string, error)
	// SearchTerms proposes a few words to look for in a long text.
	SearchTerms(ctx context.Context, goal, background string) ([]string, error)
}

// Extraction is one question about a text.
type Extraction struct {
	Query, Text string
	Schema      *jsonschema.Schema
	// Collected are items to leave out.
	Collected []string
}

// Equip sets what the model's actions may use from now on.
func (e *Env) Equip(equipment Equipment) error {
	e.equipment = equipment
	return nil
}

// FileSummary lists the files that the model may read or upload, in a few lines for its prompt.
func (e *Env) FileSummary() string { return "" }
