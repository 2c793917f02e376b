#!/usr/bin/env bash
# Runs irproof as a Slurm job array, waits, and merges the results. Its exit status is the report's.
#
#   examples/ci/slurm.sh SHARDS FOLDER ARGUMENTS...
#   examples/ci/slurm.sh 4 results check examples/pairs
#
# FOLDER and irproof must be reachable from every node. Set SBATCH_PARTITION and the like as for any job.
set -euo pipefail
[ $# -ge 3 ] || { echo "usage: $0 SHARDS FOLDER ARGUMENTS..." >&2; exit 2; }
shards=$1 folder=$2
shift 2
mkdir -p "$folder"
rm -f "$folder"/shard-*.json

# A task fails if its shard has anything but proofs. The report below says what.
sbatch --wait --job-name=irproof --array="1-$shards" --output="$folder/shard-%a.json" --error="$folder/shard-%a.log" \
    /dev/stdin "$(command -v irproof)" "$@" <<'TASK' >&2 || true
#!/bin/sh
exec "$@" --shard="$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --jobs="${SLURM_CPUS_PER_TASK:-1}" --format=json
TASK

irproof report "$folder"/shard-*.json --format=html >"$folder/report.html" 2>/dev/null || true
irproof report "$folder"/shard-*.json
