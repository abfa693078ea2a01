"""`courant run --view`, through the requests that its page makes. slow/view_page_test.py has the page."""

import json
import math
import re
import socket
from pathlib import Path

import pytest
from viewer import View, eventually

# Each of Euler's steps multiplies u by 1 - rate/8.
DECAY = """
    param n = 8
    param height = 2
    param k = 0.5
    param rate = 2*k
    param power = 1
    grid x in 0..1 cells n
    field u = height*x
    dt(u) = -rate*u^power
    integrate to 1000 step 1/8 with euler
    """


def view_of(courant, model, *options):
    return View(courant, courant.write(model), *options)


def series_named(state, title):
    return next(series for series in state["series"] if series and series["title"] == title)


# ---- Who may ask ----


def test_it_listens_on_loopback_alone(courant):
    with view_of(courant, DECAY) as view:
        tables = [path.read_text() for path in Path("/proc/net").glob("tcp*")]
        rows = [line.split() for table in tables for line in table.splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{view.port:04X}")]
        assert listening == [f"0100007F:{view.port:04X}"]


def test_strangers_can_neither_read_nor_steer(courant):
    with view_of(courant, DECAY) as view, view_of(courant, DECAY) as other:
        assert re.fullmatch("/[0-9a-f]{32}/", view.path)
        run = view.rewind()["run"]
        restart, own = json.dumps({"action": "restart"}), f"127.0.0.1:{view.port}"
        as_json = {"Content-Type": "application/json"}
        nearly = view.path[:-2] + ("1/" if view.path.endswith("0/") else "0/")
        for path in ("/", other.path, nearly, view.path[:-2] + "/", view.path[:-1] + "0/"):
            assert view.request("GET", path)[0] == 403
            assert view.request("POST", path + "control", restart, as_json)[0] == 403
        for header in (
            {"Host": f"rebound.example:{view.port}"},
            {"Host": f"127.0.0.1.example:{view.port}"},
            {"Host": f"localhost:{view.port}.example"},
            {"Origin": "http://site.example"},
            {"Origin": f"http://127.0.0.1:{other.port}"},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        ):
            assert view.request("GET", view.path, headers=header)[0] == 403, header
            for route in ("state", "look", "control"):
                assert view.request("POST", view.path + route, restart, as_json | header)[0] == 403, header
        assert view.request("POST", view.path + "control", restart, {"Content-Type": "text/plain"})[0] == 415
        for method in ("GET", "OPTIONS", "PUT"):
            assert view.request(method, view.path + "control", restart, as_json)[0] == 405
        assert view.state()["run"] == run

        link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document", "Host": "localhost:9"}
        assert view.request("GET", view.path, headers=link)[0] == 200
        assert view.post("control", {"action": "restart"}, Origin=f"http://{own}")[0] == 200
        assert view.state()["run"] == run + 1


def test_the_page_is_whole_and_guarded(courant):
    with view_of(courant, DECAY) as view:
        names, texts = [""], []
        for name in names:
            status, body, headers = view.request("GET", view.path + name)
            assert status == 200, name
            assert {"default-src 'none'", "frame-ancestors 'none'"} < set(
                headers["Content-Security-Policy"].split("; ")
            )
            assert headers["Referrer-Policy"] == "no-referrer"
            assert "Access-Control-Allow-Origin" not in headers
            texts.append(body.decode())
            names += set(re.findall(r'(?:href="|src="|from "\./)([^"]+)"', texts[-1])) - set(names)
        folder = Path(__file__).parents[2] / "compiler/commands/view/page"
        assert sorted(texts) == sorted(path.read_text() for path in folder.iterdir())
        assert set(re.findall(r"https?://[^\"]*", "".join(texts))) == {"http://www.w3.org/2000/svg"}
        assert view.request("GET", view.path + "../model.pde")[0] == 404


def test_bad_requests_and_closed_tabs_do_no_harm(courant):
    with view_of(courant, DECAY) as view:
        view.rewind()
        as_json = {"Content-Type": "application/json"}
        for body in ("", "{", "[]", "{}", '{"action": "set"}', '{"action": "speed", "speed": -1}', b"\xff"):
            assert view.request("POST", view.path + "control", body, as_json)[0] == 400, body
        assert view.request("POST", view.path + "state", " " * 100_000, as_json)[0] == 413
        assert view.post("look", {"panels": [{}] * 17})[0] == 400
        assert b"no such field" in view.post("look", {"panels": [{"look": 1e99}, {"look": 1}, 3]})[1]
        odd = {"part": 9, "axis": -4, "width": 1e300, "probe": [1e300, "a"], "held": [3, 1, None, 0, 1e99]}
        assert len(view.look("u", **odd)["values"][0]) == 8
        assert (
            view.state(run=view.state()["run"], lines=1e300, series=[{"stride": 1, "count": 1e300}])["lines"]
            == []
        )
        assert view.set("nothing", 1) == "refused"

        head = f"POST {view.path}look HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        for rest in ("", "Content-Length: 99\r\n\r\n{", 'Content-Length: 14\r\n\r\n{"panels": []}'):
            with socket.create_connection(("127.0.0.1", view.port)) as tab:
                tab.sendall((head + rest).encode())
        assert view.finish()["phase"] == "ended"


# ---- The command ----


def test_a_port_in_use_gives_way_to_another(courant):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with view_of(courant, DECAY, "--port", port) as view:
            assert f"cannot use port {port} (Address already in use)" in view.said
            assert view.port != port
            assert view.until(phase="running")
    with view_of(courant, DECAY, "--port", port) as view:
        assert view.port == port


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--view --sweep k=1,2", "--view shows one run"),
        ("--view --checkpoint c", "would write over the checkpoint"),
        ("--view --resume c", "does not go with --resume"),
        ("--view --port 65536", "from 1 to 65535"),
        ("--port 8000", "--port needs --view"),
    ],
)
def test_options_that_do_not_fit_are_refused(courant, options, reason):
    assert reason in courant.run(DECAY, *options.split(), status=2).stderr


def test_the_library_is_needed_only_for_the_view(courant, monkeypatch):
    courant.write("not a library", "libmicrohttpd.so.12")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(courant.folder))
    assert "--view needs libmicrohttpd" in courant.run(DECAY, "--view", status=3).stderr
    courant.run(DECAY)


@pytest.mark.parametrize(
    ("model", "phase", "status"),
    [
        ("print 1", "ended", 0),
        ("expect 1 == 2", "ended", 1),
        ("var a\ndt(a) = 1\nintegrate to inf step 1", "running", 130),
    ],
)
def test_the_exit_status_is_that_of_the_last_run(courant, model, phase, status):
    with view_of(courant, model) as view:
        view.until(phase=phase)
        assert view.end() == status


def test_a_model_from_standard_input_can_be_restarted(courant):
    with (courant.folder / courant.write(DECAY)).open() as text, View(courant, "-", stdin=text) as view:
        view.rewind()
        assert view.set("height", 16) == "restarted"
        assert view.value("u", 0) == 1


# ---- Steering ----


def test_pause_step_and_restart(courant):
    with view_of(courant, DECAY) as view:
        assert view.rewind()["steps"] == 0
        assert view.step(3)["time"] == 3 / 8
        assert view.value("u", 0.3) == pytest.approx(2 * 0.3125 * (7 / 8) ** 3, rel=1e-14)
        assert view.finish()["steps"] == 8000
        assert view.rewind()["time"] == 0
        assert view.value("u", 0.3) == 2 * 0.3125


def test_a_param_of_the_equations_changes_under_way(courant):
    with view_of(courant, DECAY) as view:
        view.rewind()
        view.step(2)
        assert view.control("set", name="k", value="2") == {"outcome": "live", "time": 2 / 8}
        assert view.step(1)["values"]["rate"] == [4]
        assert view.set("k", None) == "live"
        assert view.step(1)["settings"] == {}
        assert view.value("u", 1) == pytest.approx(2 * 0.9375 * (7 / 8) ** 3 / 2, rel=1e-14)


def test_other_params_restart_and_keep_what_was_set(courant):
    with view_of(courant, DECAY, "--set", "height=4") as view:
        roles = {param["name"]: param["role"] for param in view.rewind()["outline"]["params"]}
        assert roles == {"n": "grid", "height": "first", "k": "live", "rate": "live", "power": "code"}
        assert view.set("k", 0.25) == "live"
        assert [view.set("n", 2), view.set("power", 2)] == ["restarted"] * 2
        view.until(phase="running")
        view.step()
        assert view.value("u", 1) == 3 - 0.5 * 3**2 / 8
        assert view.set("height", 8) == "restarted"
        assert view.value("u", 1) == 6
        assert view.set("height", None) == "restarted"
        assert view.value("u", 1) == 3


def test_a_value_that_the_code_cannot_take_recompiles(courant):
    model = """
        param limit = 1.5
        var total
        dt(total) = sum(c for c in [k for k in 1..3 where k < limit])
        integrate to 1 step 0.25 with euler
        print total
        """
    with view_of(courant, model) as view:
        view.rewind()
        assert view.set("limit", 1.75) == "live"
        assert view.set("limit", 2.5) == "restarted"
        assert view.finish()["lines"] == [{"kind": "print", "text": "3"}]
        assert view.set("limit", 2.75) == "restarted"  # since the run is over


def test_a_bad_value_leaves_the_run_as_it_was(courant):
    with view_of(courant, DECAY) as view:
        run = view.rewind()["run"]
        view.step()
        for name, value, reason in (
            ("k", "[1, 2]", "is a number"),
            ("n", "2.5", "whole"),
            ("k", "<b>", "error"),
        ):
            answer = view.control("set", name=name, value=value)
            assert answer["outcome"] == "refused"
            assert reason in answer["reason"]
        state = view.step()
        assert (state["run"], state["settings"], state["problem"]) == (run, {}, None)
        assert view.value("u", 1) == 2 * 0.9375 * (7 / 8) ** 2


def test_a_run_that_blows_up_says_so_and_can_be_mended(courant):
    model = """
        param growth = 1
        grid x in 0..1 cells 4
        field u = 2
        step: u = u*(1 + growth*u)
        integrate to 50 step 1
        """
    with view_of(courant, model) as view:
        failure = view.until(phase="failed")["failure"]
        assert "'u'" in failure
        assert failure in view.said
        assert view.look("u", width=9)["kind"] == "curve"
        assert view.set("growth", 0) == "restarted"
        state = view.finish()
        assert (state["phase"], state["failure"]) == ("ended", None)
        assert view.set("growth", 1) == "restarted"
        view.until(phase="failed")
        assert view.end() == 3


def test_a_run_that_is_stuck_can_be_replaced(courant):
    model = "param last = -1.5\nvar count\nat start { while count != last { count += 1 } }\nprint count"
    with view_of(courant, model) as view:
        view.until(phase="starting")
        assert view.set("last", 3) == "restarted"
        assert view.until(phase="ended")["lines"][0]["text"] == "3"
        assert "interrupted" not in view.said


# ---- Saving ----


def save(courant, text, name="model.pde"):
    """As editors do: a new file takes the name of the old."""
    (courant.folder / courant.write(text, "draft")).replace(courant.folder / name)


def test_saving_reloads_and_a_mistake_costs_nothing(courant):
    with view_of(courant, DECAY) as view:
        view.rewind()
        assert [view.set("k", 2), view.set("height", 16)] == ["live", "restarted"]
        run = view.until(phase="running")["run"]
        save(courant, DECAY.replace("-rate", "-rat"))
        assert "model.pde:8:10: error" in eventually(lambda: view.state()["problem"])
        assert view.step()["run"] == run

        save(courant, DECAY.replace("height = 2", "height = 32"))
        assert view.until(run=run + 1, phase="running", problem=None)["settings"] == {"k": "2"}
        assert view.value("u", 0) == 2

        (courant.folder / "model.pde").unlink()
        assert "cannot read 'model.pde'" in eventually(lambda: view.state()["problem"])
        assert view.end() == 2


def test_imports_are_watched_even_if_the_model_has_never_compiled(courant):
    with View(courant, courant.write('import "parts.pde"\nprint a', "models/m.pde")) as view:
        assert "cannot import" in eventually(lambda: view.state().get("problem"))
        courant.write("param b = 1", "models/more/deep.pde")
        save(courant, 'import "more/deep.pde"\nparam a = b + 1', "models/parts.pde")
        eventually(lambda: view.printed == "2\n")
        save(courant, "param b = 5", "models/more/deep.pde")
        eventually(lambda: view.printed == "2\n6\n")


# ---- What is shown ----


def test_a_large_grid_is_thinned_but_the_probe_is_exact(courant):
    model = "grid x in 0..1000 cells 1000, y in 0..300 cells 300\nfield u = x + 1e-6*y"
    with view_of(courant, model) as view:
        panel = view.look("u", width=10, height=4)
        across, up = (axis["at"] for axis in panel["axes"])
        assert across == [0.5 + 111 * i for i in range(10)]
        assert (up[0], len(up), up[-1]) == (0.5, 4, 299.5)
        assert panel["values"][2] == pytest.approx(across, abs=0.01)
        probe = view.look("u", probe=[123.9, 45.1])["probe"]
        assert probe == {"at": [123.5, 45.5], "value": pytest.approx(123.5000455, rel=1e-15)}


def test_vectors_on_faces_excluded_regions_and_drawn_expressions(courant):
    model = """
        option precision = single
        grid x in 0..8 cells 8, y in 0..8 cells 8
        exclude block where x > 6 and y > 6
        field v on faces = [3*x, 4*y]
        field c = x
        at end { let local = 2*c; draw twice = local to "a.png" }
        draw square = c^2 to "b.png" with magma(range = 0..100)
        """
    with view_of(courant, model) as view:
        assert [look["name"] for look in view.until(phase="ended")["outline"]["looks"]] == [
            "v",
            "c",
            "square",
        ]
        assert view.look("v", part=0, probe=[1.8, 1.8])["probe"] == {"at": [2, 1.5], "value": 6}
        assert view.look("v", probe=[1.8, 1.8])["probe"] == {"at": [1.5, 1.5], "value": 7.5}
        assert view.look("v", arrows=[8, 8])["arrows"][9] == [1.5, 1.5, 4.5, 6]
        assert view.value("c", 7, 7) is None
        square = view.look("square", width=99, height=99)
        assert square["range"] == [0, 100]
        assert square["values"][7] == pytest.approx(
            [(i + 0.5) ** 2 for i in range(6)] + [None] * 2, abs=0.001
        )


def test_slices_of_a_curved_grid(courant):
    model = """
        grid cylindrical r in 0..2 cells 4, angle in 0..2*pi cells 8 periodic, z in 0..1 cells 4 mapped z^2
        field u = r + 10*z
        """
    with view_of(courant, model) as view:
        disc = view.look("u", axis=2, slice=1, width=9, height=9)
        assert disc["shape"] == "disc"
        assert [(side["low"], side["high"]) for side in disc["bounds"]] == [(-2, 2)] * 2
        assert 0.75**2 < disc["slice"]["at"] < 1
        assert disc["values"][5] == pytest.approx(
            [r / 4 + 10 * disc["slice"]["at"] for r in (1, 3, 5, 7)], abs=1e-4
        )
        wall = view.look("u", axis=0, slice=1.3, width=9, height=9, probe=[3, 0.07])
        assert [axis["name"] for axis in wall["axes"]] == ["angle", "z"]
        r, angle, z = wall["probe"]["at"]
        assert (r, angle, wall["probe"]["value"]) == pytest.approx((1.25, 7 * math.pi / 8, r + 10 * z))
        assert 0.25**2 < z < 0.5**2


def test_saved_numbers_and_vars_are_plotted_in_bounded_memory(courant):
    model = """
        var a
        dt(a) = 1
        integrate to 40001 step 1 with euler
        every 1 steps: save twice = 2*a, gap = 0/0 to "a.csv"
        every 10: print a
        """
    with view_of(courant, model) as view:
        state = view.finish()
        assert len(courant.folder.joinpath("a.csv").read_text().splitlines()) == 1 + 40002
        assert (state["line_count"], len(state["lines"]), state["lines"][-1]["text"]) == (4001, 400, "40000")
        assert series_named(state, "vars")["rows"][:3] == [[0, 0], [1, 1], [2, 2]]
        saved, rows = {"has_more": True}, []
        while saved["has_more"]:
            known = {key: saved.get(key) for key in ("stride", "count")}
            saved = series_named(view.state(run=state["run"], series=[known]), "a.csv")
            rows[saved["first"] :] = saved["rows"]
        assert saved["names"] == ["t", "twice", "gap"]
        assert rows == [[t, 2 * t, None] for t in (*range(0, 40001, 4), 40001)]


# ---- Watching changes nothing ----

# Only the last line reads the potential, which a look must solve for all the same.
UNREAD_SOLVE = """
    grid x in 0..1 cells 16, y in 0..1 cells 16
    exclude post where (x - 0.3)^2 + (y - 0.5)^2 < 0.02
    field u = sin(pi*x)*y
    field potential
    dt(u) = 0.01*laplacian(u) + u^2
    solve potential with gmres(tolerance = 1e-4): laplacian(potential) = -u
    on boundary { dn(u) = -u^4; potential = 0 }
    integrate to 0.5 with dopri5(max_step = 0.01)
    every 0.25: save u, slope = grad(u) to "u.nc"
    save potential to "potential.npy"
    """
TILED = """
    option precision = single
    grid x in 0..1 cells 200 periodic, y in 0..1 cells 200
    field u = random()
    dtt(u) = laplacian(u)
    on boundary: u = 0
    integrate to 0.1 step 0.0005 with leapfrog
    save u to "u.npy"
    """


@pytest.mark.parametrize("model", [UNREAD_SOLVE, TILED], ids=["solve", "tiles"])
def test_watching_leaves_the_same_bits(courant, monkeypatch, model):
    monkeypatch.setenv("COURANT_TILE", "64x16x1x8")
    courant.run(model, "--out", "plain", "--threads", 2)
    with view_of(courant, model, "--out", "watched", "--threads", 2, "--stats") as view:
        names = [look["name"] for look in view.rewind()["outline"]["looks"]]
        seen = []
        for count in (1, 2, 3):
            view.step(count)
            seen.append([view.value(name, 0.7, 0.5) for name in names])
        assert all(len(set(values)) == 3 for values in zip(*seen, strict=True))
        assert view.finish()["phase"] == "ended"
        plain, watched = (
            {f.name: f.read_bytes() for f in (courant.folder / d).iterdir()} for d in ("plain", "watched")
        )
        assert plain == watched
        assert "tiles: " in view.said or model != TILED
