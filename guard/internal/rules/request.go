package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

const httpClients = "curl|wget|http|invoke-restmethod"

const bodyOptions = "-d --data --data-raw --data-binary --data-urlencode --json --post-data --body-data --raw -Body"

// request is what a command-line HTTP client would send, in lower case.
type request struct {
	method, host, port, path, query, body string
	fromVariable                          bool
}

func readRequest(m *match) request {
	var r request
	if method, given := m.LikelyValue("--request --method -Method"); given {
		r.method = strings.ToLower(method.Text)
	}
	operands := facts.Texts(facts.Words(m.Operands))
	if m.Program == "http" && len(operands) > 1 && oneOf("get|post|put|patch|delete", operands[0]) {
		r.method, operands = strings.ToLower(operands[0]), operands[1:]
	}
	bodies := facts.Texts(m.Values(bodyOptions))
	if m.Program == "http" && len(operands) > 1 {
		bodies, operands = append(bodies, operands[1:]...), operands[:1]
	}
	r.body = strings.ToLower(strings.Join(append(bodies, m.Stdin.Text), "&"))
	urls := m.Values("--url -Uri")
	r.setURL(chooseURL(append(operands, facts.Texts(urls)...)))
	urls = append(urls, facts.Words(m.Operands)...)
	// The name of a variable, as in $ES_URL, is all that is known of such a host.
	i := slices.IndexFunc(urls, func(w facts.Word) bool { return strings.HasPrefix(w.Text, r.host) })
	if i >= 0 && r.host == paths.Variable {
		name, _, _ := strings.Cut(strings.ToLower(urls[i].Raw), "/")
		r.host = strings.ReplaceAll(strings.Trim(name, `"${}`), "_", ".")
		r.fromVariable = true
	}
	return r
}

// chooseURL prefers a word with a scheme to one that may be an option's value.
func chooseURL(words []string) string {
	url := ""
	for _, word := range words {
		if strings.Contains(word, "://") {
			return word
		}
		if url == "" || strings.Contains(word, "/") {
			url = word
		}
	}
	return url
}

func (r *request) setURL(url string) {
	url = strings.ToLower(url)
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	url, r.query, _ = strings.Cut(url, "?")
	authority, path, _ := strings.Cut(url, "/")
	r.host, r.path = authority[strings.LastIndex(authority, "@")+1:], strings.Trim(path, "/")
	if i := strings.LastIndex(r.host, ":"); i > strings.LastIndex(r.host, "]") {
		r.host, r.port = r.host[:i], r.host[i+1:]
	}
}

// local reports whether the host is likely to be the developer's own server.
func (r request) local() bool {
	if r.fromVariable {
		return !strings.Contains(r.host, "prod")
	}
	return !strings.Contains(r.host, ".") ||
		oneOf("127.*|192.168.*|0.0.0.0|*.local|*.localhost|*.test|host.docker.internal", r.host)
}

// removes reports whether the path ends at one of the collections, or at one member of it.
func (r request) removes(collections string) bool {
	parts := strings.Split(r.path, "/")
	last := len(parts) - 1
	return r.method == "delete" && (oneOf(collections, parts[last]) || last > 0 && oneOf(collections, parts[last-1]))
}
