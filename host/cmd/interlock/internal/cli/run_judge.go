package cli

import (
	"context"
	"errors"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/plugin/config"
)

// startWithJudge starts a gateway that asks the judge of --judge, and tries that judge before the agent starts.
func startWithJudge(ctx context.Context, options gateway.Options, judge *launch.Judge) (*gateway.Gateway, error) {
	transport, announce := options.Callouts, options.Enforcing
	options.Callouts = judge.Signing(transport)
	options.Judge = &config.Chat{Endpoint: config.Endpoint{URL: judge.URL.String(), Model: judge.Model}}
	if judge.Messages {
		options.Judge.API = "messages"
	}
	options.Enforcing = func(status enforcement.Status) {
		// The upstream's own results are never touched, so there the judge can only stop calls.
		status.AnswersCheck, status.Judge.Model = !options.UpstreamAnswersCheck, judge.String()
		announce(status)
	}
	g, err := gateway.New(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, gateway.JudgeTimeout)
	defer cancel()
	switch err := judge.Try(ctx, transport); {
	case errors.Is(err, launch.ErrJudgeRefused):
		_ = g.Close() // It has had no client.
		return nil, err
	case err != nil:
		options.Notice("warning: " + err.Error())
	}
	return g, nil
}
