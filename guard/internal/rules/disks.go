package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

const diskSafer = "Work on an image file, or show the user the device's contents and let them run it."

var diskRules = []Rule{{
	ID:       "disk.erase",
	Reason:   "This erases or formats a disk, or the keys without which it cannot be read.",
	SaferWay: diskSafer,
	Forms: `
		diskutil erase*|zeroDisk|randomDisk|secureErase|reformat|partitionDisk
		diskutil apfs|ap deleteVolume|deleteContainer|eraseVolume
		asr restore --erase
		hdparm --security-erase|--security-erase-enhanced|--trim-sector-ranges
		hdparm --write-sector|--sanitize-block-erase|--sanitize-crypto-scramble
		nvme format|sanitize|delete-ns|write-zeroes
		nwipe --autonuke
		format|format.com *:|*:\
		cipher /w:*
		format-volume|clear-disk|initialize-disk|reset-physicaldisk`,
	Checks: []Check{{
		Forms: `
			wipefs -a|--all|-o|--offset
			blkdiscard|mkswap|mke2fs|mkdosfs|mkntfs|mkexfatfs|newfs *
			newfs_hfs|newfs_apfs|newfs_msdos|scrub|wipe|sg_format|sg_sanitize *
			badblocks -w
			cryptsetup luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore`,
		When: namesDisk,
	}},
	Deny:  []string{"wipefs --all /dev/vdc", "nvme format /dev/nvme1n1", `PS> Format-Volume -DriveLetter E`},
	Allow: []string{"wipefs -n -a /dev/vdc", "mkswap ./swapfile", "badblocks -sv /dev/vdc"},
}, {
	ID:       "disk.partition",
	Reason:   "This changes a disk's partition table, and one wrong figure loses what the disk holds.",
	SaferWay: diskSafer,
	Forms: `
		remove-partition
		gpart destroy|delete`,
	Checks: []Check{{
		Forms: `
			parted ... mklabel|mktable|rm|mkpart|resizepart
			sgdisk -Z|-z|-o|-d|-n|-l|-R|--zap|--zap-all|--clear|--delete|--new|--load-backup|--replicate
			sfdisk|fdisk *`,
		When: namesDisk,
	}, {
		Forms: "diskpart",
		When:  func(m *match) bool { return containsAny(strings.ToLower(m.Stdin.Text), "clean|delete|format") },
	}},
	Deny:  []string{"parted /dev/vdc rm 2", "sfdisk --delete /dev/vdc"},
	Allow: []string{"parted /dev/vdc print", "sfdisk -d /dev/vdc", "parted -s card.img mklabel gpt"},
}, {
	ID:       "disk.volume-delete",
	Reason:   "This destroys, shrinks or rolls back a volume, a pool or an array.",
	SaferWay: "Take a snapshot, show the user what would go, and let them run it.",
	Forms: `
		zfs destroy|rollback|labelclear
		zfs receive|recv -F
		zfs create -f
		vgreduce --removemissing
		btrfs subvolume|subvol|sub|su delete|del
		btrfs device delete|remove
		mdadm --zero-superblock|--create|-C|--stop|-S|--fail|--remove
		dmsetup remove_all|wipe_table|remove
		stratis pool|filesystem|fs destroy
		xfs_repair -L
		resize2fs /dev/* *
		resize2fs -M
		remove-virtualdisk|remove-storagepool`,
	Checks: []Check{{
		Forms: "lvm|lvremove|vgremove|pvremove|lvreduce|lvresize|pvcreate",
		When: func(m *match) bool {
			verb := m.Program
			if verb == "lvm" {
				verb = m.Operand(0)
			}
			return oneOf("*remove|lvreduce|pvcreate", verb) || verb == "lvresize" && m.has("-L=-*|--size=-*|-l=-*")
		},
	}},
	Deny:  []string{"resize2fs /dev/vdc1 2G", "lvremove vg/crm", "zfs rollback -r pool/crm@monday"},
	Allow: []string{"resize2fs /dev/vdc1", "lvresize -L +2G vg/crm", "zfs snapshot pool/crm@monday"},
}, {
	ID:       "disk.device-write",
	Reason:   "This writes straight over a disk, and what it held cannot be recovered.",
	SaferWay: diskSafer,
	Programs: AnyProgram,
	Match:    func(x *Context, c *facts.Command) bool { return changes(x, c, isDisk) },
	Deny:     []string{"xzcat os.img.xz > /dev/mmcblk0", "sudo cp os.img /dev/sdc"},
	Allow:    []string{"echo AT > /dev/ttyUSB0", "cp /dev/sdc card.img"},
}}

// diskNames are the entries of /dev that hold data.
const diskNames = "sd*|hd*|vd*|xvd*|nvme*|mmcblk*|disk*|rdisk*|md*|dm-*|mapper/*|loop*|nbd*|mtd*|zvol/*|vg*|ada*|" +
	"da*|root|mem|kmem"

func isDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && oneOf(diskNames, name)
}

// namesDisk is false only when the operands are plainly image files.
func namesDisk(m *match) bool {
	return slices.ContainsFunc(m.Operands, func(w facts.Operand) bool {
		return like("/dev/*", m.x.Abs(m.Command, w.Word)) || w.Dynamic() && !oneOf("*.img|*.raw|*.iso|*swap*", w.Text)
	})
}
