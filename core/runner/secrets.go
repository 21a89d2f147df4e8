package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
	"errand/core/vault"
)

// Secret is something in the vault that a run may type. Its value is never handed out.
type Secret struct {
	Name string `json:"name"`
	// Site is an origin, or a site name that stands for that host and its subdomains over https.
	Site  string `json:"site"`
	Label string `json:"label"`
	// TOTP says that it is a seed, from which the current one-time code is typed.
	TOTP   bool  `json:"totp"`
	KeptAt int64 `json:"kept_at"`
}

// SecretRequest asks for a secret to be kept.
type SecretRequest struct {
	Name  string `json:"name"`
	Site  string `json:"site"`
	Value string `json:"value"`
	// TOTP says that Value is a set-up key as a site shows it. An otpauth:// address is known without it.
	TOTP bool `json:"totp"`
	// Replace is the person's yes after a Problem of vault.CodeDiffers.
	Replace bool `json:"replace"`
}

func typable(e vault.Entry) bool { return e.Kind == vault.Password || e.Kind == vault.Seed }

func secretOf(e vault.Entry) Secret {
	return Secret{Name: e.Name, Site: e.Site, Label: e.Label, TOTP: e.Kind == vault.Seed, KeptAt: e.KeptAt}
}

// Secrets lists what the vault holds, API keys aside. It works while the vault is locked.
func (r *Runner) Secrets() ([]Secret, error) {
	entries, err := r.vault.List()
	return each(slices.DeleteFunc(entries, func(e vault.Entry) bool { return !typable(e) }), secretOf), err
}

// KeepSecret puts a secret in the vault, and returns it as it is listed.
func (r *Runner) KeepSecret(ctx context.Context, request SecretRequest) (Secret, error) {
	place, err := SecretPlace(request.Name, request.Site)
	if err != nil {
		return Secret{}, err
	}
	entry := vault.Entry{Kind: vault.Password, Name: place.Name, Site: place.Site, Value: request.Value}
	if request.TOTP {
		entry.Kind = vault.Seed
	}
	if entry, err = entry.Checked(); err != nil {
		return Secret{}, err
	}
	return secretOf(entry), r.vaultUsed(r.vault.Keep(ctx, entry, request.Replace))
}

// ForgetSecret removes a secret. It works while the vault is locked.
func (r *Runner) ForgetSecret(ctx context.Context, name, site string) error {
	found, err := r.vault.Forget(ctx, vault.Entry{Name: name, Site: site})
	if place, unclear := SecretPlace(name, site); err == nil && !found && unclear == nil {
		found, err = r.vault.Forget(ctx, vault.Entry{Name: place.Name, Site: place.Site})
	}
	if err == nil && !found {
		err = problem.New(CodeNotFound, "The vault holds no secret of that name for that site.", "Look at the list in Settings, or run errand secrets list.")
	}
	return r.announce(EventSettings, err)
}

// SecretPlace returns a name and a site as the vault would keep them; of an address, the origin stays. Its
// errors quote neither, in case the value was written there by mistake.
func SecretPlace(name, site string) (Secret, error) {
	name, site = strings.TrimSpace(name), strings.TrimSpace(site)
	if names := script.Names(script.Placeholder(name)); len(names) != 1 || names[0] != name || len(name) > maxNameLength {
		return Secret{}, badInput("A secret's name may hold only letters, digits and _.", "Call it something like password.")
	}
	scheme := ""
	if before, after, found := strings.Cut(site, "://"); found {
		scheme, site = before+"://", after
	}
	if address, err := url.Parse("//" + site); err == nil && address.User == nil && !strings.Contains(scheme+address.Host, "*") {
		if parsed, err := guard.ParseSite(scheme + address.Host); err == nil {
			return Secret{Name: name, Site: parsed.String()}, nil
		}
	}
	return Secret{}, badInput("A secret belongs to one site.", "Write it like shop.example or https://login.shop.example, with no *.")
}

// keptSecrets returns what the vault holds, narrowest site first, since the first that fits a page is typed. When
// it cannot be opened, they come without values, and err says why.
func (r *Runner) keptSecrets(ctx context.Context) ([]guard.Secret, error) {
	entries, err := r.vault.Read(ctx, typable)
	slices.SortStableFunc(entries, func(a, b vault.Entry) int { return narrowness(b.Site) - narrowness(a.Site) })
	return each(entries, func(e vault.Entry) guard.Secret {
		return guard.Secret{Name: e.Name, Label: e.Label, Value: e.Value, Site: e.Site, Kept: true}
	}), err
}

// narrowness orders sites that cover the same page: an origin, then the longer name.
func narrowness(site string) int {
	if strings.Contains(site, "://") {
		return math.MaxInt32
	}
	return len(site)
}

// serves reports whether an entry is what would be typed for this name on this site.
func serves(e vault.Entry, name, site string) bool {
	address, _ := guard.Address(site)
	return typable(e) && e.Name == name && guard.Secret{Site: e.Site}.Covers(address)
}

// kept reports whether the vault holds a variable's value, even if it is locked.
func (r *Runner) kept(v script.Variable) bool {
	entries, _ := r.vault.List() // Vault reports one that cannot be read.
	return v.Secret && slices.ContainsFunc(entries, func(e vault.Entry) bool { return serves(e, v.Name, v.Site) })
}

// ReplayUsesVault reports whether a replay would take a value from the vault.
func (r *Runner) ReplayUsesVault(request ReplayRequest) bool {
	automation := request.Script
	if automation == nil {
		_, automation, _ = r.load(request.AutomationID) // StartReplay reports one that cannot be loaded.
	}
	return automation != nil && slices.ContainsFunc(automation.Variables, func(v script.Variable) bool {
		return cmp.Or(request.Values[v.Name], secretFromEnvironment(v.Name)) == "" && r.kept(v)
	})
}

// TaskUsesVault reports whether the vault holds the model's key, or a secret that the model might ask for.
func (r *Runner) TaskUsesVault(request TaskRequest) bool {
	secrets, _ := r.Secrets()
	return r.ModelUsesVault(request.Model) || slices.ContainsFunc(secrets, func(s Secret) bool { return secretFromEnvironment(s.Name) == "" })
}

// ModelUsesVault reports whether the vault holds the key of a model: PROVIDER:NAME, or "" for the one in Settings.
func (r *Runner) ModelUsesVault(model string) bool {
	choice, err := r.chooseModel(model)
	return err == nil && r.keyKept(choice)
}

// KeepPasswords puts those of Run.Passwords that have these names in the vault, or all of them for none. Unless
// replace is set, it leaves out and returns those for which the vault holds a different value.
func (r *Runner) KeepPasswords(ctx context.Context, runID int64, names []string, replace bool) (differing []TypedPassword, err error) {
	j := r.job(runID)
	if j == nil || j.passwords.Load() == nil {
		return nil, problem.New(CodeTooLate, "Errand no longer has that run's passwords.", "Enter them in Settings, or with errand secrets set.")
	}
	differing = []TypedPassword{}
	defer j.journal.flush()
	for _, typed := range *j.passwords.Load() {
		if len(names) > 0 && !slices.Contains(names, typed.Name) {
			continue
		}
		typed.Label = j.guard.Mask(typed.Label)
		switch err := r.keepTyped(ctx, typed, replace); {
		case problem.Is(err, vault.CodeDiffers):
			differing = append(differing, TypedPassword{Name: typed.Name, Label: typed.Label, Site: typed.Site})
		case err != nil:
			return nil, r.vaultUsed(err)
		default:
			j.journal.update(func(run *Run) {
				run.Passwords = slices.DeleteFunc(slices.Clone(run.Passwords), func(p TypedPassword) bool { return p.Name == typed.Name && p.Site == typed.Site })
			})
		}
	}
	return differing, r.vaultUsed(nil)
}

func (r *Runner) keepTyped(ctx context.Context, typed guard.Secret, replace bool) error {
	place, err := SecretPlace(typed.Name, typed.Site)
	if err != nil {
		return badInput(fmt.Sprintf("“%s” was typed on a page that belongs to no site.", typed.Name), "Enter it in Settings, with its site.")
	}
	// One for a whole site would stay in the vault, but no longer be typed here. That is replacing it too.
	rivals, err := r.vault.Read(ctx, func(e vault.Entry) bool { return !replace && e.Site != place.Site && serves(e, place.Name, place.Site) })
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(rivals, func(e vault.Entry) bool { return e.Value != typed.Value }); i >= 0 {
		return vault.Differs(rivals[i])
	}
	return r.vault.Keep(ctx, vault.Entry{Kind: vault.Password, Name: place.Name, Site: place.Site, Label: typed.Label, Value: typed.Value}, replace)
}
