"""Write the claims and tables of some papers from their experiments' results. `make reproduce` calls this."""

import argparse
import importlib
import re
from pathlib import Path

from papers.study import Study

from skewlab.files.writing import write_files

MANUAL = Path(__file__).resolve().parents[1] / "docs/papers.md"
QUICK = "This is the quick form: a few barely trained runs, whose figures and verdicts mean nothing.\n\n"


def filled(page: str, tables: dict[str, str]) -> str:
    """The page with each table between its `<!-- name -->` and the next `<!-- end -->`."""
    for name, table in tables.items():
        page, count = re.subn(
            f"(?s)<!-- {name} -->.*?<!-- end -->", f"<!-- {name} -->\n\n{table}\n\n<!-- end -->", page
        )
        if count != 1:
            raise SystemExit(f"{MANUAL} must have one place marked <!-- {name} -->, and has {count}.")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a folder of results for each experiment")
    parser.add_argument("papers", nargs="+", help="the names of their experiments")
    parser.add_argument("--manual", choices=["compare", "update"], help=f"what to do with docs/{MANUAL.name}")
    parser.add_argument("--quick", action="store_true", help="the results are those of the quick form")
    arguments = parser.parse_args()
    for paper in arguments.papers:
        module = importlib.import_module(f"papers.{paper}")
        tables = module.tables(Study(arguments.folder / paper))
        tables["choices"] = module.choices(Study(arguments.folder / f"{paper}_choices"))
        warning, path = QUICK if arguments.quick else "", arguments.folder / f"{paper}.md"
        write_files(arguments.folder, {path.name: warning + "\n\n".join(tables.values()) + "\n"}, "tables")
        print(f"\n{warning}{tables['claims']}\n\nThe paper's tables are in {path}.")
        page = MANUAL.read_text(encoding="utf-8")
        new = filled(page, {f"{paper} {name}": table for name, table in tables.items()})
        if arguments.manual == "update":
            MANUAL.write_text(new, encoding="utf-8")
        elif arguments.manual:
            print(f"They {'equal' if new == page else 'differ from'} those of docs/{MANUAL.name}.")


if __name__ == "__main__":
    main()
