// Errand does a task in Chrome from a sentence or a demonstration, then repeats it with no model.
package main

import (
	"embed"
	"os"

	"errand/app"
	"errand/app/cli"
	"errand/core/runner"
)

// Until the frontend is built this holds one placeholder, which is enough for the command line.
//
//go:embed all:frontend/dist
var frontend embed.FS

//go:embed build/appicon.png
var icon []byte

func main() {
	os.Exit(cli.Main(os.Args[1:], func(config runner.Config) error {
		return app.Open(config, frontend, icon)
	}))
}
