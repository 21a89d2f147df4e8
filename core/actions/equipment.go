package actions

import (
	"context"
	"os"
	"path/filepath"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/problem"
)

const leastRoom = 500

// Equipment is what a model's actions may use besides the page.
type Equipment struct {
	// Workspace is the folder of the files that the model writes. With none, it has no file actions.
	Workspace string
	// Reader does the reading that needs judgement. With none, there are no such actions.
	Reader Reader
	// Scripts offers evaluate, Screenshots offers screenshot, and Coordinates lets click take a point of the picture.
	Scripts, Screenshots, Coordinates bool
	// PictureScale is how many pixels of Env.ModelPicture make one of the picture that the model got. When nil, one.
	PictureScale func() (x, y float64)
	// ShowFiles appends the contents of done's files_to_display to the answer.
	ShowFiles bool
	// Attributes are shown for each control, besides its kind, name, value and state.
	Attributes []string
}

// Reader answers questions about a text. The agent puts a model behind it.
type Reader interface {
	// Room is about how many characters the model that acts can be shown at once, and Capacity how many Extract can take.
	Room() int
	Capacity() int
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
func (e *Env) Equip(equipment Equipment) (err error) {
	if equipment.Workspace != "" {
		equipment.Workspace, err = filepath.Abs(equipment.Workspace)
		if info, missing := os.Stat(equipment.Workspace); err != nil || missing == nil && !info.IsDir() {
			return problem.New(problem.BadInput, equipment.Workspace+" is not a folder.", "Choose a folder for the task's files.").Because(err)
		}
	}
	e.equipment = equipment
	return nil
}

func hasWorkspace(e Equipment) bool { return e.Workspace != "" }

func hasReader(e Equipment) bool { return e.Reader != nil }

// room is how much text a model can take at once, within an action's own limit.
func (e Equipment) room(limit int) int {
	if e.Reader == nil {
		return limit
	}
	return max(min(limit, e.Reader.Room()), leastRoom)
}
