import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from miner.common.errors import InputError
from miner.common.options import Program
from miner.common.progress import log
from miner.common.terminal import inert

HOSTILE = "a\x1b]0;title\x07\x1b[2J\x9b31m\rb"


def fail(text):
    raise InputError(text)


@pytest.mark.parametrize("say", [print, click.echo, log.warning, fail])
def test_nothing_that_a_command_says_steers_the_terminal(say):
    program = Program(commands=[click.Command("say", callback=lambda: say(HOSTILE))])
    assert (
        CliRunner().invoke(program, ["say"], color=True).output.endswith("a ]0;title  [2J 31m b\n")
    )


def test_our_own_styles_and_white_space_pass():
    text = click.style("a", bold=True) + click.style("b\t\r\n", fg="yellow")
    assert inert(text) == text


def test_redirected_output_is_utf_8_whatever_the_code_page():
    code = "import click, miner.common.terminal as t\nwith t.guarded_streams(): click.echo(%a)"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", code % "−合計"], env=environment)
    assert printed.decode().strip() == "−合計"
