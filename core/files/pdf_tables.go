package files

import (
	"cmp"
	"slices"
	"strings"
)

// This file finds a page's tables by where its text stands. A PDF does not write empty cells, and without them an
// amount would slip into the column before its own.

const (
	// tallestCell is how many lines a cell may have. More are a column of the page.
	tallestCell = 8
	// leading is the widest gap between the lines of one cell, in heights of the text.
	leading = 0.4
	// widestTable bounds the work on a page of scattered labels.
	widestTable = 60
)

// box is a place on a page, measured rightwards and downwards.
type box struct{ left, right, top, bottom float32 }

func (b box) height() float32 { return b.bottom - b.top }

func (b box) join(other box) box {
	return box{min(b.left, other.left), max(b.right, other.right), min(b.top, other.top), max(b.bottom, other.bottom)}
}

// overlap is how much of the page's width two boxes share, or less than nothing.
func (b box) overlap(other box) float32 { return min(b.right, other.right) - max(b.left, other.left) }

// stretch is some text with no wide gap in it: a line, or a cell.
type stretch struct {
	text string
	box
}

func (s stretch) above(next stretch) stretch {
	return stretch{s.text + "<br>" + next.text, s.join(next.box)}
}

// layOut writes a page's stretches, with | between the cells of a row.
func layOut(stretches []stretch) string {
	var lines []string
	for rows := rowsOf(stretches); len(rows) > 0; {
		count := slices.IndexFunc(rows, func(row []stretch) bool { return len(row) == 1 })
		if count < 0 {
			count = len(rows)
		}
		table := rows[:max(count, 1)]
		columns := columnsOf(table)
		for _, row := range table {
			lines = append(lines, strings.TrimSpace(strings.Join(placed(row, columns), " | ")))
		}
		rows = rows[len(table):]
	}
	return strings.Join(lines, "\n")
}

// rowsOf groups stretches that stand side by side. Any other is a row of one cell.
func rowsOf(stretches []stretch) (rows [][]stretch) {
	for _, s := range stretches {
		if len(rows) == 0 {
			rows = append(rows, []stretch{s})
			continue
		}
		row := rows[len(rows)-1]
		last := row[len(row)-1]
		beside := s.overlap(last.box) < 0 && s.top < last.bottom-s.height()/4 && last.top-s.top < tallestCell*s.height()
		switch {
		case beside && len(row) == 1:
			// The lines before, as far up as this stretch reaches, were one cell.
			for len(rows) > 1 {
				before := rows[len(rows)-2]
				if len(before) > 1 || before[0].bottom < s.top+s.height()/4 || before[0].overlap(s.box) > 0 {
					break
				}
				last, rows = before[0].above(last), rows[:len(rows)-1]
			}
			rows[len(rows)-1] = []stretch{last, s}
		case beside:
			rows[len(rows)-1] = append(row, s)
		case len(row) > 1 && s.overlap(last.box) > 0 && s.overlap(row[len(row)-2].box) < 0 && s.top > last.top && s.top-last.bottom < leading*s.height():
			row[len(row)-1] = last.above(s)
		default:
			rows = append(rows, []stretch{s})
		}
	}
	return rows
}

// columnsOf measures a table's columns by its fullest rows, and adds those that only other rows use.
func columnsOf(table [][]stretch) (columns []box) {
	for _, cell := range slices.MaxFunc(table, func(a, b []stretch) int { return len(a) - len(b) }) {
		columns = append(columns, cell.box)
	}
	if len(columns) > widestTable {
		return nil
	}
	for _, row := range table {
		for i, cell := range row {
			// A heading may be set to the left of its column and the amounts to the right, so full rows go by their order.
			full := len(row) == len(columns)
			if !full {
				i = nearest(columns, cell.box)
			}
			wider := columns[i].join(cell.box)
			intrudes := slices.ContainsFunc(columns, func(other box) bool { return other != columns[i] && other.overlap(wider) > 0 })
			if !intrudes && (full || columns[i].overlap(cell.box) > 0) {
				columns[i] = wider
			}
		}
	}
	for _, row := range table {
		for _, cell := range row {
			if len(columns) < widestTable && columns[nearest(columns, cell.box)].overlap(cell.box) < 0 {
				columns = append(columns, cell.box)
			}
		}
	}
	slices.SortFunc(columns, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	return columns
}

func nearest(columns []box, cell box) (best int) {
	for i, column := range columns {
		if column.overlap(cell) > columns[best].overlap(cell) {
			best = i
		}
	}
	return best
}

// placed returns a row's texts, with an empty one for each column that it skips. A row that does not fit stays as it is.
func placed(row []stretch, columns []box) []string {
	asWritten, texts := make([]string, len(row)), make([]string, len(columns))
	fits, previous := len(columns) > 0, -1
	for i, cell := range row {
		asWritten[i] = cell.text
		if column := nearest(columns, cell.box); fits && column > previous {
			texts[column], previous = cell.text, column
		} else {
			fits = false
		}
	}
	if fits {
		return texts[:previous+1]
	}
	return asWritten
}
