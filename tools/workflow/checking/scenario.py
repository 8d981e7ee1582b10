"""What `check` shows: a first run with a corrupt genome and two cancelled jobs, a run after the genome
is repaired, and a run with nothing to do."""

import gzip
import html
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import samples
import slurm
from sabotage import Saboteur, kill_job

WORKFLOW = Path(__file__).resolve().parent.parent
PATIENCE_SECONDS = 1500
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
CANCELLED = ["--shard=", "genomes/cholerae/"]
# Beyond the profile: look for ended jobs sooner, give a shard one core, and give discovery the GPU.
FLAGS = {
    "local": [],
    "slurm": [
        "--slurm-init-seconds-before-status-checks=1",
        "--seconds-between-status-checks=1",
        "--default-resources=slurm_partition=check",
        "--set-threads=scan_shard=1",
        "--set-resources=discover:gpu=1",
    ],
}


def read_table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


class Check:
    def __init__(self, profile: str, folder: Path) -> None:
        self.profile, self.folder = profile, folder
        self.results, self.log = folder / "results", folder / "snakemake.log"

    def expect(self, holds: object, claim: str) -> None:
        if not holds:
            logs = [*self.folder.glob(".snakemake/slurm_logs/**/*.log"), self.log]
            raise SystemExit("".join(f"== {log}\n{log.read_text()}\n" for log in logs) + f"FAILED  {claim}")
        print(f"ok  {claim}", flush=True)

    def snakemake(self, saboteur: Saboteur | None = None) -> int:
        command = [
            "snakemake",
            "-s",
            f"{WORKFLOW}/Snakefile",
            f"--profile={WORKFLOW}/profiles/{self.profile}",
        ]
        with open(self.log, "wb") as log:
            process = subprocess.Popen(command + FLAGS[self.profile], cwd=self.folder, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while process.poll() is None:
            if time.monotonic() > deadline:
                self.expect(False, f"Snakemake ends within {PATIENCE_SECONDS} s")
            if saboteur and not saboteur.is_done:
                saboteur.look()
                time.sleep(0.01)
            else:
                time.sleep(0.2)
        return process.returncode

    def cancel(self, scan: psutil.Process) -> None:
        if self.profile == "slurm":
            slurm.ask("scancel", scan.environ()["SLURM_JOB_ID"])
        else:
            kill_job(scan)

    def change_times(self, pattern: str) -> dict[Path, int]:
        return {path: path.stat().st_ctime_ns for path in self.results.glob(pattern)}

    def check_genome(self, name: str) -> None:
        path, table = self.results / "genomes" / name / "hits.tsv.gz", samples.table_of(name)
        rows = table.splitlines(keepends=True)[1:]
        is_equal = rows and path.exists() and gzip.decompress(path.read_bytes()) == table
        self.expect(is_equal, f"{name}: the {len(rows):,} rows are a single process's, byte for byte")
        sequences = dict.fromkeys(row.partition(b"\t")[0] for row in rows)
        found = subprocess.run(["tabix", path, *sequences], stdout=subprocess.PIPE).stdout
        self.expect(found == b"".join(rows), f"{name}: tabix finds them all")

    def check_summary(self, failed: list[str]) -> None:
        done = [name for name in samples.GENOMES if name not in failed]
        expected = [["#genome", *samples.motif_ids()], *map(samples.counts_of, done)]
        self.expect(
            read_table(self.results / "counts.tsv") == expected, f"counts.tsv tallies {len(done)} genomes"
        )
        states = {row[0]: row[2] for row in read_table(self.results / "status.tsv")[1:]}
        expected_states = dict.fromkeys([*done, "ctcf"], "done") | dict.fromkeys(failed, "failed")
        self.expect(states == expected_states, f"status.tsv has {failed or 'none'} as failed")
        links = set(re.findall(r'href="([^":]*)"', (self.results / "index.html").read_text()))
        wanted = {"peaks/ctcf/report.html", *(f"genomes/{name}/hits.tsv.gz" for name in done)}
        is_sound = wanted <= links and all((self.results / link).is_file() for link in links)
        self.expect(is_sound, "index.html links to the report and the tables")

    def check_failure(self, status: int) -> None:
        log = self.log.read_text()
        self.expect(
            status != 0 and re.search("^corrupt failed: .*truncated", log, re.M), "the run fails, by name"
        )
        self.expect("task=pylori-G27@and-3-more" in log, "the corrupt genome was in a group of four")
        self.expect(not list(self.results.glob("genomes/corrupt/hits*")), "it has no rows")
        is_text = html.escape(samples.ODD_NAME) in (self.results / "index.html").read_text()
        self.expect(is_text and not (self.folder / "ran").exists(), "its file's odd name stays text")

    def check_cluster(self) -> None:
        listeners = {c.laddr.ip for c in psutil.net_connections() if c.status == psutil.CONN_LISTEN}
        self.expect(listeners == {"127.0.0.1"}, "Slurm listens on loopback only")
        calls = {path.parent.name: path.read_text() for path in self.results.glob("*/*/log.txt")}
        on_gpu = [name for name, text in calls.items() if "--device=auto" in text]
        self.expect(on_gpu == ["ctcf"], "only the job that was given a GPU may use one")
        self.expect("--threads=1 --device=cpu" in calls["falciparum"], "a shard keeps to its job's one core")
        devices = slurm.ask("srun", "--quiet", "--cpus-per-task=1", "--mem=100", "motifscan", "devices")
        self.expect("cores: 1\n" in devices, "motifscan keeps to a job's one core by itself")

    def first_run(self) -> None:
        saboteur = Saboteur(CANCELLED, self.cancel)
        status = self.snakemake(saboteur)
        sizes = " and ".join(f"{size:,}" for size in saboteur.cut_at.values())
        self.expect(saboteur.is_done, f"a shard and a group were cancelled in mid-write, at {sizes} bytes")
        if self.profile == "slurm":
            states = list(slurm.jobs().values())
            self.expect(states.count("CANCELLED") == 2, f"Slurm ran {len(states)} jobs, and cancelled two")
            self.check_cluster()
        self.check_failure(status)
        for name in samples.GENOMES:
            if name != "corrupt":
                self.check_genome(name)
        sites = (self.results / "peaks/ctcf/sites.tsv").read_bytes()
        self.expect(sites == samples.discovered_sites(self.folder / "direct"), "ctcf: a direct run's sites")
        self.check_summary(failed=["corrupt"])

    def run_after_repair(self) -> None:
        before = self.change_times("[gp]*/*/*")
        samples.repair(self.folder)
        self.expect(self.snakemake() == 0, "with the genome repaired, the run succeeds")
        touched = {path.parent.name for path, _ in self.change_times("[gp]*/*/*").items() ^ before.items()}
        self.expect(touched == {"corrupt"}, "it scans only that genome")
        self.check_genome("corrupt")
        self.check_summary(failed=[])
        self.expect(
            not self.change_times("work") | self.change_times("**/*.part"), "no shard or draft is left"
        )

    def idle_run(self) -> None:
        def state() -> object:
            return self.change_times("**/*"), slurm.jobs() if self.profile == "slurm" else None

        before = state()
        is_idle = self.snakemake() == 0 and "Nothing to be done" in self.log.read_text()
        self.expect(is_idle and state() == before, "one more run does nothing")


def end_descendants() -> None:
    processes = psutil.Process().children(recursive=True)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=5)


def stop(*_: object) -> None:
    """A second signal must not cut the cleaning short."""
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit("Stopped")


def main(profile: str) -> None:
    for number in SIGNALS:
        signal.signal(number, stop)
    for name in list(os.environ):
        if name.startswith(("SLURM_", "SBATCH_", "SRUN_", "SQUEUE_", "SINFO_", "SCANCEL_", "SNAKEMAKE_")):
            del os.environ[name]
    began = time.monotonic()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="motifscan-"))).resolve()
        stack.callback(end_descendants)
        os.chdir(scratch)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        check = Check(profile, scratch / "a batch")
        check.folder.mkdir()
        samples.write_inputs(check.folder)
        if profile == "slurm":
            stack.enter_context(slurm.cluster(scratch / "slurm"))
            print(f"Started {slurm.ask('sinfo', '--version').strip()} on loopback", flush=True)
        check.first_run()
        check.run_after_repair()
        check.idle_run()
    print(f"The {profile} check passed in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1])
