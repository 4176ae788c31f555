package wire

import "github.com/interlock-dev/interlock/internal/rawjson"

// List is a JSON array, some of whose items are whole calls.
type List struct {
	Items rawjson.Value
	// Calls are in the order in which they were added.
	Calls    []*Call
	byItem   map[int]*Call
	thinking map[int]bool
}

// AddCall says that the item at a position is a call.
func (l *List) AddCall(position int, call *Call) {
	if l.byItem == nil {
		l.byItem, l.thinking = map[int]*Call{}, map[int]bool{}
	}
	l.byItem[position], l.Calls = call, append(l.Calls, call)
}

// AddThinking says that the item at a position is signed thinking: see Thoughts.
func (l *List) AddThinking(position int) {
	if len(l.Calls) > 0 && len(l.thinking) < MaxCalls {
		l.thinking[position] = true
	}
}

// CallAt is nil for an item that is no call.
func (l *List) CallAt(position int) *Call { return l.byItem[position] }

// IsFull reports whether the list has more calls than a reply may, so that there is no use in reading on.
func (l *List) IsFull() bool { return len(l.Calls) > MaxCalls }

// Replace makes the item of a replaced call.
type Replace func(item rawjson.Value, with Replacement) rawjson.Value

// AfterNotice also puts the replacement's notice before the item, as the item that asText makes of it.
func (r Replace) AfterNotice(asText func(string) rawjson.Value) Replace {
	return func(item rawjson.Value, with Replacement) rawjson.Value {
		if item = r(item, with); item == nil || with.Notice == "" {
			return item
		}
		return append(append(asText(with.Notice), ','), item...)
	}
}

// Rewrite is the array without the calls that were stopped.
func (l *List) Rewrite(replace Replace) rawjson.Value {
	changed := false
	return l.Items.EditItems(func(position int, item rawjson.Value) rawjson.Value {
		call := l.byItem[position]
		switch {
		case changed && l.thinking[position]:
			return nil
		case call == nil || call.State == Released:
			return item
		}
		if changed = true; call.State == Replaced {
			return replace(item, call.Replacement)
		}
		return nil
	})
}
