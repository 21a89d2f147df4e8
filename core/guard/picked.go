package guard

import "slices"

// Picked returns the files and folders that the person chose for the run.
func (g *Guard) Picked() []string { return slices.Clone(g.options.Files) }
