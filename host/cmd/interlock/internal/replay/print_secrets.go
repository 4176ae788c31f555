package replay

import (
	"fmt"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

func (p printer) secrets(s Secrets) {
	// An audit log has no results, so it cannot show that none held a secret.
	if s.ResultsRead == 0 {
		return
	}
	read := term.Counted(s.ResultsRead, "tool result")
	if s.Results == 0 {
		p.heading("Secrets sent to the model: none found in " + read)
		return
	}
	atLeast := ""
	if s.AtLeast {
		atLeast = "at least "
	}
	p.heading(fmt.Sprintf("Secrets sent to the model: %s%d, in %d of %s", atLeast, s.Different, s.Results, read))
	for _, g := range s.Groups[:min(len(s.Groups), maxListed)] {
		fmt.Fprintf(p, "  %s from %s  %s in %s\n", p.style.Bold(g.Kind), term.Inert(g.Tool),
			term.Counted(g.Different, "secret"), term.Counted(g.Results, "result"))
		for _, origin := range g.Examples {
			fmt.Fprintf(p, "    %s\n", p.style.Dim(Example{Origin: origin}.place()))
		}
	}
	if more := len(s.Groups) - maxListed; more > 0 {
		fmt.Fprintf(p, "  and %d more, which --json lists\n", more)
	}
	fmt.Fprintln(p, "  Rotate those that are real, and keep the next ones back with `interlock run --mask-secrets`.")
	fmt.Fprintln(p, "  A history holds the unmasked text, so secrets that a gateway masked are counted too.")
}
