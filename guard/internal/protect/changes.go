package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/findexpr"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/powershell"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

type effect uint8

const (
	// written replaces or extends a file.
	written effect = iota
	// fileDeleted removes one name.
	fileDeleted
	// treeDeleted removes or moves a path with all below it.
	treeDeleted
	// matchesDeleted removes the files below a path that a search picks.
	matchesDeleted
	// touched is what a tool that we do not know may do.
	touched
)

// change is one thing that a call does to one path.
type change struct {
	path   string
	effect effect
	glob   bool
	// pattern is the name that a sweep looks for, or "*".
	pattern string
	// sparesGit says that the sweep leaves .git out.
	sparesGit bool
	// by is nil for a file tool.
	by *facts.Command
}

// firstChange offers judge each change that a call makes on this machine, both as
// it is spelled and with its links followed.
func firstChange(x *rule.Context, judge func(*rule.Context, change) *rule.Rule) rule.Finding {
	s := changeScan{x: x, judge: judge}
	for _, p := range x.Call.Paths {
		switch p.Access {
		case facts.Write:
			s.offer(change{path: p.Abs, effect: written}, p.Text)
		case facts.Delete:
			s.offer(change{path: p.Abs, effect: treeDeleted}, p.Text)
		case facts.Unspecified:
			if !onlyReads(x.Call.Tool) {
				s.offer(change{path: p.Abs, effect: touched}, p.Text)
			}
		case facts.Read, facts.List:
		}
	}
	for _, c := range x.Call.Commands {
		if !c.Remote && s.found.Rule == nil {
			s.command(c)
		}
	}
	return s.found
}

// onlyReads recognises the readers of file servers, as in "mcp__files__read_text_file".
func onlyReads(tool string) bool {
	_, name, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(tool), "mcp__"), "__")
	return wordlist.Has("read_file read_text_file read_multiple_files list_directory directory_tree get_file_info search_files", name)
}

type changeScan struct {
	x     *rule.Context
	judge func(*rule.Context, change) *rule.Rule
	found rule.Finding
	// sweeper is the last command that matchesDeleted, and sparesGit what was found of it: a search may have many actions.
	sweeper   *facts.Command
	sparesGit bool
}

func (s *changeScan) offer(ch change, subject string) {
	if s.found.Rule != nil {
		return
	}
	if ch.effect == matchesDeleted && ch.by != s.sweeper {
		s.sweeper, s.sparesGit = ch.by, sparesGit(ch.by)
	}
	ch.sparesGit = s.sparesGit
	r := s.judge(s.x, ch)
	if r == nil && s.x.Disk != nil {
		// Removing a link leaves what it points to.
		dir, name := ch.path, ""
		if i := strings.LastIndexByte(dir, '/'); i > 0 && (ch.effect == fileDeleted || ch.effect == treeDeleted) {
			dir, name = dir[:i], dir[i:]
		}
		if target, differs := Linked(s.x, dir); differs {
			ch.path = target + name
			r = s.judge(s.x, ch)
		}
	}
	if r != nil {
		s.found = rule.Finding{Rule: r, Subject: subject}
	}
}

func (s *changeScan) words(c *facts.Command, e effect, words ...facts.Word) {
	for _, w := range words {
		if w.Text == "" || w.Text == "/dev/null" {
			continue
		}
		ch := change{path: s.x.Abs(c, w), effect: e, glob: w.Glob, by: c}
		if start, name, found := strings.Cut(ch.path, "/"+paths.Item); found && start != "" && (e == fileDeleted && !listedElsewhere(c, start) || e == treeDeleted) {
			ch.path, ch.effect, ch.pattern = start, matchesDeleted, "*"
			if name != "" {
				ch.pattern = paths.Base(name)
			}
		}
		s.offer(ch, c.Raw)
		if c.DirIfCdFails != "" && e == written {
			ch.path = s.x.Paths.Abs(c.DirIfCdFails, w.Text)
			s.offer(ch, c.Raw)
		}
	}
}

// listedElsewhere reports whether "./ITEM" is a name from a list, and not all that a search finds.
func listedElsewhere(c *facts.Command, start string) bool {
	return start == c.Dir && c.Feeder != nil && !findexpr.Is(c.Feeder.Program) && findexpr.Feeding(c.Feeder) == nil
}

func (s *changeScan) command(c *facts.Command) {
	for _, r := range c.Redirects {
		if r.Writes {
			s.words(c, written, r.Target)
		}
	}
	if c.Code != nil {
		s.code(c)
	}
	if c.Dialect != facts.POSIX && s.cmdlet(c) {
		return
	}
	switch c.Program {
	case "rm", "rmdir", "unlink", "shred", "trash", "trash-put", "rimraf":
		a, e := argv.Syntax{Abbreviated: true}.Parse(c.Args), fileDeleted
		if a.Has("-r -R --recursive") || wordlist.Has("trash trash-put rimraf", c.Program) {
			e = treeDeleted
		}
		s.words(c, e, a.Operands...)
		if c.Feeder != nil && e == treeDeleted {
			if feeding := findexpr.Feeding(c.Feeder); feeding != nil && feeding == c.Feeder.Stdin.From {
				s.find(feeding, "-print -print0")
			}
		}
	case "find", "gfind":
		s.find(c, "-delete")
	case "mv", "cp", "ln", "install", "rsync", "scp":
		s.transfer(c)
	case "tee", "sponge", "truncate", "ed", "ex", "vi", "vim", "nvim", "nano", "patch":
		s.words(c, written, argv.Syntax{Valued: "-s -r -c -i --size --reference"}.Parse(c.Args).Operands...)
		if c.Program == "tee" {
			s.words(c, written, c.Args...)
		}
	case "sed", "gsed", "perl", "ruby", "yq", "awk", "gawk":
		if a := (argv.Syntax{Valued: "-e -f --expression", Attached: "-i -I -M"}).Parse(c.Args); a.Has("-i --in-place --inplace") {
			s.words(c, written, a.Operands[scriptOperands(a, "-e -f --expression"):]...)
		}
	case "dd":
		for _, w := range c.Args {
			if file, ok := strings.CutPrefix(w.Text, "of="); ok {
				s.words(c, written, facts.Lit(file))
			}
		}
	case "ssh-keygen":
		// It asks before it replaces a key, unless it is fed the answer.
		if c.Stdin.Known || c.Stdin.From != nil && c.Stdin.From.Program == "yes" {
			if a := (argv.Syntax{Valued: "-f -t -N -C -b"}).Parse(c.Args); !a.Has("-l -y -Y") {
				s.optionValues(c, "-f")
			}
		}
	case "curl", "sort":
		s.optionValues(c, "-o --output")
	case "wget":
		s.optionValues(c, "-O --output-document -P --directory-prefix")
	case "unzip":
		s.optionValues(c, "-d")
	case "tar":
		if len(c.Args) > 0 && (c.Args[0].Text == "--extract" || !strings.HasPrefix(c.Args[0].Text, "--") && strings.Contains(c.Args[0].Text, "x")) {
			s.optionValues(c, "-C --directory")
		}
	}
}

// scriptOperands is 1 when the first operand is a script or a pattern, not a file.
func scriptOperands(a argv.Args, scriptOptions string) int {
	if len(a.Operands) == 0 || a.Has(scriptOptions) {
		return 0
	}
	return 1
}

func (s *changeScan) optionValues(c *facts.Command, names string) {
	s.words(c, written, argv.Syntax{Valued: names}.Parse(c.Args).Values(names)...)
}

func (s *changeScan) transfer(c *facts.Command) {
	syntax := argv.Syntax{Valued: "-t --target-directory -S --suffix -m --mode"}
	if c.Program == "rsync" || c.Program == "scp" {
		syntax.Valued = "-e --exclude --include --filter"
	}
	a := syntax.Parse(c.Args)
	sources := a.Operands
	destination, named := a.Value("-t --target-directory")
	if !named {
		if len(sources) < 2 {
			return
		}
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if c.Program == "mv" {
		s.words(c, treeDeleted, sources...)
	}
	s.arrive(c, sources, destination)
}

// maxJoinedBytes bounds the paths made of a destination and each source. Past it, only the destination counts.
const maxJoinedBytes = 1 << 18

// arrive offers the destination both as a file and as a directory.
func (s *changeScan) arrive(c *facts.Command, sources []facts.Word, destination facts.Word) {
	s.words(c, written, destination)
	if len(destination.Text)*len(sources) > maxJoinedBytes {
		return
	}
	for _, source := range sources {
		s.words(c, written, facts.Lit(destination.Text+"/"+paths.Base(source.Text)))
	}
}

// maxSweeps bounds the pairs of start point and name. Past it, a search takes everything.
const maxSweeps = 1024

// find offers what reaches the listed actions of a search.
func (s *changeScan) find(c *facts.Command, deleting string) {
	search := findexpr.Parse(c.Args)
	var names []string
	for _, action := range search.Actions {
		if !wordlist.Has(deleting, action.Name) {
			continue
		}
		if action.Names == nil || (len(names)+len(action.Names))*len(search.Starts) > maxSweeps {
			names = append(names, "*")
			break
		}
		names = append(names, action.Names...)
	}
	for _, start := range search.Starts {
		for _, name := range names {
			s.offer(change{path: s.x.Abs(c, start), effect: matchesDeleted, glob: start.Glob, pattern: name, by: c}, c.Raw)
		}
	}
}

// code takes the paths in an inline program that writes files to be written.
func (s *changeScan) code(c *facts.Command) {
	writes := hasIdentifier(c.Code.Bare, "write_text write_bytes writefile appendfile file.write put_contents bun.write createwritestream")
	for _, literal := range c.Code.Strings {
		writes = writes || wordlist.Has("w a wb ab w+ a+ r+ > >>", literal) && strings.Contains(c.Code.Bare, "open")
	}
	for _, literal := range c.Code.Strings {
		if writes && strings.Contains(literal, "/") && !strings.ContainsAny(literal, " \n") {
			s.words(c, written, facts.Lit(literal))
		}
	}
}

func (s *changeScan) cmdlet(c *facts.Command) bool {
	items, known := powershell.Items(c)
	switch {
	case !known || items.WhatIf:
	case items.Verb == powershell.Removes && slices.ContainsFunc(items.Paths, func(w facts.Word) bool { return s.x.DeleteTarget(c, w) == rule.RootOrHome }):
		// A locked rule reports this as what it is.
	case items.Verb == powershell.Removes && items.Filtered:
		for _, w := range items.Paths {
			s.words(c, fileDeleted, facts.Lit(rule.WithoutWildcards(s.x.Abs(c, w))))
		}
	case items.Verb == powershell.Removes && items.Recurse, items.Verb == powershell.Moves:
		s.words(c, treeDeleted, items.Paths...)
	case items.Verb == powershell.Removes:
		s.words(c, fileDeleted, items.Paths...)
	case items.Verb == powershell.Writes:
		s.words(c, written, items.Paths...)
	}
	if items.Destination.Text != "" && !items.WhatIf {
		s.arrive(c, items.Paths, items.Destination)
	}
	return known
}
