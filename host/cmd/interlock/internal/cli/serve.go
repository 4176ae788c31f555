package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type serveFlags struct {
	listen, upstream, config, admin string
	plugin                          pluginFlag
	asJSON, local                   bool
	maskSecrets                     *bool
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the gateway between agents and a model API",
		Long: "Run the gateway between agents and a model API. Without --config it enforces your policy files.\n" +
			"For your own agents use --local: it starts at once, and judges as the hook does.\n" +
			"Edits take effect without a restart, and at once on SIGHUP.\n" +
			"SIGTERM or Ctrl-C lets open replies finish; a second one does not.",
		Example: "  interlock serve --local\n  interlock serve --upstream http://127.0.0.1:4000 --admin 127.0.0.1:9090",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			f.maskSecrets = givenBool(cmd, "mask-secrets")
			return f.serve(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8787", "listen on `ADDR`")
	flags.StringVar(&f.upstream, "upstream", relay.Anthropic, "relay to the model API at `URL`")
	flags.StringVar(&f.admin, "admin", "", "serve /metrics and /healthz on `ADDR`")
	flags.BoolVar(&f.local, "local", false,
		"serve only this machine's agents, and judge with its disk and each project's policy")
	flags.BoolVar(&f.asJSON, "json", false, "write each decision to standard output, as a line of JSON")
	maskSecretsFlag(cmd)
	configFlag(cmd, &f.config, gatewayConfigUsage)
	f.plugin.register(cmd)
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	signal.Ignore(syscall.SIGPIPE) // Losing the reader of our output must not end the agents' streams.
	out := newServeOutput(cmd.OutOrStdout(), cmd.ErrOrStderr())
	defer out.flush()
	divertLog(out.notice)
	if err := f.serveUntilStopped(cmd.Context(), out); err != nil {
		out.notice(err.Error()) // Main would print it, but would wait for a stalled reader for ever.
		return exitStatus(2)
	}
	return nil
}

func (f *serveFlags) serveUntilStopped(ctx context.Context, out *serveOutput) error {
	hangups := catchHangups(ctx, &out.console)
	upstream, err := relay.ParseUpstream(f.upstream)
	if err != nil {
		return err
	}
	g, err := f.start(upstream, hangups.reloads, out)
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	stopped, drain, release := awaitSignals(ctx, hangups.terminalClosed, &out.console)
	defer release()
	// This port opens first, so that /healthz is never 200 without it.
	listener, err := f.open("--listen", f.listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if relay.LoopsBack(upstream, listener.Addr()) {
		return errors.New("--upstream is the gateway's own address")
	}
	warnBeyondLoopback(&out.console, "--listen", listener, listenRisks)
	if f.admin != "" {
		listener, err := f.open("--admin", f.admin)
		if err != nil {
			return err
		}
		warnBeyondLoopback(&out.console, "--admin", listener, adminRisks)
		server := gateway.NewServer(f.admit(gateway.AdminHandler(g.Metrics, g.Health, drain)))
		defer func() { _ = server.Close() }()
		go func() { _ = server.Serve(listener) }()
		out.notice("metrics and health on http://" + listener.Addr().String())
	}
	out.notice(fmt.Sprintf("listening on http://%s, relaying to %s", listener.Addr(), relay.Describe(upstream)))
	return gateway.Serve(stopped, listener, f.admit(g), drain)
}

const (
	listenRisks = "API keys and prompts cross the network in the clear, anyone who reaches the port can use it, " +
		"and a client can forge the identity and profile headers. Put a proxy in front that adds TLS, " +
		"authenticates and sets those headers"
	adminRisks = "anyone who reaches the port can read the metrics, which say what is enforced and for which profiles"
)

// warnBeyondLoopback asks the listener, since a host name may stand for any address.
func warnBeyondLoopback(out *console, flag string, listener net.Listener, risks string) {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && !address.IP.IsLoopback() {
		out.notice(fmt.Sprintf("warning: %s %s is beyond loopback, with no TLS and no authentication: %s",
			flag, address, risks))
	}
}

func (f *serveFlags) admit(handler http.Handler) http.Handler {
	if f.local {
		return local.Admit(handler)
	}
	return handler
}

func (f *serveFlags) open(flag, address string) (listener net.Listener, err error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("%s: %q is not a host and port, such as 127.0.0.1:8787", flag, address)
	}
	if f.local {
		flag += " with --local"
		listener, err = loopback.Listen(address, "such as 127.0.0.1:8787; for other machines, leave out --local")
	} else {
		listener, err = net.Listen("tcp", address)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return listener, nil
}

func (f *serveFlags) start(upstream *url.URL, reloads <-chan struct{}, out *serveOutput) (*gateway.Gateway, error) {
	decided := out.decided
	if f.asJSON {
		decided = out.decidedAsJSON
	}
	options := gateway.Options{
		Upstream:             relay.New(upstream, relay.NewTransport(), out.notice),
		UpstreamAnswersCheck: relay.IsAnthropic(upstream),
		ConfigFile:           f.config,
		MaskSecrets:          f.maskSecrets,
		Place:                policyfiles.User(),
		Reloads:              reloads,
		LinesLost:            out.linesLost,
		Decided:              decided,
		Notice:               out.notice,
		Enforcing:            out.enforcing,
	}
	if err := f.plugin.choose(&options, f.local); err != nil {
		return nil, err
	}
	if f.local && !options.Local {
		out.notice("a module has no disk: with --plugin, calls are judged by their text, " +
			"and no project's policy is read")
	}
	return gateway.New(options)
}
