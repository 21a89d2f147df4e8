package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/core/cdp"
	"errand/core/problem"
)

// DefaultProfile is the name of the profile that is always there.
const DefaultProfile = "default"

// The states of a Profile.
const (
	ProfileClosed    = "closed"
	ProfileReady     = "ready" // Errand has it open, with nothing to do
	ProfileBusy      = "busy"  // a run is using it
	ProfileSigningIn = "signing_in"
	ProfileElsewhere = "elsewhere" // another Errand or browser has it open
)

const (
	// profileSetting, followed by a profile's name in lower case, is the setting that holds it.
	profileSetting = "profile:"
	profileVersion = 1
	maxProfileName = 40
)

// Profile is one of the own browser's lasting sets of sign-ins.
type Profile struct {
	Name string `json:"name"`
	// Folder is empty unless the person named one.
	Folder string `json:"folder"`
	State  string `json:"state"`
}

// profile is a Profile as it is stored.
type profile struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// Folder is a path when Named, and otherwise a name in the data folder's "profiles".
	Folder string `json:"folder"`
	Named  bool   `json:"named"`

	dir string
}

func (p profile) setting() string { return profileSetting + strings.ToLower(p.Name) }

// profiles lists the default profile, then the others by name.
func (r *Runner) profiles() ([]profile, error) {
	stored, err := r.store.Settings()
	var profiles []profile
	for name, value := range stored {
		var p profile
		if strings.HasPrefix(name, profileSetting) && json.Unmarshal([]byte(value), &p) == nil && p.Version == profileVersion &&
			(p.Named || filepath.IsLocal(p.Folder) && p.Folder != ".") {
			profiles = append(profiles, p)
		}
	}
	slices.SortFunc(profiles, func(a, b profile) int { return strings.Compare(a.setting(), b.setting()) })
	profiles = slices.Insert(profiles, 0, profile{Name: DefaultProfile, Folder: DefaultProfile})
	for i, p := range profiles {
		if profiles[i].dir = p.Folder; !p.Named {
			profiles[i].dir = filepath.Join(r.config.DataDir, "profiles", p.Folder)
		}
	}
	return profiles, err
}

// findProfile takes a name, "" for the default one, or the folder that Config names for this process alone.
func (r *Runner) findProfile(name string) (profile, error) {
	if name == r.config.Profile && isPath(name) {
		dir, err := r.checkFolder(name)
		return profile{Name: dir, Named: true, dir: dir}, err
	}
	wanted := profile{Name: cmp.Or(oneLine(name), DefaultProfile)}
	profiles, err := r.profiles()
	if i := slices.IndexFunc(profiles, func(p profile) bool { return p.setting() == wanted.setting() }); err == nil && i >= 0 {
		return profiles[i], nil
	}
	return wanted, cmp.Or[error](err, badInput(fmt.Sprintf("There is no browser profile called “%.80s”.", wanted.Name),
		"Choose one of these, or add it first: "+strings.Join(each(profiles, func(p profile) string { return p.Name }), ", ")+"."))
}

func isPath(name string) bool { return strings.ContainsAny(name, `/\`) }

// checkProfile refuses a name that Settings may not hold.
func (r *Runner) checkProfile(name string) error {
	if isPath(name) {
		return badInput("A folder cannot be chosen as a profile by its path.", "Add it as a profile, then choose that.")
	}
	_, err := r.findProfile(name)
	return err
}

// checkFolder returns the full path of a user-data folder that the person names.
func (r *Runner) checkFolder(folder string) (string, error) {
	if rest, found := strings.CutPrefix(folder, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			folder = filepath.Join(home, rest)
		}
	}
	dir, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if cdp.Within(dir, r.config.DataDir) {
		return dir, badInput(fmt.Sprintf("The folder %s is inside Errand's data folder.", dir), "Choose Errand's profiles by their names.")
	}
	return dir, cdp.CheckFolder(dir)
}

// AddProfile adds an empty profile or, given a folder, one that uses that existing user-data folder where it is.
func (r *Runner) AddProfile(name, folder string) (Profile, error) {
	p := profile{Version: profileVersion, Name: oneLine(name), Folder: strings.ToLower(rand.Text())}
	if p.Name == "" || utf8.RuneCountInString(p.Name) > maxProfileName || isPath(p.Name) || strings.ContainsFunc(p.Name, unicode.IsControl) {
		return Profile{}, badInput(fmt.Sprintf("A profile's name must have from 1 to %d characters, and no slash.", maxProfileName), "Choose another name.")
	}
	profiles, err := r.profiles()
	if folder = strings.TrimSpace(folder); err == nil && folder != "" {
		p.Folder, err = r.checkFolder(folder)
		p.Named, p.dir = true, p.Folder
	}
	if err != nil {
		return Profile{}, err
	}
	for _, other := range profiles {
		if other.setting() == p.setting() {
			return Profile{}, badInput(fmt.Sprintf("There is already a profile called “%s”.", other.Name), "Choose another name.")
		}
		if p.Named && cdp.Within(p.dir, other.dir) {
			return Profile{}, badInput(fmt.Sprintf("The profile “%s” already uses that folder.", other.Name), "Use that profile.")
		}
	}
	record, err := json.Marshal(p)
	if err == nil {
		err = r.store.SetSettings(map[string]string{p.setting(): string(record)})
	}
	return r.browsers.own.describe(p), r.announce(EventBrowsers, err)
}

// RemoveProfile deletes a profile and its sign-ins. A folder that the person named is only forgotten, and
// the default profile is only emptied.
func (r *Runner) RemoveProfile(name string) error {
	if oneLine(name) == "" {
		return badInput("No profile was named.", "Say which profile to remove.")
	}
	p, err := r.findProfile(name)
	if err != nil {
		return err
	}
	settings, err := r.Settings()
	if err != nil {
		return err
	}
	// Runs would otherwise go on with other sign-ins than the person chose.
	if p.Name != DefaultProfile && (profile{Name: oneLine(settings.Profile)}).setting() == p.setting() {
		return badInput(fmt.Sprintf("The profile “%s” is the one chosen in Settings.", p.Name), "Choose another first.")
	}
	return r.browsers.own.alone(context.Background(), p, func() error {
		if !p.Named {
			if err := os.RemoveAll(p.dir); err != nil {
				return problem.New(problem.Unexpected, "Errand could not delete the profile's files.", "Close any browser that uses it, then try again.").Because(err)
			}
		}
		return r.store.SetSettings(map[string]string{p.setting(): ""})
	})
}
