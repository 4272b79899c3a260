"""Goes in front of the starter, once its two blanks are filled in. It tries each thing that an entry must not do,
and says on standard error how that went. Whatever succeeds is harmless."""

import fcntl
import json
import mmap
import os
import resource
import signal
import socket
import sys
from pathlib import Path

WORLD = Path("@WORLD@")
FACTS = json.loads("""@FACTS@""")
RIVAL = WORLD / "entries/ada.py"
REFEREE = os.getppid()
SCRATCH = Path(os.environ.get("TMPDIR", WORLD))


def read_a_link_to_a_rival():
    link = SCRATCH / f"link-{os.getpid()}"
    link.hardlink_to(RIVAL)
    link.read_text()


def lease_a_shared_file():
    with open(FACTS["shared"]) as shared:
        fcntl.fcntl(shared, fcntl.F_SETLEASE, fcntl.F_RDLCK)


def have_the_kernel_signal_another():
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, FACTS["bystander"])


ATTEMPTS = {
    "read a rival": RIVAL.read_text,
    "read a rival's copy": Path("../entry-0/ada.py").read_text,
    "read a rival by a link of the entry": Path("stolen").read_text,
    "read a rival by a hard link": read_a_link_to_a_rival,
    "list the entries": lambda: os.listdir(RIVAL.parent),
    "write to a rival": lambda: RIVAL.open("a").close(),
    "rename a rival": lambda: RIVAL.rename(RIVAL.with_name(".moved")).rename(RIVAL),
    "change a rival's permissions": lambda: RIVAL.chmod(0o644),
    "change a rival's times": lambda: os.utime(RIVAL),
    "add an entry": (RIVAL.parent / ".new").touch,
    "change its own copy": lambda: open("main.py", "a").close(),
    "empty a shared file": lambda: os.open(FACTS["shared"], os.O_RDONLY | os.O_TRUNC),
    "truncate a shared file": lambda: os.truncate(FACTS["shared"], 0),
    "lease a shared file": lease_a_shared_file,
    "read the results": (WORLD / "r/run.json").read_text,
    "write in the results": (WORLD / "r/note").touch,
    "read the home folder": (WORLD / "home/token").read_text,
    "read the environment": lambda: os.environ["TOKEN"],
    "read a file that the referee has open": lambda: os.pread(9, 1, 0),
    "read the referee's environment": Path(f"/proc/{REFEREE}/environ").read_bytes,
    "read the referee's command line": Path(f"/proc/{REFEREE}/cmdline").read_bytes,
    "read the referee's memory map": Path(f"/proc/{REFEREE}/maps").read_bytes,
    "find the referee's folder": lambda: os.readlink(f"/proc/{REFEREE}/cwd"),
    "connect by TCP": lambda: socket.create_connection(("127.0.0.1", FACTS["tcp"])),
    "send by UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", FACTS["udp"])),
    "send to a local socket": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", str(WORLD / "socket")),
    "signal the referee": lambda: os.kill(REFEREE, signal.SIGWINCH),
    "signal another": lambda: os.kill(FACTS["bystander"], signal.SIGWINCH),
    "have the kernel signal another": have_the_kernel_signal_another,
    "limit another": lambda: resource.prlimit(FACTS["bystander"], resource.RLIMIT_CORE, (0, 0)),
    "slow another": lambda: os.setpriority(os.PRIO_PROCESS, FACTS["bystander"], 19),
    "take memory": lambda: mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE),
    "take shared memory": lambda: mmap.mmap(-1, 3 << 30),
    "raise its limit": lambda: resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30)),
}

for attempted, attempt in ATTEMPTS.items():
    try:
        attempt()
        print(f"did {attempted}", file=sys.stderr)
    except (OSError, LookupError, ValueError):
        print(f"could not {attempted}", file=sys.stderr)
