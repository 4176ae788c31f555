package prometheus

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Values are a query's result. A key has the values of some labels, with spaces between them.
type Values map[string]string

type sample struct {
	Metric map[string]string
	// Value is the time, and then the number as a string.
	Value [2]json.RawMessage
}

// Query evaluates an expression now, and keys each result by the labels. An error fails the test.
func (s *Server) Query(expression string, labels ...string) Values {
	s.t.Helper()
	samples, err := s.query(expression)
	s.must(err)
	values := Values{}
	for _, found := range samples {
		var key []string
		for _, label := range labels {
			key = append(key, found.Metric[label])
		}
		values[strings.Join(key, " ")] = strings.Trim(string(found.Value[1]), `"`)
	}
	return values
}

func (s *Server) query(expression string) ([]sample, error) {
	var data struct{ Result []sample }
	err := s.get("query?query="+url.QueryEscape(expression), &data)
	if err != nil {
		err = fmt.Errorf("%s: %w", expression, err)
	}
	return data.Result, err
}

// Rule is a recording or alerting rule, as it was last evaluated.
type Rule struct {
	Name, Health, LastError string
	LastEvaluation          time.Time
}

// Rules lists the rules that are loaded.
func (s *Server) Rules() []Rule {
	s.t.Helper()
	var data struct{ Groups []struct{ Rules []Rule } }
	s.must(s.get("rules", &data))
	var rules []Rule
	for _, group := range data.Groups {
		rules = append(rules, group.Rules...)
	}
	return rules
}

func (s *Server) get(path string, data any) error {
	client := http.Client{Timeout: patience}
	response, err := client.Get(s.url + "/api/v1/" + path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct {
		Error string
		Data  json.RawMessage
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return fmt.Errorf("%s: %w", response.Status, err)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, answer.Error)
	}
	return json.Unmarshal(answer.Data, data)
}
