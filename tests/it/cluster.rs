//! cluster/submit.sh, with a stand-in for Slurm's `sbatch` that runs each job at once.

use crate::support::{Sandbox, assert_contains, project};

const SBATCH: &str = r#"#!/bin/sh
set -eu
tasks=1
while [ "${1#--}" != "$1" ]; do
    case $1 in
    --array=1-*) tasks=${1#*=1-} && [ "$tasks" -lt 3 ] || exit 1 ;;
    --cpus-per-task=*) export SLURM_CPUS_PER_TASK="${1#*=}" && echo "$1" >>cpus ;;
    esac
    shift
done
for task in $(seq "$tasks"); do SLURM_ARRAY_TASK_ID=$task sh "$@" >&2; done
echo 7
"#;

#[test]
fn submit_takes_the_flags_that_each_task_sets_itself() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nattack = 'parity'");
    sandbox.write("bin/sbatch", SBATCH);
    // The three shards take two arrays.
    sandbox.write("bin/scontrol", "#!/bin/sh\necho 'MaxArraySize            = 3'");
    let submit = |flags: &str| {
        let script = project("cluster/submit.sh");
        sandbox.shell(&format!("chmod +x bin/* && PATH=$PWD/bin:$PATH '{}' x.toml 3 {flags}", script.display()))
    };

    let outcome = submit("--resume --threads 2 --games 40 --out 'my run/' --seed=5");
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert_contains(&sandbox.read("cpus"), &["=2"]);
    sandbox.run("run x.toml --games 40 --seed 5 --out whole");
    sandbox.assert_same_tables("whole", "my run");

    for flags in ["--shard 1/2", "--dry-run", "--out", "--gmes 5"] {
        assert_eq!(submit(flags).code, Some(2), "{flags}");
    }
}
