//go:build unix

package cdp

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// forbidden reports whether an administrator has switched remote debugging off for this make of browser.
func (b brand) forbidden() (forbidden bool) {
	if b.policies == "" {
		return false
	}
	if runtime.GOOS == "darwin" {
		value, _ := exec.Command("defaults", "read", "/Library/Managed Preferences/"+b.bundle, "RemoteDebuggingAllowed").Output() // It fails when there is no such policy.
		return strings.TrimSpace(string(value)) == "0"
	}
	files, _ := os.ReadDir(b.policies) // Most computers have none.
	for _, file := range files {
		var policy struct{ RemoteDebuggingAllowed *bool }
		content, err := os.ReadFile(filepath.Join(b.policies, file.Name()))
		if err == nil && json.Unmarshal(content, &policy) == nil && policy.RemoteDebuggingAllowed != nil {
			forbidden = !*policy.RemoteDebuggingAllowed // The last file wins.
		}
	}
	return forbidden
}
