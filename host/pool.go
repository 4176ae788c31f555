package host

import (
	"cmp"
	"fmt"
	"sync"
)

// pool is the instances of one Config.
type pool struct {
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
func (h *Host) startPool(config Config) (*pool, error) {
	p := &pool{host: h, config: config, slots: make([]slot, h.options.Instances)}
	first, logs, err := h.startInstance(config)
	if err != nil {
		return nil, err
	}
	p.slots[0].instance = first
	errs := make([]error, len(p.slots))
	var starting sync.WaitGroup
	for i := 1; i < len(p.slots); i++ {
		starting.Go(func() { p.slots[i].instance, _, errs[i] = h.startInstance(config) })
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
func (p *pool) idlest() *slot {
	best, least := &p.slots[0], p.slots[0].load()
	for i := 1; i < len(p.slots) && least > 0; i++ {
		if load := p.slots[i].load(); load < least {
			best, least = &p.slots[i], load
		}
	}
	return best
}

// pick replaces an instance that has trapped.
func (p *pool) pick() (*instance, error) {
	s := p.idlest()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.instance.dead.Load() && !s.retired {
		fresh, _, err := p.host.startInstance(p.config)
		if err != nil {
			return nil, fmt.Errorf("replacing a trapped instance: %w", err)
		}
		s.instance = fresh
	}
	return s.instance, nil
}

func (p *pool) retire() {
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
