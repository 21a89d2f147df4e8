package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// score sums up the episodes of one task, or of all.
type score struct {
	name                      string
	episodes, solved, replies int
	reward                    float64
}

func (s *score) add(o outcome) {
	s.episodes, s.replies, s.reward = s.episodes+1, s.replies+o.replies, s.reward+o.reward
	if o.solved() {
		s.solved++
	}
}

// writeTable leaves out the rows that have no episode.
func writeTable(out io.Writer, rows []score) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "Task\tSolved\tShare\tMean reward\tMean steps")
	for _, s := range rows {
		if n := float64(s.episodes); n > 0 {
			_, _ = fmt.Fprintf(table, "%s\t%d/%d\t%.0f%%\t%.2f\t%.1f\n", s.name, s.solved, s.episodes, 100*float64(s.solved)/n, s.reward/n, float64(s.replies)/n)
		}
	}
	return table.Flush()
}
