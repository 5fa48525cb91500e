"""Makes a virtual environment with the command in it, as pip would, so that its stubs are tested too."""

import sys
import venv
from pathlib import Path

if __name__ == "__main__":
    folder = Path(sys.argv[1]).absolute()
    venv.create(folder, system_site_packages=True)
    sys.path.append(str(next(Path(sys.base_prefix, "Lib/ensurepip/_bundled").glob("pip-*.whl"))))
    from pip._vendor.distlib.scripts import ScriptMaker

    maker = ScriptMaker(None, str(folder / "Scripts"))
    maker.executable, maker.variants = str(folder / "Scripts/python.exe"), {""}
    maker.make("computer-use = computer_use.entry:main")
