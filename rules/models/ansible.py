"""Stand-ins for ansible-core's classes, which the engine interprets like a collection's own code.

They keep what decides facts, check mode and the result. Methods that only have an effect are
listed in rules/library/ansible.yml.
"""

import copy
import os
from typing import Any

import factlint


class AnsibleModule(factlint.described("ansible.module_utils.basic.AnsibleModule")):  # type: ignore[misc]
    def __init__(
        self,
        argument_spec: Any,
        bypass_checks: Any = False,
        no_log: Any = False,
        mutually_exclusive: Any = None,
        required_together: Any = None,
        required_one_of: Any = None,
        add_file_common_args: Any = False,
        supports_check_mode: Any = False,
        required_if: Any = None,
        required_by: Any = None,
    ) -> None:
        self.argument_spec = argument_spec
        self.params = factlint.substitute()
        self._load_params()
        if self.params is not None and factlint.has_started():
            # A second instance, which only validates other data.
            self.params = factlint.unknown(self.params)
            return
        if add_file_common_args:
            argument_spec = {**FILE_OPTIONS, **argument_spec}
        self.params = factlint.options(argument_spec)
        factlint.constrain(
            mutually_exclusive, required_together, required_one_of, required_if, required_by
        )
        self.supports_check_mode = supports_check_mode
        self.check_mode = factlint.check_mode()
        self._name = factlint.name()
        factlint.declare(supports_check_mode)

    @property
    def run_command_environ_update(self) -> Any:
        return os.environ

    @run_command_environ_update.setter
    def run_command_environ_update(self, variables: Any) -> None:
        os.environ.update(variables)

    def _load_params(self) -> None:
        pass

    def exit_json(self, **kwargs: Any) -> None:
        factlint.exit(kwargs)

    def fail_json(self, *args: Any, **kwargs: Any) -> None:
        factlint.fail(kwargs)

    def get_bin_path(self, arg: Any, required: Any = False, opt_dirs: Any = None) -> Any:
        if required or os.path.exists(arg):
            return arg
        return None

    def load_file_common_arguments(self, params: Any, path: Any = None) -> Any:
        found = {name: params.get(name) for name in (*FILE_OPTIONS, "follow") if name in params}
        return {**found, "path": path or params.get("path") or params.get("dest")}


FILE_OPTIONS = {
    "mode": {},
    "owner": {},
    "group": {},
    "seuser": {},
    "serole": {},
    "selevel": {},
    "setype": {},
    "attributes": {},
    "unsafe_writes": {},
}


def url_argument_spec() -> Any:
    return {
        "url": {},
        "force": {"type": "bool", "default": False},
        "http_agent": {"default": "ansible-httpget"},
        "use_proxy": {"type": "bool", "default": True},
        "validate_certs": {"type": "bool", "default": True},
        "url_username": {},
        "url_password": {},
        "force_basic_auth": {"type": "bool", "default": False},
        "client_cert": {},
        "client_key": {},
        "use_gssapi": {"type": "bool", "default": False},
    }


def basic_auth_argument_spec() -> Any:
    return {
        "api_username": {},
        "api_password": {},
        "api_url": {},
        "validate_certs": {"type": "bool", "default": True},
    }


def load_params() -> Any:
    return factlint.arguments()


def is_string(value: Any) -> Any:
    return isinstance(value, str)


def is_sequence(value: Any, include_strings: Any = False) -> Any:
    return isinstance(value, (list, tuple, set)) or (include_strings and is_string(value))


def with_snake_keys(camel_dict: Any, reversible: Any = False, ignore_list: Any = ()) -> Any:
    """`NextToken` comes out under another name, and `name` under its own."""
    copied = copy.deepcopy(camel_dict)
    if factlint.kind(copied) != "dict":
        return copied
    renamed = [key for key in copied if factlint.kind(key) == "str" and key != key.lower()]
    for key in renamed:
        copied[factlint.unknown(key)] = copied.pop(key)
    return copied


def dict_merge(base: Any, other: Any) -> Any:
    return {**base, **other}


class Task(factlint.described("ansible.playbook.task.Task")):  # type: ignore[misc]
    def __init__(self) -> None:
        self.args = factlint.arguments()
        self.action = factlint.name()
        self.resolved_action = self.action
        self.check_mode = factlint.check_mode()
        self.async_val = 0

    def copy(self, *args: Any, **kwargs: Any) -> Any:
        return Task()


class PlayContext(factlint.described("ansible.playbook.play_context.PlayContext")):  # type: ignore[misc]
    def __init__(self) -> None:
        self.check_mode = factlint.check_mode()


class Validated:
    def __init__(self, parameters: Any) -> None:
        self.validated_parameters = parameters
        self.error_messages: Any = []
        self.errors = factlint.unknown()
        self._warnings: Any = []
        self._deprecations: Any = []
        self._no_log_values: Any = []
        self.unsupported_parameters: Any = []


class ArgumentSpecValidator:
    def __init__(self, argument_spec: Any, *args: Any, **kwargs: Any) -> None:
        self.argument_spec = argument_spec
        factlint.constrain(args, kwargs)

    def validate(self, parameters: Any, *args: Any, **kwargs: Any) -> Any:
        if factlint.has_started():
            return Validated(factlint.unknown(parameters))
        return Validated(factlint.options(self.argument_spec))


class ActionBase(factlint.described("ansible.plugins.action.ActionBase")):  # type: ignore[misc]
    _supports_check_mode = True
    _task = Task()
    _play_context = PlayContext()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def run(self, tmp: Any = None, task_vars: Any = None) -> Any:
        factlint.declare(self._supports_check_mode, True)
        return {}

    def validate_argument_spec(self, argument_spec: Any = None, *args: Any, **kwargs: Any) -> Any:
        parameters = factlint.options(argument_spec)
        return Validated(parameters), parameters

    def _execute_module(
        self, module_name: Any = None, module_args: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        factlint.declare(self._supports_check_mode, True)
        return factlint.run_module(module_name, module_args)


class NormalAction(ActionBase):
    def run(self, tmp: Any = None, task_vars: Any = None) -> Any:
        return self._execute_module()
