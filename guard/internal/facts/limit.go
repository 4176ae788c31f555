package facts

// Limit names a bound that a call went past.
type Limit uint8

// The limits. The zero value is none.
const (
	WithinLimits Limit = iota
	InvalidInput
	InputBytes
	InputDepth
	InputNodes
	InputKeys
	PathBytes
	CommandLength
	CommandWords
	Nesting
	DerivedTokens
	WrapperDepth
	Work
)

// The budgets. They are constants, so that no policy can raise them.
const (
	MaxInputBytes = 64 << 20
	MaxInputDepth = 64
	MaxInputNodes = 10_000
	MaxInputKeys  = 10_000
	// MaxPathBytes bounds all paths together. File content counts only towards MaxInputBytes.
	MaxPathBytes = 1 << 20
	// MaxCommandLength is in UTF-16 units.
	MaxCommandLength = 131_072
	MaxWords         = 16_384
	MaxNesting       = 64
	// MaxDerivedTokens counts what expansions, loops, functions and nested shells add.
	MaxDerivedTokens = 16_384
	MaxWrapperDepth  = 10
)

// TooLong reports whether a command is past MaxCommandLength.
func TooLong(command string) bool {
	if len(command) <= MaxCommandLength {
		return false
	}
	units := 0
	for _, c := range command {
		if units++; c > 0xFFFF {
			units++
		}
		if units > MaxCommandLength {
			return true
		}
	}
	return false
}
