package dashboard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"strconv"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/grant"
)

const (
	maxListed = 1000
	// maxExplained is the longest command that is still of use in a line to paste.
	maxExplained = 2048
)

var idSeed = maphash.MakeSeed()

type listed struct {
	record.Record
	// ID stays the same from one refresh to the next, so that the page can leave the row alone.
	ID string `json:"id"`
	// Command is the whole of a shell command, of which the subject may be a part.
	Command string `json:"command,omitempty"`
	// Code is set while a call that was held back can be allowed once, and NoCode says why it cannot.
	Code   string `json:"code,omitempty"`
	NoCode string `json:"no_code,omitempty"`
}

// decisions lists the newest first, and a conversation in its own order.
func (d *Dashboard) decisions(r *http.Request) ([]listed, error) {
	v, err := viewOf(r)
	if err != nil {
		return nil, err
	}
	limit, err := strconv.Atoi(r.FormValue("limit"))
	if err != nil || limit < 1 || limit > maxListed {
		return nil, badRequest{fmt.Errorf("limit takes 1 to %d", maxListed)}
	}
	list, twins := []listed{}, map[uint64]int{}
	err = d.log.use(func(t *table) {
		inOrder := t.newestFirst
		if v.filter.Conversation != "" {
			inOrder = t.oldestFirst
		}
		for rec := range inOrder(r.Context(), v.filter) {
			hash := maphash.Comparable(idSeed, rec)
			twins[hash]++
			entry := listed{Record: rec, ID: fmt.Sprintf("%x-%d", hash, twins[hash]), Command: audit.WholeCommand(rec)}
			entry.Code, entry.NoCode = d.codeOf(rec, v.now)
			if list = append(list, entry); len(list) == limit {
				return
			}
		}
	})
	return list, err
}

func (d *Dashboard) codeOf(r record.Record, now time.Time) (code, whyNone string) {
	switch {
	case !audit.WasHeldBack(r):
		return "", ""
	case !d.sources.isOwnLog():
		return "", "interlock allow does not reach a gateway's own log."
	}
	if why := audit.WhyNoCode(r, now); why != "" {
		return "", why
	}
	return grant.Code(r.Fingerprint), ""
}

// exception is how to let one call through for good. With no entries and no refusal, it passes already.
type exception struct {
	// Entries belong in "tools.allow" of File, or with no File in the policy of the gateway's config.
	Entries []string `json:"entries,omitempty"`
	File    string   `json:"file,omitempty"`
	// Refusal says why the call can have no exception.
	Refusal string `json:"refusal,omitempty"`
	// Explain is the command line that then says how to turn the whole rule off. It may be empty.
	Explain string `json:"explain,omitempty"`
}

// exception works out the entries for the record in the body. It writes nothing.
func (d *Dashboard) exception(r *http.Request) (*exception, error) {
	body, err := readBody(r)
	if err != nil {
		return nil, err
	}
	var denial record.Record
	if err := json.Unmarshal(body, &denial); err != nil {
		return nil, badRequest{err}
	}
	var found workspace.Exception
	if d.sources.isOwnLog() {
		found, err = workspace.ExceptionFor(d.sources.Place, denial)
	} else {
		found.Entries, err = gatewayEntries(denial)
	}
	return exceptionOf(found, err, audit.WholeCommand(denial)), nil
}

func exceptionOf(found workspace.Exception, refusal error, command string) *exception {
	switch {
	case refusal == nil:
		return &exception{Entries: found.Entries, File: found.File}
	case command == "" || len(command) > maxExplained:
		return &exception{Refusal: refusal.Error()}
	}
	return &exception{Refusal: refusal.Error(), Explain: "interlock explain " + shellWord(command)}
}

// gatewayEntries go by the call's text and the default policy. Neither this disk nor this policy was the gateway's.
func gatewayEntries(denial record.Record) ([]string, error) {
	call, err := audit.CallOf(denial)
	if err != nil {
		return nil, err
	}
	env := guard.Environment{Workspace: denial.Project}
	if level := policy.Level(denial.Level); level != policy.Custom {
		env.Level = level
	}
	if dir := cmp.Or(denial.Dir, denial.Project); dir != "" {
		env.Dirs = []string{dir}
	}
	if guard.Check(call, env, nil).Rule != denial.Rule {
		return nil, errors.New("it was stopped for something that only the gateway knows, such as its own policy")
	}
	return guard.Exceptions(call, env, nil)
}
