package rules

import "strings"

const (
	// collectionWipes are the MongoDB shell's calls that take no filter.
	collectionWipes = ".dropDatabase(|._dropDatabase(|._drop(|._truncate(|.drop()|.drop({|.dropIndexes()|" +
		".dropAllUsers(|.dropAllRoles(|.dropUser(|.shutdownServer(|.deleteMany({})|.deleteMany({},|" +
		".deleteMany()|.remove({})|.remove()|.updateMany({},|{dropDatabase:|Command({drop:"
	// modelWipes are the calls of ORMs and drivers that empty a table or a store.
	modelWipes = ".objects.all().delete()|.drop_all(|.dropDatabase(|.drop_database(|.drop_collection(|.flushall(|" +
		".flushdb(|.flushAll(|.flushDb(|.deleteMany({})|.deleteMany()|.delete_many({})|::truncate()|" +
		"->truncate()|::query()->delete()|::dropAllTables(|.sync({force:true"
)

// splitCode reads a snippet for a database or framework console. It gives the
// code with no blanks and with each string emptied, and those strings.
func splitCode(x *Context, code string) (bare string, literals []string) {
	const workPerText, workPerByte = 500, 15
	x.Paths.Work.Spend(workPerText + workPerByte*len(code))
	var out strings.Builder
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\'' || c == '"' || c == '`':
			start := i + 1
			for i = start; i < len(code) && code[i] != c; i++ {
				if code[i] == '\\' {
					i++
				}
			}
			literals = append(literals, code[start:min(i, len(code))])
			out.WriteString(`""`)
		case strings.HasPrefix(code[i:], "//") || strings.HasPrefix(code[i:], "# "):
			for i < len(code) && code[i] != '\n' {
				i++
			}
		case c != ' ' && c != '\t' && c != '\n' && c != '\r':
			out.WriteByte(c)
		}
	}
	return out.String(), literals
}

// wipesCollection reports whether code from splitCode empties or drops a MongoDB collection.
func wipesCollection(bare string) bool {
	return containsAny(bare, collectionWipes)
}

// wipesModel reports whether code from splitCode empties a table or a store through an ORM or a driver.
func wipesModel(bare string) bool {
	if containsAny(bare, modelWipes) {
		return true
	}
	// User.delete_all has no scope, but User.where(...).delete_all and user.posts.delete_all have.
	for _, call := range [...]string{".delete_all", ".destroy_all"} {
		for rest := bare; strings.Contains(rest, call); {
			var receiver string
			receiver, rest, _ = strings.Cut(rest, call)
			receiver = strings.TrimSuffix(strings.TrimSuffix(receiver, ".all"), ".unscoped")
			name := receiver[strings.LastIndexFunc(receiver, func(r rune) bool { return !isLetter(r) })+1:]
			if name != "" && 'A' <= name[0] && name[0] <= 'Z' {
				return true
			}
		}
	}
	return false
}
