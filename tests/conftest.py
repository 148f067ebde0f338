import pytest

from symtake.cli import main


@pytest.fixture
def run(capsys):
    """Run a command line that must end with the given status, and return what it printed."""

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        out, err = capsys.readouterr()
        if status == 2:
            assert err.count("\n") == 1
            return out + err
        assert not err
        return out

    return run
