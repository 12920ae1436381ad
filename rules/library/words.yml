# Conventions of naming, for calls and commands that no entry describes.
version: 1
library:
  words:
    # The verb in a client's method or a subcommand. docs/library.md says how these were checked against AWS's own data.
    reading_verbs: [get, list, describe, show, find, search, query, fetch, read, lookup, is, has, exists, check, validate,
                    count, info, status, head, wait, inspect, retrieve, view, paginate, iter, ping, version, to, as, from,
                    parse, compare, diff, select, filter, serialize, deserialize, dump, dumps, loads, encode, decode, can,
                    supports, login, logout, authenticate, fetchall, fetchone, fetchmany, preview, simulate, stat, ls,
                    print, help, history, render, warn, detect, calculate, analyze, estimate, infer, display]
    writing_verbs: [create, delete, destroy, modify, update, remove, put, patch, attach, detach, associate, disassociate,
                    dissociate, terminate, reboot, restart, rename, install, uninstall, upgrade, enable, disable, register,
                    deregister, unregister, revoke, grant, upload, purge, eradicate, resize, reconfigure, reconfig, untag,
                    undefine, deallocate, upsert, drop, shutdown, poweroff, poweron, erase, alter, unarchive, provision,
                    deprovision, teardown, wipe, failover, switchover, purchase, unassign, deactivate, undeploy, unpublish,
                    decommission, rebuild, recreate, downgrade, evacuate]
    # These write only where the module guards a like call, or reports a change whenever it makes one.
    ambiguous_verbs: [add, set, post, start, stop, save, apply, import, move, copy, clone, reset, reload, refresh, replace,
                      restore, tag, edit, write, insert, push, pull, run, deploy, publish, activate, assign, mount, unmount,
                      power, suspend, resume, pause, unpause, kill, cancel, clear, flush, sync, change, configure, define,
                      migrate, promote, demote, rotate, lock, unlock, extend, expand, map, unmap, del, unset, prune,
                      authorize, send, rm, mod, commit, accept, reject, approve, decline, submit, allocate, release, abort,
                      subscribe, unsubscribe, rollback, revert, transfer, invite, archive, renew, replicate, increase,
                      decrease, initiate, confirm, close, disconnect, bind, unbind, link, unlink, protect, unprotect,
                      enroll, unenroll, launch, trigger, drain, cordon, uncordon, scale, shrink, snapshot, relocate,
                      reassign, regenerate, acknowledge, manage, unmanage]
    # Those among them that write when a service is asked, and a noun comes with them: `add_role`, `host_start`.
    remote_verbs: [add, post, start, stop, assign, restore, reset, cancel, accept, reject, approve, activate, allocate, release, suspend,
                   resume, replace, import, publish, configure, change, rotate, promote, demote, migrate, move, unmap, unmount, subscribe,
                   unsubscribe, rollback, revert, relocate, del, mod, manage, unmanage, copy]
    # Those that hand something to the service. Without an argument, `client.add_models()` likelier sets the client up.
    handing_verbs: [add, assign, import, replace]
    # Verbs that are often nouns. Another verb in the name decides: `tag_list` reads, and `view_delete` may write.
    noun_verbs: [list, view, query, filter, status, info, version, history, count, search, check, update, upgrade, install,
                 patch, grant, upload, failover, post, import, copy, clone, tag, run, mount, power, sync, change, lock, map,
                 commit, release, rollback, transfer, archive, link, trigger, snapshot, scale, restore]
    # Verbs that a subcommand may run together with its noun, as in `disableaudittrail`, and words that only look so.
    glued_verbs: [get, list, show, describe, set, add, create, delete, remove, enable, disable, update, modify, start, stop,
                  reset, reload]
    not_verbs: [address, addresses, addons, addition, additional, settings, setting, listener, listeners, listening,
                starttls, startdate, starttime, stopped]
    # Names that only read, though the same word may write when a noun follows: `close_incident`, `format_disk`.
    reading_names: [load_default_certs, load_verify_locations, load_cert_chain, load_system_host_keys, load_host_keys,
                    auth, whoami, server_close, close, disconnect, bind, unbind, format, resolve, compile, verify, all, result, done, cursor, deprecate,
                    simple_bind, simple_bind_s, sasl_bind_s, sasl_interactive_bind_s, unbind_s, start_tls_s,
                    # vSphere's views and collectors end with the session.
                    createcontainerview, createlistview, createpropertycollector, createcollectorfortasks, createcollectorforevents]
    verb_prefixes: [begin, async, do, batch, bulk, admin, v1, v2, v3]
    verb_suffixes: [task, async]
    # The last word of a call that may concern only the module's own client. `set_timeout` is taken to be harmless, and
    # `delete_connection` only may write.
    harmless_nouns: [session, token, login, logout, logon, logoff, auth, signin, handle, view, collector, paginator, waiter,
                     context, header, headers, option, timeout, handler, logger, child, element, elem, cursor, client,
                     connection, credential, credentials, callback, tls, signer, retry, verify, params, warnings,
                     user_agent, validation, verification]
    # The last word of a class that only holds what will be sent, as in `UpdateSpec`.
    model_nouns: [spec, parameters, request, model, body, payload, details, input, args]
    # A part of a client whose methods only build values, as in `client.factory.create("Property")`.
    builders: [factory]
    # The last word of a class or function that gives a client.
    client_names: [client, session, connection, connect, login, api]

    # Methods of strings, containers, matches, replies and files, which touch nothing but the value.
    data_methods: [append, appendleft, add, extend, insert, remove, discard, pop, popleft, popitem, clear, sort, reverse,
                   update, setdefault, get, items, keys, values, iteritems, iterkeys, itervalues, copy, index, count,
                   has_key, union, intersection, difference, symmetric_difference, difference_update, intersection_update,
                   issubset, issuperset, isdisjoint, fromkeys, format, format_map, join, split, rsplit, splitlines,
                   partition, rpartition, strip, lstrip, rstrip, lower, upper, casefold, capitalize, title, swapcase,
                   replace, removeprefix, removesuffix, startswith, endswith, find, rfind, rindex, encode, decode, zfill,
                   ljust, rjust, center, translate, expandtabs, isdigit, isalpha, isalnum, isnumeric, isdecimal, isspace,
                   isupper, islower, group, groups, groupdict, match, search, fullmatch, findall, finditer, sub, subn,
                   read, readline, readlines, write, writelines, flush, seek, close, getvalue, communicate, poll, json,
                   getcode, info, getheader, raise_for_status, strftime, isoformat, timestamp, total_seconds, hexdigest,
                   digest, findtext, iter, geturl, _replace, to_dict, as_dict, asdict, __contains__, __init__]
    # Those among them that change the value.
    changing_methods: [append, appendleft, add, extend, insert, remove, discard, pop, popleft, popitem, clear, sort, reverse,
                       update, setdefault, difference_update, intersection_update]
    # Those with which SDKs write too. On what an SDK gave, such a call is not known to be harmless.
    two_faced_methods: [add, update, remove, insert, clear, copy, write]
    # Methods that only compute on what options and the listed libraries made: texts, matches, dates, parsers, trees and keys.
    plain_methods: [isprintable, isascii, isidentifier, istitle, hex, fromhex, bit_length, start, end, span, expand, date, time, weekday,
                    isoweekday, astimezone, utcoffset, timetuple, utctimetuple, sections, options, defaults, getint, getfloat, getboolean,
                    readfp, set, remove_option, getroot, getparent, getchildren, getiterator, iterfind, itertext, xpath,
                    getpath, addnext, addprevious, toxml, toprettyxml, fingerprint, public_key, public_bytes, private_bytes,
                    public_numbers, private_numbers, sign, finalize, hosts, subnets, supernet, overlaps, subnet_of, most_common,
                    move_to_end, tell, fileno, getmembers, getmember, getnames, namelist, infolist, getheaders, rcode, _asdict]
    failing_methods: [fail_json, fail_json_aws, fail_json_aws_error, FailJson]
    # Any word of a helper that may end the run.
    failing_words: [fail, error, raise, die, abort, exception, fatal]
    # Methods of a client that carry any operation. Their first argument names it.
    dispatchers: [send, send_request, send_command, send_commands, run, run_command, run_commands, run_cmd, call_api, invoke_api,
                  command, action, invoke_successfully, invoke_elem]
    # Methods of a client that leave their answer in it, to be read from an attribute.
    answer_keeping_methods: [search]
    # Ancestors that add nothing to a class.
    plain_bases: [ABC, Generic, Protocol, NamedTuple]

    # Keyword arguments that say how to connect, log in, retry or time out.
    tuning_arguments: [timeout, headers, auth, verify, validate_certs, cert, client_cert, client_key, ca_path, proxies,
                       use_proxy, url_username, url_password, force_basic_auth, http_agent, follow_redirects,
                       allow_redirects, use_netrc, use_gssapi, ciphers, retries, check_rc, check, executable, path_prefix,
                       aws_retry, force, context]
    # Any word of an option's name.
    tuning_options: [timeout, retries, retry, proxy, ssl, tls, verify, insecure, delay, validate_certs, http_agent, ca_path,
                     ca_cert, executable, use_sudo, use_become]
    login_options: [login, logout, logon, auth, authenticate, authentication, authorize, connection, provider, credentials, token, session]
    # The last word of an option's name, or its last two.
    secret_options: [password, passwd, passphrase, pwd, token, secret, api_key, apikey, access_key, secret_key, private_key,
                     client_key, client_cert, community, authkey, privkey]
    address_options: [host, hostname, server, url, uri, endpoint, port, address, ip, socket, username, user, region, tenant,
                      client_id, api_version, subscription_id, protocol, scheme, transport]
    # The whole name of an option that picks the version of an API, where a request carries it.
    protocol_options: [version]
    # Choices that sound like an operation which only reads.
    reading_choices: [list, get, info, query, read, show, facts, status, describe, search, getall, getkeys, listing]
    # A write with one of these words only brings a copy up to date, so it need not report `changed`.
    refreshing_words: [cache, caches, makecache, refresh, reload, reread, rescan]

    # A file is a log if one of these is a word of its option, or of the function or class that writes it.
    logging: [log, logs, logfile, logger, logging, debug, trace, telemetry, output_path, lock, lockfile]
    # Paths by their start, by a part after `*`, or by their ending. A write to the first kind is none. One to the second,
    # or an addition to the third, is taken to be harmless. Any other write to the last two is not judged.
    void_paths: ["Env:", "Variable:", "Function:", "Alias:", /dev/null, /dev/stdout, /dev/stderr, /dev/tty, /dev/fd/]
    scratch_paths: [/tmp/, /var/tmp/, /run/lock/, /var/lock/]
    log_paths: [.log, "*/log/", "*/logs/"]
    housekeeping_paths: [.pid, .lock, "*/.cache"]
    volatile_paths: [/proc/uptime, /proc/loadavg, /proc/stat, /proc/net/tcp, /proc/net/udp, /proc/net/unix, .pid]
    volatile_keys: [uptime, sysuptime, uptime_seconds, pid, pids, ppid, cpu_load, loadavg, load_average, load_avg, token,
                    date_time, current_time]
    local_addresses: [localhost, 127.0.0.1, "[::1]", 169.254.169.254, metadata.google.internal, /latest/meta-data, /latest/user-data]

    # Keys of a request's body that name the operation, and words that make a POST a question.
    operation_keys: [method, action, command, cmd, operation, op, query]
    reading_requests: [login, logout, logon, logoff, signin, auth, authenticate, token, tokens, session, sessions, oauth,
                       oauth2, search, query, queries, find, get, list, show, describe, lookup, fetch, read, info, status,
                       check, validate, verify, exists, count, graphql, filter, preview, select, keepalive, ping,
                       retrieve, summary, summaries, discovery, test, can, calculate, estimate, simulate, telemetry]
    # The first word of a query that writes, as GraphQL has it.
    writing_requests: [mutation]
    # What a module opens for itself. A DELETE of one of these only closes it.
    passing_resources: [session, sessions, scroll, cursor]
    # The last word of a function that logs in or out, whatever requests that takes.
    session_words: [login, logout, logon, logoff, signin, signout, auth, authenticate, authentication, authorize, token, session]
    # The first word of an SQL statement, or its first two.
    reading_statements: [alter session, select, show, describe, desc, explain, values, table, use, set, reset, savepoint, release, declare,
                         fetch, close, lock, unlock]
    writing_statements: [insert, update, delete, replace, merge, create, alter, drop, truncate, grant, revoke, rename,
                         comment, reassign, install, uninstall, vacuum, reindex, flush, purge, kill, optimize, change, load,
                         restore, backup, refresh, set global, set persist, set persist_only, set password, set default,
                         reset master, reset slave, reset replica, reset persist, reset binary, start slave, start replica,
                         start group_replication, stop slave, stop replica, stop group_replication]
    # Those among them that no rollback undoes.
    committing_statements: [create database, drop database, set global, set persist, set persist_only, reset, start, stop,
                            change, flush, purge, kill]
    # Attributes and keyword arguments that make each statement commit.
    autocommit_settings: [autocommit]

    # Words before a command that take no value of their own. Wrappers with options are in commands.yml.
    command_wrappers: [nohup, exec, pfexec, setsid, time, if, then, elif, else, fi, while, until, do, done, "!", "{", "}"]
    # These are taken to ask for a dry run, by their name, from a program that is not listed.
    dry_run_flags: [--dry-run, --dryrun, --dry_run, --noop, --no-op, --simulate, --pretend, --what-if]
    # The same, for keyword arguments, in lower case.
    dry_run_arguments: [dry_run, dryrun, check_mode, checkmode, noop, validate_only, what_if, simulate]
