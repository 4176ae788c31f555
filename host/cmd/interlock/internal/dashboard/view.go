package dashboard

import (
	"net/http"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The browser names its zone, and Windows has no list of them.

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

// view is the part of the log that a request asks about. Its parameters are named as the flags of `interlock log`.
type view struct {
	typed  audit.Selection
	filter audit.Filter
	// now is in the browser's time zone.
	now time.Time
}

func viewOf(r *http.Request) (view, error) {
	query := r.URL.Query()
	v := view{now: time.Now(), typed: audit.Selection{
		Since: query.Get("since"), Until: query.Get("until"), Agent: query.Get("agent"), Rule: query.Get("rule"),
		Project: query.Get("project"), Conversation: query.Get("conversation"), Search: query.Get("search"),
		Verdicts: query["verdict"], Outcomes: query["outcome"], Profiles: query["profile"],
	}}
	if zone, err := time.LoadLocation(query.Get("zone")); err == nil && query.Get("zone") != "" {
		v.now = v.now.In(zone)
	}
	var err error
	if v.filter, err = v.typed.Filter(v.now); err != nil {
		return view{}, badRequest{err}
	}
	return v, nil
}

// anyOutcome is the filter for the parts of the page that choose an outcome, or stand for one.
func (v view) anyOutcome() audit.Filter {
	filter := v.filter
	filter.Outcomes = nil
	return filter
}

// command is the line that lists the same records in a terminal.
func (v view) command(files []string) string {
	words := []string{"interlock", "log", "-n", "0"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			words = append(words, flag, shellWord(value))
		}
	}
	addIfSet := func(flag, value string) {
		if value != "" {
			add(flag, value)
		}
	}
	// The terminal reads a date in this machine's zone, which behind ssh -L need not be the browser's.
	local, _ := v.typed.Filter(v.now.Local()) // The same text has been read once already.
	moment := func(typed string, meant, inTerminal time.Time) string {
		if meant.Equal(inTerminal) {
			return typed
		}
		return meant.Format(time.RFC3339)
	}
	addIfSet("--since", moment(v.typed.Since, v.filter.Since, local.Since))
	addIfSet("--until", moment(v.typed.Until, v.filter.Until, local.Until))
	addIfSet("--project", v.filter.Project)
	addIfSet("--agent", v.typed.Agent)
	addIfSet("--rule", v.typed.Rule)
	addIfSet("--conversation", v.typed.Conversation)
	addIfSet("--search", v.typed.Search)
	add("--profile", v.typed.Profiles...)
	add("--verdict", v.typed.Verdicts...)
	add("--outcome", v.typed.Outcomes...)
	add("--file", files...)
	return strings.Join(words, " ")
}

func shellWord(text string) string {
	word, err := syntax.Quote(text, syntax.LangBash)
	if err != nil { // It holds a zero byte, which no argument can.
		word, _ = syntax.Quote(strconv.Quote(text), syntax.LangBash)
	}
	return word
}
