package toolcall

import (
	"strings"
	"testing"
)

func TestEveryNameFindsItsOwnRow(t *testing.T) {
	for _, row := range tools {
		for name := range strings.FieldsSeq(row.names) {
			if identify(name) != row {
				t.Errorf("%s is listed twice, or is not squeezed", name)
			}
			prefixed := identify("mcp__server__" + name)
			if prefixed.clearable || (prefixed.names == row.names) == row.commonWord {
				t.Errorf("%s behind a prefix: got %+v", name, prefixed)
			}
		}
	}
}
