package heavycalls

// Policy is a policy.json whose lists are about as long as they may be.
func Policy() string {
	list := func(item string) string { return "[" + Numbered(item+",", 999) + Numbered(item, 1) + "]" }
	return `{"version":1,"destructive_command_protection":{"allow_paths":` + list(`"/srv/cache/№"`) + `},` +
		`"secret_protection":{"deny_paths":` + list(`"vault/№"`) + `,"allow_paths":` + list(`"samples/№"`) + `},` +
		`"targets":{"protected":` + list(`"db№.example.com"`) + `,"disposable":` + list(`"test№-*"`) + `},` +
		`"tools":{"deny":` + list(`{"command":"rm * keep№*"}`) +
		`,"ask":` + list(`{"name":"mcp__box__*","arguments":{"path":"*private№*"}}`) +
		`,"clear":` + list(`{"command":"tool№ *"}`) + `}}`
}

// Rulebook has a thousand custom rules, all of them about one program.
func Rulebook() string {
	rule := `{"name":"r№","command":"rm","block_args":["--keep№"],"reason":"No."}`
	return `{"rulebook_version":1,"name":"large","version":"1","allowed_commands":["rm"],"rules":[` +
		Numbered(rule+",", 999) + `{"name":"last","command":"rm","block_args":["--last"],"reason":"No."}]}`
}
