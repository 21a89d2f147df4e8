package guard

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"

	"errand/core/problem"
)

// Secret is a value that goes only into fields on its own site.
type Secret struct {
	Name string
	// Label is what its field was called.
	Label string
	Value string
	// Site is an origin, or a site name that stands for that host over https.
	Site string
	// Kept says that it comes from the vault, and was not given for this run.
	Kept bool
}

// AddSecret makes a secret usable on its site, and masks it from now on.
func (g *Guard) AddSecret(secret Secret) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.secrets[secret.Name] = secret
	var pairs []string
	// Text is masked more than once, so what masking wrote must come through unchanged.
	for name := range g.secrets {
		pairs = append(pairs, Masked(name), Masked(name))
	}
	for _, form := range forms(slices.Collect(maps.Values(g.secrets))) {
		pairs = append(pairs, form.Value, Masked(form.Name))
	}
	g.masker = strings.NewReplacer(pairs...)
}

// Masked is what stands for a secret in text, and how a model asks for one to be typed.
func Masked(name string) string { return "<secret>" + name + "</secret>" }

// shortestPart and longestPart bound the beginnings of a secret that are masked too.
const shortestPart, longestPart = 6, 300

// forms lists each secret as it is typed and as addresses and markup spell it, longest first.
func forms(secrets []Secret) []Secret {
	var all []Secret
	for _, s := range secrets {
		if s.Value == "" {
			continue
		}
		query := url.QueryEscape(s.Value)
		// Browsers differ from Go on two characters when they send a form.
		form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query)
		for _, value := range []string{s.Value, query, form, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(s.Value), html.EscapeString(s.Value)} {
			all = append(all, Secret{Name: s.Name, Value: value})
		}
		// Errand itself lower-cases names, and cuts quotations short. A short password would match too much that way.
		for i := range s.Value {
			if i >= shortestPart && i <= longestPart {
				all = append(all, Secret{Name: s.Name, Value: s.Value[:i] + "…"})
			}
		}
		if len(s.Value) > shortestPart {
			all = append(all, Secret{Name: s.Name, Value: strings.ToLower(s.Value)})
		}
	}
	slices.SortFunc(all, func(a, b Secret) int {
		return cmp.Or(len(b.Value)-len(a.Value), strings.Compare(a.Name, b.Name))
	})
	return all
}

// Secrets lists the known secrets by name, without their values.
func (g *Guard) Secrets() []Secret {
	g.mu.Lock()
	defer g.mu.Unlock()
	var list []Secret
	for _, name := range slices.Sorted(maps.Keys(g.secrets)) {
		list = append(list, Secret{Name: name, Label: g.secrets[name].Label, Site: g.secrets[name].Site})
	}
	return list
}

// NameOf returns the name of the secret that has this value on this site.
func (g *Guard) NameOf(value, origin string) (string, bool) {
	for _, secret := range g.Secrets() {
		if known, err := g.Reveal(secret.Name, origin); err == nil && known == value {
			return secret.Name, true
		}
	}
	return "", false
}

// Reveal returns a secret's value for typing into a page of this origin.
func (g *Guard) Reveal(name, origin string) (string, error) {
	g.mu.Lock()
	secret := g.secrets[name]
	g.mu.Unlock()
	if secret.Value == "" {
		return "", MissingSecret(name)
	}
	if !onSite(secret.Site, origin) {
		return "", problem.New(CodeRefused, fmt.Sprintf("The secret “%s” belongs to %s, but this page is %s.", name, cmp.Or(secret.Site, "no site"), origin),
			"Errand did not type it. Check that this is the right site.")
	}
	return secret.Value, nil
}

// MissingSecret says that a secret has no value, and how to give it one.
func MissingSecret(name string) *problem.Problem {
	return problem.New(problem.NeedsYou, fmt.Sprintf("Errand needs the secret “%s”.", name),
		fmt.Sprintf("Enter it when you start the automation, or set %s.", SecretVariable(name)))
}

// SecretVariable names the environment variable that holds a secret.
func SecretVariable(name string) string { return "ERRAND_SECRET_" + strings.ToUpper(name) }

func onSite(site, origin string) bool {
	page, err := url.Parse(origin)
	if err != nil || site == "" || page.Host == "" {
		return false
	}
	address, err := Address(site)
	if err != nil {
		return false
	}
	own, err := url.Parse(address)
	if err != nil {
		return false
	}
	anyPort := !strings.Contains(site, "://") && own.Port() == ""
	return own.Scheme == page.Scheme && strings.EqualFold(own.Hostname(), page.Hostname()) && (anyPort || own.Port() == page.Port())
}

// Mask replaces every secret in text with <secret>name</secret>. Whatever is stored, shown or sent to a
// model passes through it.
func (g *Guard) Mask(text string) string {
	g.mu.Lock()
	masker := g.masker
	g.mu.Unlock()
	return masker.Replace(text)
}

// Unmask undoes Mask, for comparing stored text with a page. Its result must never leave Errand.
func (g *Guard) Unmask(text string) string {
	if !strings.Contains(text, "<secret>") {
		return text
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for name, secret := range g.secrets {
		if secret.Value != "" {
			text = strings.ReplaceAll(text, Masked(name), secret.Value)
		}
	}
	return text
}
