package program

import "testing"

// AddRow puts a row with one name into the table, for the length of a test.
func AddRow(t *testing.T, row *Program) {
	t.Helper()
	if _, taken := byName()[row.Names]; taken {
		t.Fatalf("%s has a row already", row.Names)
	}
	byName()[row.Names] = entry{row: row, name: row.Names}
	t.Cleanup(func() { delete(byName(), row.Names) })
}
