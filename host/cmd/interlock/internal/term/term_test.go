package term

import (
	"bytes"
	"encoding/json"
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

func TestJSONIsInertAndLossless(t *testing.T) {
	const text = "a && <b> é\x1b\u009b\u202e\U000e0041"
	var out bytes.Buffer
	if err := JSONLine(&out, text); err != nil {
		t.Fatal(err)
	}
	if want := `"a && <b> é\u001b\u009b\u202e\udb40\udc41"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
	var back string
	if err := json.Unmarshal(out.Bytes(), &back); err != nil || back != text {
		t.Errorf("read back %q, %v", back, err)
	}
}

func TestNoColourOffATerminal(t *testing.T) {
	if got := StyleFor(&bytes.Buffer{}).Red("deny"); got != "deny" {
		t.Errorf("got %q", got)
	}
}
