package sql

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Reach says which databases of a server a script can harm.
type Reach struct {
	// Named are the databases and accounts that it drops, changes by name or switches to.
	Named []string
	// Current says that it harms the database which the client opened.
	Current bool
	// Unbounded says that it may harm others too, or the server itself.
	Unbounded bool
}

// ReachOf adds the reach of one script to that of those before it.
func (r Reader) ReachOf(script string, reach *Reach) {
	r.Generates = r.Generates || strings.Contains(script, `\gexec`)
	reach.addClientCommands(script)
	switched := false
	statements := r.split(script)
	for _, s := range statements {
		s = slices.DeleteFunc(s, func(t token) bool { return t.is("[ ]") })
		switch harm := r.harmIfAny(s); {
		case s.at(0).is("use"):
			reach.add(s, 1)
			// With no semicolon, the next line is part of this statement.
			reach.Unbounded = reach.Unbounded || len(s) > 2
			switched = true
		case s.at(0).is("attach connect"), s.at(0).is(":") && s.at(1).is("connect"), harm&ResetsServer != 0:
			reach.Unbounded = true
		case len(statements) > 1 && paths.IndexMark(s.at(0).text) == 0:
			// A whole statement is not known.
			reach.Unbounded = true
		case harm != 0 && !r.addDropped(s, reach):
			reach.Current = reach.Current || !switched
			r.addQualifiers(s, reach)
		}
	}
}

func (r Reader) harmIfAny(s statement) Harm {
	if len(s) == 0 {
		return 0
	}
	return r.statementHarm(s)
}

// add takes the name at i. One that a hyphen or a dot continues is not read.
func (reach *Reach) add(s statement, i int) {
	if i >= len(s) || s[i].kind == symbolToken || s.at(i+1).is("- .") {
		reach.Unbounded = true
		return
	}
	reach.Named = append(reach.Named, s[i].text)
}

// addClientCommands reads the lines that the lexer passes over, such as `\c shop`.
func (reach *Reach) addClientCommands(script string) {
	for line := range strings.Lines(script) {
		reach.Unbounded = reach.Unbounded || strings.HasPrefix(strings.TrimSpace(line), ".open") ||
			strings.Contains(line, `\! `)
		for _, command := range strings.Split(line, `\`)[1:] {
			words := strings.Fields(strings.TrimRight(command, "; \n"))
			if len(words) == 0 || !wordlist.Has("c connect u r", words[0]) || command[0] == ' ' {
				continue
			}
			if len(words) != 2 || strings.ContainsAny(words[1], "=:") {
				reach.Unbounded = true
			} else {
				reach.Named = append(reach.Named, strings.Trim(words[1], "\"'`"))
			}
		}
	}
}

// addDropped reports whether the statement drops a whole database or an account.
func (r Reader) addDropped(s statement, reach *Reach) bool {
	at := slices.IndexFunc(s, func(t token) bool { return t.is("drop replace") }) + 1
	isWhole := s.at(at).is("database keyspace user role login tablespace") || r.MySQL && s.at(at).is("schema")
	if at == 0 || !isWhole {
		return false
	}
	// Some dialects need no semicolon, so more may stand before or after.
	harmful := func(t token) bool { return t.is("drop truncate delete update alter") }
	reach.Unbounded = reach.Unbounded || slices.ContainsFunc(s[:at-1], harmful) || slices.ContainsFunc(s[at:], harmful)
	if at++; s.at(at).is("if") {
		at += 2
	}
	reach.add(s, at)
	for ; at < len(s); at++ {
		if s[at].is(",") {
			reach.add(s, at+1)
		}
	}
	return true
}

// addQualifiers finds the database in "shop.orders" for MySQL, and in "shop.dbo.orders" for the others.
func (r Reader) addQualifiers(s statement, reach *Reach) {
	const beyondOneDatabase = "database dblink role"
	runsStrings := r.Generates || s.holds("do execute exec sp_executesql prepare")
	for i, t := range s {
		switch {
		case t.is("where set") && s.at(0).is("update delete"):
			// Only columns follow.
			return
		case t.kind == stringToken:
			leaves := r.MySQL || wordlist.AnyWithin(beyondOneDatabase, strings.ToLower(t.text))
			reach.Unbounded = reach.Unbounded || runsStrings && leaves
		case t.is("use"), r.MySQL && paths.HasMark(t.text):
			reach.Unbounded = true
		case s.at(i+1).is(".") && !s.at(i-1).is(".") && (r.MySQL || s.at(i+2).is(".") || s.at(i+3).is(".")):
			reach.Named = append(reach.Named, t.text)
		}
	}
}
