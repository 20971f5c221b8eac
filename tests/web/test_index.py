from passbar.store.database import Store
from passbar.store.runs import find_run
from passbar.web.features.runs import index


def test_matches_are_found_in_every_block_and_never_across_rows(cli, monkeypatch):
    monkeypatch.setattr(index, "BLOCK_CELLS", 7)
    tests = [{"vars": {"t": f"start {n}\nend"}, "metadata": {"tags": [f"t{n % 11}"], "id": n}} for n in range(60)]
    cli.eval(providers=["echo", {"id": "echo", "label": "twin"}], tests=tests)
    with Store.open() as store:
        find = index.index_of(store, find_run(store, "latest")).find
        assert find(index.Filter(text="9 END")).rows == [9, 19, 29, 39, 49, 59]
        assert find(index.Filter(text="end start")).rows == []
        assert find(index.Filter(tag="tags=t1")).rows == [1, 12, 23, 34, 45, 56]
        assert list(find(index.Filter()).tags) == ["tags"]
