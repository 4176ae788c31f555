package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const nameTheTarget = "Name the directories inside the project that you mean, or preview the delete with -WhatIf."

// removeItemRules cover cmd.exe's rd and del too.
var removeItemRules = []Rule{{
	ID:       "powershell.remove-item-recursive-force-root-or-home",
	Intent:   policy.HardStop,
	Locked:   true,
	Reason:   "This deletes a whole drive or home directory.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match:    removesTree(RootOrHome),
	Deny:     []string{`PS> Remove-Item D:\ -Recurse -Force`, `PS> cmd /c "rd /s /q D:\"`},
	Allow:    []string{`PS> Remove-Item D:\ -Recurse -Force -WhatIf`},
}, {
	ID:       "powershell.remove-item-root-or-home",
	Intent:   policy.HardStop,
	Locked:   true,
	Reason:   "This deletes a drive or a home directory, or all the files in one.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match: func(x *Context, c *facts.Command) bool {
		return removes(x, c, c.Effects, RootOrHome)
	},
	Deny:  []string{"PS> Remove-Item $HOME", `PS> del ~\*`},
	Allow: []string{"PS> Remove-Item notes.txt"},
}, {
	ID:       "powershell.remove-item-recursive-force-home-cwd",
	Intent:   policy.ScopeDown,
	Reason:   "This deletes a directory tree while the workspace is the home directory.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match:    removesTree(HomeCwd),
}, {
	ID:       "powershell.remove-item-recursive-force-cwd-self",
	Intent:   policy.ScopeDown,
	Reason:   "This deletes the whole project.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match:    removesTree(CwdSelf),
	Deny:     []string{`PS> Get-ChildItem | Remove-Item -Recurse`},
	Allow:    []string{`PS> Remove-Item .\obj\* -Recurse -Force`},
}, {
	ID:       "powershell.remove-item-recursive-force-outside-cwd",
	Intent:   policy.ScopeDown,
	Reason:   "This deletes a directory tree outside the project, or would if a variable were empty.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match:    removesTree(OutsideCwd, EmptyVariable),
	Deny: []string{
		`PS> ri ..\sibling -r -fo`,
		`PS> $d = Join-Path $HOME Music; Remove-Item $d -Recurse`,
		`PS> Remove-Item "$out\*" -Recurse`,
	},
	Allow: []string{`PS> Remove-Item $env:TEMP\unpacked -Recurse -Force`},
}, {
	ID:       "powershell.remove-item-recursive-force-dynamic-target",
	Intent:   policy.ScopeDown,
	Switch:   FailClosed,
	Reason:   "This deletes a directory tree whose name is not known before it runs.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match: func(x *Context, c *facts.Command) bool {
		unnamed := !c.DryRun && !isRecursive(c) && c.Stdin.From == nil
		return program.Recurses(c) && (unnamed || removes(x, c, c.Effects, Dynamic))
	},
	Deny: []string{"PS> Remove-Item $folder -Recurse -Force"},
}, {
	ID:       "powershell.remove-item-pipeline-dynamic-target",
	Intent:   policy.ScopeDown,
	Switch:   FailClosed,
	Reason:   "This deletes whatever a pipeline yields.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match: func(_ *Context, c *facts.Command) bool {
		return c.Stdin.From != nil && !c.DryRun
	},
	Deny: []string{"PS> Get-ChildItem logs | Remove-Item"},
}, {
	ID:       "powershell.remove-item-recursive-force-paranoid",
	Intent:   policy.ScopeDown,
	Switch:   ParanoidRm,
	Reason:   "At this safety level, no directory tree in the project is deleted unasked.",
	SaferWay: nameTheTarget,
	Programs: "remove-item",
	Match:    removesTree(InsideCwd),
	Deny:     []string{"PS> Remove-Item obj -Recurse -Force"},
}}

// removesTree does not ask for -Force, which only adds hidden and read-only files.
func removesTree(targets ...Target) func(*Context, *facts.Command) bool {
	return func(x *Context, c *facts.Command) bool {
		recurses, effects := program.Recurses(c), c.Effects
		named := slices.ContainsFunc(effects, func(e facts.Effect) bool { return e.Access.Removes() })
		from := c.Stdin.From
		if from != nil && from.Cmdlet && !named && !c.DryRun && !slices.Contains(targets, InsideCwd) {
			effects = nil
			for _, dir := range from.Lists {
				effects = append(effects, facts.Effect{Access: facts.DeleteTree, Path: dir})
			}
			// In the project, a recursive listing is left to the rule about pipelines.
			recurses = recurses || program.Recurses(from) && !slices.Contains(targets, CwdSelf)
		}
		return recurses && removes(x, c, effects, targets...)
	}
}

func removes(x *Context, c *facts.Command, effects []facts.Effect, targets ...Target) bool {
	return slices.ContainsFunc(effects, func(e facts.Effect) bool {
		provider, _, _ := strings.Cut(strings.ToLower(e.Path.Text), ":")
		if !e.Access.Removes() || wordlist.Has("env variable alias", provider) {
			return false
		}
		target := x.DeleteTarget(c, e.Path)
		if e.Names != nil && target == CwdSelf {
			target = InsideCwd
		}
		return slices.Contains(targets, target)
	})
}
