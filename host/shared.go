package host

import "sync"

// sharedData is common to all instances, and outlives them.
type sharedData struct {
	mu      sync.Mutex
	entries map[string]sharedEntry
	lastCAS uint32
}

type sharedEntry struct {
	value string
	cas   uint32
}

func getSharedData(in *wasmInstance, args []uint64) status {
	key, shared := in.text(args[0], args[1]), &in.host.shared
	shared.mu.Lock()
	entry, found := shared.entries[key]
	shared.mu.Unlock()
	if !found {
		return statusNotFound
	}
	copy(in.give(len(entry.value), args[2], args[3]), entry.value)
	in.putUint32(args[4], entry.cas)
	return statusOK
}

func setSharedData(in *wasmInstance, args []uint64) status {
	return in.host.shared.set(in.text(args[0], args[1]), in.text(args[2], args[3]), uint32(args[4]))
}

// set follows Envoy: a CAS of 0 always wins, and so does any CAS on a key that is not there yet.
func (d *sharedData) set(key, value string, cas uint32) status {
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry, found := d.entries[key]; found && cas != 0 && cas != entry.cas {
		return statusCASMismatch
	}
	if d.entries == nil {
		d.entries = map[string]sharedEntry{}
	}
	d.lastCAS = max(1, d.lastCAS+1)
	d.entries[key] = sharedEntry{value, d.lastCAS}
	return statusOK
}
