"""Install from a built wheel and from a git URL, each outside the checkout, and run quickstart."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
UV = Path(sys.executable).with_name("uv")


def check(requirement: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unset = ("ABSA_DATA_MIRROR", "PYTHONPATH", "VIRTUAL_ENV")
        environment = {key: value for key, value in os.environ.items() if key not in unset}
        environment["ABSA_CACHE"] = str(folder / "cache")
        pins = ["-c", CHECKOUT / "constraints.txt"]
        for command in (
            [UV, "venv", "--quiet", "--python", sys.executable, "env"],
            [UV, "pip", "install", "--quiet", "--python", "env", *pins, requirement],
            [folder / "env/bin/absa", "run", "quickstart"],
            [folder / "env/bin/absa", "predict", "results/quickstart", "--text", "Lovely food."],
        ):
            subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE)
        if "Accuracy" not in (folder / "results/quickstart/report.md").read_text(encoding="utf-8"):
            sys.exit(f"{requirement}: the report has no table")
    print(f"ok: {requirement}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as built:
        subprocess.run([UV, "build", "--quiet", "--wheel", "-o", built, CHECKOUT], check=True)
        check(str(next(Path(built).glob("*.whl"))))
    check(f"git+{CHECKOUT.as_uri()}")
