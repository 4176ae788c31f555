package rules

var hostingRules = []Rule{{
	ID:       "hosting.delete",
	Reason:   "This deletes a hosted application, database, volume or domain.",
	SaferWay: "Show the user what it is, and let them delete it in the platform's dashboard.",
	Forms: `
		heroku destroy|*:destroy|apps:delete|addons:remove|pg:reset|pg:backups:delete
		heroku pg:backups:restore|pg:copy|domains:remove|domains:clear|certs:remove
		heroku apps|addons destroy
		dokku *:destroy
		fly destroy
		fly apps|app|volumes|volume|vol|v|machine|machines destroy|delete|remove|rm
		fly m|postgres|pg|mpg|redis|storage|orgs|certs destroy|delete|remove|rm
		vercel remove|rm
		vercel project|projects|domains|domain|dns|certs|alias|integration-resource remove|rm
		vercel blob store remove|rm
		vercel blob delete-store|empty-store
		netlify sites:delete
		netlify api delete*
		wrangler delete
		wrangler d1|queues|vectorize|hyperdrive|workflows|kv:namespace|kv:bulk delete|purge
		wrangler containers|tunnel|pipelines|dispatch-namespace delete
		wrangler secrets-store store delete
		wrangler kv|pages namespace|bulk|project delete
		wrangler d1 time-travel restore
		supabase projects|branches|functions delete
		railway delete|down
		railway volume|environment|service|project delete|remove|rm
		render|koyeb|northflank ... delete
		pscale database|db|branch|backup delete
		neon projects|project|branches|branch|databases|database|roles delete|reset
		turso db|group destroy
		cf delete|delete-service|delete-space|delete-org|purge-service-instance
		upsun|platform project:delete|environment:delete
		terminus site:delete|env:wipe
		convex import --replace|--replace-all
		sanity dataset delete
		kamal remove
		kamal app|accessory remove
		fastly service delete
		modal volume|environment delete
		shopify theme delete
		fly ips release
		eas channel:delete|branch:delete|update:delete
		stripe * delete --live
		hf|huggingface-cli repo delete`,
	Deny:  []string{"heroku addons:destroy heroku-redis -a crm", "flyctl apps destroy crm", "turso db destroy crm"},
	Allow: []string{"heroku apps:info crm", "fly deploy", "wrangler kv key get theme"},
}, {
	ID:       "hosting.secret-delete",
	Ask:      true,
	Reason:   "This removes a deployed setting or secret, whose value may be kept nowhere else.",
	SaferWay: "Let the user remove it, once they have a copy of the value.",
	Forms: `
		heroku|dokku config:unset|config:remove
		fly|supabase secrets unset
		vercel env rm|remove
		netlify env:unset|env:delete
		wrangler secret delete
		wrangler pages|secrets-store|versions secret delete`,
	Deny:  []string{"fly secrets unset MAIL_KEY"},
	Allow: []string{"fly secrets list"},
}}
