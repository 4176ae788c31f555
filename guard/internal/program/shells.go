package program

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var shellOptions = Program{
	RoutineOptions: []Option{{Names: "-c|--command -l|--login -e -n"}},
	OtherOptions: []Option{
		{Names: "-o -O", Value: Text},
		{Names: "--rcfile|--init-file", Value: AnyPath},
		{Names: `-a -b -f -h -i -k -m -p -r -s -t -u -v -x -B -C -E -H -P -T --norc --noprofile --posix --no-config
			--noediting --verbose --restricted --version --help --executes`},
	},
}

var shellTraits = facts.Traits{Interprets: facts.ShellSource}

var shells = []Program{{
	Names: "sh bash zsh dash", Routine: true, Version: "--version",
	OptionsFirst: true, Distinctive: true, Traits: shellTraits,
	Shares: &shellOptions, Operands: anyText, Prepare: withPlainShellOptions, Refine: readShell,
}, {
	Names:        "ksh ash mksh fish csh tcsh",
	OptionsFirst: true, Distinctive: true, Traits: shellTraits,
	Shares: &shellOptions, Operands: anyText, Prepare: withPlainShellOptions, Refine: readShell,
}, {
	Names: "pwsh", Style: PowerShellStyle, OptionsFirst: true, Shares: &powerShellOptions,
	Traits:   facts.Traits{Interprets: facts.PowerShellSource},
	Operands: []Operand{{Is: CodeFile, Unless: "-File -EncodedCommand", Default: "-"}},
	Prepare:  withDashes, Refine: readEncodedCommand,
}, {
	Names: "powershell", Style: PowerShellStyle, Shares: &powerShellOptions,
	Traits: facts.Traits{Interprets: facts.PowerShellSource},
	Operands: []Operand{
		{Is: ShellLine, Unless: "-File -EncodedCommand"},
		{Is: CodeFile, Unless: "-File -EncodedCommand", Default: "-"},
	},
	Prepare: withDashes, Refine: readEncodedCommand,
}, {
	Names: "cmd", Style: PowerShellStyle, Traits: facts.Traits{Interprets: facts.CmdSource},
	OtherOptions: []Option{{Names: "-c -k -r", Value: ShellLine}, {Names: "-a -d -e -f -q -s -t -u -v -x -y"}},
	Operands:     []Operand{{Is: CodeFile, Default: "-"}},
	Prepare:      withDashes,
}}

// powerShellOptions are in the order in which a shortened name picks them.
var powerShellOptions = Program{OtherOptions: []Option{
	{Names: "-Command", Value: ShellLine},
	{Names: "-EncodedCommand|-ec", Value: Text},
	{Names: "-File", Value: CodeFile, EndsOptions: true},
	{Names: "-Interactive"},
	{Names: "-ExecutionPolicy|-ep -WindowStyle -WorkingDirectory|-wd -OutputFormat -InputFormat", Value: Text},
	{Names: "-NoProfile -NoLogo -NonInteractive -NoExit -Sta -Mta -Login"},
}}

// withPlainShellOptions spells a shell's options in the usual way. A plus turns an
// option off, and the letter o takes the next word wherever it stands in a bundle.
func withPlainShellOptions(r *reading, words []facts.Word) []facts.Word {
	plain := make([]facts.Word, 0, len(words))
	for len(words) > 0 && words[0].Text != "--" && strings.IndexAny(words[0].Text, "-+") == 0 {
		option := words[0]
		words = words[1:]
		letters := option.Text[1:]
		if letters == "" {
			return slices.Concat(plain, []facts.Word{facts.Lit("--")}, words)
		}
		takesNext := wordlist.Has("--rcfile --init-file", option.Text)
		if i := strings.IndexAny(letters, "oO"); i >= 0 && letters[0] != '-' {
			// More than two letters after it are its value, as zsh allows.
			if attached := letters[i+1:]; len(attached) <= 2 {
				takesNext, letters = true, letters[:i]+attached+"o"
			}
		}
		if option.Text[0] == '+' {
			r.Routine = false
			if before, _, _ := strings.Cut(letters, "o"); strings.Contains(before, "n") {
				plain = append(plain, facts.Lit("--executes"))
			}
			letters = "o+"
			if takesNext {
				letters = "o"
			}
		}
		option.Text = "-" + letters
		if plain = append(plain, option); takesNext && len(words) > 0 {
			plain, words = append(plain, words[0]), words[1:]
		}
	}
	return append(plain, words...)
}

// readShell says where a shell gets its commands from.
func readShell(r *reading) {
	run := facts.Run{Kind: facts.RunInput, Language: facts.ShellSource}
	for _, o := range r.operands {
		run.Words = append(run.Words, o.Word)
	}
	switch {
	case r.On("-n --version --help", "--executes"):
		r.routineIf(len(r.Options) == 1 && len(r.operands) == 1 && !r.operands[0].Glob)
		for _, o := range r.operands {
			r.apply(Pathspec, o.placedWord)
		}
		return
	case r.Has("-c") && len(r.operands) == 0:
		r.Routine = false
		return
	case r.Has("-c"):
		r.routineIf(!r.operands[0].Glob)
		run.Kind, r.Wraps, r.Args = facts.RunSource, true, r.words[:r.operands[0].at:r.operands[0].at]
	case len(r.operands) > 0 && !r.Has("-s"):
		run.Kind = facts.RunFile
		r.apply(AnyPath, r.operands[0].placedWord)
		r.applyAll(Unknown, r.operands[1:])
	default:
		r.Routine = false
		r.applyAll(AnyPath, r.operands)
	}
	r.addRun(run)
}

func (r *reading) applyAll(role Role, operands []operand) {
	for _, o := range operands {
		r.apply(role, o.placedWord)
	}
}

// withDashes reads "/c" and "--command" as "-c" and "-command", up to the option that takes the rest of the line.
func withDashes(r *reading, words []facts.Word) []facts.Word {
	words = slices.Clone(words)
	for i, w := range words {
		name := "-" + strings.TrimLeft(w.Text, "-/")
		if len(name) > len(w.Text) || name == "-" {
			continue
		}
		known, _, _ := strings.Cut(name, ":")
		if option, _ := r.findOption(known); option != nil {
			if words[i] = facts.Lit(name); option.Value == ShellLine {
				break
			}
		}
	}
	return words
}

func readEncodedCommand(r *reading) {
	encoded, ok := r.Value("-EncodedCommand")
	if !ok {
		return
	}
	source := paths.Output
	if data, err := base64.StdEncoding.DecodeString(encoded.Text); err == nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
		source = paths.EscapeMarks(string(utf16.Decode(units)))
	}
	r.apply(Code, placedWord{Word: facts.Word{Text: source}})
}
