package local

import "sync"

// recent is a map that keeps at least the limit keys that were used last, and at most twice as many.
type recent[Value any] struct {
	limit int

	mu           sync.Mutex
	newer, older map[string]Value
}

func (r *recent[Value]) get(key string) (Value, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok := r.newer[key]
	if !ok {
		if value, ok = r.older[key]; ok {
			r.add(key, value)
		}
	}
	return value, ok
}

func (r *recent[Value]) put(key string, value Value) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(key, value)
}

func (r *recent[Value]) add(key string, value Value) {
	if r.newer == nil || len(r.newer) == r.limit {
		r.newer, r.older = map[string]Value{}, r.newer
	}
	r.newer[key] = value
}
