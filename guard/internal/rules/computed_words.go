package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func computed(w facts.Word) bool { return w.Expanded || w.Dynamic() && !w.FromItem() }

// guardedSubcommands are those that an option makes destructive.
const guardedSubcommands = "checkout switch restore reset clean rm push branch tag stash worktree reflog rebase merge"

// structureFrom reports whether a word of the given kind stands where it could change what c does.
func structureFrom(c *facts.Command, is func(facts.Word) bool) bool {
	splits := func(o facts.Operand) bool { return o.Split && is(o.Word) }
	switch c.Program {
	case "git":
		// These are the global options, and the subcommand if there is one.
		leading := len(c.Args)
		if c.Subcommand != "" {
			leading = slices.Index(c.Args, c.Operands[c.GlobalOperands].Word) + 1
		}
		if slices.ContainsFunc(c.Args[:leading], is) {
			return true
		}
		args, ok := gitSub(c, guardedSubcommands)
		operands := args.BeforeDashDash()
		mayBeOption := len(operands) > 0 && is(operands[0].Word) || slices.ContainsFunc(operands, splits)
		return ok && (mayBeOption || inOptionName(args, is) || expandedOption(c.Args[leading:], is))
	case "find":
		return slices.ContainsFunc(c.Find.Stray, is) || slices.ContainsFunc(c.Find.Starts[1:], is) ||
			c.HasEffect(facts.DeleteMatches) && expandedOption(c.Args, is)
	default:
		return expandedOption(c.Args, is) || slices.ContainsFunc(c.BeforeDashDash(), splits)
	}
}

func structureFromItem(c *facts.Command) bool {
	if !takesItems(c) {
		return false
	}
	// Find's own items start with a directory, so they cannot be options.
	bare := func(w facts.Word) bool { return strings.HasPrefix(w.Text, paths.Item) }
	switch c.Program {
	case "git":
		inSetting := slices.ContainsFunc(c.Global().Values("-c --config-env"), bare)
		if inSetting || strings.Contains(c.Subcommand, paths.Item) {
			return true
		}
		args, ok := gitSub(c, guardedSubcommands)
		decisive := wordlist.Has("reset clean stash worktree reflog push", c.Subcommand) &&
			len(args.BeforeDashDash()) > 0 && bare(args.Operands[0].Word)
		return ok && (decisive || inOptionName(args, facts.Word.FromItem))
	case "find":
		return slices.ContainsFunc(c.Find.Stray, facts.Word.FromItem) || slices.ContainsFunc(c.Find.Starts[1:], bare)
	default:
		return inOptionName(&c.Arguments, facts.Word.FromItem)
	}
}

func inOptionName(args *facts.Arguments, is func(facts.Word) bool) bool {
	return slices.ContainsFunc(args.Options, func(o facts.Option) bool { return is(facts.Word{Text: o.Name}) })
}

func expandedOption(words []facts.Word, is func(facts.Word) bool) bool {
	return slices.ContainsFunc(words, func(w facts.Word) bool {
		return is(w) && strings.HasPrefix(w.Text, "-") && !strings.Contains(w.Text, "=")
	})
}
