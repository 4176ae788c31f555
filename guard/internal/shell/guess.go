package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// mentionsOnly lists programs whose arguments are text, names or tasks, and never a command to run.
const mentionsOnly = "echo printf grep egrep fgrep rg ag ack cat less more head tail man tldr info help which whereis whatis apropos type hash ls stat file wc " +
	"sed sort cut tr diff test [ touch mkdir cp mv ln rm cd jq yq make just task npm apt apt-get dnf yum apk brew pip pip3 cargo go pgrep pkill killall " +
	"history alias logger say tar zip unzip chmod chown du tree write-host write-output select-string get-help get-command"

// guess looks among the arguments of an unknown program for a command that it may run.
func (r *Reader) guess(c *facts.Command) {
	if len(c.Args) < 2 || c.Guessed && len(c.Via) > 1 {
		return
	}
	if !r.Policy.TransparentWrapper(c.Program) && (wordlist.Has(mentionsOnly, c.Program) || r.Guarded.Names(c.Program)) {
		return
	}
	i := slices.IndexFunc(c.Args[:len(c.Args)-1], func(w facts.Word) bool {
		if strings.HasPrefix(w.Text, "-") || strings.Contains(w.Text, " ") {
			return false
		}
		program := facts.ProgramName(w.Text)
		return wordlist.Has("rm git find", program) || isShell(program) || r.Guarded.Names(program) && !strings.Contains(w.Text, "/") && startsCommand(c, w, program)
	})
	if i < 0 {
		return
	}
	r.inChild(c.Program, func() {
		r.guessed, r.stdout = true, nil
		r.runInner(c, c.Args[i:], nil)
	})
}

// startsCommand keeps the guess at other programs to those that follow "--", or are not also ordinary words.
func startsCommand(c *facts.Command, w facts.Word, program string) bool {
	i := slices.Index(c.Args, w)
	return i > 0 && c.Args[i-1].Text == "--" ||
		wordlist.Has("terraform tofu kubectl helm docker aws gcloud az psql mysql redis-cli mongosh dd shred rsync prisma pulumi", program)
}
