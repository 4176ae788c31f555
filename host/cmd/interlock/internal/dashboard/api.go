package dashboard

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/check"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/grant"
)

const (
	maxListed       = 1000
	maxCommandBytes = 1 << 20
)

var errBadRequest = errors.New("bad request")

func answer[T any](handle func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := handle(r)
		switch {
		case errors.Is(err, errBadRequest):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = jsonout.Line(w, value) // This fails only if the browser has left.
		}
	}
}

// since is on the hour, so that the list agrees with the hourly counts.
func since(r *http.Request) (time.Time, error) {
	moment, err := time.Parse(time.RFC3339, r.FormValue("since"))
	if err != nil {
		return moment, fmt.Errorf("%w: since is not an RFC 3339 time", errBadRequest)
	}
	return moment.Truncate(time.Hour), nil
}

func (d *Dashboard) summary(r *http.Request) (summary, error) {
	from, err := since(r)
	if err != nil {
		return summary{}, err
	}
	return d.tally.summarise(r.Context(), from)
}

type listed struct {
	record.Record
	// Code is set while the call can be allowed once.
	Code string `json:"code,omitempty"`
}

// decisions lists the newest first.
func (d *Dashboard) decisions(r *http.Request) ([]listed, error) {
	from, err := since(r)
	if err != nil {
		return nil, err
	}
	limit, err := strconv.Atoi(r.FormValue("limit"))
	if err != nil || limit < 1 || limit > maxListed {
		return nil, fmt.Errorf("%w: limit takes 1 to %d", errBadRequest, maxListed)
	}
	filter := audit.Filter{Since: from, Rule: r.FormValue("rule"), Text: r.FormValue("search")}
	for _, outcome := range r.Form["outcome"] {
		filter.Outcomes = append(filter.Outcomes, record.Outcome(outcome))
	}
	records, err := d.sources.Decisions(filter).Last(r.Context(), limit)
	list := make([]listed, 0, len(records))
	for _, rec := range slices.Backward(records) {
		entry := listed{Record: rec}
		if d.sources.CanAllow && audit.Liftable(rec, time.Now()) {
			entry.Code = grant.Code(rec.Fingerprint)
		}
		list = append(list, entry)
	}
	return list, err
}

type policyView struct {
	policy.Report
	Workspace string `json:"workspace"`
	// Level takes in the environment's variables, which the report does not.
	Level policy.Level     `json:"level"`
	Rules []workspace.Rule `json:"rules"`
}

func (d *Dashboard) policy(*http.Request) (policyView, error) {
	checker := d.sources.Checker()
	return policyView{
		Report:    checker.Policy.Report(),
		Workspace: checker.Env.Workspace,
		Level:     checker.Policy.Safety(checker.Env.Level, checker.Env.Getenv).Level,
		Rules:     checker.Rules(""),
	}, nil
}

// check gives the verdict on the command in the body. It runs nothing and logs nothing.
func (d *Dashboard) check(r *http.Request) (check.Answer, error) {
	command, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxCommandBytes))
	if err != nil {
		return check.Answer{}, fmt.Errorf("%w: a command is at most 1 MiB: %w", errBadRequest, err)
	}
	checker := d.sources.Checker()
	if checker.Env.Level, err = workspace.RaiseLevel(checker.Env.Level, r.URL.Query().Get("level")); err != nil {
		return check.Answer{}, fmt.Errorf("%w: %w", errBadRequest, err)
	}
	return check.Timed(func() guard.Decision { return checker.Check(guard.ShellCall(string(command))) }), nil
}
