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

	"errand/core/actions"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
)

// Admit tells a guard the sites that a task names, and the files and secrets that its options bring. New calls it,
// and a caller that stores the task before then should too.
func Admit(g *guard.Guard, task string, options Options) error {
	if options.State != nil {
		task = strings.Join(options.State.Tasks, "\n") + "\n" + task
	}
	named := addressesIn(task)
	for _, address := range named {
		g.Name(address)
	}
	g.AllowFiles(options.AvailableFiles)
	for written, values := range options.SensitiveData {
		site, err := guard.ParseSite(written)
		switch {
		case len(values) == 0:
			continue
		case written == "" && len(named) > 0 && !slices.ContainsFunc(named, func(other string) bool { return guard.SiteName(other) != guard.SiteName(named[0]) }):
			written = guard.SiteName(named[0])
		case written == "" || err != nil || strings.HasSuffix(site.String(), "*"):
			return problem.New(problem.BadInput, "Each secret in sensitive_data needs a site of its own, unless the task names exactly one.",
				`Write it like {"shop.example": {"password": "…"}}.`)
		}
		for name, value := range values {
			if names := script.Names(script.Placeholder(name)); len(names) != 1 || names[0] != name {
				return problem.New(problem.BadInput, "A secret's name may have only letters, digits and underscores.", "Rename it.")
			}
			g.AddSecret(guard.Secret{Name: name, Value: value, Site: written})
		}
	}
	return nil
}

// open does what needs no model, as step 0: the initial actions, or else going to a first task's address.
func (a *Agent) open(ctx context.Context) error {
	if err := Admit(a.env.Guard(), a.task(), Options{}); err != nil || a.opened {
		return err
	}
	a.opened = true
	if a.options.Initial != nil {
		return a.replayInitial(ctx)
	}
	if a.options.State != nil && a.env.Address() == "about:blank" && a.state.Address != "" {
		// Opening it again unasked could repeat an order.
		a.state.Memory.write("The browser has been closed since. The last page was " + a.state.Address + ".")
	}
	address := taskAddress(a.task())
	if address == "" || !a.options.DirectlyOpenURL || a.env.Tab().Borrowed || a.state.Steps > 0 {
		return nil
	}
	a.beginItem()
	navigate := script.Step{Action: script.Navigate, Params: map[string]any{"url": script.Escape(address)}}
	if _, err := a.do(ctx, ctx, navigate, nil, StepReport{}); endsRun(ctx, err) {
		return err
	}
	return nil
}

func (a *Agent) replayInitial(ctx context.Context) error {
	item := a.beginItem()
	_, err := replay.Run(ctx, a.env, a.options.Initial, replay.Options{Values: a.options.Values, Person: a.options.Person, OnStep: func(step replay.StepReport) {
		if step.Index = a.reported; step.Status != replay.Running {
			a.reported++
			item.add(step, actions.Result{})
		}
		if step.Status == replay.Done {
			a.state.Memory.add(step)
		}
		a.emit(StepReport{StepReport: step})
	}})
	if err == nil {
		a.env.Guard().Name(a.env.Tab().State().URL) // The person chose the automation that led here.
	}
	return err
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
