package platform

// Action says whether a direction of a stream goes on after a callback.
type Action uint8

// The actions, with the ABI's numbers.
const (
	Continue Action = iota
	Pause
)

// Callbacks are a filter's side of one stream. size is that of the body that is within reach, and last
// says that nothing follows.
type Callbacks interface {
	OnRequestHeaders(last bool) Action
	OnRequestBody(size int, last bool) Action
	OnResponseHeaders(last bool) Action
	OnResponseBody(size int, last bool) Action
	OnResponseTrailers() Action
	OnDone()
}

// Stream is the proxy's side of one stream. Where the proxy refuses a call that returns no error, the
// call panics, and the proxy then fails the stream.
type Stream interface {
	Host
	Request() Flow
	Response() Flow
	// Respond answers the client in the place of the upstream.
	Respond(status int, headers [][2]string, body []byte)
}

// Flow is one direction of a stream.
type Flow interface {
	Headers
	// Body is good until the callback returns.
	Body(size int) []byte
	// ReplaceBody may keep data. It fails if the body is out of reach.
	ReplaceBody(data []byte) error
	// Resume ends a pause.
	Resume() error
}

// Headers can be used during the callback that announces them. Names are in lower case.
type Headers interface {
	Get(name string) string
	// Values has one item for each time that the header was sent.
	Values(name string) []string
	// Set replaces the header; with no values, it removes it.
	Set(name string, values ...string)
}
