# What programs do. docs/library.md explains the fields.
version: 1
library:
  commands:
    - otherwise: reads
      names: [cat, ls, grep, egrep, head, tail, wc, cut, sort, uniq, awk, stat, file, test, which, uname, id, whoami, getent,
              lsblk, lscpu, lsmod, lspci, lsusb, blkid, findmnt, df, du, free, echo, locale, dmidecode, dpkg-query]
    - {otherwise: reads, volatile: ["*"], names: [ps, uptime, netstat, ss, lsof, pgrep, pidof, who, w, top]}
    - {otherwise: writes, files: any, names: [rm, rmdir, mkdir, touch, chmod, chown, chgrp, umount]}
    - {otherwise: writes, files: last, names: [cp, mv, ln, install]}
    - {otherwise: writes, files: last, dry_run: [-n, --list-only], names: [rsync]}
    - {otherwise: writes, names: [useradd, usermod, userdel, groupadd, groupmod, groupdel, reboot, shutdown]}
    - {otherwise: writes, dry_run: [-n, -c, -D], names: [modprobe]}
    - {names: [systemctl], writes: [start, stop, restart, reload, enable, disable, mask, unmask, daemon-reload, set-default]}
    - {names: [git], reads: [rev-parse, rev-list, log, ls-remote], writes: [fetch, pull, clone, checkout, commit, push]}
    - {names: [sysctl], writes: [-w, -p, "*=*"], otherwise: reads}
    - {names: [podman, docker], writes: [logout, tag]}
    - {names: [rabbitmqctl, zfs, zpool, timedatectl, hostnamectl, ip]}
