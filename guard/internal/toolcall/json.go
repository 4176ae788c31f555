package toolcall

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

type member struct {
	key   string
	value rawjson.Value
}

// decoder reads valid JSON within the input bounds. Once the input is past a
// bound, its methods return nothing.
type decoder struct {
	nodes, keys, pathBytes int
	exceeded               facts.Limit
	duplicates             bool
	budget                 *work.Budget
}

// The prices of passing over a byte of JSON, and of looking at a member or an item.
const workPerByte, workPerValue = 1, 300

// workPerKey is the price of looking a key up in the lists of those that mean something.
const workPerKey = 1500

func (d *decoder) fail(limit facts.Limit) {
	if d.exceeded == facts.WithinLimits {
		d.exceeded = limit
	}
}

// members keeps the last of duplicate keys, as the clients' parsers do.
func (d *decoder) members(object rawjson.Value) []member {
	if object.IsObject() {
		d.budget.Spend(workPerValue + workPerByte*len(object))
	}
	members := make([]member, 0, 4)
	position := map[string]int{}
	object.Members(func(key []byte, value rawjson.Value) {
		if d.keys++; d.keys > facts.MaxInputKeys {
			d.fail(facts.InputKeys)
			return
		}
		d.budget.Spend(workPerValue + 10*len(key))
		m := member{string(key), value}
		if i, seen := position[m.key]; seen {
			members[i], d.duplicates = m, true
			return
		}
		position[m.key] = len(members)
		members = append(members, m)
	})
	if d.exceeded != facts.WithinLimits {
		return nil
	}
	return members
}

func (d *decoder) elements(array rawjson.Value) []rawjson.Value {
	if array.IsArray() {
		d.budget.Spend(workPerByte * len(array))
	}
	var elements []rawjson.Value
	for _, element := range array.Items() {
		if d.nodes++; d.nodes > facts.MaxInputNodes {
			d.fail(facts.InputNodes)
		}
		if d.exceeded != facts.WithinLimits {
			return nil
		}
		d.budget.Spend(workPerValue)
		elements = append(elements, element)
	}
	return elements
}

// walk calls visit for every string below v, with the nearest key above that string.
func (d *decoder) walk(key string, v rawjson.Value, depth int, visit func(key string, v rawjson.Value)) {
	switch {
	case v.IsString():
		d.budget.Spend(workPerByte * len(key))
		visit(key, v)
	case !v.IsObject() && !v.IsArray():
	case depth >= facts.MaxInputDepth:
		d.fail(facts.InputDepth)
	default:
		for _, m := range d.members(v) {
			d.walk(m.key, m.value, depth+1, visit)
		}
		for _, element := range d.elements(v) {
			d.walk(key, element, depth+1, visit)
		}
	}
}

func ignore(string, rawjson.Value) {}
