// Package e2e tests the filter from the outside. Each case runs on both engines of our
// own host, and on every Envoy binary that $ENVOY lists; `make e2e` sets it.
package e2e
