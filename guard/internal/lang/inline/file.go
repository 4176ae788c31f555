package inline

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/inline/script"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// ReadFile is Read for a whole Python or JavaScript file, which is run in dir with these arguments.
// It keeps to the code that such a run reaches, and to the effects whose words it can work out.
//
// The rules for facts.Code match any string of a program against any of its calls, which suits only a
// one-liner. So each call that those rules should see is an Evaluated effect.
func ReadFile(language facts.Language, file facts.File, dir string, args []facts.Word, budget *work.Budget) []Effect {
	var effects []Effect
	actions, whole := script.Read(language, file, dir, args, budget)
	for _, action := range actions {
		effect := Effect{Kind: Argv, Words: action.Words, Dir: action.Dir, Line: action.Line}
		if action.Shell != "" {
			effect.Kind, effect.Words = Shell, []string{action.Shell}
		} else if action.Code != "" {
			effect.Kind, effect.Words = Evaluated, []string{action.Code}
		}
		effects = append(effects, effect)
	}
	if !whole {
		effects = append(effects, Effect{Kind: Unfinished})
	}
	return effects
}
