"""scripts/reproduce on several GPUs and under Slurm, against mocks of their commands."""

import shutil
import signal
import subprocess
import time

from sweeps import APPS, ROOT, SWEEP, SweepTest

SOLVES = "config: lady_in_the_lake\nseeds: 5"

MIG = """
[[ $1 == -L ]] || exec printf '%s\\n' 'GPU-a, Enabled' 'GPU-b, [N/A]' 'GPU-c, Enabled'
echo 'GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-a)
  MIG 3g.20gb     Device  0: (UUID: MIG-1)
  MIG 3g.20gb     Device  1: (UUID: MIG-2)
GPU 1: NVIDIA RTX A4000 (UUID: GPU-b)
GPU 2: NVIDIA A100-SXM4-40GB (UUID: GPU-c)'
"""


class Gpus(SweepTest):
    def gpus_used(self):
        self.program("emp_check", f'exec "{APPS}/emp_check" "$@"')
        self.program(
            "saldg_train",
            'mkdir "on$CUDA_VISIBLE_DEVICES" || exit; echo "$CUDA_VISIBLE_DEVICES" >>used\n'
            f'"{APPS}/saldg_train" "${{@/--device=*/--device=cpu}}"\n'
            'rmdir "on$CUDA_VISIBLE_DEVICES"',
        )
        self.reproduce("--apps=bin", "--device=cuda", sweep=SOLVES)
        return set((self.out / "used").read_text().split())

    def test_each_visible_gpu_has_one_job_at_a_time(self):
        self.env["CUDA_VISIBLE_DEVICES"] = "3,5,-1,7"
        self.assertEqual(self.gpus_used(), {"3", "5"})

    def test_mig_instances_stand_for_their_cards(self):
        self.env.pop("CUDA_VISIBLE_DEVICES", None)
        self.program("nvidia-smi", MIG)
        self.assertEqual(self.gpus_used(), {"MIG-1", "MIG-2", "GPU-b"})


class Slurm(SweepTest):
    def submit(self, *options, config="MaxArraySize            = 1001", sweep=SOLVES):
        """The arguments of each call of sbatch."""
        log = self.folder / "submitted"
        log.write_text("")
        self.program(
            "sbatch", 'IFS=$\'\\t\'; echo "$*" >>submitted; echo "$(wc -l <submitted);main"'
        )
        self.program("scontrol", f'[[ $1 == show ]] && echo "{config}" || echo "$*" >>controlled')
        self.reproduce("--slurm", *options, sweep=sweep)
        return [line.split("\t") for line in log.read_text().splitlines()]

    def begin(self, job, index=0, **variables):
        """Starts the job's script as a node would."""
        script = next(i for i, argument in enumerate(job) if argument.endswith(".sh"))
        if any(argument.startswith("--array") for argument in job):
            variables |= {"SLURM_ARRAY_JOB_ID": "1", "SLURM_ARRAY_TASK_ID": str(index)}
        return subprocess.Popen(
            ["bash", *job[script:]],
            env=self.env | {"SLURM_JOB_ID": "1"} | variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def carry_out(self, job, index=0, status=0):
        process = self.begin(job, index)
        messages = process.communicate()[1]
        self.assertEqual(process.returncode, status, messages)
        return messages

    def test_an_array_within_the_limit_makes_every_run_and_then_the_tables(self):
        array, tables = self.submit("--sbatch=--partition=long", config="MaxArraySize = 2")
        self.assertLessEqual({"--array=0-1", "--partition=long", "--mem=4G"}, set(array))
        self.assertLessEqual({"--dependency=afterany:1", "--partition=long"}, set(tables))
        for index in (0, 1):
            self.carry_out(array, index)
        self.carry_out(tables)
        self.assertEqual({row["seeds"] for row in self.table("sweep.csv")}, {"5"})

    def test_every_kind_of_array_limit_is_kept(self):
        self.assertIn("--array=0-4%2", self.submit("--jobs=2")[0])
        self.assertIn("--array=0-1", self.submit("--array-size=2")[0])
        config = "MaxArraySize = 9\nSchedulerParameters = bf_continue,max_array_tasks=3"
        self.assertIn("--array=0-2", self.submit(config=config)[0])
        many = "config: lady_in_the_lake\nseeds: 600\nvary: {game.speed: [0.25, 0.26]}"
        self.assertIn("--array=0-1000", self.submit(config="", sweep=many)[0])

    def test_a_cluster_without_arrays_gets_plain_jobs(self):
        *jobs, tables = self.submit("--jobs=2", config="MaxArraySize = 0")
        self.assertIn("--dependency=afterany:1:2", tables)
        for job in jobs:
            self.assertNotIn("--array", " ".join(job))
            self.carry_out(job)
        self.assertEqual(len(self.finished()), 5)

    def test_a_gpu_and_memory_are_asked_for_once(self):
        def resources(*options):
            jobs = self.submit(*options)
            return [[o for o in job if o.startswith(("--mem", "--gres", "--gpus"))] for job in jobs]

        with_gpu = [["--mem=16G", "--gres=gpu:1"], ["--mem=2G"]]
        self.assertEqual(resources("--device=cuda"), with_gpu)
        self.assertEqual(resources("--build=cuda"), with_gpu)
        self.assertEqual(resources("--build=cpu", "--device=auto")[0], ["--mem=4G"])
        own = ["--mem-per-cpu=1G", "--gpus=a100:1"]
        self.assertEqual(resources("--device=cuda", *(f"--sbatch={o}" for o in own))[0], own)
        self.env |= {"SBATCH_GRES": "gpu:1g.5gb:1", "SBATCH_MEM_PER_NODE": "9G"}
        self.assertEqual(resources("--device=cuda")[0], [])

    def test_a_job_saves_and_requeues_itself_only_at_the_time_limit(self):
        sweep = SWEEP.replace("steps: 10", "steps: 600").replace("seeds: 2", "seeds: 1")
        array, _ = self.submit(sweep=sweep + "  checkpoint_seconds: 0.1")
        self.assertLessEqual({"--requeue", "--signal=B:USR1@90"}, set(array))

        def interrupt(number, **variables):
            def saved():
                return [path.stat().st_mtime_ns for path in self.out.rglob("checkpoint.pt")]

            before, process = saved(), self.begin(array, **variables)
            while saved() == before and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            return process.communicate()[1]

        interrupt(signal.SIGTERM)  # As from scancel.
        self.assertIn("longer --time", interrupt(signal.SIGUSR1, SLURM_RESTART_COUNT="20"))
        self.assertFalse((self.folder / "controlled").exists())
        interrupt(signal.SIGUSR1)
        self.assertEqual((self.folder / "controlled").read_text(), "requeue 1_0\n")
        self.carry_out(array)
        self.assertIn("resuming", next(self.out.rglob("seed0.log")).read_text())

    def test_a_job_refuses_apps_that_were_rebuilt_while_it_waited(self):
        self.program("emp_check", f'exec "{APPS}/emp_check" "$@"')
        array, _ = self.submit("--apps=bin")
        self.program("emp_check", f'"{APPS}/emp_check" "$@" | sed "1s/$/0/"')
        self.assertIn("rebuilt", self.carry_out(array, status=2))

    def test_a_login_node_builds_for_the_device_that_is_asked_for(self):
        scripts = self.folder / "scripts"
        (scripts / "lib").mkdir(parents=True)
        shutil.copy(ROOT / "scripts/reproduce", scripts)
        shutil.copy(ROOT / "scripts/lib/toolchain.sh", scripts / "lib")
        (scripts / "lib/build.sh").write_text('echo "$(toolchain_for "$@") $EMP_BUILD_JOBS"; exit')
        self.program("nvidia-smi", "exit 9")

        def build(*options, **variables):
            env = {"PATH": self.env["PATH"]} | variables
            command = [scripts / "reproduce", "--slurm", *options]
            result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
            return (result.stdout + result.stderr).strip()

        self.assertEqual(build(), "cpu 4")
        self.assertEqual(build("--device", "cuda"), "cuda 4")
        self.assertEqual(build("--device=cpu"), "cpu 4")
        self.assertEqual(build("--device=cuda", EMP_BUILD="kit"), "kit 4")
        self.assertIn("needs the CUDA build", build("--device=cuda", EMP_BUILD="cpu"))
