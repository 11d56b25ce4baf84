//! The cohort written in each format, and the jobs that read it back.

use crate::Job;
use crate::cohort::{OUTCOMES, Simulated, class};
use fewgenes::dataset::{Dataset, Error};
use fewgenes::formats::{Bytes, Corrections, Input};
use fewgenes::knowledge::Bundled;
use fewgenes::progress::Unwatched;
use std::fmt::Write as _;
use std::io::{Cursor, Write as _};

type Writer = fn(&Simulated) -> Vec<Vec<u8>>;

/// Each format, with the side files that usually come with it.
const FORMATS: [(&str, Writer); 14] = [
    ("tsv", |c| vec![expression(c).into()]),
    ("csv", |c| vec![by_gene(c, "\"\"", ",", |gene| format!("\"{gene}\"")).into()]),
    ("csv-european", |c| vec![by_gene(c, "gene", ";", str::to_owned).replace('.', ",").into()]),
    ("samples-in-rows", |c| {
        vec![format!("class\t{}\n{}", c.genes.join("\t"), by_sample(c, "\t")).into()]
    }),
    ("gzip", |c| vec![gzip(&expression(c))]),
    ("zip", |c| vec![zip(&[("expression.tsv", &expression(c)), ("samples.tsv", &samples(c))])]),
    ("cohorts", cohorts),
    ("xlsx", |c| vec![xlsx(c)]),
    ("gct-cls-gmt", |c| vec![gct(c).into(), cls(c).into(), gmt(c).into()]),
    ("res", |c| vec![res(c).into()]),
    ("arff", |c| vec![arff(c).into()]),
    ("orange", |c| vec![orange(c).into()]),
    ("geo-series", |c| vec![series(c).into(), annotation(c).into()]),
    ("geo-soft", |c| vec![soft(c).into()]),
];

/// The answer is the number of values and their sum, from some of the genes to keep it quick.
pub fn jobs() -> impl Iterator<Item = Job> {
    FORMATS.into_iter().map(|(format, write)| {
        Job::refusable(&format!("read-{format}"), move |cohort| {
            let inputs = inputs(write(cohort));
            open(&inputs).map_err(|refusal| refusal.to_string())?;
            Ok(Box::new(move || {
                let values = open(&inputs).expect("it has just been read").cohort.values;
                let some = values.rows().into_iter().step_by(100).flatten();
                vec![values.len() as f64, some.map(|&value| f64::from(value)).sum()]
            }))
        })
    })
}

pub fn inputs(files: impl IntoIterator<Item = Vec<u8>>) -> Vec<Bytes> {
    files.into_iter().zip(1..).map(|(bytes, at)| Bytes::new(format!("file{at}"), bytes)).collect()
}

pub fn open(inputs: &[Bytes]) -> Result<Dataset, Error> {
    let inputs: Vec<&dyn Input> = inputs.iter().map(|input| input as _).collect();
    Dataset::open(&inputs, &Corrections::default(), &Bundled, &Unwatched)
}

pub fn expression(cohort: &Simulated) -> String {
    by_gene(cohort, "gene", "\t", str::to_owned)
}

pub fn samples(cohort: &Simulated) -> String {
    let header: String = (0..OUTCOMES).map(|outcome| format!("\toutcome{outcome}")).collect();
    let row = |sample: usize| {
        let classes = (0..OUTCOMES).map(|outcome| ["\tno", "\tyes"][class(sample, outcome)]);
        format!("GSM{sample}\ttype{}{}\n", sample % 4, classes.collect::<String>())
    };
    format!("sample\tsubtype{header}\n{}", each_sample(cohort, row))
}

fn each_sample(cohort: &Simulated, text: impl Fn(usize) -> String) -> String {
    (0..cohort.samples()).map(text).collect()
}

fn each_gene(cohort: &Simulated, text: impl Fn(&str) -> String) -> String {
    cohort.genes.iter().map(|gene| text(gene)).collect()
}

fn label(sample: usize) -> &'static str {
    ["no", "yes"][class(sample, 0)]
}

fn push_values(text: &mut String, gap: &str, values: impl Iterator<Item = f32>) {
    values.for_each(|value| write!(text, "{gap}{value}").expect("a string takes any text"));
    text.push('\n');
}

fn by_gene(cohort: &Simulated, corner: &str, gap: &str, name: fn(&str) -> String) -> String {
    let mut text = format!("{corner}{}\n", each_sample(cohort, |s| format!("{gap}GSM{s}")));
    for (place, gene) in cohort.genes.iter().enumerate() {
        text += &name(gene);
        push_values(&mut text, gap, cohort.profiles.iter().map(|profile| profile[place]));
    }
    text
}

/// Without a header; each row starts with its class.
fn by_sample(cohort: &Simulated, gap: &str) -> String {
    let mut text = String::new();
    for (sample, profile) in cohort.profiles.iter().enumerate() {
        text += label(sample);
        push_values(&mut text, gap, profile.iter().copied());
    }
    text
}

/// Four gzipped files, each with a quarter of the samples.
fn cohorts(cohort: &Simulated) -> Vec<Vec<u8>> {
    let (table, width) = (expression(cohort), cohort.samples().div_ceil(4));
    let mut parts = vec![String::new(); 4];
    for cells in table.lines().map(|line| Vec::from_iter(line.split('\t'))) {
        for (part, own) in parts.iter_mut().zip(cells[1..].chunks(width)) {
            part.extend([cells[0], "\t", &own.join("\t"), "\n"]);
        }
    }
    parts.iter().map(|part| gzip(part)).collect()
}

fn gct(cohort: &Simulated) -> String {
    let table = by_gene(cohort, "Name\tDescription", "\t", |gene| format!("{gene}\tna"));
    format!("#1.2\n{}\t{}\n{table}", cohort.genes.len(), cohort.samples())
}

fn cls(cohort: &Simulated) -> String {
    let classes = each_sample(cohort, |sample| format!("{} ", class(sample, 0)));
    format!("{} 2 1\n# no yes\n{classes}\n", cohort.samples())
}

fn gmt(cohort: &Simulated) -> String {
    let sets = cohort.genes.chunks(50).zip(1..);
    sets.map(|(genes, at)| format!("SET{at}\tna\t{}\n", genes.join("\t"))).collect()
}

fn res(cohort: &Simulated) -> String {
    let names = each_sample(cohort, |sample| format!("\tGSM{sample}\t"));
    let mut text = format!("Description\tAccession{names}\n\tscan\n{}\n", cohort.genes.len());
    for (place, gene) in cohort.genes.iter().enumerate() {
        let cells =
            each_sample(cohort, |sample| format!("\t{}\tP", cohort.profiles[sample][place]));
        text += &format!("a gene\t{gene}{cells}\n");
    }
    text
}

fn arff(cohort: &Simulated) -> String {
    let genes = each_gene(cohort, |gene| format!("@attribute '{gene}' real\n"));
    format!(
        "@relation study\n@attribute class {{no,yes}}\n{genes}@data\n{}",
        by_sample(cohort, ",")
    )
}

fn orange(cohort: &Simulated) -> String {
    let (names, count) = (cohort.genes.join("\t"), cohort.genes.len());
    let (kinds, flags) = ("\tc".repeat(count), "\t".repeat(count));
    format!("class\t{names}\nd{kinds}\nclass{flags}\n{}", by_sample(cohort, "\t"))
}

fn series(cohort: &Simulated) -> String {
    let classes = each_sample(cohort, |sample| format!("\t\"class: {}\"", label(sample)));
    let table = by_gene(cohort, "\"ID_REF\"", "\t", |gene| format!("\"{gene}_at\""));
    format!(
        "!Series_title\t\"A study\"\n!Sample_characteristics_ch1{classes}\n\
         !series_matrix_table_begin\n{table}!series_matrix_table_end\n"
    )
}

fn annotation(cohort: &Simulated) -> String {
    let rows = each_gene(cohort, |gene| format!("{gene}_at\t{gene}\n"));
    format!("^Annotation\n!platform_table_begin\nID\tGene symbol\n{rows}!platform_table_end\n")
}

fn soft(cohort: &Simulated) -> String {
    let table = by_gene(cohort, "ID_REF\tIDENTIFIER", "\t", |gene| format!("{gene}_at\t{gene}"));
    format!("^DATASET = GDS0\n!dataset_table_begin\n{table}!dataset_table_end\n")
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(vec![], flate2::Compression::fast());
    packed.write_all(text.as_bytes()).and_then(|()| packed.finish()).expect("it is in memory")
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
    for (name, text) in members {
        let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(name, options).expect("it is in memory");
        archive.write_all(text.as_bytes()).expect("it is in memory");
    }
    archive.finish().expect("it is in memory").into_inner()
}

/// The fewest parts that make a workbook, with rows and cells numbered as Excel numbers them.
fn xlsx(cohort: &Simulated) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut sheet = String::from("<worksheet><sheetData>");
    let letter = |place: usize| char::from(b'A' + (place % 26) as u8);
    let column = |at: usize| -> String {
        let places = std::iter::successors(Some(at), |place| (place / 26).checked_sub(1));
        Vec::from_iter(places.map(letter)).into_iter().rev().collect()
    };
    let columns = Vec::from_iter((0..=cohort.samples()).map(column));
    for (line, row) in expression(cohort).lines().zip(1..) {
        let row = format!("{row}");
        sheet.extend(["<row r=\"", &row, "\">"]);
        for (cell, column) in line.split('\t').zip(&columns) {
            let (open, close) = match cell.starts_with(char::is_alphabetic) {
                true => ("\" t=\"inlineStr\"><is><t>", "</t></is></c>"),
                false => ("\"><v>", "</v></c>"),
            };
            sheet.extend(["<c r=\"", column, &row, open, cell, close]);
        }
        sheet += "</row>";
    }
    let points_to = |kind: &str, target: &str| {
        let relation = format!("Id=\"r1\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"");
        format!("<Relationships><Relationship {relation}/></Relationships>")
    };
    let sheets = "<sheets><sheet name=\"values\" sheetId=\"1\" r:id=\"r1\"/></sheets>";
    zip(&[
        ("_rels/.rels", &points_to("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &points_to("worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", &format!("<workbook xmlns:r=\"{RELATIONS}\">{sheets}</workbook>")),
        ("xl/worksheets/sheet1.xml", &(sheet + "</sheetData></worksheet>")),
    ])
}
