package jsonout

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestJSONIsInertAndLossless(t *testing.T) {
	const text = "a && <b> é\x1b\u009b\u202e\U000e0041"
	var out bytes.Buffer
	if err := Line(&out, text); err != nil {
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
