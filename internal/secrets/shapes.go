package secrets

import "strings"

// isMadeUp matches what people choose as a password, and a short random one: letters with digits or signs.
func isMadeUp(value string) bool {
	found := classesOf(value)
	if len(value) < 6 || found&letters == 0 || isSecretsName(value) {
		return false
	}
	if isForeign(value) { // Most are translations of the word "password".
		return digits.spanBack(strings.TrimRight(value, "!?#$*")) >= 2
	}
	if strings.ContainsAny(value, "!#$%&*@^+?=(") {
		hasSignInside := strings.ContainsAny(strings.TrimRight(value, "!?*"), "!#$%&*@^")
		return found.includes(digits) || hasSignInside || isNoise(value)
	}
	if !found.includes(digits) || !(wordBytes | dots).hasAll(value) {
		return len(value) >= 8 && (isNoise(value) || hasRandomCase(value))
	}
	// A type has one number inside it, as Uint8Array has, and a second field has a small one at its end.
	stem := value[:len(value)-digits.spanBack(value)]
	if isLabel(value) || endsWith(stem, "-v") || endsWith(stem, "_v") {
		return false
	}
	if len(value)-len(stem) >= 3 {
		return true
	}
	return (!isSecretsName(stem) || stem == "Password") && !typeNames.start(value) && !fileEndings.end(value)
}

var (
	typeNames = words{
		"uint", "int", "float", "utf", "base64", "sha", "md5", "x509", "ed25519", "oauth2", "u8", "h256",
	}
	fileEndings = words{
		".pem", ".key", ".txt", ".json", ".yaml", ".yml", ".p12", ".p8", ".jks", ".js", ".ts", ".py", ".png", ".jpg",
		".pdf", ".zip", ".gz", ".csv",
	}
	settings = words{
		"true", "false", "none", "null", "undefined", "required", "optional", "enabled", "disabled", "default",
		"auto", "empty", "unset", "string",
	}
	// examplePasswords are those of manuals and of local databases. They keep nobody out.
	examplePasswords = words{
		"tiger", "world", "guest", "test", "testing", "admin", "root", "postgres", "mysql", "redis", "minioadmin",
	}
	secretWords = words{"pass", "pwd", "secret", "token", "key", "credential"}
	// proseWords mark a sentence about a password.
	proseWords = words{"the", "your", "not", "must", "for", "and", "with", "this", "that", "are", "was", "from", "use"}
)

// isSecretsName matches a value that only names a secret again, as "new_password" does.
func isSecretsName(value string) bool {
	_, word := lastWord(value)
	bare := strings.ReplaceAll(strings.Trim(value, "#@]"), ":", "") // of a selector, or of a store's key
	return (letters | underscore | hyphen | dots).hasAll(bare) && len(word) <= len("authpassword") &&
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
		endsOddly := size < len(rest) && !isOneOf(rest[size], " -")
		if size < 3 || endsOddly || proseWords.has(word) || secretWords.start(word) {
			return false
		}
		rest = rest[min(size+1, len(rest)):]
	}
	return count >= 3
}

// isLabel matches a word that is a setting, or the name of another variable.
func isLabel(value string) bool {
	isConstant := (uppers | underscore).hasAll(value) ||
		(uppers|underscore|digits).hasAll(value) && uppers.span(value) > 2 && strings.Contains(value, "_")
	return isConstant && !isJumbled(value) || settings.has(value) ||
		examplePasswords.has(value) || isSecretsName(value)
}

var (
	// fillers do not turn up in a random value by chance. hints may.
	fillers = words{
		"example", "placeholder", "redacted", "changeme", "xxxxxx", "000000000000", "***", "...", "…", "•", "&lt;",
		marker,
	}
	hints = words{
		"your", "xxx", "dummy", "sample", "todo", "_here", "-here", "insert", "replace", "change", "hidden", "masked",
		"filtered", "sensitive", "generate",
	}
	templates = [...][2]string{
		{"${", "}"}, {"{{", "}"}, {"$(", ")"}, {"#{", "}"}, {"%(", ")"}, {"%{", "}"}, {"<%", "%"},
	}
)

// isTemplate matches a text that opens with ${NAME} or ${NAME:default}.
func isTemplate(text string) bool {
	name := text[len("${"):]
	name = name[:(identifier | dots | hyphen).span(name)]
	return len(name) >= 2 && !isJumbled(name) && strings.Contains(text, "}")
}

// isPlaceholder matches a value that stands for a secret, or shows where one goes.
func isPlaceholder(value string) bool {
	value = value[:min(len(value), maxJudged)]
	if fillers.occurIn(value) || strings.Count(value, value[:1]) == len(value) {
		return true
	}
	if isGeneratedPassword(value) {
		return false
	}
	for _, t := range templates {
		if _, rest, found := strings.Cut(value, t[0]); found {
			inner, _, _ := strings.Cut(rest, t[1])
			if len(inner) == 0 || len(inner) >= 3 && !isNoise(inner) || !isNoise(value) {
				return true
			}
		}
	}
	first, last := value[0], value[len(value)-1]
	if len(value) >= 10 && isNoise(value) && (first != '{' || last != '}') {
		return false
	}
	isVariable := isOneOf(first, "$%") && (wordBytes | dots | others).hasAll(value) && !digits.has(last) &&
		!classesOf(value).includes(letters|digits)
	return isVariable || isOneOf(first, "<{[(") || isOneOf(first, "_@!") && last == first ||
		first == '@' && (uppers|underscore|digits).hasAll(value[1:]) || hints.occurIn(value) ||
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
	if startsWith(value, "0x") && len(value) == len("0x")+40 { // an account's or a contract's address
		return true
	}
	version := strings.TrimLeft(value, "^~<>=v")
	if len(version) > 2 && digits.has(version[0]) && version[1] == ':' { // Debian's epoch
		version = version[2:]
	}
	if number := digits.span(version); number > 0 && number <= 4 && number+1 < len(version) {
		isDate := number == 4 && version[number] == '-' && digits.span(version[number+1:]) == 2
		if isDate || version[number] == '.' && (digits.has(version[number+1]) || version[number+1] == 'x') {
			return true
		}
	}
	if !strings.Contains(value, "/") && !strings.Contains(value, `:\`) && strings.Count(value, `\`) < 2 {
		return false
	}
	hasOddSigns := !(runBytes | padding).hasAll(value)
	isKey := (base64Bytes.hasAll(value) || hasOddSigns || longestPiece(value) >= 16) && isNoise(value)
	return !isKey || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || fileEndings.end(value)
}
