// Package replacement words what takes the place of a denied call, for the model and for the user, and
// knows such a call again when a client sends it back.
package replacement

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/inert"
	"github.com/interlock-dev/interlock/internal/phrase"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/standin"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

const (
	// maxName is the APIs' limit on a tool's name, which the client sends back in its next request.
	maxName = 64
	maxTool = 256
	// maxRepeated bounds the input that is handed back to the model.
	maxRepeated = 64 << 10

	fingerprintKey          = "fingerprint"
	fingerprintLabel        = "\nFingerprint: "
	startOfEveryExplanation = "Interlock "
)

// Form is the kind of call that fails harmlessly in a client, and tells the model why.
type Form uint8

const (
	// UnknownTool calls a tool that no client has. Its result holds only the name.
	UnknownTool Form = iota
	// UnknownTextTool is the same for a tool that takes free text.
	UnknownTextTool
	// Throw is a program for Codex's code mode.
	Throw
	// Invalid calls the tool through which opencode reports bad arguments.
	Invalid
)

// Block is a denied call, and the ways in which the user can lift it.
type Block struct {
	Decision guard.Decision
	// Call has no Input if it could not be read.
	Call guard.Call
	// Fingerprint is set if either way is open.
	Fingerprint        string
	AtTerminal, InChat bool
	// FingerprintForAll leaves out who made the call. Grants have it if they were made where that is not known:
	// from a hook's denial, or by an earlier release.
	FingerprintForAll string
	// Help is the operator's text. RequestID is set with it, for the user to quote.
	Help, RequestID string
}

// As makes the replacement in one of the forms.
func (b Block) As(form Form) wire.Replacement {
	name, tool := blockedName(b.Decision.Rule), redact.Excerpt(b.Call.Tool, maxTool)
	switch form {
	case Throw:
		return wire.Replacement{Name: standin.CodeModeTool, Input: standin.Throw(b.sentence())}
	case UnknownTextTool:
		return wire.Replacement{Name: name, Input: b.sentence()}
	case Invalid:
		input := rawjson.Value(nil).WithText("tool", tool).WithText("error", b.sentence())
		return wire.Replacement{Name: standin.InvalidTool, Input: string(input)}
	case UnknownTool:
	}
	d := b.Decision
	var input rawjson.Value
	for _, member := range [][2]string{
		{"reason", d.Explanation()}, {"safer_way", d.SaferWay}, {"rule", d.Rule}, {"tool", tool}, {"asked", d.Subject},
		{"help", b.help(inert.Line)}, {"allow_once", b.howToLift()}, {"input", b.inputToRepeat()},
		{fingerprintKey, b.fingerprintForChat()},
	} {
		if member[1] != "" {
			input = input.WithText(member[0], member[1])
		}
	}
	return wire.Replacement{Name: name, Input: string(input)}
}

// sentence always ends in words of our own, so that no call can pass off its text as a fingerprint.
func (b Block) sentence() string {
	text := b.Decision.Explanation()
	if b.Decision.Subject != "" {
		text += " The call was: " + b.Decision.Subject
	}
	if input := b.inputToRepeat(); input != "" {
		text += "\nIts whole input was: " + input
	}
	if help := b.help(inert.Line); help != "" {
		text += "\n" + help
	}
	switch {
	case b.InChat:
		return text + "\n" + b.howToLift() + fingerprintLabel + b.Fingerprint
	case b.AtTerminal:
		return text + "\n" + b.howToLift()
	}
	return text + "\nIt was not run."
}

// help is one line. A client may choose its request's id, so that goes through escape.
func (b Block) help(escape func(string) string) string {
	text := inert.Line(strings.Join(strings.Fields(b.Help), " "))
	if text == "" || b.RequestID == "" {
		return text
	}
	return text + " (request " + escape(b.RequestID) + ")"
}

func (b Block) howToLift() string {
	code := grant.Code(b.Fingerprint)
	var ways []string
	if b.InChat {
		ways = append(ways, "by typing `"+phrase.For(code)+"` as their whole message")
	}
	if b.AtTerminal {
		ways = append(ways, "by running `interlock allow "+code+"` in their own terminal")
	}
	if ways == nil {
		return ""
	}
	return "Only the user can let this call through, " + strings.Join(ways, ", or ") +
		". Once they have, make exactly the same call again."
}

// inputToRepeat gives the model back the call that the replacement takes out of its history, since only
// that exact call can be let through. The client saves it, so one with a secret is given back only
// where the operator has asked for lifting in the chat.
func (b Block) inputToRepeat() string {
	if b.Fingerprint == "" || len(b.Call.Input) > maxRepeated {
		return ""
	}
	input := string(b.Call.Input)
	if value := rawjson.Value(b.Call.Input); value.IsString() {
		input = value.Text()
	}
	if !b.InChat && redact.Text(input) != input {
		return ""
	}
	return input
}

func (b Block) fingerprintForChat() string {
	if !b.InChat {
		return ""
	}
	return b.Fingerprint
}

func blockedName(rule string) string {
	name := standin.BlockedPrefix + strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, rule)
	return name[:min(len(name), maxName)]
}
