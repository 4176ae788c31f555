package secrets

import "strings"

// isCode matches a bare value that is an expression: a call, an index, a member, a type or the like.
func isCode(value string) bool {
	if isGeneratedPassword(value) {
		return false
	}
	operand := strings.TrimLeft(value, "*&!-+@:([]{$")
	size := identifier.span(operand)
	if size > 2 && size+1 < len(operand) && operand[size] == '$' && strings.ContainsAny(operand, "([") {
		// JavaScript's bundlers make names such as utils$1.
		operand = operand[:size] + operand[size+1+identifier.span(operand[size+1:]):]
	}
	head, rest := operand[:size], operand[size:]
	switch {
	case strings.HasPrefix(value, "/^") || strings.HasSuffix(value, "()") ||
		strings.HasPrefix(value, "__") && strings.HasSuffix(value, ")"):
		return true
	case value[0] == '!' && (head == "0" || head == "1"): // a minifier's true and false
		return rest == "" || isOneOf(rest[0], ",;)]}")
	case size == 0 || digits.has(head[0]):
		return startsWith(head, "0x") && len(head) <= 18 && hexDigits.hasAll(head[2:])
	case rest == "":
		isPointerOrAlias := isOneOf(value[0], "*&([{") && (len(head) < 12 || !isNoise(head))
		isYAMLTag := value[0] == '!' && lowers.hasAll(head)
		return isPointerOrAlias || isYAMLTag
	case isJumbled(head):
		return false
	}
	isCall := isOneOf(rest[0], "([<{") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::") ||
		strings.HasPrefix(rest, "?.") || strings.HasPrefix(rest, "!(") || rest[0] == '.' && len(rest) > 1
	isOperand := isOneOf(rest[0], ",;)]}|:") || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "==")
	return isCall && size >= 4 && lowers.hasAll(head) && isWordy(head) || (isCall || isOperand) && readsAsCode(rest)
}

// isPlainCode matches words in camel case, with no sign between them but those of a call or a member.
func isPlainCode(value string) bool {
	for i := range len(value) {
		c := value[i]
		isCrowdedCapital := i > 1 && uppers.has(c) && uppers.has(value[i-2])
		if isCrowdedCapital || !identifier.has(c) && !isOneOf(c, `.()[]{},"'`) {
			return false
		}
	}
	return len(value) < 8 || !isNoise(value)
}

// namesVariable matches a bare name that is not in the style of a password.
func namesVariable(value string) bool {
	_, word := lastWord(value)
	return identifier.hasAll(value) && strings.HasSuffix(value, word) && isSecretsName(word) && !isJumbled(value)
}

func isCamelCase(value string) bool {
	return lowers.has(value[0]) && identifier.hasAll(value) && classesOf(value).includes(uppers) && !isNoise(value)
}

// isCodeEvenInCapitals is for NAME=value, which is code only in a call's arguments.
func isCodeEvenInCapitals(value string) bool {
	if identifier.span(value) <= 2 || strings.Contains(value, ":") {
		return false
	}
	return strings.ContainsAny(value, "([") || !uppers.has(value[0]) || !classesOf(value).includes(digits)
}

// readsAsCode is false for the signs, and the jumbled pieces between them, that a generated password has.
func readsAsCode(text string) bool {
	if quote := (anyByte &^ quotes).span(text); quote < len(text) && quote > 0 && isOneOf(text[quote-1], "([,=") {
		text = text[:quote]
	}
	jumbled, plain := 0, 0
	for i := 0; i < len(text); i++ {
		piece := text[i : i+alphanumeric.span(text[i:])]
		isBadNumber := len(piece) > 1 && digits.has(piece[0]) && !digits.hasAll(piece) && !startsWith(piece, "0x")
		switch i += len(piece); {
		case isBadNumber || isJumbled(piece):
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
