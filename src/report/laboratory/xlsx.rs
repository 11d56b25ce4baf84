//! The little of Office Open XML that a workbook of formulas needs.
//!
//! A spreadsheet library, or the zip crate's writer with its compressors, would add more to the
//! worker's download than all the rest of the laboratory sheet.

use crate::report::Escaped;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CONTENT: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
/// In order: plain, bold, shaded, and three decimal places.
const STYLES: &str = r#"<numFmts count="1"><numFmt numFmtId="164" formatCode="0.000"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid"><fgColor rgb="FFFFF6D5"/></patternFill></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf/><xf fontId="1" applyFont="1"/><xf fillId="2" applyFill="1"/><xf numFmtId="164" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#;

pub(super) struct Sheet {
    pub name: &'static str,
    pub rows: Vec<Vec<Cell>>,
}

/// Text is stored as text, so that a gene's name can become no formula and no date.
pub(super) enum Cell {
    Text(String),
    Heading(String),
    Number(f64),
    /// For the user to fill in.
    Input(Option<f64>),
    Formula(String),
}

/// The letters of a column, from zero.
pub(super) fn column(place: usize) -> String {
    let before = if place < 26 { String::new() } else { column(place / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (place % 26) as u8))
}

pub(super) fn write(sheets: &[Sheet]) -> Vec<u8> {
    let each = |item: &dyn Fn(usize, &Sheet) -> String| {
        (1..).zip(sheets).map(|(n, it)| item(n, it)).collect::<String>()
    };
    let kind = |part: &str, kind: &str| {
        format!(r#"<Override PartName="/xl/{part}.xml" ContentType="{CONTENT}.{kind}+xml"/>"#)
    };
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="rId{id}" Type="{RELATIONS}/{kind}" Target="{target}.xml"/>"#)
    };
    let relations = |all: String| {
        format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#)
    };
    let kinds = kind("workbook", "sheet.main")
        + &kind("styles", "styles")
        + &each(&|n, _| kind(&format!("worksheets/sheet{n}"), "worksheet"));
    let listed =
        each(&|n, sheet| format!(r#"<sheet name="{}" sheetId="{n}" r:id="rId{n}"/>"#, sheet.name));
    let targets = each(&|n, _| relation(n, "worksheet", &format!("worksheets/sheet{n}")));
    let mut parts = vec![
        (
            "[Content_Types].xml".to_owned(),
            format!(
                r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{kinds}</Types>"#
            ),
        ),
        ("_rels/.rels".into(), relations(relation(1, "officeDocument", "xl/workbook"))),
        (
            "xl/workbook.xml".into(),
            format!(
                r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>{listed}</sheets><calcPr fullCalcOnLoad="1"/></workbook>"#
            ),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            relations(targets + &relation(sheets.len() + 1, "styles", "styles")),
        ),
        ("xl/styles.xml".into(), format!(r#"<styleSheet xmlns="{MAIN}">{STYLES}</styleSheet>"#)),
    ];
    parts.extend(
        (1..)
            .zip(sheets)
            .map(|(n, sheet)| (format!("xl/worksheets/sheet{n}.xml"), worksheet(sheet))),
    );
    archive(&parts)
}

fn worksheet(sheet: &Sheet) -> String {
    let width = sheet.rows.iter().map(Vec::len).max().unwrap_or(0).max(2);
    let mut xml = format!(
        r#"<worksheet xmlns="{MAIN}"><cols><col min="1" max="1" width="26" customWidth="1"/><col min="2" max="{width}" width="16" customWidth="1"/></cols><sheetData>"#
    );
    for (row, cells) in (1..).zip(&sheet.rows) {
        xml += &format!(r#"<row r="{row}">"#);
        for (place, cell) in cells.iter().enumerate() {
            let text = |text: &str| format!(r#" t="inlineStr"><is><t>{}</t></is>"#, Escaped(text));
            let (style, content) = match cell {
                Cell::Text(words) => (0, text(words)),
                Cell::Heading(words) => (1, text(words)),
                Cell::Number(number) => (0, format!("><v>{number}</v>")),
                Cell::Input(number) => (2, number.map_or(">".into(), |it| format!("><v>{it}</v>"))),
                Cell::Formula(formula) => (3, format!("><f>{}</f>", Escaped(formula))),
            };
            xml += &format!(r#"<c r="{}{row}" s="{style}"{content}</c>"#, column(place));
        }
        xml += "</row>";
    }
    xml + "</sheetData></worksheet>"
}

/// A zip archive of stored files, dated 1 January 1980 so that it is the same every time.
fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let (mut files, mut directory) = (Vec::new(), Vec::new());
    let long = |number: usize| (number as u32).to_le_bytes();
    for (name, content) in parts {
        let mut checksum = flate2::Crc::new();
        checksum.update(content.as_bytes());
        let version_flags_method_time_date = [20, 0, 0, 0, 0, 0, 0, 0, 0x21, 0];
        let size = long(content.len());
        // The name's length takes two bytes, and that of the absent extra field the other two.
        let header = [
            &version_flags_method_time_date[..],
            &checksum.sum().to_le_bytes(),
            &size,
            &size,
            &long(name.len()),
        ]
        .concat();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &long(files.len()), name.as_bytes()]
                .concat(),
        );
        files.extend([&b"PK\x03\x04"[..], &header, name.as_bytes(), content.as_bytes()].concat());
    }
    let count = (parts.len() as u16).to_le_bytes();
    let end = [
        &b"PK\x05\x06\0\0\0\0"[..],
        &count,
        &count,
        &long(directory.len()),
        &long(files.len()),
        &[0; 2],
    ]
    .concat();
    [files, directory, end].concat()
}
