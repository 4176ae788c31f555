package secrets

import "strings"

const maxCommand = 600

// command takes a password from the options of the program whose name ends at i. Scripts, histories and ps
// show them. Long options need nothing here, since they are names.
func (s *scanner) command(program string, i int) {
	var option string
	switch {
	case !blanks.has(s.at(i)) || i < s.commandEnd:
		return
	case strings.HasPrefix(program, "mysql") || strings.HasPrefix(program, "mariadb") || program == "sshpass":
		option = " -p"
	case program == "sqlcmd":
		option = " -P "
	case strings.HasPrefix(program, "ldap"):
		option = " -w "
	case program == "login" || strings.HasPrefix(program, "mongo"):
		option = " -p "
	case program == "redis-cli":
		option = " -a "
	case program == "curl":
		option = " -u "
	default:
		return
	}
	line := s.restOfLine(i, maxCommand)
	at := strings.Index(line, option)
	if at < 0 && program == "curl" {
		option = " --user "
		at = strings.Index(line, option)
	}
	if s.commandEnd = i + len(line); at < 0 {
		return
	}
	s.commandEnd = i + at + len(option)
	if program == "sshpass" {
		s.commandEnd = s.skip(s.commandEnd, blanks)
	}
	if program != "curl" {
		s.value(s.commandEnd, name{evidence: password, kind: kindPassword, opener: ' '}, assigned)
		return
	}
	start := s.skip(s.commandEnd, quotes)
	s.commandEnd = s.endOfBare(start, name{opener: ' '})
	user, secret, _ := strings.Cut(s.text[start:s.commandEnd], ":")
	s.credentials(start, user, secret, kindPassword)
}

// identifiedBy takes the password in SQL's IDENTIFIED BY '...', whose first word ends at i.
func (s *scanner) identifiedBy(i int) {
	clause, _, _ := strings.Cut(s.restOfLine(i, maxName), "'")
	if endsWith(clause, " by ") {
		s.value(i+len(clause), name{evidence: password, kind: kindPassword}, assigned)
	}
}
