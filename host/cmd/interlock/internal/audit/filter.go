package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
)

// Filter selects records. A field that is left empty selects all.
type Filter struct {
	// Since is inclusive, and Until is not.
	Since, Until time.Time
	// Agent is an agent's name, or its first word.
	Agent string
	// Rule is a rule's id, or its family.
	Rule string
	// Project is a directory, and takes in those below it.
	Project  string
	Verdicts []string
	Outcomes []record.Outcome
	// Profiles are names in any letter case. The empty one selects the records that have no profile.
	Profiles     []string
	Conversation string
	// Code is the start of a fingerprint.
	Code string
	// Text is looked for in what a listing shows, whatever its case. It may also be a code, or a copy's id.
	Text string
}

// Match reports whether the record passes every part of the filter.
func (f Filter) Match(r record.Record) bool {
	isProfile := func(name string) bool { return strings.EqualFold(name, r.Profile) }
	return !r.Time.Before(f.Since) &&
		(f.Until.IsZero() || r.Time.Before(f.Until)) &&
		(f.Agent == "" || within(strings.ToLower(r.Agent), strings.ToLower(f.Agent), "-")) &&
		(f.Rule == "" || within(strings.ToLower(r.Rule), strings.ToLower(f.Rule), ruleSeparators)) &&
		(f.Project == "" || within(cmp.Or(r.Project, r.Dir), f.Project, `/\`) || within(r.Dir, f.Project, `/\`)) &&
		(f.Verdicts == nil || slices.Contains(f.Verdicts, r.Verdict)) &&
		(f.Outcomes == nil || slices.Contains(f.Outcomes, r.Outcome)) &&
		(f.Profiles == nil || slices.ContainsFunc(f.Profiles, isProfile)) &&
		(f.Conversation == "" || r.Conversation == f.Conversation) &&
		strings.HasPrefix(r.Fingerprint, f.Code) &&
		(f.Text == "" || mentions(r, strings.ToLower(f.Text)))
}

const ruleSeparators = "./"

// FiltersFor lists the values of [Filter.Rule] that select a rule: its family first, and its own id last.
func FiltersFor(rule string) (filters []string) {
	for i, letter := range rule {
		if strings.ContainsRune(ruleSeparators, letter) {
			filters = append(filters, rule[:i])
		}
	}
	return append(filters, rule)
}

// within reports whether name is parent, or lies below it.
func within(name, parent, separators string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimRight(parent, separators))
	return ok && name != "" && (rest == "" || strings.ContainsAny(rest[:1], separators))
}

func mentions(r record.Record, lower string) bool {
	// Short words such as "add" would turn up in hexadecimal ids by chance.
	id := strings.TrimSpace(lower)
	if strings.HasPrefix(id, "interlock ") { // The whole command was pasted.
		id = id[strings.LastIndexByte(id, ' ')+1:]
	}
	if len(id) >= grant.CodeLength && (strings.HasPrefix(r.Fingerprint, id) || r.Copy == id) {
		return true
	}
	texts := []string{
		r.Subject, r.Call, r.Rule, r.Reason, r.JudgeReason, r.Tool, r.Agent, r.Project, r.Dir, r.Identity, r.RequestID,
		r.Kind, r.Profile, r.Conversation, r.Model,
	}
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), lower) })
}
