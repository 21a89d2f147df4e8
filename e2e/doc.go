// Package e2e tests the built app from the outside: its real window, driven with a real pointer and keyboard
// on a private display, with real Chromium and a scripted model. The tests need the e2e build tag and
// build/bin/errand; make test provides both.
package e2e
