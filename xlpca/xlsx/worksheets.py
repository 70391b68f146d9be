"""All of a sheet but its cells and merges, as an openpyxl worksheet: widths, names, rules, charts and printing."""

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker
from openpyxl.drawing.xdr import XDRPositiveSize2D
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import quote_sheetname
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.worksheet import Worksheet

from xlpca.address import column_letters
from xlpca.report.description import FONT, Chart, Sheet, Style, column_pixels
from xlpca.report.description.lookup import SheetCells
from xlpca.xlsx.charts import ChartMaker
from xlpca.xlsx.checks import check_sheet
from xlpca.xlsx.extensions import DescribedAnchor
from xlpca.xlsx.text import caption

EMU_PER_PIXEL = 9525
DEFAULT_COLUMN_PIXELS = 64
WIDEST_COLUMN = 255
SWISS_FAMILY = 2


def _argb(color: str | None) -> str | None:
    return None if color is None else f"FF{color[1:]}"


def styled(cell: Cell, style: Style) -> Cell:
    cell.number_format = style.number_format
    cell.font = Font(
        name=FONT,
        family=SWISS_FAMILY,
        size=style.size,
        bold=style.bold,
        italic=style.italic,
        underline="single" if style.underline else None,
        color=_argb(style.color),
    )
    cell.alignment = Alignment(style.align, style.valign, wrap_text=style.wrap or None, indent=style.indent)
    if style.fill:
        cell.fill = PatternFill("solid", _argb(style.fill))
    if style.rule_below:
        cell.border = Border(bottom=Side("thin", _argb(style.rule_below)))
    return cell


def add_worksheet(book: Workbook, name: str, sheet: Sheet, digit_pixels: int) -> Worksheet:
    """Columns are measured in digits of the workbook's first font, which are `digit_pixels` wide."""
    check_sheet(sheet)
    page = book.create_sheet(name)
    page.sheet_view.showGridLines = False
    page.sheet_properties.tabColor = _argb(sheet.tab_color)
    _set_sizes(page, sheet, digit_pixels)
    _add_rules(page, sheet)
    for block in sheet.blocks:
        if block.name:
            page.defined_names.add(DefinedName(block.name, attr_text=f"{quote_sheetname(name)}!{block.area}"))
    cells = SheetCells(sheet)
    maker = ChartMaker(name, cells)
    for chart in sheet.charts:
        page.add_chart(maker.make(chart), _anchor(sheet, chart, chart.alt_text or cells.text(chart.title)))
    _set_up_printing(page, sheet)
    return page


def _set_sizes(page: Worksheet, sheet: Sheet, digit_pixels: int) -> None:
    # Fixed sizes do not follow the workbook's default font, and spare LibreOffice measuring every row.
    page.sheet_format.defaultColWidth = _in_digits(DEFAULT_COLUMN_PIXELS, digit_pixels)
    page.sheet_format.customHeight = True
    if sheet.folded_rows:
        page.sheet_format.outlineLevelRow = 1
        page.sheet_properties.outlinePr.summaryBelow = False
    for first, last, width in sheet.column_widths:
        columns = page.column_dimensions[column_letters(first)]
        columns.min, columns.max, columns.width = first + 1, last + 1, _in_digits(column_pixels(width), digit_pixels)


def _in_digits(pixels: int, digit_pixels: int) -> float:
    """Excel keeps a width in 256ths of a digit."""
    return min(256 * pixels // digit_pixels / 256, WIDEST_COLUMN)


def _add_rules(page: Worksheet, sheet: Sheet) -> None:
    for highlight in sheet.highlights:
        font = Font(bold=highlight.bold, color=_argb(highlight.color))
        fill = PatternFill(bgColor=_argb(highlight.fill)) if highlight.fill else None
        page.conditional_formatting.add(highlight.area.relative, FormulaRule([highlight.when], font=font, fill=fill))
    for dropdown in sheet.dropdowns:
        choices = ",".join(dropdown.choices).replace('"', '""')
        page.add_data_validation(
            DataValidation(
                type="list",
                formula1=f'"{choices}"',
                sqref=dropdown.area.relative,
                allow_blank=True,
                showErrorMessage=True,
            )
        )


def _anchor(sheet: Sheet, chart: Chart, alt_text: str) -> DescribedAnchor:
    """One corner is pinned and the size is fixed, so that a circle stays round whatever size the cells have."""

    def pixels(column: int) -> int:
        widths = (width for first, last, width in sheet.column_widths if first <= column <= last)
        return next(map(column_pixels, widths), DEFAULT_COLUMN_PIXELS)

    column, offset = chart.column, chart.offset
    while offset >= pixels(column):
        column, offset = column + 1, offset - pixels(column)
    # On the very edge of its row, a chart's border would print at the foot of the page before.
    corner = AnchorMarker(col=column, colOff=offset * EMU_PER_PIXEL, row=chart.row, rowOff=2 * EMU_PER_PIXEL)
    size = XDRPositiveSize2D(chart.width * EMU_PER_PIXEL, chart.height * EMU_PER_PIXEL)
    return DescribedAnchor(corner, size, caption(chart.name), caption(alt_text))


def _set_up_printing(page: Worksheet, sheet: Sheet) -> None:
    page.page_setup.orientation = "landscape" if sheet.landscape else "portrait"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.fitToHeight = 0
    margins, footer = page.page_margins, page.oddFooter
    margins.left, margins.right, margins.top, margins.bottom = 0.5, 0.5, 0.5, 0.7
    margins.header = margins.footer = 0.3
    footer.left.text, footer.right.text = "&A", "&P / &N"
    footer.center.text = sheet.footnote.replace("&", "&&") or None
    footer.left.size = footer.center.size = footer.right.size = 8
    if sheet.print_area:
        page.print_area = sheet.print_area.relative
    for row in sheet.page_breaks:
        page.row_breaks.append(Break(row))
