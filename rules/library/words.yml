# Conventions of naming, for calls and commands that no entry describes.
version: 1
library:
  words:
    # The verb in a client's method or a subcommand.
    reading_verbs: [get, list, describe, show, find, search, query, fetch, read, lookup, is, has, exists, check, validate,
                    verify, count, info, status, head, wait, inspect, retrieve, view, paginate, iter, ping, version, to, as,
                    from, parse, compare, diff, close, disconnect, select, filter, all, result, done, serialize, deserialize,
                    dump, dumps, loads, encode, decode, can, supports, login, logout, authenticate, bind, unbind, cursor,
                    fetchall, fetchone, fetchmany, preview, simulate, resolve, stat, ls, print, help, history,
                    render, compile, format, warn, deprecate]
    writing_verbs: [create, delete, destroy, modify, update, remove, put, patch, attach, detach, associate, disassociate,
                    terminate, reboot, restart, rename, install, uninstall, upgrade, enable, disable, register, deregister,
                    unregister, revoke, grant, upload, purge, eradicate, resize, reconfigure, reconfig, untag, undefine,
                    deallocate, upsert, drop, shutdown, poweroff, poweron, erase, alter, unarchive]
    # These write only where the module guards a like call, or reports a change whenever it makes one.
    ambiguous_verbs: [add, set, post, start, stop, save, apply, import, move, copy, clone, reset, reload, refresh, replace,
                      restore, tag, edit, write, insert, push, pull, run, deploy, publish, activate, deactivate, assign,
                      unassign, mount, unmount, power, suspend, resume, pause, unpause, kill, cancel, clear, flush, sync,
                      change, configure, define, migrate, promote, rotate, lock, unlock, extend, expand, map, unmap, del,
                      unset, prune, authorize, send, rm, mod, commit]
    verb_prefixes: [begin, async, do, batch, bulk, v1, v2, v3]
    # A call about one of these changes nothing that outlives the run.
    harmless_nouns: [session, token, login, logout, logon, logoff, auth, signin, view, collector, paginator, waiter,
                     context, header, headers, option, timeout, handler, logger, presigned, child, element, elem, cursor,
                     client, connection, credential, credentials, callback, tls, signer, retry, verify, params, warnings,
                     user_agent]
    # The last word of a class that only holds what will be sent, as in `UpdateSpec`.
    model_nouns: [spec, parameters, request, model, body, payload, details, input, args]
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
                   digest, findtext, iter, geturl, _replace, to_dict, as_dict, __contains__, __init__]
    # Those among them that change the value.
    changing_methods: [append, appendleft, add, extend, insert, remove, discard, pop, popleft, popitem, clear, sort, reverse,
                       update, setdefault, difference_update, intersection_update]
    failing_methods: [fail_json, fail_json_aws, fail_json_aws_error, FailJson]
    # Any word of a helper that may end the run.
    failing_words: [fail, error, raise, die, abort, exception, fatal]
    # Methods of a client that carry any operation. Their first argument names it.
    dispatchers: [send, send_request, send_command, send_commands, run, run_command, run_commands, run_cmd, call_api, invoke_api]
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

    # A file is a log if one of these is a word of its option, or of the function or class that writes it.
    logging: [log, logs, logfile, logger, logging, debug, trace, telemetry, output_path, lock, lockfile]
    scratch_paths: ["Env:", "Variable:", "Function:", "Alias:", /tmp/, /var/tmp/, /dev/null, /dev/stdout, /dev/stderr, /dev/tty, /run/lock/, /var/lock/, .pid, .log, .lock, "*/.cache"]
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
    # The first word of an SQL statement, or its first two.
    reading_statements: [select, show, describe, desc, explain, with, values, table, pragma, use, set, reset, start,
                         savepoint, release, declare, fetch, close, lock, unlock]
    writing_statements: [insert, update, delete, replace, merge, create, alter, drop, truncate, grant, revoke, rename,
                         comment, reassign, set global, set persist, set password, install, uninstall, vacuum, reindex]
    # Those among them that no rollback undoes.
    committing_statements: [create database, drop database, set global, set persist]
    # Attributes and keyword arguments that make each statement commit.
    autocommit_settings: [autocommit]

    # Programs that run the rest of their line.
    command_wrappers: [sudo, env, nice, nohup, timeout, stdbuf, sh, bash, exec, pfexec]
    dry_run_flags: [--dry-run, --dryrun, --dry_run, --noop, --no-op, --simulate, --pretend, --check, --test, --help, --version]
