package secrets

// evidence is how strongly a name says that its value is a secret.
type evidence uint8

const (
	none evidence = iota
	// faint names, such as "key", often hold hashes and ids. The value must be random, and neither of those.
	faint
	// weak names, such as "stripe_key", need a random value.
	weak
	// strong names, such as "api_key", also take a value that a person made up.
	strong
	// password names take a short value too, and a phrase.
	password
)

// maxName bounds a name. Of a longer one the end is read.
const maxName = 100

// name is what the name of a variable, field, header or option says of its value.
type name struct {
	evidence evidence
	kind     string
	// isVariable says that it is in capitals, as in the environment.
	isVariable bool
	// isBare says that it is the word "secret" alone.
	isBare bool
	// opener is the byte before it, or the $ of a "${".
	opener byte
}

var (
	passwordEndings = words{"password", "passwd", "passphrase", "storepass", "keypass", "requirepass", "sshpass"}
	passwordWords   = words{"pass", "pwd", "pw", "masterauth", "dbpass", "passcode", "psk", "psw", "bindpw", "rootpw"}
	// notPasswords stand before a "pass" that is none.
	notPasswords = words{"proxy", "fastcgi", "uwsgi", "grpc", "render", "first", "second", "last", "next", "by"}

	secretKeys = words{
		"api", "access", "secret", "private", "signing", "encryption", "master", "account", "license", "auth", "app",
		"application", "client", "admin", "service", "role", "subscription", "shared", "hmac", "jwt", "priv",
	}
	publicKeys = words{"public", "pub", "publishable", "site", "cache", "idempotency", "gpg", "pgp"}
	// The model may need the values of these keys and tokens, and they open nothing.
	openKeys = words{
		"partition", "sort", "range", "hash", "row",
		"object", "s3", "file", "foreign", "host", "routing", "lookup", "unique", "dedup", "websocket",
		"verify", "verification", "issue", "project", "lock", "job", "item", "query", "kms", "node", "message",
		"socket",
	}
	openTokens = words{
		"page", "next", "prev", "previous", "continuation", "pagination", "cursor", "sync", "resume", "csrf", "xsrf",
		"cancellation", "idempotency", "request", "key", "eos", "bos", "pad", "unk", "design", "change", "starting",
		"lock",
	}

	// variants follow a secret's name and leave its meaning, as in API_KEY_PROD.
	variants = words{
		"prod", "production", "staging", "stage", "dev", "development", "test", "live", "local", "old", "new", "base",
		"b", "value", "data", "hex", "raw", "plain", "plaintext", "string", "str", "v", "primary", "secondary",
	}
	// attributes follow it and name something else, as in TOKEN_URL.
	attributes = words{
		"id", "ids", "name", "names", "file", "path", "dir", "url", "uri", "arn", "type", "hash", "hashed", "sha",
		"md", "digest", "checksum", "fingerprint", "thumbprint", "version", "ref", "header", "field", "label",
		"prefix", "suffix", "pattern", "regex", "re", "chars", "alphabet", "charset", "format", "address", "endpoint",
		"algorithm", "user", "username", "uuid", "guid", "etag", "commit",
	}
)

func (s *scanner) classify(text string) name {
	known := &s.recent[(len(text)*5+int(text[0]))%len(s.recent)]
	if known.text != text {
		known.text, known.name = text, classify(text)
	}
	return known.name
}

// classify reads a name from its last word backwards.
func classify(text string) name {
	// grep joins its prefix to a line with a hyphen.
	n := name{isVariable: !classesOf(text[len(text)-identifier.spanBack(text):]).includes(lowers)}
	n.isBare = equals(text, "secret")
	isLast := true
	for rest := text; rest != ""; {
		var word string
		rest, word = lastWord(rest)
		_, before := lastWord(rest)
		if n.evidence, n.kind = meaning(before, word, n.isVariable); n.kind != "" {
			if !isLast {
				n.evidence = min(n.evidence, faint)
			}
			break
		}
		if attributes.has(word) {
			// Vault's secret id is the secret itself.
			if equals(word, "id") && equals(before, "secret") {
				n.evidence, n.kind = weak, kindSecret
			}
			break
		}
		isLast = isLast && variants.has(word)
	}
	if n.evidence == faint && n.isVariable {
		n.evidence = weak
	}
	return n
}

// meaning gives no kind for a word that says nothing, and no evidence for one that rules a secret out.
func meaning(before, word string, isVariable bool) (evidence, string) {
	switch {
	case passwordEndings.end(word) || passwordWords.has(word):
		if equals(word, "pass") && !isVariable && notPasswords.has(before) || equals(before, "hashed") {
			return none, kindPassword
		}
		return password, kindPassword
	case equals(word, "mnemonic"): // a wallet's, or an instruction's
		return faint, kindPhrase
	case endsWith(word, "secret"):
		if (words{"existing", "pull", "tls"}).has(before) { // These name a Secret in a cluster.
			return none, kindSecret
		}
		return strong, kindSecret
	case endsWith(word, "token"):
		if openTokens.has(before) || openTokens.has(word[:len(word)-len("token")]) {
			return openUnless(isVariable), kindToken
		}
		return strong, kindToken
	case endsWith(word, "key"):
		if len(word) > len("key") {
			before = word[:len(word)-len("key")]
		}
		return evidenceOfKey(before, isVariable), kindKey
	case equals(word, "authorization"), equals(word, "bearer"):
		return strong, kindCredential
	case equals(word, "cookie"):
		return weak, kindCookie
	case equals(word, "pat"), equals(word, "salt"), before != "" && (word == "SEED" || word == "PK" || word == "API"):
		return weak, kindSecret
	case words{"auth", "credential", "credentials", "creds"}.has(word):
		return faint, kindCredential
	case words{"secrets", "tokens", "keys", "passwords", "sig"}.has(word), word == "Signature" && equals(before, "amz"):
		return faint, kindSecret
	}
	return none, ""
}

// openUnless allows for the environment, where S3_KEY and PAGE_TOKEN are credentials, and no object or place in a list.
func openUnless(isVariable bool) evidence {
	if isVariable {
		return weak
	}
	return none
}

func evidenceOfKey(before string, isVariable bool) evidence {
	switch {
	case before == "":
		return faint
	case publicKeys.has(before):
		return none
	case openKeys.has(before):
		return openUnless(isVariable)
	case secretKeys.has(before):
		return strong
	}
	return weak
}

// lastWord cuts a name at its last separator, digit or change of case.
func lastWord(text string) (rest, word string) {
	end := len(text) - (anyByte &^ letters).spanBack(text)
	start := end - lowers.spanBack(text[:end])
	if start == end {
		start -= uppers.spanBack(text[:end])
	} else if start > 0 && uppers.has(text[start-1]) {
		start--
	}
	if endsWith(text[:min(len(text), end+1)], "s3") && end-start == 1 {
		end++
	}
	return text[:start], text[start:end]
}
