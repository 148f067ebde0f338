from concurrent.futures import ThreadPoolExecutor

import pytest

from symtake import InputError, allow, limits


def test_allow_is_local():
    with allow(terms=5), ThreadPoolExecutor() as pool:
        assert limits.limit("terms") == 5
        assert pool.submit(limits.limit, "terms").result() == 2_000_000
    assert limits.limit("terms") == 2_000_000


@pytest.mark.parametrize("bad", [{"size": 1}, {"terms": 0}, {"terms": "9"}, {"terms": True}])
def test_bad_limits(bad):
    with pytest.raises(InputError), allow(**bad):
        pass


def test_long_jobs_report_progress(monkeypatch):
    clock, seen = iter(range(100)), []
    monkeypatch.setattr(limits, "monotonic", lambda: next(clock))
    with limits.watching(lambda *report: seen.append(report)):
        assert list(limits.track("ab", "job", 2)) == ["a", "b"]
    assert seen == [("job", 0, 2), ("job", 1, 2), ("job", None, 2)]
