//go:build !unix

package doctor

// ordinaryUserMayWrite does not read access lists, so it finds nothing.
func ordinaryUserMayWrite(string) bool { return false }
