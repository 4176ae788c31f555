// Package loopback keeps a server to the programs of its own machine.
package loopback

import (
	"fmt"
	"net"
	"net/http"
	"strings"
)

// Listen opens a port that no other machine can reach, and refuses any other address. The refusal
// ends with advice, which says what to do instead.
func Listen(address, advice string) (net.Listener, error) {
	refusal := fmt.Errorf("%q is not a loopback address and port, %s", address, advice)
	if host, _, err := net.SplitHostPort(address); err != nil || !IsHost(host) {
		return nil, refusal
	}
	// The hosts file may give localhost any address.
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() {
		return nil, refusal
	}
	return net.Listen("tcp", resolved.String())
}

// IsAddressed reports whether a request names this machine as its host. A web page can reach a loopback
// port under the name of its own site, by having that name resolve to this machine.
func IsAddressed(r *http.Request) bool {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	return IsHost(host)
}

// IsHost reports whether a host name or an IP address is this machine's loopback.
func IsHost(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
