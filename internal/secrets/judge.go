package secrets

import "strings"

// isSecret judges a value under its name.
func (n name) isSecret(value string, f form) bool {
	value = value[:min(len(value), maxJudged)]
	if len(value) < 4 {
		return false
	}
	found := classesOf(value)
	if found&spaces != 0 {
		return !found.includes(lineBreaks) && f >= quoted && n.isPassphrase(value)
	}
	inEnvironment := f == exported || f == variable && n.isVariable
	// Most bare values are ordinary code, and this is the quick way to tell.
	if f < quoted && !n.isVariable && found&(digits|hyphen) == 0 && isPlainCode(value) {
		return false
	}
	if n.kind == kindPhrase || !n.isConvincing(value, f, inEnvironment) {
		return false
	}
	if f < quoted && isCode(value) && (!inEnvironment || isCodeEvenInCapitals(value)) {
		return false
	}
	return !isReference(value) && !isPlaceholder(value)
}

// isConvincing reports whether a value looks as secret as its name and its form ask for.
func (n name) isConvincing(value string, f form, inEnvironment bool) bool {
	found := classesOf(value)
	switch {
	case n.evidence <= weak:
		return n.isRandomKey(value) || n.isVariable && n.isMadeUpLogin(value, f, inEnvironment)
	case len(value) >= 12 && isNoise(value):
		return true
	case f == assigned && (isCamelCase(value) && n.evidence != password || namesVariable(value)):
		return false
	case n.isBare && (lowers | digits | hyphen).hasAll(value) && found.includes(hyphen):
		return false // This is how a cluster or a cloud names a secret.
	case f == beside:
		return (n.evidence == password || n.isVariable && len(value) >= 8) && isMadeUp(value)
	case inEnvironment:
		// An environment holds no code, so any word is the secret.
		return !isLabel(value) && value[0] != '-' && (n.evidence == password || len(value) >= 8 && found&letters != 0)
	case n.evidence == password:
		return isMadeUp(value) || isPhrase(value) || n.isLoneWord(value, f)
	}
	return len(value) >= 8 && (n.kind != kindToken || n.isVariable || len(value) >= 16) && isMadeUp(value)
}

// isMadeUpLogin is for variables such as REDIS_AUTH, PASSWORD_ADMIN and BASIC_AUTH, which has a user too.
func (n name) isMadeUpLogin(value string, f form, inEnvironment bool) bool {
	_, afterUser, _ := strings.Cut(value, ":")
	return n.kind == kindCredential && inEnvironment && isMadeUp(afterUser) ||
		n.kind != kindKey && f != beside && classesOf(value).includes(letters|digits) && isMadeUp(value)
}

func (n name) isPassphrase(value string) bool {
	const fewestSeedWords = 12
	if n.kind == kindPhrase {
		return strings.Count(value, " ") >= fewestSeedWords-1 && (lowers | blanks).hasAll(value) &&
			!strings.Contains(value, " the ")
	}
	return n.evidence == password && isPhrase(value)
}

// isLoneWord matches a password that is a number or one word. A short word may as well be a translation of
// "password", and a bare one a variable.
func (n name) isLoneWord(value string, f form) bool {
	if len(value) < 6 || isLabel(value) {
		return false
	}
	return digits.hasAll(value) && (f == quoted || n.isVariable) ||
		lowers.hasAll(value) && (n.isVariable || f == quoted && len(value) >= 10)
}

func (n name) isRandomKey(value string) bool {
	if len(value) < shortestRun || !isNoise(value) {
		return false
	}
	if n.isVariable {
		return true
	}
	if hash := hexDigits.spanBack(value); hash >= 32 && hash < len(value) && n.evidence == faint {
		return false
	}
	if (hexDigits | hyphen).hasAll(value) {
		// A lock file may give a package such as AppAuth a hash of 40 digits.
		isKey := n.evidence == weak || n.kind == kindCredential && len(value) != 40
		return isKey && len(value) >= 32 && hexDigits.hasAll(value)
	}
	return (runBytes | padding).hasAll(strings.ReplaceAll(value, "%", "")) && longestPiece(value) >= 12 &&
		(n.evidence == weak || classesOf(value).includes(letters))
}
