"""What watching costs: a run under --view, polled as by its page, beside the same run alone."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import median
from typing import Any

from contestants import Courant, Process
from solves import statistic
from tables import print_table, verdict
from workloads import FOLDER

GOAL = 0.10
RUN_SECONDS = 3
POLL_SECONDS = min(0.35, max(0.1, 0.7 / (os.cpu_count() or 1)))  # PAUSES.full in the page's main.js
PANEL = {"width": 800, "height": 800, "probe": [0.5, 0.5]}
RUNNING = r"running: (\S+) s"


@dataclass(frozen=True)
class Case:
    model: str
    n: int
    trial_steps: int  # from whose time the count of steps is chosen


CASES = (
    Case("heat.pde", 512, 4000),
    Case("heat.pde", 4096, 128),
    Case("gray_scott.pde", 1024, 500),
    Case("smoke.pde", 512, 50),
    Case("acoustic.pde", 256, 32),
)


class Page:
    def __init__(self, port: int, path: str) -> None:
        self.connection, self.path = http.client.HTTPConnection("127.0.0.1", port), path

    def post(self, route: str, body: dict[str, Any]) -> bytes:
        """Empty if the run was busy."""
        self.connection.request(
            "POST", self.path + route, json.dumps(body), {"Content-Type": "application/json"}
        )
        response = self.connection.getresponse()
        answer = response.read()
        return answer if response.status == 200 else b""

    def watch(self) -> int:
        """Until the run is over. Gives the count of pictures that came before that."""
        self.post("control", {"action": "speed", "speed": "full"})
        known: dict[str, Any] = {}
        panels: list[dict[str, Any]] = []
        pictures = 0
        while (state := json.loads(self.post("state", known)))["phase"] not in ("ended", "failed"):
            if state.get("problem"):
                sys.exit(f"{state['problem']}bench: the model has errors")
            known = {"run": state["run"], "lines": state["line_count"]}
            if "outline" in state:  # without a `draw`, the page shows the first two fields
                panels = [PANEL | {"look": i} for i in range(min(2, len(state["outline"]["looks"])))]
            if state["phase"] == "running":
                pictures += bool(self.post("look", {"panels": panels}))
            time.sleep(POLL_SECONDS)
        self.connection.close()
        return pictures


def run_watched(courant: Courant, case: Case, n: int, count: int) -> tuple[Process, int]:
    command = [str(courant.program), "run", str(FOLDER / case.model), "--view", "--quiet", "--stats"]
    command += [f"--threads={courant.threads}", f"--set=n={n}", f"--set=count={count}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr is not None
            address = re.search(r"127\.0\.0\.1:(\d+)(\S+)", said := process.stderr.readline())
            if not address:
                sys.exit(f"{said}bench: the view did not start")
            pictures = Page(int(address[1]), address[2]).watch()
        finally:
            process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    return Process(printed, said, 0, 0), pictures


def count_for(courant: Courant, case: Case, n: int) -> int:
    """In two rounds, since much of the first trial's time goes to the start."""
    count = case.trial_steps
    for _ in range(2):
        seconds = statistic(courant.run(FOLDER / case.model, n=n, count=count), RUNNING)
        count = max(case.trial_steps, round(count * RUN_SECONDS / max(seconds, 0.01)))
    return count


def compare(courant: Courant, case: Case, repeats: int, n: int) -> dict[str, str]:
    count = count_for(courant, case, n)
    alone, watched, rates = [], [], []
    for _ in range(repeats):
        plain = courant.run(FOLDER / case.model, n=n, count=count)
        viewed, pictures = run_watched(courant, case, n, count)
        if viewed.printed != plain.printed:
            sys.exit(
                f"{viewed.said}bench: watched, {case.model} gives {viewed.printed}, and alone {plain.printed}"
            )
        alone.append(statistic(plain, RUNNING))
        watched.append(statistic(viewed, RUNNING))
        rates.append(pictures / watched[-1])
    cost = median(b / a for a, b in zip(alone, watched, strict=True)) - 1
    return {
        "model": f"{case.model.removesuffix('.pde')} {n}",
        "alone": f"{median(alone):.2f}",
        "watched": f"{median(watched):.2f}",
        "pictures a second": f"{median(rates):.1f}",
        "cost": f"{cost:.1%}",
        "goal": f"{GOAL:.0%}: {verdict(cost < GOAL)}",
    }


def bench_view(courant: Courant, repeats: int, shrink: int) -> list[dict[str, str]]:
    rows = [compare(courant, case, repeats, max(32, case.n // shrink)) for case in CASES]
    print_table("The cost of watching, with running times in seconds", rows)
    return rows
