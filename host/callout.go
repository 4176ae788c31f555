package host

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// maxCalloutBody bounds an answer. A larger one counts as a failure.
const maxCalloutBody = 32 << 20

// calloutAnswer has no headers if the callout failed.
type calloutAnswer struct {
	headers, trailers headerMap
	body              []byte
	// logged is closed once the lines that the answer's callback logged have been reported.
	logged chan struct{}
}

var errBadCallout = errors.New("the cluster is unknown, or :method, :authority or :path is missing")

func httpCall(in *wasmInstance, args []uint64) status {
	headers, headersOK := decodeHeaders(in.view(args[2], args[3]))
	trailers, trailersOK := decodeHeaders(in.view(args[6], args[7]))
	request, err := in.newCallout(in.text(args[0], args[1]), headers, bytes.Clone(in.view(args[4], args[5])))
	if err != nil || !headersOK || !trailersOK {
		return statusBadArgument
	}
	if len(trailers) > 0 {
		request.Trailer, request.ContentLength = trailers.header(), -1
	}
	in.putUint32(args[9], in.dispatch(request, time.Duration(args[8])*time.Millisecond))
	return statusOK
}

func (in *instance) newCallout(clusterName string, headers headerMap, body []byte) (*http.Request, error) {
	cluster, method, authority := in.config.Clusters[clusterName], headers.get(":method"), headers.get(":authority")
	target, err := url.ParseRequestURI(headers.get(":path"))
	if cluster == nil || method == "" || authority == "" || err != nil {
		return nil, errBadCallout
	}
	target.Scheme, target.Host = cluster.Scheme, cluster.Host
	request, err := http.NewRequestWithContext(in.ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errBadCallout // The error itself would quote the URL, which may hold a key.
	}
	request.Host, request.Header = authority, headers.header()
	return request, nil
}

// dispatch sends a callout, and returns the id under which its answer is delivered.
func (in *instance) dispatch(request *http.Request, timeout time.Duration) uint32 {
	id := in.nextID()
	in.callouts++
	go func() { in.deliver(id, fetch(in.host.options.Transport, request, timeout)) }()
	return id
}

// fetch answers as Envoy's router does: 504 or 503 of its own if no response
// began, and no headers at all if one broke off.
func fetch(transport http.RoundTripper, request *http.Request, timeout time.Duration) *calloutAnswer {
	if timeout > 0 {
		ctx, cancel := context.WithTimeout(request.Context(), timeout)
		defer cancel()
		request = request.WithContext(ctx)
	}
	response, err := transport.RoundTrip(request)
	switch {
	case err != nil && request.Context().Err() != nil:
		return &calloutAnswer{headers: headerMap{{":status", "504"}}, body: []byte("upstream request timeout")}
	case err != nil:
		return &calloutAnswer{headers: headerMap{{":status", "503"}}, body: []byte("upstream connect error")}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxCalloutBody+1))
	if err != nil || len(body) > maxCalloutBody {
		return &calloutAnswer{}
	}
	return &calloutAnswer{
		headers:  newHeaderMap(response.Header, field{":status", strconv.Itoa(response.StatusCode)}),
		trailers: newHeaderMap(response.Trailer),
		body:     body,
	}
}

// deliver calls back in the plugin's context, even if the stream has gone.
func (in *instance) deliver(id uint32, answer *calloutAnswer) {
	answer.logged = make(chan struct{})
	defer close(answer.logged)
	in.mu.Lock()
	defer in.unlock()
	in.answer = answer
	in.call(nil, onCalloutResponse, rootID, id, uint32(len(answer.headers)), uint32(len(answer.body)),
		uint32(len(answer.trailers)))
	in.answer = nil
	in.callouts--
}
