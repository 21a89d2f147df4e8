package runner

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"errand/core/cdp"
	"errand/core/problem"
)

// A guest's folder holds a lock, which the system drops when Errand dies, and then its profile.
const (
	guestPrefix  = "errand-guest-"
	guestLock    = "errand.lock"
	guestProfile = "profile"
)

// useGuest starts a browser on an empty profile, which release removes. It must be called even after an error.
func useGuest(ctx context.Context, choice browserChoice, begin func(*cdp.Browser) error) (release func(), err error) {
	failed := problem.New(problem.Unexpected, "Errand could not make a temporary folder for the guest browser.", "Check that the disk has room.")
	dir, err := os.MkdirTemp("", guestPrefix)
	if err != nil {
		return nil, failed.Because(err)
	}
	lock := flock.New(filepath.Join(dir, guestLock))
	var browser *cdp.Browser
	release = func() {
		if browser != nil {
			_ = browser.Close() // Nothing in it is to be kept.
		}
		removeGuest(dir, lock)
	}
	if err := lock.Lock(); err != nil {
		return release, failed.Because(err)
	}
	choice.profile = profile{dir: filepath.Join(dir, guestProfile)}
	if browser, err = choice.connect(ctx); err != nil {
		return release, err
	}
	return release, begin(browser)
}

// removeGuest keeps the lock file until the profile has gone, so that a later sweep can finish the job.
func removeGuest(dir string, lock *flock.Flock) {
	err := os.RemoveAll(filepath.Join(dir, guestProfile))
	if lock.Unlock() == nil && err == nil {
		_ = os.RemoveAll(dir)
	}
}

// sweepGuests removes the guests of an Errand that was killed.
func sweepGuests() {
	entries, _ := os.ReadDir(os.TempDir()) // What cannot be listed cannot be swept.
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), guestPrefix) {
			continue
		}
		dir := filepath.Join(os.TempDir(), entry.Name())
		if _, err := os.Lstat(filepath.Join(dir, guestProfile)); err != nil || cdp.ProfileInUse(filepath.Join(dir, guestProfile)) {
			continue
		}
		lock := flock.New(filepath.Join(dir, guestLock), flock.SetFlag(os.O_RDWR)) // A folder with no lock file is not ours.
		if free, _ := lock.TryLock(); free {
			removeGuest(dir, lock)
		}
	}
}
