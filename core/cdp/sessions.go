package cdp

import (
	"context"
	"os"
	"path/filepath"
)

// keptMarker is a file that says that a profile has the setting below.
const keptMarker = "Errand keeps session cookies"

// continueWhereLeftOff is the one setting under which closing the last window keeps session cookies.
// Chrome must store it itself: on Windows and macOS it undoes an edit of the file.
const continueWhereLeftOff = `() => chrome.settingsPrivate.setPref("session.restore_on_startup", 1, "").then(() => true)`

// losesSessions reports whether the person could sign a profile of Errand's out by closing its window.
func (o LaunchOptions) losesSessions() bool {
	_, err := os.Stat(filepath.Join(o.ProfileDir, keptMarker))
	return o.Lasting && err != nil
}

// keepSessions is tried again at the next start when it fails, since the browser works without it.
func (b *Browser) keepSessions(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	var set bool
	if b.withPage(ctx, false, func(p unseenPage) error { return p.run(ctx, "chrome://settings", continueWhereLeftOff, nil, &set) }) == nil {
		_ = os.WriteFile(filepath.Join(b.launched.ProfileDir, keptMarker), nil, 0o600)
	}
}

// readyForWindow has a hidden browser store the setting, for a window that Errand will not control.
func (o LaunchOptions) readyForWindow(ctx context.Context) error {
	if !o.losesSessions() {
		return nil
	}
	o.Headless = true
	b, err := Launch(ctx, o)
	if err != nil {
		return err
	}
	b.keepSessions(ctx)
	return b.Close()
}
