"""From the lines of a file, as people save and type them, to columns of numbers and words."""

import csv
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from lib.classifiers.inputs import Column, holds_words, place

TITLE_LINES = 100  # the header is looked for among these
GROUPS = {".": ",'’ ", ",": ".'’ "}  # what may stand between thousands, for each decimal mark
IDLE_MARKS = str.maketrans("", "", " _\u200b\ufeff")
UNLABELLED = ["", "?"]
GAPS = ["-", "–", "—", ".", "na", "n/a", "#n/a", "<na>", "nan", "null"]
LINE_OPTIONS = ["encoding", "compression", "comment", "skiprows"]
CELL_OPTIONS = ["sep", "delimiter", "names", "header", "decimal", "thousands", "na_values"]
CELL_OPTIONS += ["keep_default_na", "skipinitialspace"]


def read_table(
    path: Any, label: Any, wanted: list[Any], allow: list[Any], options: dict[str, Any]
) -> tuple[pd.DataFrame, list[str]]:
    """Return the wanted columns, indexed by line and with NaN for gaps, and notes on them."""
    if unknown := options.keys() - {*LINE_OPTIONS, *CELL_OPTIONS}:
        raise ValueError(
            f"read_cases has no option {min(unknown)!r}; it has {LINE_OPTIONS + CELL_OPTIONS} and "
            "allow. For others, pass a table from pandas.read_csv to complete_cases."
        )
    lines = read_lines(path, {name: options[name] for name in LINE_OPTIONS if name in options})
    given = options.get("sep") or options.get("delimiter")
    separators = [" " if given == r"\s+" else given] if given else [",", ";", "\t", "|"]
    if len(separators[0]) != 1:
        raise ValueError(f"sep is {given!r}; give one character.")
    table, sep, skipped = split_lines(lines, wanted, separators, options.get("names"))
    notes = (
        [f"Skipped {len(skipped)} lines of notes or headings: {skipped[:9]}."] if skipped else []
    )

    codes = options.get("na_values", [])
    if isinstance(codes, Mapping) and (absent := [name for name in codes if name not in wanted]):
        raise ValueError(f"na_values names {absent[0]!r}, which is not among {wanted}; correct it.")
    measured = {}
    for name in wanted:
        own = codes.get(name, []) if isinstance(codes, Mapping) else [] if name == label else codes
        usual = GAPS if name != label and options.get("keep_default_na", True) else []
        if table[name].str.strip().eq("+").any():  # then a dash is a minus, not a gap
            usual = [gap for gap in usual if gap not in "-–—"]
        cells = without_gaps(table[name], [*UNLABELLED, *usual, *as_list(own)])
        if name == label:  # nothing in an unlabelled row, such as one of units, is looked at
            table.loc[table.index.difference(cells.index)] = ""
        elif name not in allow:
            cells = without_unit(cells)
        numeric = name != label and not holds_words(cells)
        if numeric and (name not in allow or any(reads_as_number(cells, m).all() for m in GROUPS)):
            measured[name] = cells
            continue
        words = cells if name in allow else one_spelling(cells)
        if slips := cells[cells != words].tolist():
            notes.append(f"Respelt {len(slips)} in {name!r} like the rest, such as {slips[0]!r}.")
        if name == label and (odd := [word for word in words.unique() if spelling(word) in GAPS]):
            notes.append(f"Kept {odd} as a class; if unknown, pass na_values={ {label: odd} }.")
        kind: Any = "category" if numeric else "str"
        table[name] = read_labels(words) if name == label else words.astype(kind)

    point = options.get("decimal") or {".": ",", ",": "."}.get(options.get("thousands", ""))
    if point not in (None, *GROUPS):
        raise ValueError(f"decimal is {point!r}; give '.' or ','.")
    for name, column in read_numbers(measured, sep, [point] if point else [*GROUPS]).items():
        table[name] = column
    return table, notes


def read_lines(path: Any, options: dict[str, Any]) -> list[str]:
    """Read a file as a table of one column, so that titles and ragged rows cannot upset it."""
    whole_lines: dict[str, Any] = {"sep": "\x1f", "quoting": csv.QUOTE_NONE, "names": ["line"]}
    try:
        table = pd.read_csv(
            path, dtype=object, na_filter=False, skip_blank_lines=False, **whole_lines, **options
        )
    except UnicodeError as error:
        raise ValueError(
            f"The file is not text in this encoding ({error}); save it as CSV UTF-8, or pass "
            'encoding="cp1252" for a Windows CSV or encoding="utf-16" for Unicode text.'
        ) from None
    return [f"{line}\n" for line in table["line"]]


def as_list(given: Any) -> list[Any]:
    """Return several values, or one, as a list."""
    return list(given) if pd.api.types.is_list_like(given) else [] if given is None else [given]


def without_gaps(cells: Column, codes: list[Any]) -> Column:
    """Return the cells, made plain, that hold none of the codes as text or as a number."""
    words = pd.Series(distinct := cells.unique(), distinct, dtype=object).map(plain).astype(object)
    values = pd.to_numeric(words.str.replace(",", "."), errors="coerce")
    numeric = pd.to_numeric(pd.Series(codes, dtype=object), errors="coerce").dropna()
    listed = words.str.casefold().isin([plain(code).casefold() for code in codes])
    return cells.map(words[~listed & ~values.isin(numeric)]).dropna().astype(object)


def without_unit(cells: Column) -> Column:
    """Remove a unit or a currency sign that stands beside every number."""
    if cells.head(1).astype(str).str.fullmatch(r"[\d.,+-]+").all():
        return cells
    parts = cells.astype(str).str.extract(r"^([$€£]?) ?([+-]?\d(?:[\d.,'’ ]*\d)?) ?([^\d+.-]*)$")
    alike = parts.notna().all(axis=None) and (parts[[0, 2]].nunique() == 1).all()
    return pd.Series(parts[1], dtype=object, name=cells.name) if alike else cells


def read_labels(words: Column) -> Column:
    """Return labels as whole numbers or as truth values if all are such, and otherwise as words."""
    if words.astype(str).str.fullmatch(r"[+-]?\d+(?:[.,]0*)?").all():
        return words.map(lambda word: int(word.replace(",", ".").partition(".")[0])).astype(object)
    truths = words.str.casefold()
    return truths.eq("true").astype(object) if truths.isin(["true", "false"]).all() else words


def plain(text: Any) -> str:
    """Return text without stray spaces, and with one form of each accent and of the minus."""
    return " ".join(
        unicodedata.normalize("NFC", str(text)).replace("−", "-").replace("．", ".").split()
    )


def spelling(text: Any) -> str:
    """Return what two spellings of one word have in common."""
    word = unicodedata.normalize("NFKC", plain(text)).casefold()
    return word.translate(IDLE_MARKS).rstrip(".") or word


def split_lines(
    lines: list[str], wanted: Sequence[Any], separators: Sequence[str], names: Any
) -> tuple[pd.DataFrame, str, list[int]]:
    """Return the wanted columns as text, the separator, and the lines that are no rows.

    The header is the first line that names those columns, and it shows the separator.
    The rows are indexed by their line numbers.
    """

    def cells(start: int, stop: int | None, sep: str) -> Any:
        return csv.reader(lines[start:stop], delimiter=sep, skipinitialspace=True)

    def named(trial: tuple[int, str, list[str]]) -> tuple[int, int]:
        found = len({*map(spelling, wanted)} & {*map(spelling, trial[2])})
        return found, len(trial[2]) if not found else -trial[0]

    starts = range(min(len(lines), TITLE_LINES))
    trials = [(k, sep, next(cells(k, k + 3, sep))) for k in starts for sep in separators]
    start, sep, header = max(trials, key=named, default=(0, ",", []))
    if names is not None:
        start, header = 0, [*map(str, names)]
    while header and not header[-1].strip():
        header.pop()
    places = [column_place(name, header) for name in wanted]
    if twice := [name for name, j in zip(wanted, places, strict=True) if places.count(j) > 1]:
        raise ValueError(f"{twice} name one column twice among the label and columns; remove one.")

    rows, notes, reader = {}, [], cells(start, None, sep)
    first: list[str] = next(reader) if names is None else header
    end = reader.line_num
    for row in reader:
        line, end = start + end + 1, reader.line_num
        if end + start > line and sum(cell.count(sep) for cell in row) >= len(header) - 1 > 0:
            raise ValueError(f"Line {line} opens a quotation that swallows other rows; close it.")
        if "".join(row[len(header) :]).strip():
            raise ValueError(
                f"Line {line} has {len(row)} cells and the header {len(header)}; name every "
                f"column, and put quotes round any cell that holds {sep!r}."
            )
        if not "".join(row).strip():
            continue
        if row == first or len(row) == 1 < len(header):
            notes.append(line)
        else:
            rows[line] = [row[j] if j < len(row) else "" for j in places]
    table = pd.DataFrame([*rows.values()], pd.Index([*rows], name="line"), [*wanted], dtype=object)
    return table, sep, notes


def column_place(name: Any, header: list[str]) -> int:
    """Return the position of the one column that has a name, however it is spelt."""
    places = [j for j, cell in enumerate(header) if cell == name]
    places = places or [j for j, cell in enumerate(header) if spelling(cell) == spelling(name)]
    if len(places) != 1:
        raise ValueError(
            f"There is {'more than one' if places else 'no'} column {name!r} among {header}; "
            "correct the name, or give the right sep=, or names= if the file has no header."
        )
    return places[0]


def reads_as_number(cells: Column, point: str) -> Column:
    """Say of each cell whether it is a number with this decimal mark."""
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{GROUPS[point]}]\d{{3}})+|\d+)"
    return cells.str.fullmatch(rf"[+-]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?")


def decimal_marks(cells: Column, points: Sequence[str]) -> list[str]:
    """Return the decimal marks with which every cell of a column is a number."""
    distinct = cells.drop_duplicates()
    fits = {point: reads_as_number(distinct, point) for point in points}
    if not (likeliest := max(fits.values(), key=sum)).all():
        raise ValueError(
            f"{place(distinct, ~likeliest)}, which is not a plain number; correct it, give the "
            "right decimal=, list it in na_values= if it marks a gap, or pass "
            f"allow=[{cells.name!r}] if the column holds categories."
        )
    return [point for point in points if fits[point].all()]


def read_numbers(columns: dict[Any, Column], sep: str, points: Sequence[str]) -> dict[Any, Column]:
    """Convert columns of text to numbers, and refuse one that can be read in two ways."""
    marks = {name: decimal_marks(cells, points) for name, cells in columns.items()}
    usual = {m[0] for m in marks.values() if len(m) == 1} or ({"."} if sep != ";" else set())
    converted = {}
    for name, cells in columns.items():
        possible = marks[name]
        if len(possible) > 1 and (marked := cells.str.contains("[.,]")).any():  # such as 1.250
            possible = [m for m in usual if sep == "," != m or cells.str.contains(f"[{m}]").all()]
            if len(possible) != 1:
                mark = "." if "." in cells[marked].iloc[0] else ","
                raise ValueError(
                    f"{place(cells, marked)}, which can be read in two ways; "
                    f"pass thousands={mark!r} or decimal={mark!r}."
                )
        table = str.maketrans(possible[0], ".", GROUPS[possible[0]])
        converted[name] = cells.str.translate(table).astype(float)
    return converted


def one_spelling(words: Column) -> Column:
    """Write each word as it is most often written."""
    usual: dict[str, str] = {}
    return words.map({w: usual.setdefault(spelling(w), w) for w in words.value_counts().index})
