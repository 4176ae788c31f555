package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/codemode"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// Exceptions gives the entries of a policy's "tools.allow" that let this call through, in this project, and
// nothing else. Each is a JSON object that lifts one rule. There are none for a call that passes already.
// The error says why a call can have no such entry.
func Exceptions(call Call, env Environment, snapshot *policy.Snapshot) ([]string, error) {
	stop := Check(call, env, snapshot)
	if stop.Verdict == Allow {
		return nil, nil
	}
	calls := []Call{call}
	if source := toolcall.Read(call.Tool, call.Input, env.ShellTools, nil).JavaScript; source != "" {
		calls = nil
		for _, inner := range codemode.Read(source, nil).Calls {
			calls = append(calls, Call(inner))
		}
	}
	var entries, lifted []string
	for _, call := range calls {
		rules, err := rulesAgainst(call, env, snapshot)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			entry, err := exceptionTo(rule, call, env)
			if err != nil {
				return nil, err
			}
			if lifted = append(lifted, rule); !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	if len(entries) == 0 || Check(call, env, snapshot.Without(lifted)).Verdict != Allow {
		return nil, errComputed
	}
	return entries, nil
}

var errComputed = errors.New("the program computes a part of the call")

// rulesAgainst lists the rules that stop a call in turn, as each one before is lifted.
func rulesAgainst(call Call, env Environment, snapshot *policy.Snapshot) (rules []string, err error) {
	for {
		d := Check(call, env, snapshot.Without(rules))
		if d.Verdict == Allow {
			return rules, nil
		}
		if slices.Contains(rules, d.Rule) {
			return nil, fmt.Errorf("no policy can lift the rule %s", d.Rule)
		}
		rules = append(rules, d.Rule)
	}
}

func exceptionTo(rule string, call Call, env Environment) (string, error) {
	in := inspection{env: env, paths: env.paths(), request: toolcall.Read(call.Tool, call.Input, env.ShellTools, nil)}
	if !in.paths.WorkspaceKnown {
		return "", errors.New("its project is not known")
	}
	project, where := in.paths.Workspace, in.where()
	if toolentry.DependsOnDir(&in.request, len(in.request.Scripts) > 0) {
		if project = where.Dirs[0]; !in.paths.Within(where.RealPath(in.paths.Workspace), where.RealPath(project)) {
			return "", errors.New("it runs outside its project")
		}
	}
	target, err := spellCall(&in.request)
	if err != nil {
		return "", err
	}
	entry := "{" + target + `, "rule": ` + quoteJSON(rule) + `, "project": ` + quoteJSON(project) + "}"

	// The entry is read as a user's would be, so that none is offered which is refused or misses the call.
	document := policy.Document{Data: []byte(`{"tools": {"allow": [` + entry + `]}}`)}
	loaded := policy.Load(policy.Sources{User: policy.Scope{Policy: document}, Home: env.Home})
	if problems := loaded.Problems(); len(problems) > 0 {
		return "", errors.New("its entry would be refused: " + problems[0].Cause)
	}
	var match toolentry.Match
	if match.Find(loaded.ToolEntries(), call.Tool, &in.request, where); match.Allow == nil {
		return "", errors.New("no entry spells out all that it does")
	}
	return entry, nil
}

// spellCall gives the members of an entry that say which call is meant.
func spellCall(r *toolcall.Request) (string, error) {
	if line := toolentry.Line(r); !paths.HasMark(line) {
		return `"command": ` + quoteJSON(strings.ReplaceAll(line, "*", toolentry.LiteralStar)), checkSpelling(line)
	}
	if r.Kind == facts.PatchTool {
		return "", errors.New("a patch has no argument that names its files")
	}
	arguments, err := spellArguments("", r.Input, func(value rawjson.Value) bool {
		isPath := func(p facts.Path) bool { return p.Text == value.Text() }
		return !toolentry.IsFileTool(r) || slices.ContainsFunc(r.Paths, isPath)
	})
	if err == nil && len(arguments) == 0 {
		err = errors.New("it has no argument to tell it from the tool's other calls")
	}
	return `"name": ` + quoteJSON(r.Name) + `, "arguments": {` + strings.Join(arguments, ", ") + "}", err
}

// spellArguments lists the values in an object that count, with a dot before the key of a nested one.
func spellArguments(prefix string, object rawjson.Value, counts func(rawjson.Value) bool) (all []string, err error) {
	object.Members(func(name []byte, value rawjson.Value) {
		key := prefix + string(name)
		if value.IsObject() {
			inner, innerErr := spellArguments(key+".", value, counts)
			all, err = append(all, inner...), cmp.Or(err, innerErr)
			return
		}
		items := []rawjson.Value{value}
		if value.IsArray() {
			items = nil
			for _, item := range value.Items() {
				items = append(items, item)
			}
		}
		if !value.Present() || !slices.ContainsFunc(items, counts) {
			return
		}
		for _, item := range items {
			if err = cmp.Or(err, checkSpelling(key+": "+item.Text())); strings.Contains(item.Text(), "*") {
				err = fmt.Errorf("the * in its argument %q would be a wildcard", key)
			}
		}
		all = append(all, quoteJSON(key)+": "+string(value))
	})
	return all, err
}

// checkSpelling keeps out of a policy what does not belong in one.
func checkSpelling(text string) error {
	switch {
	case paths.HasMark(text):
		return errComputed
	case redact.Excerpt(text, len(text)) != text:
		return errors.New("it holds a secret")
	}
	return nil
}

// quoteJSON leaves "&&" and ">" as they are, since a person reads the entry.
func quoteJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSpace(out.String())
}
