import os

import pytest

from computer_use import ComputerUseError
from computer_use.adapters import NativeAdapter


def test_the_installed_extension_has_no_simulation():
    with pytest.raises(ComputerUseError, match="no backend"):
        NativeAdapter("macos-sim", os.environ)
