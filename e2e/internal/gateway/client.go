package gateway

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
)

// What every request carries.
const (
	IdentityHeader = "x-user"
	ClientKey      = "key-of-the-client"
)

// The headers of a login in examples/envoy. It drops a client's own UserHeader and ProfileHeader.
const (
	TokenHeader   = "x-interlock-token"
	UserHeader    = "x-interlock-user"
	ProfileHeader = "x-interlock-profile"
)

// patience only turns a hang into a failure; no test measures time.
const patience = 90 * time.Second

// Exchange is a request, and the upstream's reply to it.
type Exchange struct {
	// Method defaults to POST.
	Method string
	Path   string
	Header http.Header
	Body   string
	// Upload, if set, is how the body is read out.
	Upload io.Reader
	// Chunked leaves the body's length unstated.
	Chunked bool
	HTTP2   bool
	Reply   http.Handler
	// Profile is the team in the client's token. With no logins it is sent as ProfileHeader.
	Profile string
	// Patience, if set, replaces the usual bound on the whole exchange.
	Patience time.Duration
}

// Pending is an exchange whose reply has begun.
type Pending struct {
	*http.Response
	identity string
	received <-chan mock.Request
	release  func()
	read     strings.Builder
}

// Result is what both ends saw.
type Result struct {
	// Identity is this exchange's in decision lines.
	Identity        string
	Status          int
	Header, Trailer http.Header
	Body            string
	// Broken is the error that ended the body early.
	Broken error
	// Upstream is the request as the upstream got it, and nil if it never did.
	Upstream *mock.Request
}

// Do runs an exchange to its end. It fails only if no reply began.
func (g *Gateway) Do(ctx context.Context, x Exchange) (Result, error) {
	pending, err := g.Begin(ctx, x)
	if err != nil {
		return Result{}, err
	}
	return pending.Finish(), nil
}

// Begin sends the request and waits for the reply's headers.
func (g *Gateway) Begin(ctx context.Context, x Exchange) (*Pending, error) {
	identity := fmt.Sprintf("dev-%d", g.exchanges.Add(1))
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(x.Patience, patience))
	received, forget := g.Upstream.Script(identity, x.Reply)
	p := &Pending{identity: identity, received: received, release: func() { cancel(); forget() }}
	request, err := g.request(ctx, x, identity)
	if err == nil {
		transport := g.http1
		if x.HTTP2 {
			transport = g.http2
		}
		p.Response, err = transport.RoundTrip(request) //nolint:bodyclose // Finish closes it
	}
	if err != nil {
		p.release()
		return nil, err
	}
	return p, nil
}

func (g *Gateway) request(ctx context.Context, x Exchange, identity string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, cmp.Or(x.Method, http.MethodPost), g.URL()+x.Path,
		strings.NewReader(x.Body))
	if err != nil {
		return nil, err
	}
	if x.Upload != nil {
		request.Body, request.GetBody = io.NopCloser(x.Upload), nil
	}
	if x.Chunked {
		request.ContentLength = -1
	}
	request.Header = http.Header{
		"Content-Type":      {"application/json"},
		"Accept-Encoding":   {"gzip, zstd"},
		"Anthropic-Version": {"2023-06-01"},
		"Authorization":     {"Bearer " + ClientKey},
		"X-Api-Key":         {ClientKey},
		"X-Request-Id":      {"request-of-" + identity},
		mock.ScriptHeader:   {identity},
	}
	request.Header.Set(IdentityHeader, identity)
	switch {
	case g.Login != nil:
		request.Header.Set(TokenHeader, g.Login.Token(mock.ClaimsOf(identity, x.Profile)))
	case x.Profile != "":
		request.Header.Set(ProfileHeader, x.Profile)
	}
	maps.Copy(request.Header, x.Header)
	return request, nil
}

// ReadUntil reads on until text has arrived, and returns the body so far.
func (p *Pending) ReadUntil(text string) (string, error) {
	buffer := make([]byte, 4096)
	var err error
	for !strings.Contains(p.read.String(), text) {
		if err != nil {
			return p.read.String(), fmt.Errorf("waiting for %q after %q: %w", text, p.read.String(), err)
		}
		var n int
		n, err = p.Body.Read(buffer)
		p.read.Write(buffer[:n])
	}
	return p.read.String(), nil
}

// Finish reads the rest of the reply.
func (p *Pending) Finish() Result {
	defer p.release()
	defer p.Body.Close()
	_, err := io.Copy(&p.read, p.Body)
	result := Result{
		Identity: p.identity,
		Status:   p.StatusCode,
		Header:   p.Header,
		Trailer:  p.Trailer,
		Body:     p.read.String(),
		Broken:   err,
	}
	select {
	case request := <-p.received:
		result.Upstream = &request
	default:
	}
	return result
}
