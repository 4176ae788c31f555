package keeping

import (
	"fmt"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
)

// budget is how much may still be added to a copy.
type budget struct {
	files int
	bytes int64
}

func (b *budget) spend(source copies.Source) bool {
	if source.Info.IsDir() {
		b.files--
	} else {
		b.files, b.bytes = b.files-1, b.bytes-source.Info.Size()
	}
	return b.files >= 0 && b.bytes >= 0
}

func (b budget) String() string { return fmt.Sprintf("%d files or %s", b.files, megabytes(b.bytes)) }

func megabytes(bytes int64) string { return fmt.Sprintf("%.4g MiB", float64(bytes)/(1<<20)) }

// selection is the files of one copy.
type selection struct {
	sources []copies.Source
	at      map[copies.Path]int
	// tooLarge says which known loss does not fit, and skipped what else was left out.
	tooLarge string
	skipped  []string
	// isSkipped has their names, so that none is given twice.
	isSkipped map[string]bool
	// failure is why a known loss could not be looked at.
	failure error
}

func (s *selection) skip(name, why string) {
	if !s.isSkipped[name] {
		s.isSkipped[name], s.skipped = true, append(s.skipped, name+" ("+why+")")
	}
}

func newSelection() *selection {
	return &selection{at: map[copies.Path]int{}, isSkipped: map[string]bool{}}
}

// add reports false, and adds nothing, if the file does not fit.
func (s *selection) add(source copies.Source, room *budget) bool {
	if i, known := s.at[source.Path]; known {
		first := &s.sources[i]
		first.Generated = first.Generated && (source.Generated || source.Precaution)
		if first.Text != source.Text || first.IsDeleted != source.IsDeleted {
			// Two commands change the file, and it is not known which comes last.
			first.Text, first.IsDeleted = nil, false
		}
		return true
	}
	left := *room
	if !left.spend(source) {
		return false
	}
	s.at[source.Path], s.sources, *room = len(s.sources), append(s.sources, source), left
	return true
}

func (s *selection) notKept() string {
	const maxNamed = 3
	var parts []string
	if s.tooLarge != "" {
		parts = append(parts, s.tooLarge)
	}
	if s.failure != nil {
		parts = append(parts, s.failure.Error())
	}
	if parts = append(parts, s.skipped[:min(len(s.skipped), maxNamed)]...); len(s.skipped) > maxNamed {
		parts = append(parts, fmt.Sprintf("%d more", len(s.skipped)-maxNamed))
	}
	return strings.Join(parts, "; ")
}
