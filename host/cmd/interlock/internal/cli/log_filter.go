package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
)

func selectionFlags(cmd *cobra.Command, s *audit.Selection) {
	flags := cmd.Flags()
	flags.StringVar(&s.Since, "since", "", "only from `TIME` on: an age such as 90m or 7d, a date, or a date and time")
	flags.StringVar(&s.Until, "until", "", "only before `TIME`")
	flags.StringVar(&s.Agent, "agent", "", "only this `AGENT`, such as claude-code")
	flags.StringVar(&s.Rule, "rule", "", "only this `RULE`, or this family of rules")
	flags.StringVar(&s.Project, "project", "", "only in `DIR` and below it")
	// A flag of the list type would drop the empty name.
	flags.StringArrayVar(&s.Profiles, "profile", nil, "only under these `PROFILES` of a gateway; '' is for none")
	flags.StringVar(&s.Conversation, "conversation", "", "only in the conversation with this `ID`")
	flags.StringVar(&s.Search, "search", "", "only where the command, reason, origin, code or kind of secret holds `TEXT`")
	flags.StringSliceVar(&s.Verdicts, "verdict", nil, fmt.Sprintf("only these `VERDICTS`: %v", audit.Verdicts))
	flags.StringSliceVar(&s.Outcomes, "outcome", nil, fmt.Sprintf("only these `OUTCOMES`: %v", audit.Outcomes))
	_ = cmd.MarkFlagDirname("project")
	completeFlag(cmd, "agent", hook.Agents()...)
	completeFlag(cmd, "verdict", audit.Verdicts...)
	completeFlag(cmd, "outcome", audit.Outcomes...)
}
