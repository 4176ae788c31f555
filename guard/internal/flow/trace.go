package flow

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Shape is how text that holds a secret is laid out.
type Shape uint8

// The shapes.
const (
	// Value is a secret alone, or text of any other form.
	Value Shape = iota
	// Pairs has one NAME=value a line.
	Pairs
	// Packed has its pairs on one line, as /proc has them.
	Packed
	// Document is JSON or YAML.
	Document
	// Clean holds no secret any more.
	Clean
)

// Origin is where a secret comes from, which decides where it may go.
type Origin uint8

// The origins.
const (
	// Requested is what a command was asked for. It may go to any program or file.
	Requested Origin = iota
	// ProjectFile is what a project's own script reads. It may go to any program or file on this machine.
	ProjectFile
	// Picked is the keys of a file that a pattern names. Their values may go to a program.
	Picked
	// WholeFile may only be loaded into an environment.
	WholeFile
)

// Secret is text on its way through a call.
type Secret struct {
	Shape  Shape
	Origin Origin
}

// mayGoTo reports whether a program that is not known to print it may get the text.
func (s Secret) mayGoTo(c *facts.Command) bool {
	return s.Origin == Requested || s.Origin == ProjectFile && !Sends(c) || s.Origin == Picked && s.Shape == Value
}

func (s Secret) mayBeSaved() bool { return s.Origin == Requested || s.Origin == ProjectFile }

// Sends reports whether a command may take what it is given off this machine, or into a repository's history.
func Sends(c *facts.Command) bool {
	const senders = "scp sftp rsync ftp nc socat telnet mail sendmail git gh aws gsutil az rclone ssh"
	return c.Fetches || wordlist.Has(senders, c.Program)
}

// maxVisits bounds the commands through which one secret is followed. Past it, the secret counts as shown.
const maxVisits = 128

// Tracer follows secrets through the commands of one call, in their order. Its zero value is ready.
type Tracer struct {
	visits int
	// checked counts the last commands of the call that have been checked for showing the environment.
	checked int
	// shown says that one of them does.
	shown bool
}

// ShowsOutput reports whether a secret that a command prints may reach the agent, or be copied where it may not go.
func (t *Tracer) ShowsOutput(s Step, secret Secret) bool {
	t.visits = 0
	return t.printed(s, secret)
}

// ShowsInput is ShowsOutput for a file that the command reads.
func (t *Tracer) ShowsInput(s Step, secret Secret) bool {
	t.visits = 0
	if s.Program == "" {
		// This is "$(<file)", or the redirection of a loop.
		next := s.following(1, func(c *facts.Command) bool { return c.Program == "read" })
		if len(next) == 0 {
			return t.printed(s, secret)
		}
		s = next[0]
	}
	return t.read(s, secret)
}

func (t *Tracer) spent() bool {
	t.visits++
	return t.visits > maxVisits
}

// printed follows a command's output.
func (t *Tracer) printed(s Step, secret Secret) bool {
	if secret.Shape == Clean {
		return false
	}
	if t.spent() || strings.Contains(s.Raw, " >&2") || strings.Contains(s.Raw, "1>&2") {
		return true
	}
	if file := s.savedIn(); file != "" {
		return t.saved(s, file, secret)
	}
	if readers := s.Readers(); len(readers) > 0 {
		return slices.ContainsFunc(readers, func(reader Step) bool { return t.read(reader, secret) })
	}
	if receiver, variable, found := s.Receiver(); found {
		if variable != "" {
			return t.assigned(receiver, variable, secret)
		}
		return t.given(receiver, secret)
	}
	if receiver, found := s.heredocReceiver(); found {
		return t.read(receiver, secret)
	}
	operation := s.Operation()
	isCounted := strings.HasPrefix(operation, ".count") || strings.HasPrefix(operation, ".length")
	return !isCounted && (secret.Shape != Pairs || !replacesValues(operation)) && !s.isTested()
}

func (t *Tracer) saved(s Step, file string, secret Secret) bool {
	switch {
	case file == "/dev/null":
		return false
	case !secret.mayBeSaved() || strings.HasPrefix(file, "/dev/"):
		return true
	}
	readers := s.following(variableReach, func(c *facts.Command) bool {
		return slices.ContainsFunc(c.Effects, func(e facts.Effect) bool {
			return (e.Access == facts.Read || e.Access == facts.Search) && e.Path.Text == file
		})
	})
	return slices.ContainsFunc(readers, func(reader Step) bool { return t.read(reader, secret) })
}

// read follows a secret that a command gets on its input, or from a file.
func (t *Tracer) read(s Step, secret Secret) bool {
	switch {
	case t.spent():
		return true
	case s.Program == "read":
		return t.readIntoVariables(s, secret)
	case loadsEnvironment(s.Command), s.Feeder != nil && s.Through("env"):
		return t.ShowsAfterLoading(s)
	}
	if result, isFilter := filtered(s.Command, secret); isFilter {
		writesFile := slices.ContainsFunc(s.Effects, func(e facts.Effect) bool {
			return e.Access.Writes() && !e.Redirect
		})
		return writesFile && !secret.mayBeSaved() || t.printed(s, result)
	}
	if s.Feeder != nil && isPrinter(s.Command) {
		return t.printed(s, unpacked(secret, s.Feeder.Has("-n -L -I")))
	}
	for _, e := range s.Effects {
		if e.From != "" && !e.Maybe && t.saved(s, e.Path.Text, secret) {
			return true
		}
	}
	return !secret.mayGoTo(s.Command) || s.Fetches && secret.Origin != Requested
}

func (t *Tracer) readIntoVariables(s Step, secret Secret) bool {
	names := s.Operands
	if separator, _ := s.Getenv("IFS"); separator.Text == "=" && len(names) > 1 && secret.Shape == Pairs {
		names = names[1:]
	}
	secret.Shape = Value
	return len(names) == 0 || slices.ContainsFunc(names, func(name facts.Operand) bool {
		return t.used(s, name.Text, secret)
	})
}

func (t *Tracer) assigned(s Step, variable string, secret Secret) bool {
	switch {
	case s.Program != "":
		// Only this program gets it.
		return !secret.mayGoTo(s.Command) || printsEnvironment(s.Command)
	case secret.Origin == WholeFile && strings.HasPrefix(s.Raw, "export "):
		return true
	}
	return t.used(s, variable, secret)
}

func (t *Tracer) used(s Step, variable string, secret Secret) bool {
	return slices.ContainsFunc(s.Users(variable), func(user Step) bool {
		if user.Program == "" && len(user.Env) == 1 && !loadsEnvironment(user.Command) {
			return t.spent() || t.used(user, user.Env[0].Name, secret)
		}
		return t.given(user, secret)
	})
}

// given follows a secret that is among a command's words.
func (t *Tracer) given(s Step, secret Secret) bool {
	switch {
	case loadsEnvironment(s.Command):
		return t.ShowsAfterLoading(s)
	case s.Program == "env" && secret.Origin != Requested:
		// The command that env runs comes after the substitution. With none, env prints the variables.
		command := strings.Fields(strings.TrimLeft(s.Raw[strings.LastIndexAny(s.Raw, ")`")+1:], `"`))
		return len(command) == 0 || wordlist.Has("env printenv", command[0]) || t.ShowsAfterLoading(s)
	case wordlist.Has("test [ [[", s.Program):
		return false
	case isPrinter(s.Command):
		return t.printed(s, Secret{Shape: Value, Origin: secret.Origin})
	case strings.Contains(s.Raw, "<(") || strings.Contains(s.Raw, "<<<"):
		return t.read(s, secret)
	}
	return !secret.mayGoTo(s.Command)
}

func isPrinter(c *facts.Command) bool {
	return wordlist.Has("echo printf print printenv write-output write-host", c.Program)
}
