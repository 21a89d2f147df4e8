package guard

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"errand/core/problem"
)

// Secret is a value that goes only into fields on its own site.
type Secret struct {
	Name string
	// Label is what its field was called.
	Label string
	// Value is typed as it is, unless it is the seed of two-step codes: see IsSeed.
	Value string
	// Site is an origin, or a site name that stands for that host and its subdomains over https.
	Site string
	// Kept says that it comes from the vault, and was not given for this run.
	Kept bool
	// OneTime says that it is a code that will be of no use again.
	OneTime bool
}

// IsSeed reports whether the value yields two-step codes, and is never typed itself.
func (s Secret) IsSeed() bool {
	return strings.HasPrefix(s.Value, "otpauth://") || strings.HasSuffix(s.Name, "bu_2fa_code")
}

// Covers reports whether the secret may be typed on the page at an address.
func (s Secret) Covers(address string) bool {
	site, err := ParseSite(s.Site)
	page, pageErr := parseRequested(address)
	if err != nil || pageErr != nil || site.host == "" {
		return false
	}
	site.path = "" // Pages of one origin can read each other.
	ip, _ := netip.ParseAddr(hostOf(page))
	local := ip.IsLoopback() || hostOf(page) == "localhost" || strings.HasSuffix(hostOf(page), ".localhost")
	return site.covers(page) && (page.Scheme == "https" || site.scheme == "http" || local)
}

// AddSecret makes a secret usable on its site, and masks it from now on. A short one from the vault is masked
// only once it is typed or its site is opened, since elsewhere it could only turn up by chance.
func (g *Guard) AddSecret(secret Secret) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.secrets = slices.DeleteFunc(g.secrets, func(s Secret) bool {
		return s.Name == secret.Name && !s.Kept && !secret.Kept
	})
	if secret.Kept {
		g.secrets = append(g.secrets, secret)
	} else {
		g.secrets = slices.Insert(g.secrets, 0, secret)
	}
	if !secret.Kept || len(secret.Value) >= WeakBelow {
		g.mask(secret.Name, secret.Value)
	}
	if key, err := otp.NewKeyFromURL(secret.Value); err == nil && secret.IsSeed() {
		g.mask(secret.Name, key.Secret())
	}
}

// Secrets lists the known secrets without their values: those of this run, then the vault's.
func (g *Guard) Secrets() []Secret {
	g.mu.Lock()
	defer g.mu.Unlock()
	list := slices.Clone(g.secrets)
	for i := range list {
		list[i].Value = ""
	}
	return list
}

// Arrive masks what the vault holds for the page at an address.
func (g *Guard) Arrive(address string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, s := range g.secrets {
		if s.Kept && len(s.Value) < WeakBelow && s.Covers(address) {
			g.mask(s.Name, s.Value)
		}
	}
}

// WithValue returns the secret that has this value on this site, without the value.
func (g *Guard) WithValue(value, origin string) (Secret, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, s := range g.secrets {
		if value != "" && s.Value == value && s.Covers(origin) {
			g.mask(s.Name, value)
			s.Value = ""
			return s, true
		}
	}
	return Secret{}, false
}

// Reveal returns a secret for typing into a page of this origin. A seed comes as its current code. With
// MissingSecret as the error, the result still says which secret lacks its value.
func (g *Guard) Reveal(name, origin string) (Secret, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	named := slices.DeleteFunc(slices.Clone(g.secrets), func(s Secret) bool { return s.Name != name })
	if len(named) == 0 {
		return Secret{}, problem.New(CodeRefused, fmt.Sprintf("There is no secret called “%s”.", name), "")
	}
	here := slices.DeleteFunc(slices.Clone(named), func(s Secret) bool { return !s.Covers(origin) })
	if len(here) == 0 {
		// Where else the vault has secrets is nobody's business here.
		own := "another site"
		if !named[0].Kept {
			own = cmp.Or(named[0].Site, "no site")
		}
		return Secret{}, problem.New(CodeRefused, fmt.Sprintf("The secret “%s” belongs to %s, but this page is %s.", name, own, origin),
			"Errand did not type it. Check that this is the right site.")
	}
	i := slices.IndexFunc(here, func(s Secret) bool { return s.Value != "" })
	if i < 0 {
		return here[0], MissingSecret(name)
	}
	secret := here[i]
	if secret.IsSeed() {
		code, err := currentCode(secret.Value, time.Now())
		if err != nil {
			return Secret{}, problem.New(CodeRefused, fmt.Sprintf("The secret “%s” is not a key for two-step codes.", name),
				"Use the key that the site shows beside its QR code.")
		}
		secret.Value, secret.OneTime = code, true
	}
	g.mask(name, secret.Value)
	return secret, nil
}

func currentCode(seed string, now time.Time) (string, error) {
	if !strings.HasPrefix(seed, "otpauth://") {
		return totp.GenerateCode(strings.NewReplacer(" ", "", "-", "").Replace(seed), now)
	}
	key, err := otp.NewKeyFromURL(seed)
	if err != nil {
		return "", err
	}
	return totp.GenerateCodeCustom(key.Secret(), now, totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()})
}

// MissingSecret says that a secret has no value, and how to give it one.
func MissingSecret(name string) *problem.Problem {
	return problem.New(problem.NeedsYou, fmt.Sprintf("Errand needs the secret “%s”.", name),
		fmt.Sprintf("Enter it when you start the automation, keep it in the vault, or set %s.", SecretVariable(name)))
}

// SecretVariable names the environment variable that holds a secret.
func SecretVariable(name string) string { return "ERRAND_SECRET_" + strings.ToUpper(name) }
