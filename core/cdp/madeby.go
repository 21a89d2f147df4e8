package cdp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"errand/core/problem"
)

var majorVersion = regexp.MustCompile(`(\d+)\.\d+\.\d+`)

// checkMaker refuses a folder that shows signs of another make of browser, or of a newer version. Each make
// has its own key, and a browser drops the cookies that it cannot read.
func (o LaunchOptions) checkMaker(ctx context.Context) error {
	read := func(name string) []byte {
		content, _ := os.ReadFile(filepath.Join(o.ProfileDir, name)) // A new folder has no signs.
		return content
	}
	refuse := func(maker string) error {
		return problem.New(problem.BadInput, fmt.Sprintf("The folder %s was last used by %s. Opening it with %s could sign it out.", o.ProfileDir, maker, o.Path),
			"Give that browser's path in Settings.")
	}
	if runtime.GOOS == "windows" { // Here --version opens a window, but the folder names its program.
		last, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(read("Last Browser"))
		if len(last) > 0 && !Within(o.Path, string(last)) {
			return refuse(string(last))
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	ask := exec.CommandContext(ctx, o.Path, "--version")
	ask.Env = environment()
	ours, err := ask.Output()
	if err != nil {
		return o.failure(err)
	}
	if major(read("Last Version")) > major(ours) {
		return refuse("a newer browser")
	}
	var state map[string]json.RawMessage
	if json.Unmarshal(read("Local State"), &state) == nil {
		for _, name := range []string{"Brave", "Edge"} {
			if _, signed := state[strings.ToLower(name)]; signed && !strings.Contains(string(ours), name) {
				return refuse(name)
			}
		}
	}
	return nil
}

func major(version []byte) (number int) {
	if found := majorVersion.FindSubmatch(version); found != nil {
		number, _ = strconv.Atoi(string(found[1])) // They are digits.
	}
	return number
}
