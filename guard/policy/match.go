package policy

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// pattern is what a custom rule asks of a command's arguments.
type pattern struct {
	// loose marks version 1, which splits bundled short options and lets an
	// unknown option take a value.
	loose                      bool
	path, anyArgs, excludeArgs []string
}

// HasCustomRules reports whether any custom rule is about program, which is a
// lower-case base name without ".exe".
//
// Deprecated: This is for the guard's own use. Read the rules from [Snapshot.Report].
func (s *Snapshot) HasCustomRules(program string) bool { return len(s.orDefault().custom[program]) > 0 }

// MatchCustom gives the first custom rule that denies program with these
// arguments. The machine's rules come first, then the user's, then the project's.
//
// Deprecated: This is for the guard's own use. Call guard.Check.
func (s *Snapshot) MatchCustom(program string, args []string) (CustomRule, bool) {
	rules := s.orDefault().custom[program]
	if len(rules) == 0 {
		return CustomRule{}, false
	}
	command := readArguments(program, args)
	for _, rule := range rules {
		if rule.pattern.matches(command) {
			return rule, true
		}
	}
	return CustomRule{}, false
}

// arguments is a command line, read once for all of a program's rules.
type arguments struct {
	given, bundled map[string]bool
	// words are the arguments that are neither options nor their known values.
	words []string
	// subcommands are the words that may come first, if unknown options take values.
	subcommands []string
}

func readArguments(program string, args []string) arguments {
	a := arguments{given: map[string]bool{}, bundled: map[string]bool{}}
	isValue, mayBeValue, settled, optionsEnded := false, false, false, false
	for _, arg := range args {
		a.given[arg] = true
		switch {
		case isValue:
			isValue = false
		case arg == "--" && !optionsEnded:
			optionsEnded, mayBeValue = true, false
		case len(arg) > 1 && arg[0] == '-' && !optionsEnded:
			isValue = takesValue(program, arg, len(a.words) == 0)
			mayBeValue = !isValue && !strings.Contains(arg, "=")
			a.splitBundle(arg)
		default:
			a.words = append(a.words, arg)
			if !settled {
				a.subcommands = append(a.subcommands, arg)
			}
			settled, mayBeValue = settled || !mayBeValue, false
		}
	}
	return a
}

func (a arguments) splitBundle(option string) {
	for _, c := range []byte(option[1:]) {
		if c|0x20 < 'a' || c|0x20 > 'z' {
			return
		}
		a.bundled[string([]byte{'-', c})] = true
	}
}

func (p pattern) matches(a arguments) bool {
	given := func(arg string) bool { return a.given[arg] || p.loose && a.bundled[arg] }
	if len(p.anyArgs) > 0 && !slices.ContainsFunc(p.anyArgs, given) || slices.ContainsFunc(p.excludeArgs, given) {
		return false
	}
	if p.loose {
		return len(p.path) == 0 || slices.Contains(a.subcommands, p.path[0])
	}
	return len(a.words) >= len(p.path) && slices.Equal(a.words[:len(p.path)], p.path)
}

// takesValue knows the global options that have their value in the next word.
// Git's and Docker's are global only when they lead.
func takesValue(program, option string, leading bool) bool {
	var options string
	switch program {
	case "aws":
		options = "--ca-bundle --cli-binary-format --cli-connect-timeout --cli-error-format --cli-read-timeout " +
			"--color --endpoint-url --output --profile --query --region"
	case "gcloud":
		options = "--access-token-file --account --billing-project --configuration --flags-file --flatten " +
			"--format --impersonate-service-account --project --trace-token --verbosity"
	case "az":
		options = "-o --output --query --subscription"
	case "kubectl", "helm":
		options = "-n --namespace --context --kube-context --kubeconfig --cluster"
	case "git":
		if leading {
			options = "-C -c --git-dir --work-tree --namespace --config-env"
		}
	case "docker":
		if leading {
			options = "-H --host -c --context --config -l --log-level --tlscacert --tlscert --tlskey"
		}
	}
	return wordlist.Has(options, option)
}
