package copies

import "time"

// Listing is what a copy can bring back, as JSON.
type Listing struct {
	ID      string       `json:"id"`
	Time    time.Time    `json:"ts"`
	Project string       `json:"project"`
	Tool    string       `json:"tool"`
	Subject string       `json:"subject"`
	Files   []ListedFile `json:"files"`
	NotKept string       `json:"not_kept,omitempty"`
}

// ListedFile is a file, and what has become of it.
type ListedFile struct {
	Path string `json:"path"`
	Fate string `json:"fate"`
}

// Listing leaves out how the files are stored.
func (d Damage) Listing() Listing {
	listing := Listing{
		ID: d.ID, Time: d.Time, Project: string(d.Project), Tool: d.Tool, Subject: d.Subject, NotKept: d.NotKept,
	}
	for _, l := range d.Losses {
		listing.Files = append(listing.Files, ListedFile{Path: string(l.Path), Fate: l.Fate.String()})
	}
	return listing
}

func (f Fate) String() string {
	return [...]string{Intact: "intact", Deleted: "deleted", Overwritten: "overwritten", EditedSince: "edited since"}[f]
}
