package files

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	// formula matches what a spreadsheet would work out, and signed the amounts that only look like that.
	formula = regexp.MustCompile(`^[\s\p{Z}]*[=+@＝＋－＠-].`)
	signed  = regexp.MustCompile(`^\s*[+-]\p{Sc}?(\d+([.,]\d+)*|\.\d+)([eE][+-]?\d+)? ?[%\p{Sc}]?\s*$`)
	quoted  = regexp.MustCompile(`"[^"]*"`)
)

// separatorOf goes by the first row.
func separatorOf(text string) rune {
	first, _, _ := strings.Cut(strings.TrimLeft(quoted.ReplaceAllString(text, ""), "\r\n"), "\n")
	best := ','
	for _, other := range ";\t" {
		if strings.Count(first, string(other)) > strings.Count(first, string(best)) {
			best = other
		}
	}
	return best
}

// requote writes loosely quoted rows so that every spreadsheet reads the same cells, and none as a formula.
// The formulas of old, the file as it was, are a person's own and stay.
func requote(name, old, text string, mask func(string) string) ([]byte, error) {
	separator := separatorOf(text)
	reader := func(text string, lazy bool) *csv.Reader {
		r := csv.NewReader(strings.NewReader(mask(text)))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, lazy, separator != '\t'
		return r
	}
	own := map[string]bool{}
	before, _ := reader(old, true).ReadAll() // What cannot be read has no formulas to keep.
	for _, cell := range slices.Concat(before...) {
		own[cell] = separatorOf(old) == separator
	}
	// A quote within a cell is harmless. One that opens a cell and does not close it would swallow the rows after it.
	for strict := reader(text, false); ; {
		_, err := strict.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			return nil, refuse(`Put the whole cell in quotes, and double those inside it: "a ""big"" box".`, "Line %d of %s has a quote that does not end its cell.", bad.StartLine, name)
		}
	}
	rows, err := reader(text, true).ReadAll()
	if err != nil {
		return nil, refuse("", "%s would not be valid CSV: %v.", name, err)
	}
	var out bytes.Buffer
	if utf8.RuneCountInString(text) != len(text) {
		out.WriteString("\ufeff") // Without it, Excel takes the file for a local encoding.
	}
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = mask(cell); formula.MatchString(strings.ReplaceAll(cell, "\n", " ")) && !signed.MatchString(cell) && !own[cell] {
				row[i] = "'" + row[i]
			}
			// encoding/csv would leave the other separators bare, and spreadsheets split at those too.
			if strings.ContainsAny(cell, ",;\t\"\r\n") {
				row[i] = `"` + strings.ReplaceAll(row[i], `"`, `""`) + `"`
			}
		}
		out.WriteString(strings.Join(row, string(separator)) + "\n")
	}
	return out.Bytes(), nil
}
