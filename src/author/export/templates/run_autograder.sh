#!/usr/bin/env bash
# Grades one submission, and leaves a valid results.json whatever happens.
cd "$(dirname "$0")" || exit 1
mkdir -p results
cat > results/results.json <<'JSON'
{"score": 0, "output_format": "text",
 "output": "This is NOT your grade: the autograder did not finish. Submit again, and tell your instructor if this repeats."}
JSON

# Programs run as another user, so this holds even on a kernel that offers no sandbox.
chmod 700 source results
source/gradeline check source/spec submission --format gradescope --output results/new.json{% if libraries %} --python /opt/gradeline-python{% endif %}
status=$?
if [ "$status" -le 3 ] && [ "$status" -ne 2 ] && [ -s results/new.json ]; then
  mv results/new.json results/results.json
fi
chmod 755 results
