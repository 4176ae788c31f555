package inline

import (
	"slices"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

func TestStringsAreSeparatedFromCode(t *testing.T) {
	code, effects := Read("python", "x = r'a\\'b' # it's\nos.system(\"ls \" + x)", nil)
	if !slices.Equal(code.Strings, []string{"a'b", "ls "}) || code.Bare != "x = r\"\" \nos.system(\"\" + x)" {
		t.Errorf("got %q in %q", code.Strings, code.Bare)
	}
	if len(effects) != 1 || effects[0].Kind != Shell || effects[0].Words[0] != "ls a'b" {
		t.Errorf("got %+v", effects)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("x = ['a', f(`${b}`)]; system(x, y); s/a/b/; qx(c) | getline # d")
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range []facts.Language{"python", "javascript", "ruby", "perl", "php", "lua", "awk"} {
			_, effects := Read(language, source, nil)
			for _, effect := range effects {
				if len(effect.Words) == 0 && effect.Kind != Computed && effect.Kind != Suspect {
					t.Fatalf("%s: %+v has no words", language, effect)
				}
			}
		}
	})
}
