package term

import (
	"strings"
	"testing"
)

func TestBar(t *testing.T) {
	var out strings.Builder
	NewBar(&out, 4).Show(2)
	if want := strings.Repeat("█", 15) + strings.Repeat("░", 15) + " 2/4, "; !strings.Contains(out.String(), want) {
		t.Errorf("drew %q", &out)
	}
}
