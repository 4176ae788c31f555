package redact

import "strings"

// program is a client whose short options carry a password.
type program struct {
	// password is the option. With attached, its value must touch it.
	password string
	attached bool
	// user is the option that takes a user, the separator and a password.
	user      string
	separator byte
	// batch is the option letter that makes the last operand a password.
	batch string
	// prompts says that a bare --password takes no value.
	prompts bool
}

var (
	mysql    = program{password: "-p", attached: true, prompts: true}
	postgres = program{prompts: true}
	curl     = program{user: "-u", separator: ':'}
	lftp     = program{user: "-u", separator: ','}
	samba    = program{user: "-U", separator: '%'}
	htpasswd = program{batch: "b"}
	dashP    = program{password: "-p"}
	redis    = program{password: "-a"}
	capitalP = program{password: "-P"}
	ldap     = program{password: "-w"}
	keygen   = program{password: "-N"}
	// ghSecret is "gh secret set". Elsewhere --body is prose.
	ghSecret = program{password: "--body"}
)

func programNamed(word string) *program {
	switch word {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump",
		"mariadb-admin":
		return &mysql
	case "psql", "pg_dump", "pg_dumpall", "pg_restore", "dropdb", "dropuser", "createdb":
		return &postgres
	case "curl":
		return &curl
	case "lftp":
		return &lftp
	case "smbclient", "smbget", "rpcclient":
		return &samba
	case "htpasswd":
		return &htpasswd
	case "sshpass", "login", "twine", "mongo", "mongosh", "mongodump", "mongorestore":
		return &dashP
	case "redis-cli", "valkey-cli":
		return &redis
	case "sqlcmd", "bcp", "unzip", "zip":
		return &capitalP
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete":
		return &ldap
	case "ssh-keygen":
		return &keygen
	}
	return nil
}

// flag hides the value of the option at text[start:end].
func (s *scanner) flag(start, end int) {
	flag := s.text[start:end]
	if s.program != nil && s.programFlag(start, end) {
		return
	}
	evidence := evidenceOfName(flag)
	if evidence == none || strings.HasPrefix(flag, "--no-") || strings.HasPrefix(flag, "--ask-") {
		return
	}
	if flag == "--secret" {
		evidence = weak // Mostly the name of a secret, and so the command's target.
	}
	switch c := s.at(end); {
	case c == '=' || c == ':':
		s.value(end+1, evidence)
	case !isBlank(c) || s.program != nil && s.program.prompts:
	case s.operands:
		s.value(s.skip(end, isBlank), min(evidence, likely))
	default:
		s.value(s.skip(end, isBlank), evidence)
	}
}

func (s *scanner) programFlag(start, end int) bool {
	flag, known := s.text[start:end], s.program
	switch {
	case known.password != "" && strings.HasPrefix(flag, known.password):
		at := start + len(known.password)
		if !known.attached {
			at = s.skip(at, precedesValue)
			s.program = nil // A later -p belongs to the command that sshpass runs.
		}
		s.value(at, password)
	case known.batch != "" && !strings.HasPrefix(flag, "--") && strings.Contains(flag, known.batch):
		s.program = nil
		s.lastOperand(end)
	case known.user == "":
		return false
	case flag == "--user" || flag == "--proxy-user" || flag == "-U" || flag[len(flag)-1] == 'u' && flag[1] != '-':
		s.userAndPassword(s.skip(end, precedesValue))
	case strings.HasPrefix(flag, known.user):
		s.userAndPassword(start + len(known.user))
	default:
		return false
	}
	return true
}

func precedesValue(c byte) bool { return isBlank(c) || c == '=' }

// lastOperand hides the last word of the command that goes on at i.
func (s *scanner) lastOperand(i int) {
	const longestCommand = 512
	last, words := 0, 0
	var quote byte
	for limit := i + longestCommand; i < len(s.text); i++ {
		c := s.text[i]
		if i == limit {
			return
		}
		if quote == 0 && (strings.IndexByte(";|&<>()`\r\n", c) >= 0 || isDigit(c) && s.at(i+1) == '>') {
			break
		}
		if quote == 0 && !isBlank(c) && isBlank(s.text[i-1]) {
			last, words = i, words+1
		}
		if c == quote {
			quote = 0
		} else if quote == 0 && isQuote(c) {
			quote = c
		}
	}
	if words > 1 {
		s.value(last, password)
	}
}

func (s *scanner) userAndPassword(at int) {
	user := s.skipQuote(at)
	if user < s.valueEnd {
		return
	}
	separator := s.program.separator
	userEnd := s.skip(user, func(c byte) bool { return c != separator && (isInert(c) || c == '$') })
	s.valueEnd = userEnd
	switch {
	case s.at(userEnd) != separator:
	case user > at:
		s.hideQuoted(userEnd+1, s.closingQuote(userEnd, s.at(user-1)), strong, false)
	default:
		s.value(userEnd+1, strong)
	}
}
