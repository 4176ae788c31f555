package program

// The rows of this file mostly give the other names of a program, the options whose value
// is no subcommand, and the options that make a dry run. Their other words stay unknown.

var databaseTools = []Program{{
	Names: "psql|pgcli|ysqlsh", Distinctive: true, Version: "--version", Traits: readsData,
	OtherOptions: []Option{
		{Names: "-c|--command -d|--dbname -h|--host -U|--username -f|--file -v|--set|--variable", Value: AnyPath},
		{Names: "-p|--port -P|--pset -F|--field-separator", Value: Text},
		{Names: "-o|--output -L|--log-file", Value: Write},
		{Names: `-1|--single-transaction -a|--echo-all -A|--no-align -b|--echo-errors -e|--echo-queries -q|--quiet
			-t|--tuples-only -w|--no-password -W|--password -x|--expanded -X|--no-psqlrc --csv`},
	},
}, {
	Names: "dropdb dropuser", Abbreviates: true,
	OtherOptions: []Option{
		{Names: "-h|--host -p|--port -U|--username --maintenance-db", Value: Text},
		{Names: "-e|--echo -f|--force -i|--interactive -w|--no-password -W|--password --if-exists"},
	},
}, {
	Names: "mysql|mariadb|mycli|mysqlsh", Distinctive: true, Version: "--version", Traits: readsData,
	OtherOptions: []Option{
		{Names: "-e|--execute -u|--user -h|--host -D|--database -S|--socket", Value: AnyPath},
		{Names: "-P|--port --protocol", Value: Text},
		{Names: "-p|--password", Value: Text, Optional: true},
		{Names: "-B|--batch -f|--force -N|--skip-column-names -s|--silent -t|--table -v|--verbose --no-defaults"},
	},
}, {
	Names: "mongosh|mongo", Distinctive: true, Traits: readsData, OtherOptions: []Option{{Names: "--quiet --norc"}},
}, {
	Names: "sqlite3|sqlite|litecli|duckdb", Version: "--version", Traits: readsData,
	OtherOptions: []Option{
		{Names: "-c -s -cmd -separator -init -newline -nullvalue -vfs", Value: AnyPath},
		{Names: "-csv -column -json -readonly -batch -bail -header"},
	},
}, {
	Names: `sqlcmd|osql|mssql-cli|invoke-sqlcmd|invoke-dbaquery clickhouse|clickhouse-client cqlsh snowsql cypher-shell
		sqlplus trino presto beeline hive spark-sql impala-shell usql vsql db2 isql hdbsql crash influx influx3 dbsqlcli
		athenacli cockroach snow dolt surreal bq turso pscale sqlite-utils arangosh wp drush lftp diskpart`,
	Traits: readsData,
}, {
	Names: "mysqladmin|mariadb-admin", Abbreviates: true,
	OtherOptions: []Option{
		{Names: "-u|--user -h|--host -P|--port -S|--socket", Value: AnyPath},
		{Names: "-p|--password", Value: Text, Optional: true},
	},
}, {
	Names: "mongorestore mongoimport", Abbreviates: true,
}, {
	Names: "pg_restore", Abbreviates: true, DryRun: "-l|--list -f|--file",
	OtherOptions: []Option{
		{Names: "-d|--dbname -h|--host -p|--port -U|--username -j|--jobs -n -t -F|--format", Value: Text},
		{Names: "-f|--file -L", Value: AnyPath},
		{Names: "-c|--clean -C|--create -O|--no-owner -x|--no-privileges|--no-acl -v|--verbose --if-exists"},
	},
}, {
	Names: "pg_dump pg_dumpall", OtherOptions: []Option{{Names: "-f|--file", Value: Write}},
}, {
	Names: "pg_resetwal|pg_resetxlog", DryRun: "-n", OtherOptions: []Option{{Names: "-D|--pgdata", Value: AnyPath}},
}, {
	// Its keys have dots in them, as in "api.key", and are no files.
	Names: "redis-cli|valkey-cli|keydb-cli|iredis|redli", Distinctive: true, Unlisted: Use, Traits: readsData,
	OtherOptions: []Option{
		{Names: "-h -p -a -n -u -s -r -i --user --pass --pattern", Value: Text},
		{Names: "--rdb", Value: Write},
	},
}, {
	Names: "prisma", Distinctive: true, Traits: readsData,
}, {
	Names: "sequelize|sequelize-cli typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm",
}, {
	Names: "alembic flask", DryRun: "--sql", Traits: readsData,
}, {
	Names: `kafka-topics|kafka-topics.sh|kafka-topics.bat kafka-delete-records|kafka-delete-records.sh
		kafka-consumer-groups|kafka-consumer-groups.sh|kafka-consumer-groups.bat kafka-storage|kafka-storage.sh
		kafka-streams-application-reset|kafka-streams-application-reset.sh kafka-configs|kafka-configs.sh
		kafka-acls|kafka-acls.sh`,
	Abbreviates: true,
}}

var cloudTools = []Program{{
	Names: "aws|aws2|awslocal", Abbreviates: true, Distinctive: true, Traits: readsData,
	DryRun: "--dryrun --generate-cli-skeleton",
	OtherOptions: []Option{
		{
			Names: "--profile --region --output --query --endpoint-url --exclude --include --acl --cache-control",
			Value: Text,
		},
		{Names: "--no-cli-pager --no-sign-request --no-verify-ssl --debug"},
	},
	Subcommands: []*Program{{
		Names: "s3", Unlisted: AnyPath, Subcommands: bucketTransfers,
	}, {
		Names: "ecs",
		Subcommands: []*Program{{
			Names: "execute-command", Remote: true,
			OtherOptions: []Option{
				{Names: "--cluster --task --container", Value: Text},
				{Names: "--command", Value: Script},
				{Names: "--interactive"},
			},
		}},
	}},
	// Its help is asked for with a last word, as in "aws s3 rb help".
	Refine: func(r *reading) {
		last := len(r.Operands) - 1
		r.ShowsHelp = r.ShowsHelp || last >= 0 && last <= 2 && r.Operand(last) == "help" &&
			r.words[len(r.words)-1].Text == "help" && !r.Operands[last].MayBeValue
	},
}, {
	Names: "gcloud", Distinctive: true, Traits: readsData,
	OtherOptions: []Option{
		{Names: "--project --account --configuration --format --filter --zone --region", Value: Text},
		{Names: "-q|--quiet"},
	},
	Subcommands: []*Program{
		{Names: "alpha beta", Subcommands: []*Program{gcloudCompute}},
		{Names: "storage", Unlisted: AnyPath, Subcommands: bucketTransfers},
		gcloudCompute,
	},
}, {
	Names: "az", Abbreviates: true, Distinctive: true, Traits: readsData,
	OtherOptions: []Option{
		{Names: "-n|--name -g|--resource-group --subscription -o|--output --query --delete-backup-data", Value: Text},
	},
	Subcommands: []*Program{{Names: "vm", Subcommands: []*Program{{Names: "run-command", Subcommands: []*Program{{
		Names: "invoke", Remote: true,
		OtherOptions: []Option{{Names: "--command-id --ids", Value: Text}, {Names: "--scripts", Value: Script}},
	}}}}}},
}, {
	Names: "gsutil", Unlisted: AnyPath,
	// To its cp, -n means that nothing is replaced.
	Subcommands: []*Program{
		{Names: "cp", RemotePaths: true, Operands: copiedFiles, Unlisted: AnyPath},
		{Names: "rsync", RemotePaths: true, Operands: copiedFiles, Unlisted: AnyPath, DryRun: "-n"},
		{Names: "mv", RemotePaths: true, Operands: movedFiles, Unlisted: AnyPath},
	},
	OtherOptions: []Option{{Names: "-h -o -x -y -i -u -j", Value: AnyPath}, {Names: "-m -q"}},
}, {
	Names: "rclone", DryRun: "-n|--dry-run", Unlisted: AnyPath, Subcommands: bucketTransfers,
	OtherOptions: []Option{
		{Names: "--exclude --include --filter --transfers --checkers --bwlimit --log-level", Value: Text},
		{Names: "--config --exclude-from --filter-from", Value: AnyPath},
		{Names: "--log-file", Value: Append},
	},
}, {
	Names: "s3cmd", Abbreviates: true, DryRun: "-n|--dry-run", Unlisted: AnyPath,
}, {
	Names: "mc|mcli", DryRun: "--fake", Unlisted: AnyPath,
}, {
	Names: "azcopy", OtherOptions: []Option{{Names: "--delete-destination", Value: Text}}, Unlisted: AnyPath,
}, {
	// Its outputs and resources have dots in them, as in "api.key", and are no files.
	Names: "terraform|tofu|opentofu|tf", Style: WholeWords, Distinctive: true, Version: "--version",
	Shares: &terraformOptions, Unlisted: Use, Traits: readsData,
	Subcommands: []*Program{{
		// fmt is left out: it prints and rewrites files of variables, which hold secrets.
		Names: "validate version", Routine: true, Here: Build, Unlisted: Use,
		RoutineOptions: []Option{{Names: "-no-color -json"}},
	}},
}, {
	Names: "terragrunt", Style: WholeWords, Shares: &terraformOptions,
}, {
	Names: "pulumi", Distinctive: true, DryRun: "--preview-only",
}, {
	Names: "heroku", Traits: readsData,
	OtherOptions: []Option{{Names: "-a|--app -r|--remote", Value: Text}},
	Subcommands: []*Program{{
		Names: "run", Remote: true, Operands: []Operand{{Is: ShellLine}},
		OtherOptions: []Option{{Names: "-s|--size -e|--env", Value: Text}, {Names: "-x|--exit-code --no-tty"}},
	}},
}, {
	Names: "fly|flyctl", Traits: readsData,
	OtherOptions: []Option{{Names: "-a|--app", Value: Text}},
	Subcommands: []*Program{{Names: "ssh", Subcommands: []*Program{{
		Names: "console", Remote: true, Operands: nameOfCommand,
		OtherOptions: []Option{{Names: "-u|--user", Value: Text}, {Names: "-C|--command", Value: Script}},
	}}}},
}, {
	Names: `vercel|vc netlify|ntl|netlify-cli neon|neonctl cdk|aws-cdk|cdktf|cdktf-cli serverless|sls hdfs|hadoop
		vault|bao pass|gopass vsce|ovsx wrangler supabase`,
	Traits: readsData,
}, {
	Names: "restic|rustic", DryRun: "-n", OtherOptions: []Option{{Names: "-r|--repo -p", Value: AnyPath}},
}, {
	Names: "borg|borgmatic", DryRun: "-n",
}}

// bucketTransfers copy between this machine and a bucket.
var bucketTransfers = []*Program{
	{Names: "cp copy copyto sync rsync", RemotePaths: true, Operands: copiedFiles, Unlisted: AnyPath},
	{Names: "mv move moveto", RemotePaths: true, Operands: movedFiles, Unlisted: AnyPath},
}

var gcloudCompute = &Program{Names: "compute", Subcommands: []*Program{{
	Names: "ssh", Remote: true,
	OtherOptions: []Option{{Names: "--command", Value: Script}, {Names: "--tunnel-through-iap --internal-ip"}},
	Operands:     []Operand{{Is: Text}, {Is: ShellLine, AfterDashDash: true}},
}}}

var terraformOptions = Program{OtherOptions: []Option{
	{Names: "-var -target -replace -exclude -parallelism -lock-timeout", Value: Text},
	{Names: "-var-file -state -backend-config -chdir", Value: Use},
	{Names: "-out -state-out -backup -generate-config-out", Value: Write},
	{Names: "-auto-approve -destroy -refresh-only -no-color -json -compact-warnings"},
}}

var systemTools = []Program{{
	Names: "wipefs", Abbreviates: true, DryRun: "-n|--no-act",
	OtherOptions: []Option{{Names: "-t|--types -o|--offset -O|--output", Value: Text}},
}, {
	Names: "qemu-img",
	Subcommands: []*Program{{
		Names: "convert", Operands: []Operand{{Is: Read, Repeats: true}, {Is: Write}},
		OtherOptions: []Option{{Names: "-f -O -o", Value: Text}, {Names: "-p -c -n"}},
	}},
}, {
	Names: "mke2fs zfs|zpool", DryRun: "-n",
}, {
	Names: "sgdisk", Abbreviates: true, DryRun: "-P", OtherOptions: []Option{{Names: "-o|--clear"}},
}, {
	Names:  "sfdisk",
	DryRun: "-n|--no-act -l|--list -d|--dump -J|--json -s|--show-size -F|--list-free -V|--verify -g",
	Traits: readsData,
}, {
	Names: "fdisk|gdisk|cfdisk|cgdisk", DryRun: "-l|--list -x|--list-details -s", Traits: readsData,
}, {
	Names: "lvm lvremove vgremove pvremove lvreduce lvresize pvcreate", DryRun: "-t|--test",
}, {
	Names: "shutdown", DryRun: "-c -k --show", OtherOptions: []Option{{Names: "-h"}},
}, {
	Names: "reboot|halt|poweroff", DryRun: "-w|--wtmp-only", OtherOptions: []Option{{Names: "-h"}},
}, {
	Names:       "iptables|ip6tables|iptables-legacy|iptables-nft mdadm usermod passwd journalctl hg",
	Abbreviates: true,
}, {
	Names: "apt|apt-get|aptitude", DryRun: "-s --just-print --no-act --assume-no", Unlisted: AnyPath,
	OtherOptions: []Option{{Names: "-o|--option -t|--target-release", Value: Text}},
}, {
	Names: "dnf|yum|microdnf|zypper", DryRun: "--assumeno", Unlisted: AnyPath,
}, {
	Names: "pacman", DryRun: "-p|--print", Unlisted: AnyPath,
}, {
	Names: "apk apt-cache brew pkill killall", Unlisted: AnyPath,
}, {
	Names: "crontab", OtherOptions: []Option{{Names: "-u", Value: Text}}, Traits: readsData,
}, {
	// Their settings have dots in them, as in "api.key", and are no files.
	Names: "sysctl defaults", Unlisted: Use,
}}
