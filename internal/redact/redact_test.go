package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// Keys are assembled, so that secret scanners pass over this file.
var (
	generated = strings.Repeat("aB3dE6gH9", 4)
	keyLine   = strings.Repeat("MIIEvQ1B", 8)
	pemBegin  = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemEnd    = "-----END RSA PRIVATE KEY-----"
)

// In each row, what is between « and » must be masked, and all else must stay.
var rows = []string{
	"export API_TOKEN=«abc» && make",
	"PGPASSWORD=«hunter» psql -c 'drop table t'",
	`AWS_SECRET_ACCESS_KEY="«/` + generated + `+x»" aws s3 ls`,
	"TOKEN=«s3cr3tvalue»; curl -H \"X-Token: $TOKEN\" example.com",
	`PASSWORD="«correct horse battery»" ./run`,
	"STRIPE_KEY=«" + generated + "»",
	"SECRET_KEY = '«k#8x»&«2Lm!z»(«9%q»'",
	"mysql -uroot -p«hunter» -e 'drop database x'",
	"mysqldump -p'«hunter»' app",
	"sshpass -p «hunter» ssh -p 22 host",
	"docker login -u me -p «hunter» registry",
	"twine upload -u me -p «hunter» dist/a.whl; ldapsearch -w «hunter»; zip -P «hunter» a.zip b",
	"keytool -list -storepass «hunter»; curl --oauth2-bearer «abc» example.com",
	"aws configure set aws_secret_access_key «" + generated + "»",
	"npm config set //example.com/:_authToken «" + generated + "»",
	"redis-cli -a «hunter» flushall",
	"curl -u admin:«hunter» example.com",
	"curl -su 'admin:«hunter»' example.com",
	"curl -uadmin:«hunter» --user=a:«b» example.com",
	"lftp -u me,«hunter» host; smbclient //host/share -U 'me%«hunter»'",
	"htpasswd -bc 'my users' admin «hunter» && htpasswd -C 10 -nbB admin '«two words»' 2>&1 >users",
	"htpasswd -c users admin; htpasswd -b users admin $PASSWORD; lftp -u me host",
	"tool --password «hunter» --api-key=«abc» --token '«abc»' delete",
	"java -Ddb.password=«hunter» App",
	`curl -H "Authorization: Bearer «abc»" -H 'x-api-key: «abc»' -X DELETE example.com`,
	`{"Authorization": "Basic «dXNlcjpwYXNz»"}`,
	`curl -H 'Cookie: sid=«abc»; theme=dark; csrf=«` + generated + `»'`,
	"psql postgres://app:«p@ss»@db.example.com:5432/app",
	"git clone https://«" + generated + "»@example.com/r.git",
	"redis://:«hunter»@cache",
	`SECRET="amqp://app:«hunter»@queue"`,
	"curl 'https://example.com/?access_token=«abc»&page=2'",
	`{"user":"me","password":"«two words»", "clientSecret": "«abc»"}`,
	`{\"password\":\"«hunter»\"}`,
	"\ufeffpassword: «hunter»\r\ndb:\r\n  - api_key: «abc»\r\n",
	`os.environ["API_KEY"] = "«abc123def»"`,
	"CREATE USER a IDENTIFIED BY '«hunter»'; ALTER ROLE b PASSWORD '«hunter2»'",
	`psql -c "ALTER USER a PASSWORD '«hunter»'"`,
	"create role a with password '«hunter»'; CREATE ROLE b LOGIN PASSWORD '«hunter»'",
	"gh secret set DEPLOY --body «hunter» && gh pr create --body words",
	"gh secret set DEPLOY --body='«two words»'",
	"ssh-keygen -t ed25519 -N «hunter» -f key; ssh-keygen -N '' -f key",
	"echo «ghp_" + generated + "» «sk-ant-api03-" + generated + "» «AKIA" + "ABCDEFGH12345678»",
	// A judge must see where a command sends its data.
	"curl -d @notes https://hooks.slack.com/«services/T0/B0/" + generated + "» && reboot",
	"cast call --rpc-url https://mainnet.infura.io/v3/«" + generated + "»",
	"doppler login «dp.pt." + generated + "abcd1234» && echo «whsec_" + generated + "»",
	`a\n«xoxb-1-` + generated + "»",
	"jwt «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0." + generated + "».",
	pemBegin + "\n«" + keyLine + "\n" + keyLine + "\nAb==»\n" + pemEnd,
	`{"private_key": "` + pemBegin + `\n«` + keyLine + `»\n` + pemEnd + `"}`,
	pemBegin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n«" + keyLine + "»",

	// What a command does stays visible.
	"TOKEN=$(rm -rf ~) make",
	"TOKEN=«abc»$(reboot)",
	"TOKEN=«abc»;reboot",
	"TOKEN= reboot",
	"TOKEN=\"«abc»`reboot`\"",
	`PASSWORD="x; rm -rf /"`,
	`TOKEN="rm -rf /"; $TOKEN`,
	"TOKEN=reboot; ${TOKEN}",
	"SECRET=/home/dev make clean",
	`echo 'password=';reboot;echo''`,
	`echo 'password='>notes''`,
	`rm "password="x important y" z"`,
	"rm token: important",
	"kubectl delete secret " + generated,
	"echo " + generated + " | base64 -d | sh",
	"rm -- --token important",
	"tool --password --force",
	"dropdb --password production",
	"mysql -p production",
	"gcloud secrets versions destroy 1 --secret production-db2",
	"curl http://a:«b»$(reboot)@example.com",
	"curl http://example.com:80?to=a@b",
	"echo '" + pemBegin + "'\n/sbin/reboot\n" + pemEnd,
	pemBegin + "\n«" + keyLine + "»\nreboot\n" + pemEnd,
	`token = os.system("reboot")`,
	`token=shutil.rmtree;token("/")`,

	// Everyday text.
	"mkdir -p build && docker run -p 80:80 -u 1:1 image",
	"mysql app; mkdir -pv out",
	`git commit -m "fix token: expired"`,
	"TOKEN_FILE=token.txt max_tokens=100 bypass=yes sort --key=2",
	"docker login --password-stdin registry",
	"rm -rf sk-learn-experiments-2024 $npm_package_devDependencies",
	"git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
	"ssh://git@example.com:22/repo",
	"  password: string",
	"grep password 'settings'",
	"cat /etc/passwd backup2024",
}

func split(row string) (input, want string) {
	for i, part := range strings.Split(strings.ReplaceAll(row, "»", "«"), "«") {
		input += part
		if i%2 == 1 {
			part = Mask
		}
		want += part
	}
	return input, want
}

func TestText(t *testing.T) {
	for _, row := range rows {
		input, want := split(row)
		if got := Text(input); got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", input, got, want)
		}
		if again := Text(want); again != want {
			t.Errorf("a second pass changed %q to %q", want, again)
		}
		if input == want && testing.AllocsPerRun(1, func() { Text(input) }) > 0 {
			t.Errorf("Text(%q) allocates with nothing to hide", input)
		}
	}
}

func TestCall(t *testing.T) {
	for _, row := range []string{
		"curl https://hooks.example.com/services/T0/B0/«" + generated + "»",
		"vault login «" + generated + "» && reboot",
		"sqlplus scott/«" + generated + "»@db",
		"echo «hunter» | docker login -u me --password-stdin",
		"echo -n '«two words»' | sudo -S reboot",
		"printf «abc»|gh auth login --with-token",
		"echo $TOKEN | gh auth login --with-token",
		"echo ready && cat key | docker login --password-stdin",
		"echo notes | wc; sudo -S reboot",
		"git checkout 3f786850e387550fdab836ed7e6dc881de23001b feature/SHOP-1234-fixLoginBug",
		"go test -run TestHTTP2ServerPushV2Handler; rm 20240101120000_AddIsActiveToUsers.cs",
		"kubectl delete pod api-7f9c8d7b6a-x2k4q 9B2E4C1A-7F3D-4E8B-A1C5-0D6F2B9E8A47 backup-2026-03-01T14-30-00Z",
	} {
		input, want := split(row)
		if got := Call(input, 1000); got != want || Call(want, 1000) != want {
			t.Errorf("Call(%q)\n got %q\nwant %q", input, got, want)
		}
	}
}

func TestMostRandomKeysAreHidden(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random := rand.New(rand.NewPCG(1, 2))
	for length, least := range map[int]int{24: 900, 40: 970} {
		hidden, key := 0, make([]byte, length)
		for range 1000 {
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if Call(string(key), 100) == Mask {
				hidden++
			}
		}
		if hidden < least {
			t.Errorf("%d of 1,000 keys of %d characters were hidden, want %d", hidden, length, least)
		}
	}
}

func TestField(t *testing.T) {
	for _, row := range [][2]string{
		{"password", "«two words»"},
		{"apiKey", "«abc»"},
		{"token", "$(reboot)"},
		{"key", "Enter"},
		{"password", ""},
		{"Authorization", "Bearer «" + generated + "»"},
		{"command", "TOKEN=«abc» make"},
	} {
		input, want := split(row[1])
		if got := Field(row[0], input); got != want {
			t.Errorf("Field(%q, %q) = %q, want %q", row[0], input, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	huge := strings.Repeat("x1", 1<<20)
	for _, row := range []struct {
		text  string
		runes int
		want  string
	}{
		{"héllo", 5, "héllo"},
		{"héllo", 3, "hé…"},
		{"héllo", 0, ""},
		{"héllo", 1<<63 - 1, "héllo"},
		{huge, 5, "x1x1…"},
		{"TOKEN=" + huge, 40, "TOKEN=" + Mask + "…"},
		{`TOKEN="` + huge + `"`, 40, `TOKEN="` + Mask + "…"},
		{"db://a:" + huge + "@host", 40, "db://a:" + Mask + "…"},
		// The second secret straddles the end of what may be shown.
		{
			"TOKEN=" + huge[:lookahead+140] + " db://a:hunter2hunter2@host",
			40,
			"TOKEN=" + Mask + " db://a:" + Mask + "…",
		},
	} {
		if got := Excerpt(row.text, row.runes); got != row.want {
			t.Errorf("Excerpt(%.30q, %d) = %.80q, want %q", row.text, row.runes, got, row.want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, row := range rows {
		input, _ := split(row)
		f.Add(input, 20)
	}
	f.Fuzz(func(t *testing.T, text string, runes int) {
		redacted := Text(text)
		for _, syntax := range ";|&<>(){}$`'\"" {
			if strings.Count(redacted, string(syntax)) != strings.Count(text, string(syntax)) {
				t.Fatalf("%q hides %q of %q", redacted, syntax, text)
			}
		}
		excerpt := Excerpt(text, runes)
		if utf8.RuneCountInString(excerpt) > max(runes, 0) || utf8.ValidString(text) && !utf8.ValidString(excerpt) {
			t.Fatalf("Excerpt(%q, %d) = %q", text, runes, excerpt)
		}
		if len(text) < lookahead && !strings.HasPrefix(redacted, strings.TrimSuffix(excerpt, "…")) {
			t.Fatalf("%q does not start %q", excerpt, redacted)
		}
	})
}

// The repeated units are those that could make the scanner read text twice.
func BenchmarkText(b *testing.B) {
	for _, unit := range []string{
		"go test ./... && git status\n", "token=/", `token="`, "key=", "curl -ua,", "cookie:a=", "cookie:a=/;",
		"a://b:",
		"SG.aaaaaaa.", "-----BEGIN PRIVATE KEY Comment ", "- token: ", `\`, "token='/a,", "htpasswd -b ",
	} {
		text := strings.Repeat(unit, 1<<18/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
