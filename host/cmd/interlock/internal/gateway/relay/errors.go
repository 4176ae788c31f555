package relay

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// failure is one kind of error, in the shape of each API. The message takes the place of %s.
type failure struct {
	status            int
	anthropic, openAI string
}

var (
	// Clients retry a 502.
	unreachable = failure{
		status:    http.StatusBadGateway,
		anthropic: `{"type":"error","error":{"type":"api_error","message":%s}}`,
		openAI:    `{"error":{"message":%s,"type":"server_error","param":null,"code":"upstream_unreachable"}}`,
	}
	forbidden = failure{
		status:    http.StatusForbidden,
		anthropic: `{"type":"error","error":{"type":"permission_error","message":%s}}`,
		openAI:    `{"error":{"message":%s,"type":"invalid_request_error","param":null,"code":null}}`,
	}
)

// Forbid answers 403 to a request that is not relayed.
func Forbid(w http.ResponseWriter, r *http.Request, message string) { forbidden.write(w, r, message) }

// write answers in the shape of the API that was called, so that the client shows the message.
func (f failure) write(w http.ResponseWriter, r *http.Request, message string) {
	shape := f.openAI
	if speaksMessages(r) {
		shape = f.anthropic
	}
	body := fmt.Appendf(nil, shape, rawjson.Quote(message))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(f.status)
	_, _ = w.Write(body) // If this fails, the client has gone.
}

func speaksMessages(r *http.Request) bool {
	for _, suffix := range []string{"/messages", "/messages/count_tokens", ":rawPredict", ":streamRawPredict"} {
		if strings.HasSuffix(r.URL.Path, suffix) {
			return true
		}
	}
	return r.Header.Get("Anthropic-Version") != ""
}
