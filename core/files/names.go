// Package files is a run's workspace, and the reading and writing of documents.
package files

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"errand/core/problem"
)

// CodeFile marks a file that cannot be named, read or written.
const CodeFile = "file"

const longestName = 120

var (
	notInName = regexp.MustCompile(`[^\p{L}\p{M}\p{N}_.()-]`)
	// device matches the names that Windows keeps for itself, whatever their extension.
	device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// Clean returns the name that a file has in the workspace, or "" when nothing is left of it.
func Clean(written string) string {
	name := written[strings.LastIndexAny(written, `/\`)+1:]
	name = notInName.ReplaceAllString(strings.Join(strings.Fields(name), "-"), "")
	ext := path.Ext(name)
	stem := strings.Trim(strings.TrimSuffix(name, ext), ".-")
	if stem == "" {
		return ""
	}
	if device.MatchString(stem) {
		stem = "_" + stem
	}
	return strings.ToValidUTF8(stem[:min(len(stem), longestName)], "") + strings.ToLower(strings.TrimSuffix(ext, "."))
}

// Type returns a name's extension, in lower case and without its dot.
func Type(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

func refuse(next, format string, args ...any) *problem.Problem {
	return problem.New(CodeFile, fmt.Sprintf(format, args...), next)
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%d KB", bytes>>10)
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}
