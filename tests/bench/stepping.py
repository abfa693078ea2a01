"""Races Courant against its peers on a workload, and sets its rate beside what the machine can do."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from contestants import Courant, Peer, Trial, run_process
from tables import print_table, verdict
from workloads import Workload

MEGABYTE = 1e6
TRIAD_MEGABYTES = 1024


@dataclass(frozen=True)
class Ceilings:
    bytes_a_second: float
    flops_a_second: float  # in double precision
    second_cache: float  # bytes a second
    third_cache: float


@dataclass(frozen=True)
class PeerResult:
    peer: str
    tuning: str
    rate: float
    agrees: bool


@dataclass(frozen=True)
class Race:
    """Rates are in cell updates a second."""

    workload: str
    rate: float
    peer_rates: dict[str, float]  # each with its best tuning
    results: list[PeerResult]
    fastest_peer: str  # the plain loop is shown, but the goals are against tools
    ratio: float
    goal: float
    bandwidth_share: float
    peak_share: float
    second_cache_rate: float  # if every sweep moved its arrays as fast as a triad in that cache
    third_cache_rate: float
    peak_bytes: int
    allowed_bytes: float

    @property
    def agrees(self) -> bool:
        return all(result.agrees for result in self.results)


def measure_ceilings(program: Path, shrink: int) -> Ceilings:
    printed = run_process([str(program), str(math.ceil(TRIAD_MEGABYTES / shrink))]).printed
    bandwidth, peak, second, third = map(float, printed.split())
    print(f"a triad moves {bandwidth / 1e9:.1f} GB/s; multiply-adds reach {peak / 1e9:.1f} Gflop/s in double")
    print(f"in the second cache it moves {second / 1e9:.0f} GB/s, and in the third {third / 1e9:.0f}")
    return Ceilings(bandwidth, peak, second, third)


def peer_result(peer: Peer, trial: Trial, workload: Workload, answer: float) -> PeerResult:
    difference = abs(trial.answer / answer - 1)
    agrees = difference <= workload.model.agreement
    rate = workload.cells / median(trial.step_seconds)
    remark = f"agrees to {difference:.0e}" if agrees else f"DISAGREES: {trial.answer} against {answer}"
    print(f"  {rate / 1e9:6.3f}  {peer.name} ({trial.tuning}), which {remark}", flush=True)
    return PeerResult(peer.name, trial.tuning, rate, agrees)


def best_rates(results: list[PeerResult]) -> dict[str, float]:
    return {each.peer: max(r.rate for r in results if r.peer == each.peer) for each in results}


@dataclass(frozen=True)
class Track:
    courant: Courant
    tools: list[Peer]
    plain_loop: Peer
    ceilings: Ceilings
    repeats: int

    def race(self, workload: Workload) -> Race:
        print(f"\n{workload.label}, in 10^9 cell updates a second", flush=True)
        model, answer = workload.model, self.courant.answer(workload)
        ours = self.courant.stepping(workload, self.repeats)
        rate = workload.cells / ours.step_seconds
        print(f"  {rate / 1e9:6.3f}  Courant", flush=True)
        results = [
            peer_result(peer, trial, workload, answer)
            for peer in [*self.tools, self.plain_loop]
            for trial in peer.trials(workload)
        ]
        best = best_rates(results)
        fastest = max((tool.name for tool in self.tools), key=lambda name: best.get(name, 0))
        return Race(
            workload.label,
            rate,
            best,
            results,
            fastest,
            ratio=rate / best[fastest],
            goal=workload.goal,
            bandwidth_share=rate * model.moved * model.number_bytes / self.ceilings.bytes_a_second,
            # A vector holds twice as many numbers in single precision.
            peak_share=rate * model.flops / (self.ceilings.flops_a_second * 8 / model.number_bytes),
            second_cache_rate=self.ceilings.second_cache / (model.swept * model.number_bytes),
            third_cache_rate=self.ceilings.third_cache / (model.swept * model.number_bytes),
            peak_bytes=ours.peak_bytes,
            allowed_bytes=1.2 * 2 * workload.state_bytes + 64 * MEGABYTE,
        )


def speed_row(race: Race, peers: list[str]) -> dict[str, str]:
    rates = {"Courant": race.rate, **{name: race.peer_rates.get(name) for name in peers}}
    return {
        "workload": race.workload,
        **{name: f"{rate / 1e9:.3f}" if rate else "-" for name, rate in rates.items()},
        "fastest tool": race.fastest_peer,
        "ratio": f"{race.ratio:.2f}",
        "goal": f"{race.goal:g}: {verdict(race.ratio >= race.goal)}",
        "answers": "agree" if race.agrees else "DISAGREE",
    }


def machine_row(race: Race) -> dict[str, str]:
    return {
        "workload": race.workload,
        "of the bandwidth": f"{race.bandwidth_share:.0%}",
        "of the arithmetic peak": f"{race.peak_share:.0%}",
        "bound by L3": f"{race.third_cache_rate / 1e9:.2f}",
        "by L2": f"{race.second_cache_rate / 1e9:.2f}",
        "peak MB": f"{race.peak_bytes / MEGABYTE:.0f}",
        "allowed MB": f"{race.allowed_bytes / MEGABYTE:.0f}",
        "memory goal": verdict(race.peak_bytes <= race.allowed_bytes),
    }


def print_races(races: list[Race]) -> None:
    peers = list(dict.fromkeys(name for race in races for name in race.peer_rates))
    print_table("10^9 cell updates a second", [speed_row(race, peers) for race in races])
    print_table("Courant's use of the machine", [machine_row(race) for race in races])
