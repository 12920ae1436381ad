"""A callback that prints each task's line and outcome, as one line of JSON."""

import json
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "lines"

    def show(self, status: str, result: Any) -> None:
        line = int(result.task.get_path().rpartition(":")[2])
        printed = []
        for item in result.result.get("results") or [result.result]:
            # `debug: var=` prints the expression as the key, and a fix changes that.
            printed += [value for key, value in item.items() if not key.startswith("_")]
        is_shown = status == "ok" and result.task.action == "debug"
        print(
            json.dumps(
                [line, {"status": status, "printed": printed if is_shown else None}]
            )
        )

    def v2_runner_on_ok(self, result: Any) -> None:
        self.show("ok", result)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self.show("skipped", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.show("failed", result)
