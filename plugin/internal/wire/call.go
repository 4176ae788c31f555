package wire

import (
	"bytes"
	"slices"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// MaxInput bounds one call's input, as written on the wire.
	MaxInput = 16 << 20
	// MaxCalls bounds the calls in one reply.
	MaxCalls = 1024
	// maxReadings bounds a call's names and its inputs, because every name is checked with every
	// input.
	maxReadings = 4
)

// Fault is why a call cannot be checked.
type Fault string

// The faults. Each has a rule in the family "call".
const (
	Malformed Fault = "malformed"
	Ambiguous Fault = "ambiguous"
	Oversized Fault = "oversized"
	CutOff    Fault = "cut-off"
)

// State says whether a call's events are held, and what is sent for them. A call starts as Arriving,
// and only the Gate changes its state. docs/architecture.md has the diagram.
type State uint8

const (
	// Arriving calls are not yet complete.
	Arriving State = iota
	// Waiting calls are complete, and wait for a judge.
	Waiting
	// Released calls go to the client as they came.
	Released
	// Replaced calls give way to their Replacement.
	Replaced
	// Dropped calls are left out.
	Dropped
)

// Replacement is a call that does nothing but carry a denial.
type Replacement struct {
	Name string
	// Input is a JSON object, or for a FreeText call the text itself.
	Input string
	// Notice is Markdown for the user, to go beside the call as the model's own text would. It may be empty.
	Notice string
}

// Call is a tool call as a client will assemble it. Clients differ on odd streams, so it may have
// several names and inputs. Each of those is called a reading, and every name is checked with every
// input.
type Call struct {
	ID    string
	Names []string
	// Inputs are JSON: objects, or strings for a FreeText call.
	Inputs   [][]byte
	FreeText bool
	// ClientsDiffer says that clients may assemble the call in different ways. Each way that could run
	// is checked, but the call is never approved.
	ClientsDiffer bool
	Fault         Fault
	// MergesWith lists the calls that some client would join into one, this one
	// included. If one of them is replaced, all are.
	MergesWith []*Call

	State       State
	Replacement Replacement

	// Notes is what the API's package keeps of the call besides its input. It may be nil.
	Notes Notes

	// fragments is the input so far. It stays escaped, since a surrogate pair may span two fragments.
	fragments bytes.Buffer
	// The Responses API sends the whole input three times, so the latest is kept in both forms.
	lastEscaped, lastUnescaped []byte
}

// Notes are counted and freed with their call.
type Notes interface {
	Size() int
	Discard()
}

// allReleased reports whether every call goes to the client as it came.
func allReleased(calls []*Call) bool {
	return !slices.ContainsFunc(calls, func(call *Call) bool { return call.State != Released })
}

// Name is the tool's first name.
func (c *Call) Name() string {
	if len(c.Names) == 0 {
		return ""
	}
	return c.Names[0]
}

// Notice is that of the call's replacement, if it has one.
func (c *Call) Notice() string {
	if c.State != Replaced {
		return ""
	}
	return c.Replacement.Notice
}

// Fail records the call's first fault.
func (c *Call) Fail(fault Fault) {
	if c.Fault == "" {
		c.Fault = fault
	}
}

// AddName adds a reading of the name.
func (c *Call) AddName(name string) {
	switch {
	case name == "" || slices.Contains(c.Names, name):
	case len(c.Names) == maxReadings:
		c.Fail(Ambiguous)
	default:
		c.Names = append(c.Names, name)
	}
}

// AddInput adds a reading of the whole input. The latest comes last.
func (c *Call) AddInput(input []byte) {
	input = rawjson.Trim(input)
	switch known := c.indexOf(input); {
	case len(input) == 0:
	case known >= 0:
		c.Inputs = append(slices.Delete(c.Inputs, known, known+1), input)
	case len(input) > MaxInput:
		c.Fail(Oversized)
	case len(c.Inputs) == maxReadings:
		c.Fail(Ambiguous)
	default:
		c.Inputs = append(c.Inputs, input)
	}
}

// HasInput reports whether input is one of the call's readings.
func (c *Call) HasInput(input []byte) bool { return c.indexOf(input) >= 0 }

func (c *Call) indexOf(input []byte) int {
	return slices.IndexFunc(c.Inputs, func(known []byte) bool { return equal(known, input) })
}

// InputOf reads a whole "arguments" value: JSON in a string, an object, or free text.
func (c *Call) InputOf(arguments rawjson.Value) []byte {
	switch {
	case !arguments.Present() || string(arguments) == `""`:
		return nil
	case arguments.IsString() && !c.FreeText:
		return rawjson.Trim(c.unescape(arguments.Escaped()))
	}
	return arguments
}

func (c *Call) unescape(escaped []byte) []byte {
	if !equal(escaped, c.lastEscaped) {
		c.lastEscaped, c.lastUnescaped = escaped, rawjson.Unescape(escaped)
	}
	return c.lastUnescaped
}

// LooksWhole reports whether a call of a stream that just stopped is complete. Its fragments must be joined.
func (c *Call) LooksWhole() bool {
	return !c.FreeText && len(c.Inputs) == 1 && rawjson.Valid(c.Inputs[0])
}

// AddFragment adds the next piece of a streamed input.
func (c *Call) AddFragment(fragment rawjson.Value) {
	switch {
	case !fragment.Present() || c.Fault != "":
	case !c.hasRoomFor(fragment):
		c.Fail(Oversized)
		c.fragments = bytes.Buffer{}
	case fragment.IsString():
		c.fragments.Write(fragment.Escaped())
	default:
		// Some servers send the arguments as an object.
		c.fragments.Write(rawjson.Quote(string(fragment)).Escaped())
	}
}

func (c *Call) hasRoomFor(fragment rawjson.Value) bool {
	return c.fragments.Len()+len(fragment) <= MaxInput
}

// JoinFragments makes the streamed input a reading.
func (c *Call) JoinFragments() {
	switch {
	case c.fragments.Len() == 0:
	case c.FreeText:
		c.AddInput(slices.Concat([]byte(`"`), c.fragments.Bytes(), []byte(`"`)))
	case equal(c.fragments.Bytes(), c.lastEscaped):
		c.AddInput(c.lastUnescaped)
	default:
		c.AddInput(rawjson.Unescape(c.fragments.Bytes()))
	}
	c.fragments = bytes.Buffer{}
}

// Size is how many bytes of input the call keeps.
func (c *Call) Size() int {
	size := c.fragments.Cap() + len(c.lastEscaped)
	for _, input := range c.Inputs {
		size += len(input)
	}
	if c.Notes != nil {
		size += c.Notes.Size()
	}
	return size
}

// Discard frees the input of a call that will not be checked, or not again.
func (c *Call) Discard() {
	c.Inputs, c.fragments, c.lastEscaped, c.lastUnescaped = nil, bytes.Buffer{}, nil, nil
	if c.Notes != nil {
		c.Notes.Discard()
	}
}
