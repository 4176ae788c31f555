package host

import (
	"cmp"
	"fmt"
	"sync"
)

// wasmPool is the copies of the module that run one Config.
type wasmPool struct {
	engine *wasmEngine
	host   *Host
	config Config
	slots  []slot
}

type slot struct {
	mu       sync.Mutex
	instance *instance
	retired  bool
}

// startPool starts one instance first, so that a refused config fails early. Only that instance's
// start-up lines are logged, since the others would repeat them.
func (e *wasmEngine) startPool(h *Host, config Config) (pool, error) {
	p := &wasmPool{host: h, engine: e, config: config, slots: make([]slot, h.options.Instances)}
	first, logs, err := e.startInstance(h, config)
	if err != nil {
		return nil, err
	}
	p.slots[0].instance = first
	errs := make([]error, len(p.slots))
	var starting sync.WaitGroup
	for i := 1; i < len(p.slots); i++ {
		starting.Go(func() { p.slots[i].instance, _, errs[i] = e.startInstance(h, config) })
	}
	starting.Wait()
	if err := cmp.Or(errs...); err != nil {
		p.retire()
		return nil, err
	}
	for _, line := range logs {
		h.options.Log(line.level, line.text)
	}
	return p, nil
}

func (s *slot) load() int32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.instance.load.Load()
}

// idlest prefers the first of equals, so that under a light load one instance
// does the work and stays in the processor's caches.
func (p *wasmPool) idlest() *slot {
	best, least := &p.slots[0], p.slots[0].load()
	for i := 1; i < len(p.slots) && least > 0; i++ {
		if load := p.slots[i].load(); load < least {
			best, least = &p.slots[i], load
		}
	}
	return best
}

func (p *wasmPool) attach(s *stream) (bool, error) {
	in, err := p.pick()
	return err == nil && in.attach(s), err
}

// pick replaces an instance that has trapped.
func (p *wasmPool) pick() (*instance, error) {
	s := p.idlest()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.instance.dead.Load() && !s.retired {
		fresh, _, err := p.engine.startInstance(p.host, p.config)
		if err != nil {
			return nil, fmt.Errorf("replacing a trapped instance: %w", err)
		}
		s.instance = fresh
	}
	return s.instance, nil
}

func (p *wasmPool) retire() {
	for i := range p.slots {
		s := &p.slots[i]
		s.mu.Lock()
		s.retired = true
		if s.instance != nil {
			s.instance.retire()
		}
		s.mu.Unlock()
	}
}
