"""Starts one program and reports what it does, as JSON lines with times from the monotonic clock.

    launch.py files STDOUT STDERR PROGRAM...   its output goes to these files
    launch.py terminal COLUMNS ROWS PROGRAM... it runs in a pseudo-terminal, and our input is its keys

The clock is read here, beside the system calls, because Node's own spawn and event loop would add
milliseconds to both sides of a ratio and flatter it.
"""

import base64
import fcntl
import json
import os
import select
import signal
import struct
import sys
import termios
import time


def main():
    mode, first, second, *command = sys.argv[1:]
    if mode == "files":
        run_with_files(first, second, command)
    else:
        run_in_terminal(int(first), int(second), command)


def run_with_files(stdout, stderr, command):
    writing = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    streams = [(0, os.devnull, os.O_RDONLY), (1, stdout, writing), (2, stderr, writing)]
    actions = [(os.POSIX_SPAWN_OPEN, number, path, flags, 0o600) for number, path, flags in streams]
    started = now()
    pid = os.posix_spawnp(command[0], command, os.environ, file_actions=actions)
    tell("start", started, pid=pid)
    tell_exit(pid)


def run_in_terminal(columns, rows, command):
    master, slave = os.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
    actions = [(os.POSIX_SPAWN_OPEN, 0, os.ttyname(slave), os.O_RDWR, 0)]
    actions += [(os.POSIX_SPAWN_DUP2, 0, number) for number in (1, 2)]
    started = now()
    pid = os.posix_spawnp(command[0], command, os.environ, file_actions=actions, setsid=True)
    os.close(slave)
    tell("start", started, pid=pid)
    if not relay(master):
        os.kill(pid, signal.SIGKILL)
    tell_exit(pid)


def relay(master):
    """True when the program has left the terminal, false when the benchmark has."""
    while True:
        readable = select.select([master, 0], [], [])[0]
        if master in readable:
            try:
                output = os.read(master, 1 << 16)
            except OSError:
                return True
            tell("output", now(), bytes=base64.b64encode(output).decode())
        if 0 in readable:
            keys = os.read(0, 1 << 16)
            if not keys:
                return False
            sent = now()
            os.write(master, keys)
            tell("keys", sent)


def tell_exit(pid):
    _, status, usage = os.wait4(pid, 0)
    cpu = (usage.ru_utime + usage.ru_stime) * 1000
    tell("exit", now(), code=os.waitstatus_to_exitcode(status), cpuMs=cpu, peakBytes=usage.ru_maxrss * 1024)


def tell(event, at, **fields):
    print(json.dumps({"event": event, "at": at, **fields}), flush=True)


def now():
    return time.monotonic_ns() / 1e6


main()
