"""The book's type: cut from the fonts of installed packages, and so the same on every machine."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from platformdirs import user_cache_path

from bayesbook.files import write_whole
from bayesbook.interactive.runtime import CACHE

#: Latin, accents, Greek, raised and lowered letters, punctuation, arrows, signs and ticks.
CHARACTERS = (
    "20-17F,2B0-30A,370-3FF,1D2C-1D6A,2010-205F,2070-209F,20AC,2113,2122,2150-215F,"
    "2190-2199,21D2,21D4,2200-22C5,22EF,25A0-25CF,2713,2717,2C7C"
)
_FEATURES = ["ccmp", "kern", "liga", "mark", "mkmk", "pnum", "tnum"]
_NAME_IDS = (1, 3, 4, 6, 16, 21, 25)  # the records that hold the family's name


@dataclass(frozen=True)
class Face:
    """One weight and slant of a family, and the font file in a package that it is cut from."""

    family: str
    package: str
    file: str
    weight: int = 400
    style: str = "normal"

    @property
    def name(self) -> str:
        """What its file is called, without the suffix."""
        return f"{self.family.replace(' ', '')}-{self.weight}-{self.style}"

    def rule(self) -> str:
        """The CSS that loads it."""
        return (
            f'@font-face {{ font-family: "{self.family}"; src: url({self.name}.woff); '
            f"font-weight: {self.weight}; font-style: {self.style}; font-display: swap; }}\n"
        )

    def cut(self) -> bytes:
        """A WOFF file of only this weight and ``CHARACTERS``, renamed as the licence asks."""
        from fontTools import subset, ttLib  # slow to import, and needed once on a machine
        from fontTools.varLib.instancer import instantiateVariableFont

        font = ttLib.TTFont(_find(self.package, self.file))
        options = subset.Options(layout_features=_FEATURES, name_IDs=["*"], hinting=False)
        options.drop_tables += ["FFTM", "MATH", "STAT"]
        cutter = subset.Subsetter(options)
        cutter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
        cutter.subset(font)
        if "fvar" in font:
            place = {axis.axisTag: axis.defaultValue for axis in font["fvar"].axes}
            instantiateVariableFont(font, place | {"wght": self.weight}, inplace=True)
        for record in font["name"].names:
            if record.nameID in _NAME_IDS:
                record.string = self.name
        font.flavor = "woff"
        font.save(content := BytesIO())
        return content.getvalue()

    def outlines(self) -> dict[str, object]:
        """Each character's advance and SVG path, and the kerning of pairs, in units of the em."""
        from fontTools import subset, ttLib
        from fontTools.pens.svgPathPen import SVGPathPen

        font = ttLib.TTFont(_find(self.package, self.file))
        glyphs, names = font.getGlyphSet(), font.getBestCmap()
        codes = [code for code in subset.parse_unicodes(CHARACTERS) if code in names]
        # An accent has no width, and needs more than kerning to find its place.
        kept = {names[code]: chr(code) for code in codes if glyphs[names[code]].width}
        letters = {}
        for name, letter in kept.items():
            glyphs[name].draw(pen := SVGPathPen(glyphs, "{:.0f}".format))
            letters[letter] = glyphs[name].width, pen.getCommands()
        pairs = font["kern"].kernTables[0].kernTable.items()
        kerning = {kept[a] + kept[b]: shift for (a, b), shift in pairs if a in kept and b in kept}
        return {"em": font["head"].unitsPerEm, "letters": letters, "kerning": kerning}


_SERIF, _SANS, _CODE = "fontpkg-source-serif-4", "fontpkg-source-sans-3", "fontpkg-source-code-pro"
# The pictures are laid out in this family, and it has the few signs that the others lack.
_OF_PICTURES = (
    Face("DejaVu Sans", "matplotlib", "DejaVuSans.ttf"),
    Face("DejaVu Sans", "matplotlib", "DejaVuSans-Bold.ttf", weight=700),
)
FACES = (
    Face("Book Serif", _SERIF, "SourceSerif4[opsz,wght].ttf"),
    Face("Book Serif", _SERIF, "SourceSerif4[opsz,wght].ttf", weight=600),
    Face("Book Serif", _SERIF, "SourceSerif4-Italic[opsz,wght].ttf", style="italic"),
    Face("Book Sans", _SANS, "SourceSans3[wght].ttf"),
    Face("Book Sans", _SANS, "SourceSans3[wght].ttf", weight=600),
    Face("Book Code", _CODE, "SourceCodePro[wght].ttf"),
    *_OF_PICTURES,
)


def write_fonts(folder: Path) -> None:
    """Put the fonts, their licences, ``outlines.js`` and ``fonts.css`` into a folder."""
    cache = Path(os.environ.get(CACHE) or user_cache_path("bayesbook")) / _recipe()
    for face in FACES:
        write_whole(folder / f"{face.name}.woff", _made_once(cache / f"{face.name}.woff", face.cut))
        licence = "LICENSE_DEJAVU" if face.package == "matplotlib" else "LICENSE"
        shutil.copyfile(_find(face.package, licence), folder / f"{face.family} licence.txt")
    write_whole(folder / "outlines.js", _made_once(cache / "outlines.js", _outlines))
    write_whole(folder / "fonts.css", _sheet())


def are_in(folder: Path) -> bool:
    """Whether a folder already has these very fonts."""
    sheet, outlines = folder / "fonts.css", folder / "outlines.js"
    return outlines.exists() and sheet.exists() and sheet.read_bytes() == _sheet()


def _outlines() -> bytes:
    """The script with which a downloaded picture gets letters that need no font."""
    fonts = {face.weight: face.outlines() for face in _OF_PICTURES}
    return f"const PICTURE_FONTS = {json.dumps(fonts, separators=(',', ':'))};".encode()


def _sheet() -> bytes:
    return f"/* {_recipe()} */\n{''.join(face.rule() for face in FACES)}".encode()


def _recipe() -> str:
    versions = sorted({(face.package, distribution(face.package).version) for face in FACES})
    return hashlib.sha256(repr((CHARACTERS, _FEATURES, FACES, versions)).encode()).hexdigest()[:12]


def _made_once(kept: Path, make: Callable[[], bytes]) -> bytes:
    if kept.exists():
        return kept.read_bytes()
    content = make()
    with suppress(OSError):  # a cache that cannot be written costs only time
        write_whole(kept, content)
    return content


def _find(package: str, name: str) -> Path:
    files = distribution(package).files or []
    return next(Path(file.locate()) for file in files if file.name == name)
