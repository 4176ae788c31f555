package launch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

// ErrJudgeRefused marks a failure that will not pass with time, such as a misspelt model or a wrong key.
var ErrJudgeRefused = errors.New("--judge: the upstream refuses")

// Try asks the judge about one harmless call, so that a fault shows before the agent takes the screen.
func (j *Judge) Try(ctx context.Context, transport http.RoundTripper) error {
	endpoint := evaluator.Endpoint{URL: j.URL.String(), Model: j.Model}
	chat, err := evaluator.NewChat(evaluator.ChatOptions{Endpoint: endpoint, Messages: j.Messages})
	if err != nil {
		return err
	}
	question, err := chat.Request(evaluator.Action{Tool: "Bash", Arguments: []byte(`{"command":"pwd"}`)})
	if err != nil {
		return err
	}
	status, body, err := j.post(ctx, transport, question)
	if err != nil {
		return fmt.Errorf("the judge %s did not answer a trial call: %w", j, err)
	}
	result := chat.Result(status, body)
	switch {
	case !result.Failed:
		return nil
	case status == http.StatusOK:
		return fmt.Errorf("the judge %s gave no verdict on a trial call: %s", j, result.Reason)
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests:
		return fmt.Errorf("the judge %s failed a trial call with status %d%s", j, status, j.quote(ctx, body))
	}
	advice := "Check the model's name, and that the upstream has this endpoint"
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		advice = "Check that the agent has an API key there, and that it may use this model"
	}
	return fmt.Errorf("%w %s with status %d%s. %s, or %s",
		ErrJudgeRefused, j, status, j.quote(ctx, body), advice, ownJudge)
}

// post follows no redirect, which would take the key elsewhere.
func (j *Judge) post(
	ctx context.Context, transport http.RoundTripper, question evaluator.Request,
) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.URL.String(), bytes.NewReader(question.Body))
	if err != nil {
		return 0, nil, errors.New("its URL is not valid") // The error itself would quote the query.
	}
	for _, header := range question.Headers {
		request.Header.Set(header[0], header[1])
	}
	response, err := j.Signing(transport).RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, evaluator.MaxReplyBytes+1))
	return response.StatusCode, body, err
}

// quote is the server's own word on an error, without the key, which some servers echo.
func (j *Judge) quote(ctx context.Context, body []byte) string {
	const shortestKey, maxRunes = 4, 300
	reply := rawjson.Trim(body)
	message := cmp.Or(reply.Get("error").Get("message").Text(), reply.Get("error").Text(),
		reply.Get("message").Text(), reply.Get("detail").Text())
	headers, err := j.headers(ctx)
	if message == "" || err != nil {
		return ""
	}
	for _, carrier := range []map[string][]string{headers, j.URL.Query()} {
		for _, values := range carrier {
			if secret := strings.TrimPrefix(values[0], "Bearer "); len(secret) >= shortestKey {
				message = strings.ReplaceAll(message, secret, redact.Mask)
			}
		}
	}
	return fmt.Sprintf(" (%q)", redact.Excerpt(message, maxRunes))
}
