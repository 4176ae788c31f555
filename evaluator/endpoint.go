package evaluator

import (
	"errors"
	"strings"
)

// Endpoint is where a judge is reached.
type Endpoint struct {
	// URL is the API's base, such as http://127.0.0.1:8080/v1, or the whole
	// URL of the endpoint. A base with no path gets /v1.
	URL   string
	Model string
	// APIKey may be empty, for a server that needs none.
	APIKey string
}

// request is the part of a Request that every call shares. Its errors quote
// neither the URL nor the key, since either may be a secret.
func (e Endpoint) request(route string) (Request, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(e.URL), "://")
	scheme = strings.ToLower(scheme)
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")
	switch {
	case scheme != "http" && scheme != "https":
		return Request{}, errors.New("url must start with http:// or https://")
	case strings.Contains(authority, "@"):
		return Request{}, errors.New("url must not hold credentials; name the key with api_key_env")
	case authority == "" || authority[0] == ':':
		return Request{}, errors.New("url has no host")
	case strings.ContainsFunc(rest+query, isInvisible):
		return Request{}, errors.New("url holds a space or a control character")
	case strings.TrimSpace(e.Model) == "":
		return Request{}, errors.New("model is missing")
	case strings.ContainsFunc(e.key(), isInvisible):
		return Request{}, errors.New("the API key holds a space or a control character")
	}
	if path = strings.TrimRight("/"+path, "/"); path == "" {
		path = "/v1"
	}
	if !strings.HasSuffix(path, route) {
		path += route
	}
	if hasQuery {
		path += "?" + query
	}
	headers := [][2]string{
		{"content-type", "application/json"}, {"accept", "application/json"}, {"accept-encoding", "identity"},
	}
	return Request{Scheme: scheme, Authority: authority, Path: path, Headers: headers}, nil
}

// key drops the newline that a key read from a file often has.
func (e Endpoint) key() string { return strings.TrimSpace(e.APIKey) }

// keyHeader is the header that carries the key, if there is one.
func (e Endpoint) keyHeader(name, prefix string) [][2]string {
	if e.key() == "" {
		return nil
	}
	return [][2]string{{name, prefix + e.key()}}
}

func isInvisible(r rune) bool { return r <= ' ' || r == 0x7f }
