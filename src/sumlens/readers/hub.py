"""Data sets on the Hugging Face hub, read from their data files. No data set's script is run."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from sumlens._support.wording import quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError, SumlensError
from sumlens.options import Reading, as_list
from sumlens.readers import limits
from sumlens.readers.columns.assemble import Assemble
from sumlens.readers.files import limited, open_file, suffix_of
from sumlens.readers.tables.formats import TABLES, read_table
from sumlens.readers.tables.table import Table

DATA_SETS = {
    "cnndm": "hf://datasets/abisee/cnn_dailymail/3.0.0",
    "xsum": "hf://datasets/EdinburghNLP/xsum",
}
CONVERTED = "refs/convert/parquet"
"""The branch where the hub keeps a Parquet copy of a data set that is built by a script."""

Config = dict[str, Any]
"""One of the `configs` of a data set's card."""

_ADDRESS = re.compile(
    rf"hf://(?:datasets/)?([^/@]+/[^/@]+)(?:@({CONVERTED}|refs/pr/\d+|[^/]+))?(?:/(.*))?"
)
_SHARD = re.compile(r"[-_.]\d+-of-\d+(-[0-9a-f]+)?|(?<=/)\d+(?=\.\w+(\.gz)?$)")
_ALIASES = [("validation", "valid", "val", "dev"), ("train", "training"), ("test", "testing")]


def is_data_set(data: object) -> bool:
    return isinstance(data, str) and (data in DATA_SETS or data.startswith("hf://"))


def read_data_set(name: str, reading: Reading, columns: list[str], assemble: Assemble) -> Corpus:
    from huggingface_hub import HfApi

    address = _ADDRESS.fullmatch(DATA_SETS.get(name, name))
    if not address:
        raise InputError(f"{name} is incomplete. Write hf://OWNER/NAME[@REVISION][/FOLDER].")
    repo, revision, folder = address[1], address[2], (address[3] or "").strip("/")
    with _reporting(name):
        commit, files, configs = _listed(repo, revision)
        chosen = _declared(name, files, configs, folder, reading.split)
        chosen = chosen or choose_files(name, files, folder, reading.split)
        paths = [
            HfApi().hf_hub_download(repo, file, repo_type="dataset", revision=commit)
            for file in chosen
        ]

    shards = (read_table(open_file(path, reading.encoding), reading, columns) for path in paths)
    tables = limited(filter(None, shards), limits.MAX_FILE_BYTES, "characters", name, _characters)
    corpus = assemble(_stack(name, list(tables)), reading, columns)
    note = f"Read {quoted(chosen, 2)} of the hub data set {repo} at revision {commit[:12]}."
    if Path(name).exists():
        note += f" For the local {name}, write ./{name}."
    return replace(corpus, like=name if name in DATA_SETS else None, notes=(note, *corpus.notes))


def _characters(table: Table) -> int:
    return sum(len(str(cell)) for cells in table.columns.values() for cell in cells)


def _listed(repo: str, revision: str | None) -> tuple[str, list[str], list[Config]]:
    """The commit, its files and its card's configurations.

    Offline, they are as last listed, so that no missing shard goes unseen.
    """
    import httpx2
    from huggingface_hub import HfApi, constants, errors

    saved = Path(constants.HF_ASSETS_CACHE, "sumlens", quote(f"{repo}@{revision or ''}", safe=""))
    try:
        info = HfApi().dataset_info(repo, revision=revision, timeout=30)
    except httpx2.TransportError, errors.OfflineModeIsEnabled:
        with suppress(OSError, ValueError):
            commit, files, *configs = json.loads(saved.read_bytes())
            return commit, files, configs
        raise
    commit, files = str(info.sha), [file.rfilename for file in info.siblings or []]
    configs = (info.card_data and info.card_data.get("configs")) or []
    configs = [config for config in configs if isinstance(config, dict)]  # Old cards list names.
    if revision is None and f"{repo.partition('/')[2]}.py" in files:
        commit, files, configs = _listed(repo, CONVERTED)
    with suppress(OSError):  # The cache may be read-only.
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps([commit, files, *configs]))
    return commit, files, configs


def _declared(
    name: str, files: list[str], configs: list[Config], folder: str, split: str | None
) -> list[str]:
    """The files of one split as the card declares them; none if it does not.

    In the address, a configuration's name stands where a folder would.
    """
    from fsspec.utils import glob_translate

    by_name = {str(config.get("config_name")): config for config in configs}
    if configs and not folder:
        defaults = [key for key in by_name if key == "default" or by_name[key].get("default")]
        if len(by_name) > 1 and not defaults:
            raise InputError(
                f"{name} has the configurations {quoted(by_name)}. Add one to the address, as in "
                f"{name.rstrip('/')}/{next(iter(by_name))}"
            )
        folder = [*defaults, *by_name][0]
    if folder not in by_name:
        return []
    config = by_name[folder]
    within, entries = config.get("data_dir", ""), as_list(config.get("data_files"))
    if not entries:
        return choose_files(name, files, within, split)
    if not isinstance(entries[0], dict):  # Files without a split are for training.
        entries = [{"split": "train", "path": entries}]
    splits = {entry["split"]: as_list(entry["path"]) for entry in entries}
    split = split or "test"
    known = next((word for word in (split, *_aliases(split)) if word in splits), None)
    if known is None:
        raise InputError(
            f"{name} has no {split!r} split, but {quoted(splits)}. Choose with --split NAME."
        )
    patterns = (glob_translate(PurePosixPath(within, path).as_posix()) for path in splits[known])
    found = (file for pattern in patterns for file in _tables(files) if re.match(pattern, file))
    return list(dict.fromkeys(found))


def _tables(files: list[str]) -> list[str]:
    return sorted(file for file in files if suffix_of(file) in TABLES)


def _aliases(split: str) -> tuple[str, ...]:
    return next((words for words in _ALIASES if split in words), (split,))


def choose_files(name: str, files: list[str], folder: str, split: str | None) -> list[str]:
    """The shards of one split of one configuration, by the hub's naming conventions."""
    data = [file for file in _tables(files) if PurePosixPath(file).is_relative_to(folder)]
    if folder in data:
        if split:
            raise InputError(f"{name} is one file, so it has no splits. Drop --split.")
        return [folder]
    split = split or "test"
    words = "|".join(map(re.escape, _aliases(split)))
    # A shard's name is its split's, so `ca_test-00000-of-00001` is not of `test`.
    chosen = [file for file in data if re.search(rf"(^|/)({words})(-\d+-of-|/\d+\.)", file)]
    chosen = chosen or [
        file for file in data if re.search(rf"(?i)(?<![a-z])({words})(?![a-z])", file)
    ]
    chosen = [file for file in chosen if file.endswith(".parquet")] or chosen
    if not chosen:
        raise InputError(
            f"{name} has no {split!r} split among its data files ({quoted(data, 6) or 'none'}). "
            "Choose with --split NAME, or add a file's path to the address."
        )
    if any("partial-" in file for file in chosen):
        raise InputError(f"The hub's copy of {name} is partial. Download it, and give the files.")
    groups = {_SHARD.sub("", file): file for file in reversed(chosen)}
    if len(groups) > 1:
        raise InputError(
            f"{name} has several {split!r} sets: {quoted(sorted(groups.values()))}. Add the "
            "folder or file that you mean to the address."
        )
    return chosen


def _stack(name: str, shards: list[Table]) -> Table:
    headings = dict.fromkeys(heading for shard in shards for heading in shard.columns)
    columns = (
        (key, [cell for shard in shards for cell in shard.columns.get(key, [None] * len(shard))])
        for key in headings
    )
    return replace(Table.of_columns(name, columns), typed=all(shard.typed for shard in shards))


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError:
        raise InputError(
            f"The hub has no {name} that you may read. Check the name; for a private or gated "
            "data set, run `hf auth login`."
        ) from None
    except (httpx2.HTTPError, OSError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise SumlensError(
            f"Could not get {name} from the hub ({cause}). Try again, or give a local file."
        ) from None
