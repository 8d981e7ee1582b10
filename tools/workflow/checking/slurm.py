"""A Slurm cluster of one node, with its configuration, key and state in a given folder.

It must run as process 1 of new process, mount, network and host-name namespaces, as `check` arranges.
"""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# The node claims its cores, memory and GPU, so that the profile runs unchanged on any machine. Nothing
# confines a job, so keeping to its share is up to the job.
CONFIGURATION = """
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=86400
KillWait=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=12 RealMemory=16000 Gres=gpu:1
PartitionName=check Nodes=localhost Default=YES State=UP
"""
GRES = "Name=gpu File=/dev/null\n"


def ask(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def jobs() -> dict[str, str]:
    """The state of every job so far, by ID."""
    lines = ask("squeue", "--noheader", "--states=all", "--format=%i %T").splitlines()
    return {job: state for job, state in map(str.split, lines)}


def node_is_idle() -> bool:
    result = subprocess.run(["sinfo", "--noheader", "--format=%T"], capture_output=True, text=True)
    return result.stdout.strip() == "idle"


@contextmanager
def daemon(command: list[str], folder: Path, is_ready: Callable[[], bool]) -> Iterator[None]:
    log = folder / f"{command[0]}.log"
    with open(log, "wb") as file:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, cwd=folder)
    try:
        deadline = time.monotonic() + 120
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def prepare_network() -> None:
    if os.getpid() != 1 or ask("ip", "link", "show", "up"):
        raise SystemExit("Slurm is only started in namespaces of its own; run tools/workflow/check slurm")
    socket.sethostname("localhost")
    ask("ip", "link", "set", "lo", "up")
    # Slurm resolves names with AI_ADDRCONFIG, for which 127.0.0.1 alone is no network.
    ask("ip", "address", "add", "127.0.0.2/8", "dev", "lo")


@contextmanager
def cluster(folder: Path) -> Iterator[None]:
    prepare_network()
    folder.mkdir(mode=0o700)
    key, munge_socket = folder / "munge.key", folder / "munge.socket"
    key.touch(mode=0o600)
    key.write_bytes(os.urandom(128))
    (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
    (folder / "gres.conf").write_text(GRES)
    # Only our namespace sees this. SLURM_CONF would not do: Snakemake's plugin hides it from srun.
    ask("mount", "--bind", str(folder), "/etc/slurm")
    # --force: munged would otherwise want its socket to be within every user's reach.
    munged = ["munged", "--foreground", "--force", f"--key-file={key}", f"--socket={munge_socket}"]
    munged += [f"--{name}-file={folder}/munge.{name}" for name in ("pid", "seed")]
    with ExitStack() as daemons:
        daemons.enter_context(daemon(munged, folder, munge_socket.exists))
        daemons.enter_context(daemon(["slurmctld", "-D"], folder, (folder / "state/clustername").exists))
        daemons.enter_context(daemon(["slurmd", "-D"], folder, node_is_idle))
        yield
