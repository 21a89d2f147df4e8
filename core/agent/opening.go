package agent

import (
	"context"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"errand/core/dom"
	"errand/core/guard"
	"errand/core/replay"
	"errand/core/script"
)

// open does what needs no model: the initial actions, or else going to the task's address.
func (r *run) open(ctx context.Context) error {
	for _, address := range addressesIn(r.task) {
		r.env.Guard().Name(address)
	}
	if r.options.Initial != nil {
		_, err := replay.Run(ctx, r.env, r.options.Initial, replay.Options{Values: r.options.Values, Person: r.options.Person, OnStep: func(step replay.StepReport) {
			if step.Index = r.reported; step.Status != replay.Running {
				r.reported++
			}
			if step.Status == replay.Done {
				r.history.add(step)
			}
			r.emit(StepReport{StepReport: step})
		}})
		if err == nil {
			r.env.Guard().Name(r.env.Tab().State().URL) // The person chose the automation that led here.
		}
		return err
	}
	address := taskAddress(r.task)
	if address == "" || !r.options.DirectlyOpenURL || r.env.Tab().Borrowed {
		return nil
	}
	navigate := script.Step{Action: script.Navigate, Params: map[string]any{"url": script.Escape(address)}}
	if _, err := r.do(ctx, ctx, navigate, StepReport{}); endsRun(ctx, err) {
		return err
	}
	return nil
}

var (
	// A word with a scheme runs to the next space or quote; one without also ends at a bracket.
	addressLike = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://[^\s<>"“”«»` + "`" + `。，、；！？）」]+|[^\s<>"“”‘’«»()\[\]` + "`" + `。，、；！？（）「」]+`)
	// leadIn is text that runs into an address, as in "Site:https://…".
	leadIn   = regexp.MustCompile(`(?i)^[^/]*?(https?://)`)
	negation = regexp.MustCompile(`(?i)\b(never|not|don['’]?t|avoid)\b[^.;!?\n]{0,20}$`)
	// A browser saves these rather than show them.
	downloads = strings.Fields(".pdf .doc .docx .xls .xlsx .ppt .pptx .csv .zip .gz .tar .rar .7z .exe .msi .dmg .mp3 .mp4 .mov")
	// These end file names more often than site names.
	fileEndings = strings.Fields(".md .py .sh .rs .zip .mov .java")
)

// addressesIn returns the addresses that a task names, other than to rule them out.
func addressesIn(task string) (found []string) {
	for _, span := range addressLike.FindAllStringIndex(task, -1) {
		address := webAddress(trimPunctuation(task[span[0]:span[1]]))
		if address != "" && !negation.MatchString(task[max(0, span[0]-100):span[0]]) && !slices.Contains(found, address) {
			found = append(found, address)
		}
	}
	return found
}

// taskAddress returns the page that a task is about, or "" unless it names exactly one.
func taskAddress(task string) string {
	pages := slices.DeleteFunc(addressesIn(task), func(address string) bool {
		return slices.Contains(downloads, strings.ToLower(path.Ext(strings.TrimPrefix(dom.Place(address), dom.Origin(address)))))
	})
	if len(pages) != 1 {
		return ""
	}
	return pages[0]
}

// trimPunctuation drops the sentence's own marks, but keeps a bracket that the address opened.
func trimPunctuation(word string) string {
	word, _, _ = strings.Cut(leadIn.ReplaceAllString(word, "$1"), "](") // a Markdown link
	for {
		word = strings.Trim(word, ".,;:!?'’*…")
		switch {
		case strings.HasSuffix(word, ")") && strings.Count(word, ")") > strings.Count(word, "("),
			strings.HasSuffix(word, "]") && strings.Count(word, "]") > strings.Count(word, "["):
			word = word[:len(word)-1]
		default:
			return word
		}
	}
}

func webAddress(word string) string {
	written, err := guard.Address(word)
	if err != nil {
		return ""
	}
	address, err := url.Parse(written)
	if err != nil || address.Host == "" {
		return ""
	}
	if written != word && !namesSite(address) {
		return ""
	}
	return written
}

// namesSite reports whether a word without a scheme is an address, and not a file, a number or a typing slip.
func namesSite(address *url.URL) bool {
	host, more := address.Hostname(), address.Port() != "" || address.Path != ""
	if ip, err := netip.ParseAddr(host); err == nil {
		return more || ip.IsLoopback()
	}
	ending := path.Ext(host)
	if ending == "" {
		return host == "localhost" && more
	}
	// Capitals are kept, so that "a gear.It is red" names no site.
	_, listed := publicsuffix.PublicSuffix(host[strings.LastIndex(host, ".")+1:])
	listed = listed && ending == strings.ToLower(ending)
	return strings.HasPrefix(host, "www.") || (listed && (more || !slices.Contains(fileEndings, ending)))
}
