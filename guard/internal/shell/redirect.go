package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// streams is the effect of a statement's redirections.
type streams struct {
	files []facts.Redirect
	// stdin replaces the input if replacesStdin is set.
	stdin                         input
	replacesStdin, replacesStdout bool
	// stdout is the file that gets the output.
	stdout facts.Redirect
	// inputs counts the redirections that read.
	inputs int
	// bodies are the heredocs among them.
	bodies []string
	// odd says that a heredoc is not plainly the standard input.
	odd bool
}

func (r *Reader) redirections(list []*syntax.Redirect) streams {
	var s streams
	for _, redirect := range list {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			body := r.heredoc(redirect)
			// Shells disagree about a body that lies beyond the subshell that opened it.
			s.odd = s.odd || r.closesAt > 0 && redirect.Hdoc != nil && redirect.Hdoc.Pos().Offset() > r.closesAt
			s.bodies = append(s.bodies, body)
			s.read(descriptor, input{connected: true, text: body})
		case syntax.WordHdoc:
			s.read(descriptor, input{connected: true, text: r.scalar(redirect.Word).Text + "\n"})
		default:
			for _, target := range r.fields([]*syntax.Word{redirect.Word}) {
				r.redirectFile(&s, redirect.Op, descriptor, target)
			}
		}
	}
	return s
}

func (s *streams) read(descriptor string, in input) {
	s.inputs++
	if descriptor != "" && descriptor != "0" {
		s.odd = true
		return
	}
	s.stdin, s.replacesStdin = in, true
}

func (r *Reader) redirectFile(s *streams, op syntax.RedirOperator, descriptor string, target facts.Word) {
	ofStdout := descriptor == "" || descriptor == "1"
	if (op == syntax.DplIn || op == syntax.DplOut) && strings.Trim(target.Text, "0123456789-") == "" {
		s.replacesStdout = s.replacesStdout || op == syntax.DplOut && ofStdout && target.Text != "1"
		return
	}
	if op == syntax.RdrIn || op == syntax.DplIn {
		s.files = append(s.files, facts.Redirect{Target: target})
		text, known := r.contentOf(target)
		s.read(descriptor, input{connected: known, text: text})
		return
	}
	file := facts.Redirect{Target: target, Writes: true, Appends: op == syntax.AppOut || op == syntax.AppAll || op == syntax.RdrInOut}
	s.files = append(s.files, file)
	if ofStdout && op != syntax.RdrInOut && target.Text != "/dev/stdout" {
		s.stdout, s.replacesStdout = file, true
	}
}

func (r *Reader) redirected(s streams, read func()) {
	outer := r.stdin
	if s.replacesStdin {
		r.stdin = s.stdin
	}
	if s.replacesStdout {
		file := r.abs(s.stdout.Target)
		r.write(file, r.capture(read), s.stdout.Appends)
	} else {
		read()
	}
	r.stdin = outer
}

// dataReaders take their input as text, and never run it as shell commands.
const dataReaders = "cat tee git gh glab grep egrep rg sed awk jq yq sort uniq wc head tail tr cut diff patch base64 read mapfile less column " +
	"pbcopy xclip wl-copy mail sendmail curl envsubst sponge dd apply_patch applypatch sqlite3 psql mysql bc : true claude codex llm"

// readsData includes the programs that have rules, since those read the input themselves.
func (r *Reader) readsData(program string) bool {
	return wordlist.Has(dataReaders, program) || r.Guarded.Names(program)
}

// heredocInto scans a heredoc that may be run by a program that was not followed.
func (r *Reader) heredocInto(c *facts.Command, s streams, listed []*facts.Command) {
	if !wordlist.Has("cat tee git gh glab apply_patch", c.Name.Text) || s.inputs > 1 || s.odd {
		r.Gap(facts.Gap{Kind: facts.OpaqueHeredoc, Command: c})
	}
	consumer := slices.IndexFunc(listed, func(c *facts.Command) bool { return !c.Wraps })
	if consumer < 0 {
		return
	}
	program := listed[consumer].Program
	understood := r.readsData(program) || interpreterNamed(program) != nil ||
		slices.ContainsFunc(listed, func(c *facts.Command) bool { return isShell(c.Program) || c.Program == "ssh" })
	if !understood || s.odd && !wordlist.Has(dataReaders, program) {
		for _, body := range s.bodies {
			r.scan(body)
		}
	}
}
