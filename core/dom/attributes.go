package dom

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"errand/core/cdp"
)

// addAttributes reads, for the lines of a description, the attributes that a task's owner asked to have shown.
func addAttributes(ctx context.Context, doc *cdp.Document, lines []line, names []string) error {
	ids := make([]int, len(lines))
	for i, l := range lines {
		ids[i] = l.ID
	}
	var found [][]string
	err := doc.Call(ctx, &found, "chosenAttributes", ids, strings.Fields(strings.ToLower(strings.Join(names, " "))))
	for i, pairs := range found {
		lines[i].attributes = pairs
	}
	return err
}

// attributes leaves out those that only repeat the control's name or value.
func (r *renderer) attributes(l line) (parts []string) {
	for pair := range slices.Chunk(l.attributes, 2) {
		if name, value := pair[0], pair[1]; value != "" && value != l.Text && value != l.Value {
			parts = append(parts, name+"="+strconv.Quote(abridge(r.plain(value))))
		}
	}
	return parts
}
