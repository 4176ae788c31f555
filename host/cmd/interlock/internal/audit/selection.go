package audit

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
)

// Verdicts and Outcomes are the values that a selection can name.
var (
	Verdicts = []string{string(guard.Allow), string(guard.Ask), string(guard.Deny), record.VerdictMask}
	Outcomes = []record.Outcome{
		record.Stopped, record.Asked, record.Monitored, record.Flagged, record.Granted, record.Unjudged,
		record.Allowed, record.Cleared, record.Masked,
	}
)

// Selection is a filter as the user typed it: in the flags of `interlock log`, or in the dashboard's address.
// Both go through here, so that they cannot disagree.
type Selection struct {
	Since, Until, Agent, Rule, Project, Conversation, Search string
	// Each item of these may be a list with commas.
	Verdicts, Outcomes, Profiles []string
}

// Filter counts ages back from now, and reads dates in its time zone.
func (s Selection) Filter(now time.Time) (Filter, error) {
	filter := Filter{
		Agent: s.Agent, Rule: s.Rule, Project: s.Project, Text: s.Search,
		Conversation: strings.TrimSpace(s.Conversation), Profiles: itemsOf(s.Profiles),
	}
	var errs [5]error
	filter.Since, errs[0] = parseMoment("--since", s.Since, now)
	filter.Until, errs[1] = parseMoment("--until", s.Until, now)
	filter.Verdicts, errs[2] = chosenFrom("--verdict", itemsOf(s.Verdicts), Verdicts)
	filter.Outcomes, errs[3] = chosenFrom("--outcome", itemsOf(s.Outcomes), Outcomes)
	// A gateway logs the paths of other systems, such as C:\src, which stay as typed.
	if s.Project != "" && !strings.HasPrefix(s.Project, "/") && !strings.Contains(s.Project, ":") {
		filter.Project, errs[4] = filepath.Abs(s.Project)
	}
	return filter, errors.Join(errs[:]...)
}

func itemsOf(lists []string) (items []string) {
	for _, list := range lists {
		for item := range strings.SplitSeq(list, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

func chosenFrom[Name ~string](flag string, typed []string, known []Name) ([]Name, error) {
	var chosen []Name
	for _, text := range typed {
		name := Name(strings.ToLower(text))
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: %q is not one of %v", flag, text, known)
		}
		chosen = append(chosen, name)
	}
	return chosen, nil
}

func parseMoment(flag, text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if digits, inDays := strings.CutSuffix(strings.ToLower(text), "d"); inDays {
		if days, err := strconv.ParseUint(digits, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(strings.ToLower(text)); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	layouts := []string{
		time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly,
	}
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s: %q is not an age (90m, 7d), "+
		"a date (2026-03-01) or a time (2026-03-01 14:30)", flag, text)
}
