package dashboard

import (
	"net/http"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
)

const (
	mostCopies      = 100
	mostFilesInCopy = 20
)

type copiesView struct {
	// Total counts the copies that were found, of which Copies has the latest.
	Total  int          `json:"total"`
	Copies []listedCopy `json:"copies"`
	IsOff  bool         `json:"is_off"`
	// Fault is about copies that could not be read.
	Fault string `json:"fault,omitempty"`
}

type listedCopy struct {
	copies.Listing
	// MoreFiles counts those that are left out.
	MoreFiles int `json:"more_files"`
}

// copies lists what `interlock undo` can bring back, in every project.
func (d *Dashboard) copies(r *http.Request) (copiesView, error) {
	v := copiesView{Copies: []listedCopy{}, IsOff: !d.sources.Place.UserPolicy().Undo().Enabled}
	all, err := keeping.Store(d.sources.Place).Copies("")
	if err != nil {
		v.Fault = err.Error()
	}
	wanted := strings.ToLower(strings.TrimSpace(r.FormValue("find")))
	for _, damage := range slices.Backward(copies.Survey(all)) {
		listing := narrowed(damage.Listing(), wanted)
		if len(listing.Files) == 0 {
			continue
		}
		if v.Total++; v.Total <= mostCopies {
			slices.SortFunc(listing.Files, func(a, b copies.ListedFile) int { return strings.Compare(a.Path, b.Path) })
			more := max(0, len(listing.Files)-mostFilesInCopy)
			listing.Files = listing.Files[:len(listing.Files)-more]
			v.Copies = append(v.Copies, listedCopy{Listing: listing, MoreFiles: more})
		}
	}
	return v, nil
}

// narrowed keeps the files whose path holds the text, or all of them if it is about the copy itself.
func narrowed(listing copies.Listing, lower string) copies.Listing {
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), lower) }
	if !strings.HasPrefix(listing.ID, lower) && !holds(listing.Subject) {
		listing.Files = slices.DeleteFunc(listing.Files, func(f copies.ListedFile) bool { return !holds(f.Path) })
	}
	return listing
}
