package secrets

import "strings"

// followers lists, for each letter, those that commonly follow it in English and in the names in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwy", "aeilorsuy", "acehiklorstu", "adeilorsuy", "abcdefgilmnpqrstuvwxy", "adefilorstu",
	"aehilnorsu", "aeiortu", "abcdefglmnoprstvxz", "eosu", "aeis", "adeilostuy", "abeimopsuy", "acdefgiklnostuv",
	"abcdfgiklmnoprstuvw", "aehiloprstu", "u", "acdefgiklmnorstuvy", "acehiklopstuwy", "acehiloprstuy",
	"abcefgilmnprst", "aei", "aehior", "ceipt", "nps", "ae",
}

// isNoise reports whether a text reads as random. In names nearly every pair of neighbours is one that words
// have, and in a key most are not.
func isNoise(text string) bool {
	text = text[:min(len(text), maxJudged)]
	pairs, oddHalves := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !alphanumeric.has(a) || !alphanumeric.has(b) || digits.has(a) && digits.has(b) {
			continue
		}
		switch pairs++; {
		case lowers.has(a) && uppers.has(b) && i >= 2 && lowers.has(text[i-2]):
			oddHalves++ // A new word may begin here.
		case digits.has(a) || digits.has(b) || lowers.has(a) && uppers.has(b),
			!isOneOf(toLower(b), followers[toLower(a)-'a']):
			oddHalves += 2
		}
	}
	return pairs >= 3 && oddHalves*5 >= pairs*4
}

// longestPiece is the length of the longest run of letters and digits.
func longestPiece(text string) (longest int) {
	for i := 0; i < len(text); i++ {
		size := alphanumeric.span(text[i:])
		longest, i = max(longest, size), i+size
	}
	return longest
}

// isMadeUp matches what people choose as a password, and a short random one: letters with digits or signs.
func isMadeUp(value string) bool {
	found := classesOf(value)
	if len(value) < 6 || found&letters == 0 || isForeign(value) {
		return false
	}
	if strings.ContainsAny(value, "!#$%&*@^+?=") {
		return found.includes(digits) || isNoise(value) || strings.ContainsAny(strings.TrimRight(value, "!?*"), "!#$%&*@^")
	}
	if !found.includes(digits) || !(wordBytes | dots).hasAll(value) {
		return len(value) >= 8 && isNoise(value)
	}
	// A type has one number inside it, as Uint8Array has, and a second field has a small one at its end.
	stem := value[:len(value)-digits.spanBack(value)]
	if len(value)-len(stem) >= 3 {
		return true
	}
	return !isSecretsName(stem) && !typeNames.start(value) && !fileEndings.end(value)
}

var (
	typeNames   = words{"uint", "int", "float", "utf", "base64", "sha", "md5", "x509", "ed25519", "oauth2", "u8", "h256"}
	fileEndings = words{".pem", ".key", ".txt", ".json", ".yaml", ".yml", ".p12", ".p8", ".jks", ".js", ".ts", ".py"}
	settings    = words{
		"true", "false", "none", "null", "undefined", "required", "optional", "enabled", "disabled", "default",
		"auto", "empty", "unset", "string",
	}
	secretWords = words{"pass", "pwd", "secret", "token", "key", "credential"}
	// proseWords mark a sentence about a password.
	proseWords = words{"the", "your", "not", "must", "for", "and", "with", "this", "that", "are", "was", "from", "use"}
)

// isSecretsName matches a value that only names a secret again, as "new_password" does.
func isSecretsName(value string) bool {
	_, word := lastWord(value)
	return (letters | underscore | hyphen | dots).hasAll(strings.TrimRight(value, "]")) && len(word) <= len("authpassword") &&
		(secretWords.start(word) || passwordEndings.end(word))
}

func isForeign(value string) bool {
	return strings.ContainsFunc(value, func(r rune) bool { return r > '~' })
}

// isPhrase matches three or more plain words, as in a passphrase.
func isPhrase(value string) bool {
	count := 0
	for rest := value; rest != ""; count++ {
		size := lowers.span(rest)
		word := rest[:size]
		if size < 3 || proseWords.has(word) || secretWords.start(word) || size < len(rest) && !isOneOf(rest[size], " -") {
			return false
		}
		rest = rest[min(size+1, len(rest)):]
	}
	return count >= 3
}

// isLonePassword matches a quoted number, or a word that is no label.
func isLonePassword(value string) bool {
	return len(value) >= 6 && (digits.hasAll(value) || len(value) >= 10 && lowers.hasAll(value) && !isSecretsName(value))
}

var (
	// fillers do not turn up in a random value by chance. hints may.
	fillers = words{"example", "placeholder", "redacted", "changeme", "xxxxxx", "000000000000", "***", "...", "…", "•", "&lt;", marker}
	hints   = words{
		"your", "xxx", "dummy", "sample", "todo", "_here", "-here", "insert", "replace", "change", "hidden", "masked",
		"filtered", "sensitive",
	}
	templates = [...][2]string{{"${", "}"}, {"{{", "}"}, {"$(", ")"}, {"#{", "}"}, {"%(", ")"}, {"%{", "}"}, {"<%", "%"}}
)

// isPlaceholder matches a value that stands for a secret, or shows where one goes.
func isPlaceholder(value string) bool {
	value = value[:min(len(value), maxJudged)]
	if fillers.occurIn(value) || strings.Count(value, value[:1]) == len(value) {
		return true
	}
	for _, t := range templates {
		if _, rest, found := strings.Cut(value, t[0]); found {
			if inner, _, _ := strings.Cut(rest, t[1]); len(inner) == 0 || len(inner) >= 3 && !isNoise(inner) || !isNoise(value) {
				return true
			}
		}
	}
	if isNoise(value) && len(value) >= 10 {
		return false
	}
	first, last := value[0], value[len(value)-1]
	isVariable := isOneOf(first, "$%") && (wordBytes | dots | others).hasAll(value) && !digits.has(last)
	return isVariable || isOneOf(first, "<{[(") || isOneOf(first, "_@") && last == first ||
		first == '@' && (uppers|underscore).hasAll(value[1:]) || hints.occurIn(value) ||
		strings.Contains(value, "%s") || strings.Contains(value, "{") && strings.Contains(value, "}")
}

var labelledHashes = words{
	"sha1", "sha256", "sha384", "sha512", "h1:", "md5", "$2a$", "$2b$", "$2y$", "$argon2", "$pbkdf2", "$apr1$", "$1$",
	"$5$", "$6$", "$y$", "$scrypt", "pbkdf2", "scrypt:", "argon2", "bcrypt", "scram-sha", "{ssha", "{sha", "{bcrypt",
	"enc[", "enc(", "encrypted:", "arn:", "ssh-", "npm:", "workspace:", "vault:",
}

// isReference matches what is no secret itself: a path, an address, a version, a date or a hash of one.
func isReference(value string) bool {
	if labelledHashes.start(value) || (words{`\u`, `\x`}).start(value) || strings.Contains(value, "://") {
		return true
	}
	version := strings.TrimLeft(value, "^~<>=v")
	if number := digits.span(version); number > 0 && number <= 4 && number+1 < len(version) {
		isDate := number == 4 && version[number] == '-' && digits.span(version[number+1:]) == 2
		if isDate || version[number] == '.' && (digits.has(version[number+1]) || version[number+1] == 'x') {
			return true
		}
	}
	if !strings.ContainsAny(value, `/\`) {
		return false
	}
	isKey := (base64Bytes.hasAll(value) || !(runBytes | padding).hasAll(value) || longestPiece(value) >= 16) && isNoise(value)
	return !isKey || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || fileEndings.end(value)
}

// isCode matches a bare value that is an expression: a call, an index, a member, a type or the like.
func isCode(value string) bool {
	operand := strings.TrimLeft(value, "*&!-+@:([]{$")
	size := identifier.span(operand)
	if size > 2 && size+1 < len(operand) && operand[size] == '$' && strings.ContainsAny(operand, "([") {
		// JavaScript's bundlers make names such as utils$1.
		operand = operand[:size] + operand[size+1+identifier.span(operand[size+1:]):]
	}
	head, rest := operand[:size], operand[size:]
	switch {
	case strings.HasPrefix(value, "/^") || strings.HasSuffix(value, "()"):
		return true
	case size == 0 || digits.has(head[0]):
		return startsWith(head, "0x") && len(head) <= 18
	case rest == "":
		return isOneOf(value[0], "*&([{") && !isNoise(head)
	case isJumbled(head):
		return false
	}
	isCall := isOneOf(rest[0], "([<{") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::") ||
		strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "!(") || rest[0] == '.' && len(rest) > 1
	isOperand := isOneOf(rest[0], ",;)]}|:") || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "==")
	return (isCall || isOperand) && readsAsCode(rest)
}

// isJumbled is isNoise for a piece of code, where abbreviations are common.
func isJumbled(piece string) bool {
	return isNoise(piece) && (len(piece) >= 8 || classesOf(piece).includes(letters|digits))
}

func isCamelCase(value string) bool {
	return lowers.has(value[0]) && identifier.hasAll(value) && classesOf(value).includes(uppers) && !isNoise(value)
}

// readsAsCode is false for the signs, and the jumbled pieces between them, that a generated password has.
func readsAsCode(text string) bool {
	if quote := (anyByte &^ quotes).span(text); quote < len(text) && quote > 0 && isOneOf(text[quote-1], "([,=") {
		text = text[:quote]
	}
	jumbled, plain := 0, 0
	for i := 0; i < len(text); i++ {
		piece := text[i : i+alphanumeric.span(text[i:])]
		switch i += len(piece); {
		case len(piece) > 1 && digits.has(piece[0]) && !digits.hasAll(piece) && !startsWith(piece, "0x"), isJumbled(piece):
			jumbled += len(piece)
		case len(piece) > 2:
			plain += len(piece)
		}
		if i < len(text) && isOneOf(text[i], "#@^~%\\") {
			jumbled += 4
		}
	}
	return jumbled <= plain
}
