#!/usr/bin/env bash
# Install skewlab from a built wheel and from a git URL, each in a new environment outside the checkout, and run the
# main job there. The environments borrow the libraries of the given Python, but not its skewlab. Then score with a
# saved model by the steps of docs/outputs.md, in an environment that borrows nothing.
set -euo pipefail
python=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
libraries() { "$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }

"$python" -m pip wheel --quiet --no-deps --wheel-dir "$work/dist" .
cd "$work"
export SKEWLAB_CACHE=$work/cache
unset SKEWLAB_DATA PYTHONPATH
for source in "$work"/dist/*.whl "git+file://$checkout"; do
    rm -rf env out
    "$python" -m venv --without-pip env
    "$python" -m pip --python env/bin/python install --quiet --no-deps "$source"
    libraries "$python" > "$(libraries env/bin/python)/borrowed.pth"
    env/bin/python -c 'import skewlab, sys; assert skewlab.__file__.startswith(sys.prefix), skewlab.__file__'
    env/bin/skewlab run out=out fresh=true > log 2>&1 || { cat log; exit 1; }
    test "$(grep -c ',ok,' out/results.csv)" = 5
    test -s out/report.html
    echo "skewlab run works from ${source##*/}"
done

"$python" -c 'from sklearn.datasets import load_breast_cancer as load; load(as_frame=True).frame.to_csv("new.csv", index=False)'
env/bin/skewlab fit new.csv --target target split=holdout page=false -o . > log 2>&1 || { cat log; exit 1; }
env/bin/skewlab predict model new.csv -o expected.csv > /dev/null
PATH=$(dirname "$python"):$PATH PIP_QUIET=1 PIP_COMPILE=0 bash -e <(sed -n '/^    python -m venv scoring/,/^$/p' "$checkout/docs/outputs.md")
scoring/bin/python -c 'import importlib.util; assert not importlib.util.find_spec("torch")'
cmp expected.csv scored.csv
echo "a saved model scores without PyTorch"
