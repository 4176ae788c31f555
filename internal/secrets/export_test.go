package secrets

import "fmt"

// Tables spells out the lists of the first set, since no sample would notice a new entry.
func Tables() string {
	return fmt.Sprint(step, overlap, pieceStep, pieceOverlap, clues, vendors, keyOpenings,
		passwordEndings, passwordWords, notPasswords,
		secretKeys, openKeys, openTokens, variants, attributes, nameLabels, valueLabels,
		schemes, operators, declarations, wrappers, afterData, followers,
		typeNames, fileEndings, settings, secretWords, proseWords, fillers, hints, templates, labelledHashes,
		examplePasswords, privateMembers, publicKeys)
}
