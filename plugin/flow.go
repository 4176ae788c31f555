package main

import (
	"strings"

	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
)

// flow implements platform.Flow with the SDK's functions for one direction.
type flow struct {
	get     func(name string) (string, error)
	all     func() ([][2]string, error)
	remove  func(name string) error
	add     func(name, value string) error
	body    func(start, size int) ([]byte, error)
	replace func(data []byte) error
	resume  func() error
}

var (
	requestFlow = &flow{
		get:     proxywasm.GetHttpRequestHeader,
		all:     proxywasm.GetHttpRequestHeaders,
		remove:  proxywasm.RemoveHttpRequestHeader,
		add:     proxywasm.AddHttpRequestHeader,
		body:    proxywasm.GetHttpRequestBody,
		replace: proxywasm.ReplaceHttpRequestBody,
		resume:  proxywasm.ResumeHttpRequest,
	}
	responseFlow = &flow{
		get:     proxywasm.GetHttpResponseHeader,
		all:     proxywasm.GetHttpResponseHeaders,
		remove:  proxywasm.RemoveHttpResponseHeader,
		add:     proxywasm.AddHttpResponseHeader,
		body:    proxywasm.GetHttpResponseBody,
		replace: proxywasm.ReplaceHttpResponseBody,
		resume:  proxywasm.ResumeHttpResponse,
	}
)

func (f *flow) Get(name string) string {
	value, _ := f.get(name) // an absent header is an error
	return value
}

func (f *flow) Values(name string) []string {
	pairs, err := f.all()
	must(err)
	var values []string
	for _, pair := range pairs {
		if strings.EqualFold(pair[0], name) {
			values = append(values, pair[1])
		}
	}
	return values
}

func (f *flow) Set(name string, values ...string) {
	must(f.remove(name))
	for _, value := range values {
		must(f.add(name, value))
	}
}

func (f *flow) Body(size int) []byte { return borrow(f.body, size) }

func (f *flow) ReplaceBody(data []byte) error { return f.replace(data) }

func (f *flow) Resume() error { return f.resume() }

func read(get func(start, size int) ([]byte, error), size int) []byte {
	if size == 0 {
		return nil
	}
	chunk, err := get(0, size)
	must(err)
	return chunk
}

// must traps where going on would let bytes through unchecked. The proxy then fails closed.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
