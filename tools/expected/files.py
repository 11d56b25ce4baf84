"""Writes one small study in every format and layout that is read, a folder for each.

Run from the project's root. It needs openpyxl, xlwt and odfpy. `tests/engine/files.rs` checks that
each folder gives the same genes, values and classes.
"""

import gzip
import io
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import openpyxl
import xlwt
from odf import opendocument, table, text

Cell = str | int | float
Rows = Sequence[Sequence[Cell]]
# The first row and column, from zero, then how many rows and columns.
Merge = tuple[int, int, int, int]
Folders = dict[str, dict[str, str | bytes]]

GENES = ["TP53", "EGFR", "MYC", "GAPDH", "ESR1"]
SAMPLES = ["A-01", "A-02", "A-03", "A-04", "A-05", "A-06"]
CLASSES = ["tumour", "normal", "tumour", "tumour", "normal", "normal"]
ENTREZ = [7157, 1956, 4609, 2597, 2099]
VALUES = [[100 * gene + 10 * sample + 0.25 for sample in range(6)] for gene in range(5)]
CODES = [int(name == "normal") for name in CLASSES]

BY_GENE: Rows = [[gene, *row] for gene, row in zip(GENES, VALUES, strict=True)]
BY_SAMPLE = [list(column) for column in zip(*VALUES, strict=True)]
MATRIX: Rows = [["gene", *SAMPLES], *BY_GENE]
LABELLED: Rows = [["gene", *SAMPLES], ["class", *CLASSES], *BY_GENE]
# In another order than the matrix, so that a join by position would show.
SHEET: Rows = [["sample", "class"], *reversed(list(zip(SAMPLES, CLASSES, strict=True)))]


def lines(rows: Iterable[Iterable[Cell]], separator: str = "\t", end: str = "\n") -> str:
    return "".join(separator.join(map(str, row)) + end for row in rows)


def annotated(header: Sequence[Cell], cells: Rows, samples: Sequence[str] = SAMPLES) -> Rows:
    return [[*header, *samples], *([*a, *b] for a, b in zip(cells, VALUES, strict=True))]


def with_calls(row: Iterable[Cell], call: str) -> list[Cell]:
    return [cell for value in row for cell in (value, call)]


def zipped(members: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def workbooks(sheets: dict[str, Rows], merged: Sequence[Merge] = ()) -> dict[str, bytes]:
    xlsx, xls, ods = openpyxl.Workbook(), xlwt.Workbook(), opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        new, old, open_sheet = xlsx.create_sheet(name), xls.add_sheet(name), table.Table(name=name)
        for at, row in enumerate(rows):
            new.append(row)
            open_row = table.TableRow(parent=open_sheet)
            for column, cell in enumerate(row):
                if cell == "":
                    table.TableCell(parent=open_row)
                    continue
                old.write(at, column, cell)
                if isinstance(cell, str):
                    text.P(text=cell, parent=table.TableCell(valuetype="string", parent=open_row))
                else:
                    table.TableCell(valuetype="float", value=cell, parent=open_row)
        for top, left, height, width in merged:
            new.merge_cells(None, top + 1, left + 1, top + height, left + width)
            old.merge(top, top + height - 1, left, left + width - 1)
            first = open_sheet.childNodes[top].childNodes[left]
            first.setAttribute("numberrowsspanned", height)
            first.setAttribute("numbercolumnsspanned", width)
        ods.spreadsheet.addElement(open_sheet)
    saved = {}
    for ending, book in {"xlsx": xlsx, "xls": xls, "ods": ods}.items():
        buffer = io.BytesIO()
        book.save(buffer)
        saved[ending] = buffer.getvalue()
    return saved


def merged_cells() -> dict[str, bytes]:
    """A title is merged across, and each patient down. The remarks have mere blanks."""
    named = [[f"S{at}", *["" if at % 3 else f"P{at}"] * 2] for at in range(60)]
    rows = [["Our cohort"], ["sample", "patient", "remark"], *named]
    return workbooks({"a": rows}, [(0, 0, 1, 3), *((top, 1, 3, 1) for top in range(2, 62, 3))])


def layouts() -> Folders:
    sheet = lines(SHEET, ",")
    wide = list(zip(SAMPLES, CLASSES, BY_SAMPLE, strict=True))
    tables: dict[str, str | bytes] = {
        "tabs": lines(MATRIX),
        "semicolons": lines(MATRIX, ";", "\r\n").replace(".", ","),
        "spaces": lines(MATRIX, "   "),
        "gzip": gzip.compress(lines(MATRIX).encode(), mtime=0),
        "utf-16": lines(MATRIX, end="\r\n").encode("utf-16"),
        "titles": "\ufeffOur study\r# normalised\r\r" + lines(MATRIX, ",", "\r") + ",,,,,,\r",
        "r-table": lines([[f'"{name.replace("-", ".")}"' for name in SAMPLES], *BY_GENE], " "),
        "calls": lines(
            [["Description", "Accession", *with_calls(SAMPLES, "call")]]
            + [["a gene", row[0], *with_calls(row[1:], "P")] for row in BY_GENE]
        ),
        "featurecounts": "# Program:featureCounts\n"
        + lines(
            annotated(
                ["Geneid", "Chr", "Start", "End", "Strand", "Length"],
                [[gene, 1, 100, 900, "+", 801] for gene in GENES],
                [f"bam/{name}.bam" for name in SAMPLES],
            )
        ),
    }
    return {
        **{name: {"values.txt": one, "samples.csv": sheet} for name, one in tables.items()},
        "label-row": {"values.csv": lines(LABELLED, ",")},
        "repeated-names": {"values.tsv": lines([["gene", *CLASSES], *BY_GENE])},
        "samples-in-rows": {
            "values.csv": lines(
                [["id", "age", *GENES, "class"]]
                + [[name, 50 + at, *row, label] for at, (name, label, row) in enumerate(wide)],
                ",",
            )
        },
        "zip": {"study.zip": zipped({"study/x.tsv": lines(MATRIX), "study/y.csv": sheet})},
        "htseq": {
            "samples.csv": sheet,
            **{
                f"{name}.counts": lines([*zip(GENES, row, strict=True), ["__no_feature", 9]])
                for name, _, row in wide
            },
        },
        "salmon": {
            "samples.csv": sheet,
            "salmon.zip": zipped(
                {
                    f"{name}/quant.sf": "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
                    + lines([gene, 900, 750.5, 1.5, n] for gene, n in zip(GENES, row, strict=True))
                    for name, _, row in wide
                }
            ),
        },
    }


def formats() -> Folders:
    cls = "6 2 1\n# tumour normal\n" + lines([CODES], " ")
    pairs: Rows = list(zip(GENES, ENTREZ, strict=True))
    probes = [[f"{at}_x"] for at in range(5)]
    gsm = [f"GSM{at}" for at in range(6)]
    gct = annotated(["id", "pr_gene_id"], pairs)
    res_header: Rows = [["Description", "Accession", *with_calls(SAMPLES, "")], ["", "scan"], [5]]
    wide = list(zip(CLASSES, BY_SAMPLE, strict=True))
    arff = "% A study\n@RELATION study\n" + "".join(f"@attribute '{g}' REAL\n" for g in GENES)
    arff += "@attribute class {tumour, normal}\n@data\n"
    subsets = "".join(
        f"^SUBSET = {level}\n!subset_description = {level}\n!subset_type = class\n"
        f"!subset_sample_id = {','.join(g for g, c in zip(gsm, CLASSES, strict=True) if c == level)}\n"
        for level in ("tumour", "normal")
    )
    books = workbooks({"About": [["Our study"]], "Samples": SHEET, "Values": MATRIX})
    return {
        **{ending: {f"study.{ending}": book} for ending, book in books.items()},
        "gct-1.2": {
            "study.gct": "#1.2\n5\t6\n"
            + lines(annotated(["Name", "Description"], [[*probe, "na"] for probe in probes])),
            "study.cls": cls,
            "study.chip": "Probe Set ID\tGene Symbol\tGene Title\n"
            + lines([*probe, gene, "na"] for probe, gene in zip(probes, GENES, strict=True)),
            "sets.gmt": "GROWTH\tna\tEGFR\tMYC\nGUARD\tna\tTP53\n",
        },
        "gct-1.3": {
            "study.gct": "#1.3\n5\t6\t1\t1\n" + lines([gct[0], ["class", "na", *CLASSES], *gct[1:]])
        },
        "res": {
            "study.res": lines(res_header)
            + lines(["a gene", row[0], *with_calls(row[1:], "A")] for row in BY_GENE),
            "study.cls": "6 2 1\n# tumour normal\n" + lines([CLASSES]),
        },
        "series-matrix": {
            "series.txt": '!Series_title\t"A study"\n\n'
            + lines([["!Sample_characteristics_ch1", *(f'"class: {name}"' for name in CLASSES)]])
            + "!series_matrix_table_begin\n"
            + lines(annotated(['"ID_REF"'], probes, gsm))
            + "!series_matrix_table_end\n",
            "platform.annot": "^Annotation\n#ID = probe\n!platform_table_begin\n"
            + "ID\tGene symbol\tGene ID\n"
            + lines([*probe, *pair] for probe, pair in zip(probes, pairs, strict=True))
            + "!platform_table_end\n",
        },
        "gds": {
            "study.soft": f"^DATASET = GDS0\n{subsets}!dataset_table_begin\n"
            + lines(
                annotated(
                    ["ID_REF", "IDENTIFIER"],
                    [[*probe, gene] for probe, gene in zip(probes, GENES, strict=True)],
                    gsm,
                )
            )
            + "!dataset_table_end\n"
        },
        "arff": {"study.arff": arff + lines(([*row, f"'{label}'"] for label, row in wide), ",")},
        "sparse-arff": {
            "study.arff": arff
            + "".join(
                "{"
                + ", ".join(f"{at} {value}" for at, value in enumerate(row))
                + (", 5 normal}\n" if label == "normal" else "}\n")
                for label, row in wide
            )
        },
        "orange": {
            "study.tab": lines(
                [["class", *GENES], ["d", *"ccccc"], ["class", *[""] * 5]]
                + [[label, *row] for label, row in wide]
            )
        },
        "cbioportal": {
            "expression.txt": lines(annotated(["Hugo_Symbol", "Entrez_Gene_Id"], pairs)),
            "clinical_sample.txt": "#Patient\tSample\n#STRING\tSTRING\nPATIENT_ID\tSAMPLE_ID\n"
            + lines([f"P{at}", name] for at, name in enumerate(SAMPLES)),
            "clinical_patient.txt": "#Patient\tClass\n#STRING\tSTRING\nPATIENT_ID\tCLASS\n"
            + lines([f"P{at}", name] for at, name in reversed(list(enumerate(CLASSES)))),
        },
    }


def main() -> None:
    root = Path("tests/fixtures/files")
    shutil.rmtree(root, ignore_errors=True)
    for folder, files in (layouts() | formats()).items():
        (root / folder).mkdir(parents=True)
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (root / folder / name).write_bytes(data)
    for ending, book in merged_cells().items():
        (root.parent / "merged" / f"sheet.{ending}").write_bytes(book)


if __name__ == "__main__":
    main()
