"""Workbooks written by libraries that share nothing with our reader."""

import io

import openpyxl
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P


def xlsx(change=None, **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(**worksheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in worksheets.items():
        book.spreadsheet.addElement(table := Table(name=name))
        for cells in rows:
            table.addElement(row := TableRow())
            for value in cells or [None]:
                row.addElement(_cell(value))
    book.write(file := io.BytesIO())
    return file.getvalue()


def _cell(value):
    if value is None or isinstance(value, dict):
        return TableCell(**(value or {}))
    if isinstance(value, int | float):
        return TableCell(valuetype="float", value=value)
    cell = TableCell(valuetype="string")
    cell.addElement(P(text=value))
    return cell
