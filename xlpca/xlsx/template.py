"""openpyxl's part of the work: a workbook complete but for its cells, as the XML of its parts."""

import io
import zipfile
from collections.abc import Sequence
from datetime import datetime

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.functions import tostring

from xlpca.address import Area
from xlpca.report.description import Sheet, Style
from xlpca.report.description.lookup import SheetCells
from xlpca.xlsx.points import with_points
from xlpca.xlsx.reuse import reusing
from xlpca.xlsx.skeleton import NO_CELLS, Skeleton
from xlpca.xlsx.worksheets import add_worksheet, styled
from xlpca.xlsx.xml_part import XmlPart

# Excel recalculates, and then offers to save, whatever an older calculation engine than its own has stored.
CURRENT_CALCULATOR = 191029
# Fixed, so that the same sheets give the same parts. It is the date that a zip file gives for "unknown".
CREATED = datetime(1980, 1, 1)
WINDOW_TWIPS = 27_000, 16_500

# No green triangles: labels such as "007" are text on purpose, and formulas differ from their neighbours on purpose.
_NO_WARNINGS = '<ignoredError sqref="A1:XFD1048576" numberStoredAsText="1" formula="1" formulaRange="1"/>'
_FONT_ORDER = ("b", "i", "u", "sz", "color", "name", "family", "scheme")


def build_skeleton(sheets: Sequence[Sheet], names: Sequence[str], digit_pixels: int) -> Skeleton:
    if not sheets:
        raise ValueError("There are no sheets to write")
    book = _empty_book()
    with reusing():
        for name, sheet in zip(names, sheets, strict=True):
            add_worksheet(book, name, sheet, digit_pixels)
    book.worksheets[0].sheet_view.tabSelected = True
    style_ids = {style: styled(Cell(book.worksheets[0]), style).style_id for style in _styles_of(sheets)}
    parts = _parts(book)

    bodies = {page.path[1:]: sheet for page, sheet in zip(book.worksheets, sheets, strict=True)}
    charts = 0
    for name, sheet in bodies.items():
        parts[name] = _ready_for_cells(parts[name], sheet)
        cells = SheetCells(sheet)
        for chart in sheet.charts:
            charts += 1
            part = f"xl/charts/chart{charts}.xml"
            parts[part] = with_points(parts[part], chart, cells)
    parts["xl/styles.xml"] = _with_fonts_in_order(parts["xl/styles.xml"])
    return Skeleton(parts, bodies, style_ids)


def _empty_book() -> Workbook:
    book = Workbook()
    book.remove(book.active)
    book.properties.creator = None
    book.properties.created = book.properties.modified = CREATED
    book.calculation.calcId, book.calculation.fullCalcOnLoad = CURRENT_CALCULATOR, None
    book.views[0].windowWidth, book.views[0].windowHeight = WINDOW_TWIPS
    book.security = None
    return book


def _styles_of(sheets: Sequence[Sheet]) -> list[Style]:
    styles: list[Style] = []
    for sheet in sheets:
        for block in sheet.blocks:
            for style in (block.style,) if block.marked is None else (block.style, block.marked_style):
                styles += [style] if isinstance(style, Style) else style
    return list(dict.fromkeys(styles))


class _Writer(ExcelWriter):
    """openpyxl's own encodes a chart's XML tag by tag, which takes twice as long as encoding it whole."""

    def _write_charts(self) -> None:
        for chart in self._charts:
            self._archive.writestr(chart.path[1:], tostring(chart._write(), encoding="unicode"))
            self.manifest.append(chart)


def _parts(book: Workbook) -> dict[str, str]:
    file = io.BytesIO()
    # Workbook.save would stamp the time, and deflate what is read back at once.
    _Writer(book, zipfile.ZipFile(file, "w")).save()
    with zipfile.ZipFile(file) as package:
        return {name: package.read(name).decode() for name in package.namelist()}


def _ready_for_cells(xml: str, sheet: Sheet) -> str:
    areas = [block.area for block in sheet.blocks]
    bottom = max((area.bottom for area in areas), default=1)
    right = max((area.right for area in areas), default=1)
    part = XmlPart(xml.encode())
    replacements = {
        "dimension": f'<dimension ref="{Area(0, 0, bottom, right).relative}"/>',
        "sheetData": NO_CELLS + _merges(sheet),
    }
    for element in part.root.children:
        if element.name in replacements:
            part.replace(element, replacements[element.name])
    part.extend("ignoredErrors", [_NO_WARNINGS], after=("headerFooter", "rowBreaks"), counted=False)
    return part.edited().decode()


def _merges(sheet: Sheet) -> str:
    """A table of notes has one in every row, so like the cells they are too many to make an object of each."""
    merges = [f'<mergeCell ref="{address}"/>' for address in sheet.merged_addresses]
    return f'<mergeCells count="{len(merges)}">{"".join(merges)}</mergeCells>' if merges else ""


def _with_fonts_in_order(xml: str) -> str:
    """openpyxl writes a font's settings in an order that Excel takes, and Microsoft's validator does not."""
    part = XmlPart(xml.encode())
    in_rules = [each for rule in part.root.under("dxfs") for each in rule.children if each.name == "font"]
    for font in part.root.under("fonts") + in_rules:
        settings = sorted(font.children, key=lambda setting: _FONT_ORDER.index(setting.name))
        part.replace(font, f"<font>{''.join(map(part.source, settings))}</font>")
    return part.edited().decode()
