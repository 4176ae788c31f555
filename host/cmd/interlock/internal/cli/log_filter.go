package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
)

var (
	logVerdicts = []string{string(guard.Allow), string(guard.Ask), string(guard.Deny), record.VerdictMask}
	logOutcomes = []record.Outcome{
		record.Stopped, record.Asked, record.Monitored, record.Flagged, record.Granted, record.Unjudged,
		record.Allowed, record.Cleared, record.Masked,
	}
)

// filterFlags choose among decisions.
type filterFlags struct {
	since, until, agent, rule, project, conversation, search string
	verdicts, outcomes, profiles                             []string
}

func (f *filterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "only from `TIME` on: an age such as 90m or 7d, a date, or a date and time")
	flags.StringVar(&f.until, "until", "", "only before `TIME`")
	flags.StringVar(&f.agent, "agent", "", "only this `AGENT`, such as claude-code")
	flags.StringVar(&f.rule, "rule", "", "only this `RULE`, or this family of rules")
	flags.StringVar(&f.project, "project", "", "only in `DIR` and below it")
	flags.StringArrayVar(&f.profiles, "profile", nil, "only under these `PROFILES` of a gateway; '' is for none")
	flags.StringVar(&f.conversation, "conversation", "", "only in the conversation with this `ID`")
	flags.StringVar(&f.search, "search", "", "only where the command, reason, origin or secret's kind holds `TEXT`")
	flags.StringSliceVar(&f.verdicts, "verdict", nil, fmt.Sprintf("only these `VERDICTS`: %v", logVerdicts))
	flags.StringSliceVar(&f.outcomes, "outcome", nil, fmt.Sprintf("only these `OUTCOMES`: %v", logOutcomes))
	_ = cmd.MarkFlagDirname("project")
	completeFlag(cmd, "agent", hook.Agents()...)
	completeFlag(cmd, "verdict", logVerdicts...)
	completeFlag(cmd, "outcome", logOutcomes...)
}

func (f *filterFlags) filter(now time.Time) (audit.Filter, error) {
	filter := audit.Filter{Agent: f.agent, Rule: f.rule, Project: f.project, Text: f.search}
	filter.Conversation = strings.TrimSpace(f.conversation)
	for _, list := range f.profiles { // A flag of the list type would drop the empty name.
		for name := range strings.SplitSeq(list, ",") {
			filter.Profiles = append(filter.Profiles, strings.TrimSpace(name))
		}
	}
	var errs [5]error
	filter.Since, errs[0] = parseMoment("--since", f.since, now)
	filter.Until, errs[1] = parseMoment("--until", f.until, now)
	filter.Verdicts, errs[2] = chosenFrom("--verdict", f.verdicts, logVerdicts)
	filter.Outcomes, errs[3] = chosenFrom("--outcome", f.outcomes, logOutcomes)
	// A gateway logs the paths of other systems, such as C:\src, which stay as typed.
	if f.project != "" && !strings.HasPrefix(f.project, "/") && !strings.Contains(f.project, ":") {
		filter.Project, errs[4] = filepath.Abs(f.project)
	}
	return filter, errors.Join(errs[:]...)
}

func chosenFrom[Name ~string](flag string, typed []string, known []Name) ([]Name, error) {
	var chosen []Name
	for _, text := range typed {
		name := Name(strings.ToLower(strings.TrimSpace(text)))
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: %q is not one of %v", flag, text, known)
		}
		chosen = append(chosen, name)
	}
	return chosen, nil
}

func parseMoment(flag, text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if digits, inDays := strings.CutSuffix(strings.ToLower(text), "d"); inDays {
		if days, err := strconv.ParseUint(digits, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(strings.ToLower(text)); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	layouts := []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", time.DateOnly}
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s: %q is not an age (90m, 7d), "+
		"a date (2026-03-01) or a time (2026-03-01 14:30)", flag, text)
}
