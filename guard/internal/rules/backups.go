package rules

var backupRules = []Rule{{
	ID:       "backups.delete",
	Reason:   "This deletes backups or snapshots, which are what undoes every other mistake.",
	SaferWay: "List them, or use --dry-run, and let the user choose what goes.",
	Forms: `
		restic forget|prune
		restic key remove
		restic rewrite --forget
		borg delete|prune|rdelete|repo-delete|recreate
		kopia snapshot|snap delete|rm|remove|expire --delete
		kopia blob|content delete
		duplicity remove-older-than|remove-all-but-n-full|remove-all-inc-of-but-n-full --force
		duplicacy prune
		rdiff-backup --remove-older-than
		rdiff-backup remove
		tarsnap -d|--nuke
		velero backup|backups|restore|schedule|backup-location delete
		velero delete backup|backups|schedule|backup-location
		velero uninstall
		pgbackrest ... expire|stanza-delete
		barman delete
		wal-g delete --confirm
		pbm delete-backup|delete-pitr|cleanup
		proxmox-backup-client prune|forget
		proxmox-backup-client snapshot forget
		tmutil delete|deletelocalsnapshots|thinlocalsnapshots|disable|removedestination
		timeshift --delete|--delete-all
		snapper delete|remove|rm|delete-config
		vssadmin delete shadows
		wbadmin delete
		wmic shadowcopy ... delete`,
	Except: "kopia snapshot|snap delete|rm|remove|expire !--delete",
	Deny:   []string{"restic -r /srv/backup forget 4f1a", "borg prune --keep-daily 1 /srv/backup"},
	Allow:  []string{"restic -r /srv/backup check", "borg prune -n --keep-daily 1 /srv/backup"},
}}
