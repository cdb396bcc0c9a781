"""The one way that costly work runs: in batches, each stored as soon as it ends."""

from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import closing, nullcontext
from functools import partial
from typing import Any

from sumlens._support.progress import progress
from sumlens.errors import require
from sumlens.execution.threads import as_finished
from sumlens.options import Running


def map_batches[T: str | tuple[str, ...], R](
    function: Callable[[list[T]], Sequence[R]],
    items: Sequence[T],
    *,
    key: str | None,
    returns: Any,
    title: str | None,
    options: Running,
    batch_size: int,
    concurrency: int | None = None,
    keep: Callable[[R], bool] = lambda result: True,
    together: Callable[[T], Hashable] | None = None,
) -> list[R]:
    """One result an item, in order. Each distinct item is computed once, the longest first.

    `function` must pickle, and gives one result of the type `returns` for each item of a batch.
    `key` names all that decides a result besides the item; None leaves the cache out.
    Without a `title`, there is no progress bar.
    A result that `keep` rejects is returned but not stored, and a stored one is computed again.
    `concurrency` is for waiting on a server: so many batches run at once, in threads that Ctrl-C
    abandons. A cluster runs one a worker. Items for which `together` gives equal values share a
    batch, even beyond its size.
    """
    from sumlens.execution import cache, codec

    key = None if options.no_cache else key
    decode = codec.decoder(returns).decode
    digests = [codec.digest(item) for item in items]
    distinct = dict(zip(digests, items, strict=True))
    stored = {} if key is None else codec.decode_intact(cache.fetch(key, distinct), returns)
    results: dict[bytes, R] = {digest: result for digest, result in stored.items() if keep(result)}

    # Neighbours in length batch well, and a batch that exhausts memory fails first, not last.
    missing = sorted(distinct.keys() - results, key=lambda at: (-_length(distinct[at]), at))
    groups = _group(missing, lambda at: together(distinct[at]) if together else at, batch_size)
    if groups:
        batches = [[distinct[digest] for digest in group] for group in groups]
        finished = _run(partial(_encoded, function), batches, options, concurrency)
        bar = progress(title, len(missing)) if title else nullcontext(lambda steps: None)
        with bar as advance, closing(finished):
            for position, encoded in finished:
                fresh = dict(zip(groups[position], encoded, strict=True))
                results |= {digest: decode(result) for digest, result in fresh.items()}
                if key is not None:
                    cache.store(key, {at: fresh[at] for at in fresh if keep(results[at])})
                advance(len(fresh))
    return [results[digest] for digest in digests]


def cached_results[T: str | tuple[str, ...]](
    items: Sequence[T], key: str, returns: Any, options: Running
) -> list[Any]:
    """What `map_batches` would find in the cache for each item, or None."""
    from sumlens.execution import cache, codec

    digests = [codec.digest(item) for item in items]
    stored = {} if options.no_cache else codec.decode_intact(cache.fetch(key, digests), returns)
    return list(map(stored.get, digests))


def _group(
    digests: list[bytes], family_of: Callable[[bytes], Hashable], size: int
) -> list[list[bytes]]:
    """Batches of about `size`, in order, that never divide a family."""
    families: dict[Hashable, list[bytes]] = {}
    for digest in digests:
        families.setdefault(family_of(digest), []).append(digest)
    groups: list[list[bytes]] = []
    for family in families.values():
        if not groups or len(groups[-1]) >= size:
            groups.append([])
        groups[-1] += family
    return groups


def _length(item: str | tuple[str, ...]) -> int:
    return len(item) if isinstance(item, str) else sum(map(len, item))


def _encoded[T: str | tuple[str, ...]](
    function: Callable[[list[T]], Sequence[object]], batch: list[T]
) -> list[bytes]:
    # Fresh results take the stored form too, so that they cannot differ from cached ones.
    from sumlens.execution.codec import encode

    return [encode(result) for result in function(batch)]


def _run[T: str | tuple[str, ...]](
    task: Callable[[list[T]], list[bytes]],
    batches: list[list[T]],
    options: Running,
    concurrency: int | None,
) -> Generator[tuple[int, list[bytes]]]:
    if options.scheduler is None:
        return as_finished(task, batches, concurrency or 1, daemon=bool(concurrency))
    require("distributed", "cluster", "--scheduler")
    from sumlens.execution.cluster import as_finished_on

    return as_finished_on(options.scheduler, task, batches)
