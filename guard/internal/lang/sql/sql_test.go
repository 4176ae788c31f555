package sql

import (
	"strings"
	"testing"
)

var sqlCases = map[string]Harm{
	"select 1; /* ; */ DrOp\n\tTaBlE t":           DropsObject,
	"drop/**/table t":                             DropsObject,
	"/*!50100 DROP DATABASE d */":                 DropsObject,
	"-- drop table t\nselect 1":                   0,
	"select 'it''s; drop table t'":                0,
	`select "drop table t"`:                       0,
	`select 'a\'; drop table t`:                   DropsObject,
	`select E'a\'; drop table t'`:                 0,
	"select $q$; drop table t$q$":                 0,
	"do $$ begin execute 'drop table t'; end $$":  DropsObject,
	"create function f() as $$ delete from t $$":  0,
	"\\c crm\ndelete from t":                      DeletesAll,
	"\\c crm\ndelete t":                           0,
	".mode csv\ndelete from t":                    DeletesAll,
	"use crm\ngo\ndelete t":                       DeletesAll,
	"select 'drop table ' || name from t \\gexec": DropsObject,
	"drop type mood cascade":                      DropsObject,
	"drop view v cascade":                         0,
	"create temp table t (a int); drop table t":   0,
	"create or replace database d":                DropsObject,
	"alter table t add a int, drop column b":      DropsColumn,
	"alter table t alter a drop default":          0,
	"alter table t delete where 1":                DeletesAll,
	"grant delete, truncate on t to ada":          0,
	"create table t (a int references u on delete set null on update cascade)":   0,
	"create trigger g after insert on t begin select 1; update c set n = 1; end": 0,
	"create trigger g after insert on t begin select 1; end; delete from t":      DeletesAll,
	"truncate long lines":                                    0,
	"truncate a.b, c cascade":                                Truncates,
	"truncate table t":                                       Truncates,
	"delete from t -- where a = 1":                           DeletesAll,
	"delete from t where (1 = 1) and 'a' = 'a'":              DeletesAll,
	"delete from t where 1 = 1 and a = 2":                    0,
	"delete from t where id > 0":                             DeletesAll,
	"delete from t where id > 900":                           0,
	"delete from t where \x01 = \x01":                        0,
	"delete from t \x01":                                     DeletesAll,
	"delete from t; select 1 where a":                        DeletesAll,
	"delete from t where a in (select a from u)":             0,
	"with d as (delete from t returning a) select 1 where a": DeletesAll,
	"explain delete from t":                                  0,
	"explain analyze delete from t":                          DeletesAll,
	"begin; update t set a = 1; rollback":                    0,
	"begin; update t set a = 1; commit; rollback":            UpdatesAll,
	"begin; update t set a = 1":                              UpdatesAll,
	"select a from t for update":                             0,
	"insert into t values (1) on duplicate key update a = 1": 0,
	"merge into t using u on a when matched then delete":     0,
	"match (n:Lead) detach delete n":                         DeletesAll,
	"match (n:Lead {id: 4}) delete n":                        0,
}

func TestSQLHarm(t *testing.T) {
	for script, want := range sqlCases {
		if got := (Reader{}).HarmOf(script); got != want {
			t.Errorf("harm of %q = %06b, want %06b", script, got, want)
		}
		if got := (Reader{Sought: want}).HarmOf(script); got != want {
			t.Errorf("harm of %q, when sought, = %06b, want %06b", script, got, want)
		}
	}
	for script, want := range map[string]Harm{`select 'a\'; drop table t'`: 0, "# it's\ndrop table t": DropsObject} {
		if got := (Reader{MySQL: true}).HarmOf(script); got != want {
			t.Errorf("harm of %q in MySQL = %06b, want %06b", script, got, want)
		}
	}
}

func FuzzSQL(f *testing.F) {
	for script := range sqlCases {
		f.Add(script, false)
	}
	f.Fuzz(func(t *testing.T, script string, mysql bool) {
		reader := Reader{MySQL: mysql}
		if reader.HarmOf("drop table t;"+script)&DropsObject == 0 {
			t.Errorf("%q hides the statement before it", script)
		}
		quoted := "select '" + strings.NewReplacer("'", "''", `\`, "").Replace(script) + "'"
		if got := reader.HarmOf(quoted); got != 0 {
			t.Errorf("harm of %q = %06b", quoted, got)
		}
	})
}
