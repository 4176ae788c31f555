// Package wordlist looks names up in lists such as "-n --namespace". A list is
// one string with white space between its names, so that a table of lists
// costs nothing at start-up. It also searches text for parts, and matches
// patterns whose only wildcard is the star.
package wordlist

import (
	"runtime"
	"slices"
	"strings"
)

// Has reports whether name is in the list.
func Has(list, name string) bool {
	if name == "" {
		return false
	}
	if runtime.GOARCH == "wasm" {
		return hasByBytes(list, name)
	}
	for from := 0; ; {
		i := strings.Index(list[from:], name)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(name, " \t\n")
		}
		from = start + 1
	}
}

// hasByBytes is for wasm, which has no fast Index, and where each call is slow.
func hasByBytes(list, name string) bool {
	for start, end := 0, len(name); end <= len(list); start, end = start+1, end+1 {
		if list[start] == name[0] && (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') &&
			list[start:end] == name {
			return !strings.ContainsAny(name, " \t\n")
		}
	}
	return false
}

// HasAny reports whether one of the names is in the list.
//
//go:noinline
func HasAny(list string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Has(list, name) })
}

// First returns the first name of the list.
func First(list string) string {
	first, _, _ := strings.Cut(list, " ")
	return first
}

// AnyWithin reports whether text contains one of the listed names.
func AnyWithin(list, text string) bool {
	if len(text) >= LongText {
		return Search(text, strings.Fields(list), false)
	}
	for name := range strings.FieldsSeq(list) {
		if strings.Contains(text, name) {
			return true
		}
	}
	return false
}
