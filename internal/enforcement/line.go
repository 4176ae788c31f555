package enforcement

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Marker begins each line in which the module tells of its config as it starts.
const Marker = "interlock-start "

// CommandsRun is the warning for a policy that turns off CommandProtection.
const CommandsRun = "the policy turns off " + CommandProtection + ", so most destructive commands run"

// String is the one line that says what is enforced.
func (s Status) String() string {
	enforced, monitored := s.profileNames(On), s.profileNames(Monitor)
	return joinParts(
		when(s.Profile != "", "profile "+printable(s.Profile)),
		when(s.Guard == Monitor, "guard only monitors"),
		when(s.Guard != Monitor, "guard "+printable(string(s.Guard))),
		when(s.Level != "", "level "+printable(string(s.Level))),
		when(len(s.PolicyFrom) > 0, "policy: "+list(s.PolicyFrom)),
		when(len(s.TurnedOff) > 0, "the policy turns off "+list(s.TurnedOff)),
		when(len(s.MonitorRules) > 0, "only logged: "+list(s.MonitorRules)),
		when(len(enforced) > 0, "profiles enforced: "+list(enforced)),
		when(len(monitored) > 0, "profiles only monitored: "+list(monitored)),
		when(s.PassesUnreadable, "unreadable traffic passes"),
		when(s.AllowsInChat, "blocks can be lifted in the chat"),
		when(s.Masks != "", "secrets masked with the set "+printable(string(s.Masks))),
		when(s.HasIdleSecrets, "secrets not masked, since secrets.mask is not true"),
		when(s.AnswersCheck, "safeguards check answered here"),
		when(!s.AnswersCheck, "safeguards check not answered here"),
		s.judgePart(),
		when(s.Version != "", "version "+printable(s.Version)),
		when(s.Config != "", "config "+printable(s.Config)),
	)
}

func when(applies bool, part string) string {
	if applies {
		return part
	}
	return ""
}

// joinParts leaves out those that are empty.
func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func (s Status) judgePart() string {
	j := s.Judge
	var who string
	switch {
	case j.Deciding == "" && j.Advising == "":
		return "no judge"
	case j.Advising == "":
		who = "judge " + printable(cmp.Or(j.Model, string(j.Deciding)))
	case j.Deciding == "":
		who = "judge " + printable(string(j.Advising)) + " (only advises)"
	default:
		who = "judge " + printable(string(j.Deciding)) + " (" + printable(string(j.Advising)) + " advises)"
	}
	switch {
	case !j.EnforceDenials:
		return who + ", asked only for Claude Code in auto or plan mode"
	case s.Guard != On:
		return who + ", asked for every agent"
	case j.FailClosed:
		return who + ", asked for every agent, and a call with no verdict is stopped"
	default:
		return who + ", asked for every agent, and a call with no verdict is left to the agent"
	}
}

// Warning is empty unless the gateway lets destructive commands run, or has left out a part of its config.
func (s Status) Warning() string {
	warnings := append([]string{s.guardWarning()}, s.Gaps...)
	for _, profile := range s.Profiles {
		own := profile.Gaps
		if profile.Guard == On && profile.StopsNoCommand() {
			own = append([]string{CommandsRun}, own...)
		}
		for _, warning := range own {
			warnings = append(warnings, "in the profile "+profile.Profile+", "+warning)
		}
	}
	return joinParts(warnings...)
}

func (s Status) guardWarning() string {
	monitors := "guard.mode is monitor"
	if s.PolicyMonitors {
		monitors = "the policy's mode is monitor"
	}
	switch {
	case s.Guard == On && s.StopsNoCommand():
		return CommandsRun
	case s.Guard == On:
		return ""
	case len(s.profileNames(On)) > 0:
		return monitors + ", so calls are stopped only in the profiles that enforce"
	case s.Guard == Monitor && s.Judge.Deciding != "":
		return monitors + ", so calls are logged and none is stopped here; " +
			"in auto mode, Claude Code still acts on the judge's verdicts"
	case s.Guard == Monitor:
		return monitors + ", so calls are logged and none is stopped"
	default:
		return "the config has no guard section, so no call is stopped: add `guard: {}`"
	}
}

func list(names []string) string {
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = printable(name)
	}
	return strings.Join(shown, ", ")
}

// printable quotes a name that could otherwise end the line, or act on a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
