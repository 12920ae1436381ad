# ansible-core's helpers, which need not be installed. docs/library.md explains the fields.
version: 1
library:
  calls:
    - of: ansible
      names: [constants.*, errors.*, release.*, context.*, utils.*, parsing.*, template.*, vars.*, config.*, executor.*,
              playbook.*, _internal.*, module_utils.common.*, module_utils.compat.*, module_utils.parsing.*,
              module_utils.six.*, module_utils.errors.*, module_utils.basic.*, module_utils.urls.*, module_utils.api.*,
              module_utils._text.*, module_utils._internal.*, module_utils.ansible_release.*, module_utils.datatag.*,
              module_utils.json_utils.*, module_utils.splitter.*, module_utils.pycompat24.*, module_utils.connection.*]
    - does: pass
      of: ansible.module_utils
      names: [_text.to_text, _text.to_native, _text.to_bytes, basic.to_text, basic.to_native, basic.to_bytes,
              common.text.converters.to_text, common.text.converters.to_native, common.text.converters.to_bytes,
              common.process.get_bin_path, six.moves.shlex_quote, six.moves.urllib.parse.quote, six.b, six.u,
              parsing.convert_bool.boolean, datatag.deprecate_value, basic.remove_values, common.parameters.remove_values]
    - does: copy
      of: ansible
      names: [utils.unsafe_proxy.wrap_var, module_utils.common.text.converters.container_to_text, vars.clean.module_response_deepcopy]
    - {does: join, names: [ansible.module_utils.six.moves.urllib.parse.urljoin]}
    - {does: encode, of: ansible.module_utils, names: [six.moves.urllib.parse.urlencode, basic.json.dumps, basic.jsonify]}
    - of: ansible.module_utils
      names: [common.text.converters.*, common.dict_transformations.*, common.parameters.*, common.process.*,
              common.arg_spec.*, common.text.*, common._collections_compat.*, parsing.convert_bool.*, six.moves.*, six.moves.urllib.*,
              six.moves.urllib.parse.*, basic.json.*]
    - {does: unknown, of: ansible.module_utils.six.moves, names: [http_client.*, xmlrpc_client.*, urllib.request.*]}
    - {does: request, parameters: [url, data], names: [ansible.module_utils.six.moves.urllib.request.urlopen]}
    - {does: write, files: true, names: [ansible.utils.path.makedirs_safe]}
    - {returns: logging.Logger, names: [ansible.utils.display.Display]}
    - {of: ansible, names: [utils.path.*, utils.display.*, utils.unsafe_proxy.*, utils.vars.*, vars.clean.*]}
    - does: read
      of: ansible.module_utils
      names: [distro.*, common.sys_info.*, basic.get_distribution, basic.get_distribution_version, basic.get_platform,
              facts.utils.*, facts.compat.*, service.sysv_exists, service.sysv_is_enabled, service.get_sysv_script,
              service.get_ps, service.is_systemd_managed, service.fail_if_missing, six.moves.urllib.request.getproxies]
    - {does: run, parameters: [module, cmd], on: [cmd], names: [ansible.module_utils.service.daemonize]}
    - {does: open, parameters: [path], of: ansible.module_utils.facts.utils, names: [get_file_content, get_file_lines]}
    - {names: [ansible.module_utils.common.locale.get_best_parsable_locale], reads_options: []}
    - {does: stop, of: ansible.module_utils, names: [six.raise_from, six.reraise]}

    - {does: arguments, names: [ansible.module_utils.basic._ANSIBLE_ARGS]}
    - {model: ansible.AnsibleModule, names: [ansible.module_utils.basic.AnsibleModule]}
    - {model: ansible.ActionBase, names: [ansible.plugins.action.ActionBase]}
    - {model: ansible.NormalAction, names: [ansible.plugins.action.normal.ActionModule]}
    - {model: ansible.ArgumentSpecValidator, of: ansible.module_utils.common.arg_spec, names: [ArgumentSpecValidator, ModuleArgumentSpecValidator]}
    - {model: ansible.with_snake_keys, names: [ansible.module_utils.common.dict_transformations.camel_dict_to_snake_dict]}
    - {model: ansible.url_argument_spec, names: [ansible.module_utils.urls.url_argument_spec]}
    - {model: ansible.basic_auth_argument_spec, names: [ansible.module_utils.api.basic_auth_argument_spec]}
    - {model: ansible.load_params, names: [ansible.module_utils.basic._load_params]}
    - {model: ansible.FILE_OPTIONS, names: [ansible.module_utils.basic.FILE_COMMON_ARGUMENTS]}
    - model: ansible.dict_merge
      names: [ansible.module_utils.common.dict_transformations.dict_merge, ansible.utils.vars.merge_hash, ansible.utils.vars.combine_vars]
    - {model: ansible.is_sequence, of: ansible.module_utils.common.collections, names: [is_sequence, is_iterable]}
    - {model: ansible.is_string, names: [ansible.module_utils.common.collections.is_string]}
    - {of: ansible.module_utils.common, names: [collections.*]}
    - {model: python.items, names: [ansible.module_utils.six.iteritems, six.iteritems]}
    - {model: python.keys, names: [ansible.module_utils.six.iterkeys]}
    - {model: python.values, names: [ansible.module_utils.six.itervalues]}
    - {model: python.with_metaclass, names: [ansible.module_utils.six.with_metaclass, six.with_metaclass]}
    - {model: python.text, names: [ansible.module_utils.six.text_type]}
    - {model: python.text_types, names: [ansible.module_utils.six.string_types]}
    - {model: python.integer_types, names: [ansible.module_utils.six.integer_types]}
    - {model: python.true, names: [ansible.module_utils.six.PY3]}
    - {model: python.false, names: [ansible.module_utils.six.PY2]}
    - {model: python.ordered_dict, of: ansible.module_utils.common._collections_compat, names: [Mapping, MutableMapping]}

    # AnsibleModule
    - of: ansible.module_utils.basic.AnsibleModule
      names: [_debug, _diff, _verbosity, _socket_path, _syslog_facility, _selinux_special_fs, _keep_remote_files, _shell,
              _string_conversion_action, _clean, _legal_inputs, _options_context, ansible_version, no_log, no_log_values,
              aliases, cleanup_files, human_to_bytes, bytes_to_human, pretty_bytes,
              safe_eval, mutually_exclusive, required_together, required_one_of, required_if, required_by, bypass_checks,
              validator, validation_result, _symbolic_mode_to_octal]
    - {does: nothing, of: ansible.module_utils.basic.AnsibleModule, names: [warn, deprecate, log, debug, do_cleanup_files, fail_on_missing_params, _log_invocation]}
    - {does: decode, names: [ansible.module_utils.basic.AnsibleModule.from_json]}
    - {does: pass, of: ansible.module_utils.basic.AnsibleModule, names: [boolean]}
    - {does: encode, of: ansible.module_utils.basic.AnsibleModule, names: [jsonify]}
    - {does: temporary, of: ansible.module_utils.basic.AnsibleModule, names: [tmpdir, _tmpdir, _remote_tmp]}
    - does: read
      of: ansible.module_utils.basic.AnsibleModule
      names: [md5, sha1, sha256, digest_from_file, user_and_group, selinux_enabled, selinux_mls_enabled, selinux_context,
              selinux_default_context, selinux_initial_context, is_special_selinux_path, find_mount_point,
              get_file_attributes, is_executable, add_path_info]
    - {does: run, parameters: [args], of: ansible.module_utils.basic.AnsibleModule, names: [run_command]}
    - {does: write, files: true, parameters: [src, dest], on: [dest], of: ansible.module_utils.basic.AnsibleModule, names: [atomic_move, preserved_copy]}
    - {does: write, files: true, of: ansible.module_utils.basic.AnsibleModule, names: [append_to_file, cleanup, add_cleanup_file]}
    - does: write
      honours_check_mode: true
      of: ansible.module_utils.basic.AnsibleModule
      names: [set_owner_if_different, set_group_if_different, set_mode_if_different, set_context_if_different,
              set_attributes_if_different, set_fs_attributes_if_different, set_file_attributes_if_different,
              set_directory_attributes_if_different, set_default_selinux_context]
    - {does: write, honours_check_mode_from: [2, 19], of: ansible.module_utils.basic.AnsibleModule, names: [backup_local]}

    # The helpers for PowerShell need no file: rules/library/powershell.yml lists their commands.
    - model: python.true
      of: Ansible.ModuleUtils
      names: [AddType, ArgvParser, Backup, CamelConversion, CommandUtil, FileUtil, Legacy, LinkUtil, PrivilegeUtil, SID, WebRequest]

    # HTTP and device connections
    - does: request
      parameters: [module, url, data, headers, method]
      names: [ansible.module_utils.urls.fetch_url]
      reads_options: &url_options
        [validate_certs, use_proxy, url_username, url_password, http_agent, force_basic_auth, follow_redirects,
         client_cert, client_key, use_gssapi]
    - {does: request, parameters: [url, data, headers, method], names: [ansible.module_utils.urls.open_url]}
    - {does: temporary, of: ansible.module_utils.urls, names: [fetch_file], reads_options: *url_options}
    - {returns: http.Session, of: ansible.module_utils.urls, names: [Request]}
    - {does: unfollowed, origin: host, names: [ansible.module_utils.connection.exec_command]}
    - {does: connect, origin: host, names: [ansible.module_utils.connection.Connection]}

    # Action plugins
    - {of: ansible.playbook, names: [task.Task.*, play_context.PlayContext.*]}
    - of: ansible.plugins.action.ActionBase
      names: [_display.*, _templar.*, _shared_loader_obj.*, _supports_async, _VALID_ARGS, _remove_tmp_path, _fixup_perms2,
              _remote_expand_user, _get_diff_data, _update_module_args, _compute_environment_string, _get_remote_user,
              _strip_success_message, _parse_returned_data, _configure_module, _get_async_dir, get_become_option,
              get_connection_option, get_shell_option, _used_interpreter, _discovered_interpreter_key, _cleanup_remote_tmp,
              _connection.*, cleanup, _ensure_invocation]
    - {does: pass, of: ansible.plugins.action.ActionBase, names: [_templar.template, _templar.resolve_variable_expression]}
    - {does: read, origin: controller, of: ansible.plugins.action.ActionBase, names: [_loader.*, _find_needle]}
    - {does: read, of: ansible.plugins.action.ActionBase, names: [_execute_remote_stat, _remote_file_exists]}
    - {does: temporary, of: ansible.plugins.action.ActionBase, names: [_make_tmp_path, _connection._shell.tmpdir]}
    - {of: ansible.plugins.action.ActionBase, names: [_connection._shell.*]}
    - {does: run, line: shell, parameters: [cmd], of: ansible.plugins.action.ActionBase, names: [_low_level_execute_command, _connection.exec_command]}
    - {does: unknown, of: ansible.plugins.action.ActionBase, names: [_transfer_file, _transfer_data, _connection.put_file, _connection.fetch_file]}
