"""terminal.py COMMAND...: runs COMMAND as a job of an interactive bash on a pseudo-terminal.

COMMAND must end in `cat`. It gets a line, Ctrl-Z, `fg`, another line and Ctrl-C.
"""

import os
import pty
import select
import shlex
import signal
import sys
import termios

TIMEOUT_SECONDS = 60

pid, terminal = pty.fork()
if pid == 0:
    attributes = termios.tcgetattr(0)
    attributes[3] &= ~termios.ECHO
    termios.tcsetattr(0, termios.TCSANOW, attributes)
    for number in (signal.SIGINT, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU):
        signal.signal(number, signal.SIG_DFL)
    environment = {**os.environ, "PS1": "prompt>", "HISTFILE": "", "LC_ALL": "C"}
    os.execvpe("bash", ["bash", "--norc", "--noediting", "-i"], environment)


def exchange_text(typed, *expected):
    """Types `typed`, and reads until every string of `expected` has been printed."""
    os.write(terminal, typed.encode())
    output = ""
    while not all(text in output for text in expected):
        if not select.select([terminal], [], [], TIMEOUT_SECONDS)[0]:
            sys.exit(f"after {typed!r}, expected {expected} but got {output!r}")
        output += os.read(terminal, 4096).decode(errors="replace")


exchange_text("", "prompt>")
exchange_text(shlex.join(sys.argv[1:]) + "\n", "has a terminal\r\n")
exchange_text("first line\n", "first line")
exchange_text("\x1a", "Stopped", "prompt>")
exchange_text("fg\nsecond line\n", "second line")
exchange_text("\x03", "prompt>")
exchange_text("echo status=$?\n", "status=130")
exchange_text("exit\n", "exit")
os.waitpid(pid, 0)
