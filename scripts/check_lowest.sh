#!/usr/bin/env bash
# Run the tests that lean most on the libraries, with the lowest version of each that pyproject.toml allows. They open
# the stored models, so those are tested under both ends of scikit-learn's range. PyTorch, whose old builds take
# several GB, and the libraries' own dependencies are borrowed from the given Python.
set -euo pipefail
python=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
libraries() { "$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

sed -nE 's/^    "([a-z0-9-]+)>=([0-9.]+)[^;"]*(;[^"]*)?".*/\1==\2\3/p' pyproject.toml | grep -v '^torch=' > "$work/lowest.txt"
"$python" -m venv --without-pip "$work/env"
lowest=$work/env/bin/python
"$python" -m pip --python "$lowest" install --quiet --no-deps --no-compile --requirement "$work/lowest.txt"
printf '%s\n' "$PWD/src" "$(libraries "$python")" > "$(libraries "$lowest")/borrowed.pth"
tests=(
    tests/storage/test_saving.py tests/pipeline/test_tuning.py
    tests/files/test_{formats,layout,encodings,refusals,names}.py
    tests/cli/test_predict.py tests/cli/test_evaluate.py
    tests/cli/test_command_line.py::test_xgboosts_own_classifier_runs_and_is_saved
    tests/test_manual.py::test_the_python_examples tests/test_manual.py::test_the_example_experiment
)
PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$lowest" -m pytest --quiet -p no:cacheprovider "${@:-${tests[@]}}"
echo "skewlab works with $(paste -sd ' ' "$work/lowest.txt")"
