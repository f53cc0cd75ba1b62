import subprocess
import sys

import psutil

from programs import is_alive, wait_for

# `ui`, with a sleeping process in place of each server and of the browser.
UI = """
import contextlib, subprocess, sys, webbrowser
from claimline.cli import main, ui

def start(*_):
    print(subprocess.Popen(["sleep", "100"], stdout=subprocess.DEVNULL).pid, flush=True)
    return contextlib.nullcontext(["http://127.0.0.1:1"])

ui.prefect_server = webbrowser.open = start
ui.print_table = ui.print_json = lambda *_: None
main.main(["ui", "--json", "--registry", "http://127.0.0.1:1"])
"""


def test_a_killed_ui_takes_its_servers_with_it_and_leaves_the_browser(workspace):
    with subprocess.Popen([sys.executable, "-c", UI], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as ui:
        server, *tabs = (psutil.Process(int(ui.stdout.readline())) for _ in range(3))
        watcher = next(child for child in psutil.Process(ui.pid).children() if child not in (server, *tabs))
        ui.kill()
    try:
        wait_for(lambda: not is_alive(server) and not is_alive(watcher), seconds=20)
        assert list(map(is_alive, tabs)) == [True, True]
    finally:
        for process in filter(is_alive, (server, *tabs)):
            process.kill()
