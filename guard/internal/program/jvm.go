package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var jvmTools = []Program{{
	Names: "gradle|gradlew", Routine: true, Here: Build, Local: "./gradlew", Version: "--version -v",
	DryRun: "-m|--dry-run",
	RoutineOptions: []Option{
		{Names: `-q|--quiet -i|--info -s|--stacktrace --no-daemon --offline --continue --parallel --build-cache
			--rerun-tasks --rerun --no-build-cache --configuration-cache --no-configuration-cache --no-parallel --daemon
			--fail-fast --all --no-scan -S|--full-stacktrace -w|--warn`},
		{Names: "-p|--project-dir", Value: Build},
		{Names: "-x|--exclude-task --console --warning-mode --max-workers --configuration", Value: Name},
		{Names: "--tests --dependency", Value: Text},
	},
	OtherOptions: []Option{{Names: "--task", Value: Text}, {Names: "-P -D", Value: AnyPath}},
	Operands:     []Operand{{Is: Task, Repeats: true, Accepts: isRoutineGradleTask}},
	Unlisted:     AnyPath, Refine: buildsAfterClean,
}, {
	Names: "mvn|mvnw", Style: WholeWords, Routine: true, Here: Build, Local: "./mvnw", Version: "--version -v",
	RoutineOptions: []Option{
		{Names: `-q|--quiet -B|--batch-mode -o|--offline -e|--errors -am|--also-make -amd -ntp|--no-transfer-progress
			-fae|--fail-at-end -ff|--fail-fast -N|--non-recursive -U|--update-snapshots -V`},
		{Names: "-T|--threads", Value: Name},
		{Names: "-pl|--projects -rf", Value: Text},
		{Names: "-f|--file", Value: AnyPath, Accepts: func(file string) bool {
			return staysBelow(file) && strings.HasSuffix("/"+file, "/pom.xml")
		}},
		{
			Names: `-Dtest -Dit.test -DskipTests -DskipITs -Dmaven.test.skip -DfailIfNoTests -Dgroups -DexcludedGroups
				-Dsurefire.failIfNoSpecifiedTests -Dsurefire.useFile -DtrimStackTrace -Dcheckstyle.skip -Djacoco.skip
				-Dspotless.check.skip -Dspotbugs.skip -Dpmd.skip -Denforcer.skip -Drat.skip -Dlicense.skip
				-Dmaven.javadoc.skip -Dmaven.test.failure.ignore -Dstyle.color -Dincludes -Dverbose`,
			Value: Text, Optional: true,
		},
	},
	Operands: []Operand{{Is: Task, Repeats: true, OneOf: `clean validate compile test-compile test package verify
		integration-test checkstyle:check spotless:check spotless:apply spotbugs:check pmd:check jacoco:report
		surefire:test javadoc:javadoc dependency:tree dependency:list dependency:analyze dependency:resolve`}},
	Unlisted: AnyPath, Refine: buildsAfterClean,
}, {
	Names: "sbt", Routine: true, Here: Build, Unlisted: AnyPath,
	Operands: []Operand{{Is: Task, Repeats: true, OneOf: `clean compile test Test/compile test:compile testQuick
		scalafmt scalafmtAll scalafmtCheck scalafmtCheckAll`}},
	Refine: buildsAfterClean,
}, {
	Names: "javac", Style: WholeWords, Routine: true, Here: Build, Version: "--version -version",
	RoutineOptions: []Option{{Names: "-g -Xlint"}, {Names: "-d", Value: WriteInto}},
	Operands:       reformatted, Unlisted: AnyPath,
}, {
	Names: "java", Style: WholeWords, Version: "--version -version",
}, {
	Names: "ktlint", Routine: true, Here: Build, Operands: reformatted,
	RoutineOptions: []Option{{Names: "-F|--format --relative"}},
	Subcommands:    []*Program{{Names: "installgitprecommithook installgitprepushhook"}},
}}

func isRoutineGradleTask(task string) bool {
	name := task[strings.LastIndexByte(task, ':')+1:]
	// After these verbs, "Release" is a variant of the build.
	if verb, rest, found := strings.Cut(name, "Release"); found && wordlist.Has("assemble compile test lint", verb) {
		name = verb + rest
	}
	return task == "clean" || isRoutineTask(name) || wordlist.Has(`jar bootJar shadowJar javadoc spotlessApply tasks
		projects dependencies dependencyInsight koverHtmlReport koverXmlReport koverVerify`, name)
}
