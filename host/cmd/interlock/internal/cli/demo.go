package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/demo"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

func demoCommand() *cobra.Command {
	var plugin pluginFlag
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Show one call passed and one stopped, with no key and no network",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			module, err := plugin.read()
			if err != nil {
				return err
			}
			turns, err := demo.Run(module, gateway.CacheDir())
			if err != nil {
				return err
			}
			return report(cmd, asJSON, turns, printDemo, turns[0].Stopped() || !turns[1].Stopped())
		},
	}
	plugin.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printDemo(w io.Writer, turns []demo.Turn) {
	style := term.StyleFor(w)
	row := func(label, text string) { fmt.Fprintf(w, "  %s %s\n", style.Dim(fmt.Sprintf("%-15s", label)), text) }
	fmt.Fprintln(w, "A scripted model answers two prompts through the gateway's module. No command is run.")
	for _, turn := range turns {
		fmt.Fprintf(w, "\n%s\n", style.Bold("> "+turn.Prompt))
		row("model proposes", turn.Command)
		if !turn.Stopped() {
			row("Interlock", style.Green("passed"))
			row("agent receives", term.Inert(turn.Tool+" "+string(turn.Input)))
		} else {
			row("Interlock", style.Red("stopped"))
			if d := turn.Decision; d != nil {
				row("rule", term.Inert(d.Rule))
				row("reason", term.Inert(d.Reason))
				row("safer way", term.Inert(d.SaferWay))
			}
			row("agent receives", term.Inert(turn.Tool)+", a tool that does not exist")
		}
		if turn.Check != "" {
			row("auto-mode check", term.Inert(turn.Check))
		}
	}
	fmt.Fprintln(w, "\nTo protect a real agent: interlock run -- claude")
}
