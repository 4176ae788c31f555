package relay

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	anthropicError = `{"type":"error","error":{"type":"api_error","message":%s}}`
	openAIError    = `{"error":{"message":%s,"type":"server_error","param":null,"code":"upstream_unreachable"}}`
)

// writeError answers 502 in the shape of the API that was called, so that the
// client shows the message and retries.
func writeError(w http.ResponseWriter, r *http.Request, message string) {
	shape := openAIError
	if speaksMessages(r) {
		shape = anthropicError
	}
	body := fmt.Appendf(nil, shape, rawjson.Quote(message))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(http.StatusBadGateway)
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
