package term

import (
	"bytes"
	"testing"
)

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		`plain "é" 日本 C:\dir`:    `plain "é" 日本 C:\dir`,
		"\x1b[2J\x1b]0;title\a":  `\x1b[2J\x1b]0;title\a`,
		"one\r\ntwo\t\x7f":       `one\r\ntwo\t\x7f`,
		"\u009b31m \x9b":         `\u009b31m \x9b`,
		"a\u202eb\u2066c\u200bd": `a\u202eb\u2066c\u200bd`,
	} {
		if got := Inert(text); got != want {
			t.Errorf("Inert(%q) = %s, want %s", text, got, want)
		}
	}
	if got := InertLines("a\x1b\nb"); got != "a\\x1b\nb" {
		t.Errorf("InertLines = %q", got)
	}
}

func TestNoColourOffATerminal(t *testing.T) {
	if got := StyleFor(&bytes.Buffer{}).Red("deny"); got != "deny" {
		t.Errorf("got %q", got)
	}
}
