// Package platform is the contract between a filter and the proxy that it runs in: the part of
// proxy-wasm that a filter needs, as Go interfaces. The module implements the proxy's side with the
// ABI. Package host implements it directly, for a filter that is linked into the program.
package platform

import "time"

// Level is the severity of a log line.
type Level uint8

// The levels, in rising order.
const (
	Debug Level = iota
	Info
	Warn
	Error
)

// Plugin is a filter that has no configuration yet.
type Plugin interface {
	// Start returns an error to refuse the configuration.
	Start(configuration []byte, startup Startup) (Filter, error)
}

// Startup is the proxy as a plugin sees it while it starts. It must not be kept.
type Startup interface {
	Getenv(name string) string
	Log(level Level, message string)
}

// Filter is a plugin with its configuration.
type Filter interface {
	// NewStream starts on one request and its response. The callbacks of one stream never run side by
	// side, but those of different streams may.
	NewStream(Stream) Callbacks
	// Gauges names the metrics that read 1 while this filter is loaded, and 0 afterwards.
	Gauges() []string
}

// Host is what a filter may ask of the proxy during a callback.
type Host interface {
	Now() time.Time
	Log(level Level, message string)
	// Count and Observe take labels in the name: "name.label=value.label=value".
	Count(metric string)
	Observe(metric string, elapsed time.Duration)
	// Claim succeeds once for a key, across all workers.
	Claim(key string) bool
	// Call sends a request, and later calls done, unless it returns an error or
	// the client has left.
	Call(callout Callout, done func(Answer)) error
}

// Callout is a request that a filter makes itself.
type Callout struct {
	Cluster string
	// Headers include :method, :path and :authority.
	Headers [][2]string
	Body    []byte
	Timeout time.Duration
	// MaxAnswer is how much of the answer's body is wanted.
	MaxAnswer int
}

// Answer is the reply to a Callout. It is the zero value if none came.
type Answer struct {
	Status int
	// Headers have their names in lower case.
	Headers [][2]string
	Body    []byte
}

// Header is the first value of a header, or empty.
func (a Answer) Header(name string) string {
	for _, header := range a.Headers {
		if header[0] == name {
			return header[1]
		}
	}
	return ""
}
