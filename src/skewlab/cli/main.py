"""The `skewlab` command. Nothing heavy is imported until a command needs it, so that `--help` is quick."""

import argparse
import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from skewlab import __version__
from skewlab.cli.printable import printable
from skewlab.data.errors import Refusal, did_you_mean

EXAMPLES = {
    "audit": "  skewlab audit churn.csv --target Churn",
    "fit": """\
  skewlab fit churn.csv --target Churn -o outputs/churn
  skewlab fit churn.csv --target Churn --by Region decision.rule=top decision.share=0.05""",
    "run": """\
  skewlab run                                  the main job, on data that needs no download
  skewlab run dataset=shoppers model=struct_class_net
  skewlab run -m dataset=pima,yeast5 resampler=none,smote,ogpg model=knn,xgboost
  skewlab run experiment=compare dataset=file dataset.path=churn.csv dataset.target=Churn
  skewlab run dataset=file dataset.path=churn.csv dataset.target=Churn model=xgboost save=true out=outputs/churn""",
    "predict": """\
  skewlab predict outputs/churn/model new.csv -o scored.csv
  skewlab predict outputs/churn/model new.csv -o scored.csv --top 5% --reasons 3""",
    "evaluate": "  skewlab evaluate outputs/churn/model march.csv --by Region -o outputs/march",
    "resample": "  skewlab resample churn.csv --target Churn --method ogpg -o balanced.csv",
    "report": "  skewlab report outputs/churn\n  skewlab report outputs/monday outputs/tuesday -o outputs/both",
    "list": "  skewlab list\n  skewlab list model=xgboost                   one option's parameters",
    "clear-cache": "  skewlab clear-cache",
}


class Parser(argparse.ArgumentParser):
    """A parser whose errors, which repeat the user's words, are safe to print."""

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def build_parser() -> tuple[Parser, dict[str, Parser]]:
    """The parser, and that of each command."""
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = Parser(
        "skewlab",
        description="Find out which resampler and model work on a table with a rare class.",
        epilog="examples:\n" + "\n".join(EXAMPLES.values()),
        **style,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, epilog=f"examples:\n{EXAMPLES[name]}", **style
        )

    audit = command("audit", "show a file's types, its leaks and the split that a run would use, without training")
    audit.add_argument("file", help="the table")
    audit.add_argument("--target", help="its column of labels; the same as dataset.target")
    audit.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as dataset.keep=Refund")

    fit = command("fit", "audit your file, cross-validate the blend, save the model and write the page")
    fit.add_argument("file", help="the table")
    fit.add_argument("--target", help="its column of labels; the same as dataset.target")
    fit.add_argument("-o", "--output", metavar="FOLDER", help="where the results and the model go; the same as out")
    run = command("run", "cross-validate one method or a sweep, and write the tables")
    for runner in (fit, run):
        runner.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="settings; see `skewlab list`")
        runner.add_argument("-m", "--multirun", action="store_true", help="sweep over comma-separated values")
        runner.add_argument("--config", type=Path, metavar="FILE", help="start from the config.yaml of an earlier run")
        runner.add_argument("--config-dir", "-cd", type=Path, metavar="FOLDER", help="find more YAML options here")
        runner.add_argument("--cfg", nargs="?", const="job", choices=["job"], help="print the resolved config and stop")

    predict = command("predict", "score a file with a saved model")
    predict.add_argument("model", type=Path, help="the folder that save=true wrote")
    predict.add_argument("file", type=Path, help="the rows to score")
    predict.add_argument("-o", "--output", type=Path, help="the CSV file to write (default: standard output)")
    rule = predict.add_mutually_exclusive_group()
    rule.add_argument("--threshold", type=float, help="flag the rows whose probability is at least this")
    rule.add_argument("--top", help="flag the likeliest rows: a number (100) or a share (5%%)")
    predict.add_argument("--reasons", type=int, metavar="N", help="add the N columns that raise each row's risk most")

    evaluate = command("evaluate", "check a saved model on a file with labels, beside what cross-validation promised")
    evaluate.add_argument("model", type=Path, help="the folder that fit or save=true wrote")
    evaluate.add_argument("file", type=Path, help="the rows to score, with their labels")
    evaluate.add_argument("--target", help="its column of labels (default: the same as in training)")
    evaluate.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="where the results and the page go")
    for scorer in (fit, evaluate):
        scorer.add_argument("--by", action="append", default=[], metavar="A,B", help="score these columns' groups")

    resample = command("resample", "write a balanced copy of a file")
    resample.add_argument("file", help="the table")
    resample.add_argument("--target", help="its column of labels; the same as dataset.target")
    resample.add_argument("--method", default="smote", help="a resampler that changes the rows (default: smote)")
    resample.add_argument("-o", "--output", type=Path, required=True, help="the CSV file to write")
    resample.add_argument("--seed", type=int, default=0)
    for reader in (predict, evaluate, resample):
        reader.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as dataset.sheet=March")

    report = command("report", "rebuild the tables and the page, or merge several folders")
    report.add_argument("folders", nargs="+", type=Path)
    report.add_argument("-o", "--output", type=Path, help="where merged results go (default: a new folder)")
    report.add_argument("--metric", help="the score that picks a winner")
    report.add_argument("--reference", help="the resampler or model that the tests set against each rival")
    several: dict[str, Any] = {"type": lambda text: text.split(","), "action": "extend", "default": []}
    report.add_argument("--scores", **several, help="functions of your own to score with, such as my_file.f2")
    report.add_argument("--methods", **several, help="keep only these resamplers, models or model+resampler pairs")
    report.add_argument("--datasets", **several, help="keep only these data sets")
    report.add_argument("--where", action="append", default=[], metavar="KEY=VALUES", help="keep only these settings")
    report.add_argument("--name", action="append", default=[], metavar="OPTION=NAME", help="a display name")
    report.add_argument("--config-dir", "-cd", type=Path, metavar="FOLDER", help="find your scores' modules here")

    command("list", "list every option").add_argument("what", nargs="?", help="a group, or group=option")
    command("clear-cache", "remove the stored folds; results and downloads stay")
    return parser, commands.choices


def main(argv: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and exit with 0, with 1 if a run or a model's check failed, or with 2 if the input was refused."""
    gc.set_threshold(100_000)  # the libraries make millions of lasting objects, which collection would visit in vain
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if argv is None else argv)
    parser, commands = build_parser()
    if not words or words[0].startswith("-"):
        parser.parse_args(words or ["--help"])
    try:
        if words[0] not in commands:
            hint = f"Type: skewlab run {words[0]} ..." if "=" in words[0] else did_you_mean(words[0], commands)
            raise Refusal(f'There is no command "{words[0]}". {hint}')
        arguments = commands[words[0]].parse_intermixed_args(words[1:])
        arguments.words = words
        sys.exit(importlib.import_module(f"skewlab.cli.{words[0].replace('-', '_')}_command").execute(arguments))
    except Refusal as refusal:
        _stop(str(refusal), 2)
    except ModuleNotFoundError as error:  # as in an environment that was made only for scoring
        _stop(f"{words[0]} needs {error.name}, which is not installed. Install skewlab with its dependencies.", 2)
    except BrokenPipeError:
        sys.stderr.close()  # whoever read the output has had enough, and Python must not complain at exit
        sys.exit(1)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        _stop(f"{error.strerror or error}{where}. Mend that and run it again.", 2)
    except KeyboardInterrupt:
        resuming = " Finished folds are kept, and the same command resumes." if words[0] in ("fit", "run") else ""
        _stop(f"Interrupted.{resuming}", 130)


def _stop(message: str, status: int) -> NoReturn:
    print(printable(f"skewlab: {message}"), file=sys.stderr)
    sys.exit(status)
