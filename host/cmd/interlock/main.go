// Command interlock stops a coding agent's destructive tool calls.
package main

import (
	"os"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/cli"
)

func main() { os.Exit(cli.Main()) }
