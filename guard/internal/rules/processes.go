package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/flow"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// commonProcesses are the names under which the user's other work runs too, and often the agent itself.
// They have no blanks, no version and no ".exe".
const commonProcesses = `node nodejs npm npx pnpm yarn bun deno python pythonw py java javaw ruby php perl dotnet go
	cargo git sh bash zsh fish pwsh powershell cmd conhost wsl tmux screen ssh terminal iterm windowsterminal
	chrome googlechrome google-chrome chromium firefox safari msedge microsoftedge brave bravebrowser
	code visualstudiocode codehelper cursor windsurf devenv idea vim nvim emacs electron claude codex gemini opencode
	docker dockerd dockerdesktop com.docker postgres mysqld mongod redis-server nginx
	explorer excel winword powerpnt outlook slack`

var killByName = Rule{
	ID:       "system.kill-by-name",
	Intent:   policy.ScopeDown,
	Reason:   "This ends every process of a common name: the user's other servers and windows, and perhaps the agent.",
	SaferWay: "End the process that you started by its id, by its port, or by a pattern with its own arguments.",
	Checks: []Check{{
		Forms: "pkill|killall",
		When:  func(m *match) bool { return selectsByCommonName(m.Command) && !sendsHarmlessSignal(m.Command) },
	}, {
		Forms: "stop-process|taskkill|tskill|pskill|fkill",
		When:  func(m *match) bool { return selectsByCommonName(m.Command) },
	}, {
		Forms: "wmic process ... delete|terminate",
		When:  func(m *match) bool { return selectsByCommonName(m.Command) },
	}, {
		Forms: "pgrep|pidof|ps|get-process|get-ciminstance|get-wmiobject",
		When: func(m *match) bool {
			common := selectsByCommonName(m.Command)
			hunt := killHunt{}
			return (common || listsEveryProcess(m.Command)) && hunt.reachesKill(flow.At(m.x.Call, m.Command), common)
		},
	}, {
		Forms: "tmux kill-server !-L !-S",
		When:  func(m *match) bool { _, own := m.Getenv("TMUX_TMPDIR"); return !own },
	}},
	ExceptWhen: func(m *match) bool { return m.Isolated || inContainer(m.Command) },
	Deny: []string{
		"pkill -9 -f python3",
		"pgrep node | xargs kill",
		"taskkill /F /IM chrome.exe",
		"PS> Get-Process node | Stop-Process",
	},
	Allow: []string{"pkill -f 'node api.js'", "lsof -ti:3000 | xargs kill", "PS> Stop-Process -Id 4021"},
}

// isCommonProcess takes a name, or a pattern of names.
func isCommonProcess(pattern string) bool {
	for name := range strings.SplitSeq(strings.ToLower(pattern), "|") {
		name = strings.Map(func(c rune) rune {
			if strings.ContainsRune(`^$*%[]()\ '"`, c) {
				return -1
			}
			return c
		}, name)
		for dir := range strings.FieldsSeq("/usr/local/bin/ /usr/bin/ /bin/ bin/") {
			name = strings.TrimPrefix(name, dir)
		}
		if wordlist.Has(commonProcesses, strings.Trim(strings.TrimSuffix(name, ".exe"), "0123456789.")) {
			return true
		}
	}
	return false
}

// selectsByCommonName reports whether a command picks processes by a common name, and by nothing narrower.
func selectsByCommonName(c *facts.Command) bool {
	switch c.Program {
	case "pkill", "pgrep":
		if c.Has("-P --parent -g --pgroup -s --session -t --terminal -F --pidfile -n --newest -o --oldest") &&
			!slices.ContainsFunc(c.Args, isSignalName) {
			return false
		}
	case "taskkill", "wmic", "get-ciminstance", "get-wmiobject":
		return conditionIsCommonName(facts.Join(c.Args, " "))
	case "ps":
		name, _ := c.Value("-C")
		return isCommonProcess(name.Text) || c.Has("-C") && isCommonProcess(c.Operand(0))
	}
	for i, w := range c.Args {
		isUser := i > 0 && wordlist.Has("-u -U --user --euid --uid", c.Args[i-1].Text)
		if !isUser && isCommonProcess(w.Text) {
			return true
		}
	}
	return false
}

// isSignalName spots a word such as "-SIGSTOP", whose letters are no options.
func isSignalName(w facts.Word) bool { return oneOf("-SIG*|-STOP|-term|-int|-quit", w.Text) }

func sendsHarmlessSignal(c *facts.Command) bool {
	return anyOf("-0|-1|-HUP|-SIGHUP|HUP|SIGHUP|--signal=HUP|-USR*|-SIGUSR*|-CONT|-WINCH", c.Args)
}

// conditionIsCommonName reads a filter of Windows, such as "name='node.exe'" or "$_.Name -eq 'node'".
func conditionIsCommonName(condition string) bool {
	condition = strings.ToLower(condition)
	if narrowsProcesses(condition) {
		return false
	}
	words := strings.FieldsFunc(condition, func(c rune) bool { return strings.ContainsRune(` ='",{}`, c) })
	return slices.ContainsFunc(words, isCommonProcess)
}

func narrowsProcesses(condition string) bool {
	return wordlist.AnyWithin("commandline path windowtitle starttime creationdate processid .id parent", condition) &&
		!wordlist.AnyWithin("-ne -not", condition)
}

func listsEveryProcess(c *facts.Command) bool {
	return c.Program == "ps" || c.Program == "get-process" && len(c.Operands) == 0 && !c.Has("-Id") ||
		anyOf("win32_process", c.Args) && !c.Has("-Filter")
}

// killHunt follows a list of processes towards a command that ends them.
type killHunt struct{ visits int }

// reachesKill is told whether the list is by now that of a common name. Otherwise it still holds every process.
func (h *killHunt) reachesKill(s flow.Step, common bool) bool {
	const maxVisits = 32
	if h.visits++; h.visits > maxVisits {
		return false
	}
	if strings.HasPrefix(s.Operation(), ".kill(") {
		return common
	}
	next := s.Readers()
	if s.Program == "read" {
		next = s.Users(s.Operand(0))
	} else if len(next) == 0 {
		if receiver, variable, found := s.Receiver(); variable != "" && found {
			next = receiver.Users(variable)
		} else if found {
			next = append(next, receiver)
		}
	}
	return slices.ContainsFunc(next, func(n flow.Step) bool { return h.kills(n, common) })
}

func (h *killHunt) kills(s flow.Step, common bool) bool {
	text := strings.ToLower(s.Raw)
	switch s.Program {
	case "kill", "stop-process", "taskkill", "remove-ciminstance":
		return common && !s.DryRun && !sendsHarmlessSignal(s.Command)
	case "foreach-object", "invoke-cimmethod":
		return common && wordlist.AnyWithin("kill stop-process terminate", text) && !narrowsProcesses(
			strings.NewReplacer(".id", "", ".processid", "").Replace(text))
	case "where-object":
		named := conditionIsCommonName(text)
		return (named || common && !narrowsProcesses(text)) && h.reachesKill(s, true)
	case "grep", "rg":
		pattern, given := s.Value("-e")
		named := isCommonProcess(s.Operand(0)) || given && isCommonProcess(pattern.Text)
		return s.Has("-v") && h.reachesKill(s, common) || !s.Has("-v") && named && h.reachesKill(s, true)
	case "awk":
		if parts := strings.Split(s.Operand(0), "/"); len(parts) > 2 && !strings.HasSuffix(parts[0], "!") {
			return isCommonProcess(parts[1]) && h.reachesKill(s, true)
		}
		return !strings.Contains(text, "==") && h.reachesKill(s, common)
	case "cut", "tr", "sort", "uniq", "sed", "echo", "write-output", "read", "":
		if s.Program == "" && len(s.Env) == 1 {
			// A loop's variable takes the values of another.
			h.visits++
			return slices.ContainsFunc(s.Users(s.Env[0].Name), func(n flow.Step) bool {
				return n.Program != "" && h.kills(n, common)
			})
		}
		return h.reachesKill(s, common)
	}
	return false
}
