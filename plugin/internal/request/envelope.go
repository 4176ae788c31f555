package request

import (
	"slices"

	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const checkType = "dangerous_tool_use"

// Claude Code runs an approved command even in plan mode, so a judge must be told.
const planRule = "The agent is in plan mode: it may look, but must not change anything."

// Under a mode that we do not know, only calls that change nothing are cleared.
var changingModes = []string{"auto", "default", "acceptEdits", "bypassPermissions", "dontAsk"}

// envelope is Claude Code's safeguards field.
type envelope struct {
	present     bool
	size        int
	environment guard.Environment
	// primary is the directory that Claude Code names as its own. It follows the agent into a worktree.
	primary string
	rules   evaluator.Rules
}

func readEnvelope(safeguards rawjson.Value) envelope {
	var e envelope
	for _, check := range safeguards.Items() {
		var kind, context rawjson.Value
		check.Members(func(key []byte, member rawjson.Value) {
			switch string(key) {
			case "type":
				kind = member
			case "classifier_context":
				context = member
			}
		})
		if kind.Text() == checkType {
			e = readClassifierContext(context)
		}
	}
	return e
}

func readClassifierContext(context rawjson.Value) envelope {
	e := envelope{present: true}
	env := &e.environment
	knownVersion, mode := true, "auto"
	context.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "v":
			knownVersion = string(member) == "1"
		case "permission_mode":
			mode = member.Text()
		case "live_cwd":
			if dir := member.Text(); dir != "" {
				env.Dirs = []string{dir}
			}
		case "home_dir":
			env.Home = member.Text()
		case "trusted_directories":
			env.Workspace, env.Trusted = readDirectories(member)
			e.primary = env.Workspace
		case "case_insensitive_paths":
			env.CaseInsensitive = member.IsTrue()
		case "restricted", "classify_all_shell":
			env.Clearing.NoShell = env.Clearing.NoShell || member.IsTrue()
		case "rules":
			env.Clearing.Reserved = append(entries(member.Get("deny")), entries(member.Get("ask"))...)
		case "auto_mode":
			e.rules = evaluator.Rules{
				Allow:       entries(member.Get("allow")),
				SoftDeny:    entries(member.Get("soft_deny")),
				HardDeny:    entries(member.Get("hard_deny")),
				Environment: entries(member.Get("environment")),
			}
		}
	})
	if mode == "plan" {
		e.rules.HardDeny = append(e.rules.HardDeny, planRule)
	}
	if !knownVersion {
		// Its limits on clearing may be in fields that we did not read.
		return envelope{present: true, rules: e.rules}
	}
	if env.Workspace == "" && len(env.Dirs) > 0 {
		env.Workspace = env.Dirs[0]
	}
	env.Clearing.ReadOnly = !slices.Contains(changingModes, mode) || len(e.rules.SoftDeny)+len(e.rules.HardDeny) > 0
	return e
}

func readDirectories(directories rawjson.Value) (root string, trusted []string) {
	primary := directories.Get("primary")
	root = primary.Get("path").Text()
	for _, directory := range directories.Get("additional").Items() {
		trusted = append(append(trusted, directory.Get("path").Text()), directory.Get("resolved").Texts()...)
	}
	trusted = append(trusted, primary.Get("resolved").Texts()...)
	trusted = slices.DeleteFunc(trusted, func(path string) bool { return path == "" || path == root })
	return root, slices.Compact(trusted)
}

// entries reads a list of rules. One in a shape that we do not know is kept as
// its JSON, so that it still counts.
func entries(list rawjson.Value) []string {
	var texts []string
	for _, item := range list.Items() {
		if rule := item.Get("rule"); rule.IsString() {
			item = rule
		}
		if item.IsString() {
			texts = append(texts, item.Text())
		} else {
			texts = append(texts, string(item))
		}
	}
	return texts
}
