package e2e

import (
	"encoding/json"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// grafanaDashboard is what the tests read of Grafana's JSON model.
type grafanaDashboard struct {
	Templating struct {
		List []struct{ Name, Type, Query string }
	}
	Panels []grafanaPanel
}

type grafanaPanel struct {
	ID          int
	Type, Title string
	GridPos     struct{ X, Y, W, H int }
	Datasource  struct{ UID string }
	Targets     []struct{ RefID, Expr string }
}

func readDashboard(t *testing.T) grafanaDashboard {
	t.Helper()
	var dashboard grafanaDashboard
	if err := json.Unmarshal([]byte(readExample(t, "monitoring/dashboard.json")), &dashboard); err != nil {
		t.Fatal(err)
	}
	return dashboard
}

// queries are a panel's as Grafana would send them for one replica, over a period that covers the test.
func (p grafanaPanel) queries(job, instance string) []string {
	variables := strings.NewReplacer("$job", job, "$instance", instance,
		"$__range", "1h", "$__interval", "1h", "$__rate_interval", "1h")
	var queries []string
	for _, target := range p.Targets {
		queries = append(queries, variables.Replace(target.Expr))
	}
	return queries
}

func (p grafanaPanel) area() image.Rectangle {
	return image.Rect(p.GridPos.X, p.GridPos.Y, p.GridPos.X+p.GridPos.W, p.GridPos.Y+p.GridPos.H)
}

func TestTheGrafanaDashboardCanBeImported(t *testing.T) {
	const columns = 24
	dashboard := readDashboard(t)
	var variables []string
	for _, variable := range dashboard.Templating.List {
		variables = append(variables, variable.Type+" "+variable.Name)
	}
	if want := []string{"datasource datasource", "query job", "query instance"}; !slices.Equal(variables, want) {
		t.Errorf("the variables are %q, want %q", variables, want)
	}
	for i, panel := range dashboard.Panels {
		if area := panel.area(); area.Empty() || area.Max.X > columns {
			t.Errorf("%q is at %v, off the grid", panel.Title, area)
		}
		for _, other := range dashboard.Panels[:i] {
			if other.ID == panel.ID || other.Title == panel.Title || other.area().Overlaps(panel.area()) {
				t.Errorf("%q and %q share an id, a title or a place", other.Title, panel.Title)
			}
		}
		if panel.Type != "row" && (panel.Datasource.UID != "${datasource}" || len(panel.Targets) == 0) {
			t.Errorf("%q does not query the chosen data source", panel.Title)
		}
	}
}

func TestEachAlertIsInTheManual(t *testing.T) {
	manual := readExample(t, "../docs/monitoring.md")
	alerts := regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(readExample(t, "monitoring/rules.yml"), -1)
	if len(alerts) == 0 {
		t.Fatal("rules.yml has no alerts")
	}
	for _, alert := range alerts {
		if !strings.Contains(manual, "| `"+alert[1]+"`") {
			t.Errorf("docs/monitoring.md has no row for %s", alert[1])
		}
	}
}
