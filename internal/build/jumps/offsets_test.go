package jumps

import (
	"cmp"
	"testing"
)

func TestAnOffsetIsFoldedOnlyIntoTheAccessThatItAddresses(t *testing.T) {
	const (
		sp, other     = "\x20\x01", "\x20\x02"
		load, store   = "\x29\x03", "\x37\x03" // each is followed by its offset
		narrowStore   = "\x3C\x00"
		extend, wrap  = "\xAD", "\xA7"
		add, constant = "\x7C", "\x42"
	)
	sum := func(base, n string) string { return base + extend + constant + n + add }
	at := func(n string) string { return sum(sp, n) + wrap }

	for _, c := range []struct{ name, code, want string }{
		{"a load", at("\x10") + load + "\x08", sp + load + "\x18"},
		{"a store", at("\x10") + other + narrowStore + "\x01", sp + other + narrowStore + "\x11"},
		{"an offset that grows by a byte", at("\xF8\x00") + load + "\x08", sp + load + "\x80\x01"},
		{
			"a store of what a load gives",
			at("\x10") + at("\x20") + load + "\x00" + store + "\x00", sp + sp + load + "\x20" + store + "\x10",
		},
		{
			"a store of an address",
			at("\x10") + sum(sp, "\x20") + store + "\x00", sp + sum(sp, "\x20") + store + "\x10",
		},
		// The rest must stay as they are.
		{name: "an address that is itself stored", code: other + wrap + at("\x10") + "\x36\x02\x00"},
		{name: "an address that is added to", code: at("\x10") + extend + other + add + wrap + load + "\x00"},
		{name: "an address for memory.fill", code: at("\x10") + "\x41\x00\x41\x08\xFC\x0B\x00" + other + load + "\x00"},
		{name: "a call before the store", code: at("\x10") + other + "\x10\x00" + store + "\x00"},
		{name: "a negative constant", code: at("\x78") + load + "\x08"},
		{name: "a constant of 4 GiB", code: at("\x80\x80\x80\x80\x10") + load + "\x00"},
		{name: "another base", code: sum(other, "\x10") + wrap + load + "\x00"},
		{name: "the end of a segment", code: at("\x10")},
	} {
		_, code, err := decode([]byte("\x00" + c.code))
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var steps []step
		for _, in := range code {
			steps = append(steps, step{in, none})
		}
		var got []byte
		for _, s := range foldOffsets(steps) {
			got = append(got, s.raw...)
		}
		if want := cmp.Or(c.want, c.code); string(got) != want {
			t.Errorf("%s: got % x, want % x", c.name, got, want)
		}
	}
}
