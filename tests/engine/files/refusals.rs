//! Each message names the file, the place, the cause and the remedy.

use super::{Files, files, fixture, open_with};
use fewgenes::formats::{self, Corrections, Input};
use fewgenes::progress::{Progress, Unwatched, Watcher};
use std::io::{self, Read};

#[track_caller]
fn refuses(files: &Files, words: &[&str]) {
    let message = open_with(files, "{}").map(|d| super::outline(&d)).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

const TABLE: &str = "gene,s1,s2\nTP53,1,2\n";

#[test]
fn empty_and_binary_files() {
    refuses(&files(&[TABLE, " \n"]), &["b.txt: it is empty", "again"]);
    refuses(&files(&["gene,s1,s2\n"]), &["a.txt", "no rows"]);
    refuses(&files(&["\0\u{1}\u{2}"]), &["a.txt", "binary", "CSV"]);
    refuses(&files(&["<!DOCTYPE html>"]), &["web page"]);
    refuses(&files(&["one\ntwo\n"]), &["no table"]);
}

#[test]
fn a_second_table_with_other_columns() {
    for [first, second] in [
        ["gene,s1,s2", "gene,s2,s1"],
        ["gene,s1,s2", "Gene,s3,s4"],
        ["gene,101,102", "gene,102,101"],
        [",s1,s2", ",s3,s4"],
    ] {
        let table = format!("{first}\nTP53,1.5,2\n{second}\nTP53,3,4\n");
        refuses(&files(&[&table]), &["line 3", "second header"]);
    }
    let sheet = "sample,arm,sex\ns1,a,f\nsample,sex,arm\ns2,m,b\n";
    refuses(&files(&[TABLE, sheet]), &["b.txt, line 3", "second header"]);
}

#[test]
fn a_res_file_whose_rows_or_columns_were_moved() {
    let rows =
        ["Description,Accession,a,,b", ",scan 1,,scan 2", "2", "x,TP53,1,A,2,P", "y,MYC,3,P,4,M"];
    let text = |order: [usize; 5], columns: [usize; 6], is_padded: bool| {
        let line = |at: usize| {
            let cells = Vec::from_iter(rows[at].split(','));
            let moved = columns.iter().filter_map(|&it| cells.get(it).or(is_padded.then_some(&"")));
            Vec::from_iter(moved.copied()).join("\t") + "\n"
        };
        files(&[&order.map(line).concat()])
    };
    let (down, across) = ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 5]);
    for is_padded in [false, true] {
        for order in [[4, 3, 2, 1, 0], [0, 4, 3, 2, 1], [0, 3, 2, 1, 4], [2, 0, 3, 4, 1]] {
            refuses(&text(order, across, is_padded), &["RES file's rows or columns"]);
        }
        for columns in [[5, 4, 3, 2, 1, 0], [1, 0, 2, 3, 4, 5], [2, 3, 4, 5, 0, 1]] {
            refuses(&text(down, columns, is_padded), &["RES file's rows or columns"]);
        }
    }
    let calls_last = open_with(&text(down, [0, 1, 2, 4, 3, 5], true), "{}").unwrap();
    assert_eq!(super::outline(&calls_last), "a b | TP53 MYC | 1 2 3 4");
}

#[test]
fn ragged_rows_and_bad_cells() {
    refuses(&files(&["gene,s1\nTP53,1,5\nMYC,3,5\n"]), &["line 2", "3 cells"]);
    refuses(
        &files(&["gene,s1,s2\r\rTP53,1,2\rMYC,3"]),
        &["a.txt, line 4", "2 cells where the table has 3", "mend"],
    );
    refuses(&files(&["gene,s1,s2\nTP53,1,2\nMYC,3,4,5\n"]), &["line 3", "4 cells"]);
    refuses(
        &files(&["gene,s1,s2\r\nTP53,1,2\r\nMYC,3,4o\r\n"]),
        &["line 3, column 3", "\"4o\"", "NA"],
    );
    refuses(&files(&["gene\ts1\nTP53\t1\n\"MYC\t2\nEGFR\t3\n"]), &["line 3", "quote"]);
    refuses(&files(&["gene\ts1\nTP53\t1,234\nMYC\t56\n"]), &["line 2, column 2", "decimal mark"]);
}

#[test]
fn a_sample_with_mostly_bad_cells_is_not_dropped() {
    refuses(
        &files(&["gene,s1,s2,s3\nTP53,1,<5,2\nMYC,3,<5,4\nEGFR,5,6,7\n"]),
        &["line 2, column 3", "\"<5\""],
    );
}

#[test]
fn truncated_files() {
    for folder in ["gzip", "zip", "xlsx", "series-matrix", "gds", "arff", "sparse-arff"] {
        let mut files = fixture(folder);
        let (name, bytes) = files.last_mut().unwrap();
        bytes.truncate(bytes.len() - 30);
        let name = name.clone();
        refuses(&files, &[&name, "cut short"]);
    }
    refuses(
        &files(&["#1.2\n2\t1\nName\tDescription\ts1\nTP53\tna\t1\n"]),
        &["declares 2 rows but holds 1"],
    );
}

#[test]
fn files_that_do_not_belong_together() {
    refuses(&files(&[TABLE, "sample,class\np1,a\np2,b\n"]), &["b.txt", "p1, p2", "s1, s2"]);
    refuses(
        &files(&[TABLE, "sample,class\ns1,a\ns2,b\ns1,b\n"]),
        &["b.txt, line 4", "\"s1\" is also on line 2"],
    );
    refuses(&files(&[TABLE, "3 2 1\n# a b\n0 1 0\n"]), &["b.txt", "3 labels", "2 samples"]);
    refuses(
        &files(&[TABLE, "gene,s2,s3\nTP53,1,2\n"]),
        &["b.txt", "\"s2\" also has values in a.txt"],
    );
    refuses(
        &files(&["TP53,class\n1.5,a\n2.5,a\n", "sample,arm\nsample1,x\nsample2,y\n"]),
        &["none of its names"],
    );
}

#[test]
fn labels_alone_are_incomplete_and_not_at_fault() {
    let series = "!Series_supplementary_file\t\"ftp://x/counts.csv.gz\"\n!series_matrix_table_begin\nID_REF\tGSM1\n!series_matrix_table_end\n";
    refuses(&files(&[series]), &["Supplementary file", "counts.csv.gz"]);
    for text in [series, "sample,class,age\ns1,a,50\n", "2 2 1\n# a b\n0 1\n"] {
        assert!(open_with(&files(&[text]), "{}").unwrap_err().is_incomplete(), "{text}");
    }
}

struct Endless;

impl Input for Endless {
    fn name(&self) -> &str {
        "endless"
    }

    fn size(&self) -> u64 {
        u64::MAX
    }

    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(io::repeat(b'1')))
    }
}

#[test]
fn input_past_a_limit() {
    refuses(
        &files(&["#1.2\n60000\t3000\nName\tDescription\n"]),
        &["too large", "150 million values"],
    );
    let error = formats::read(&[&Endless], &Corrections::default(), &|_| false, &Unwatched);
    assert!(error.unwrap_err().to_string().contains("4 GB"));

    let mut packer =
        flate2::read::GzEncoder::new(io::repeat(b'1').take(1 << 20), flate2::Compression::fast());
    let mut member = Vec::new();
    packer.read_to_end(&mut member).unwrap();
    refuses(&vec![("one-line.gz".into(), member.repeat(5_000))], &["one-line.gz, line 1", "30 MB"]);
}

#[test]
fn reading_can_be_cancelled() {
    struct Impatient;
    impl Watcher for Impatient {
        fn report(&self, _: Progress) {}
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let table = formats::Bytes::new("a", TABLE);
    let error = formats::read(&[&table], &Corrections::default(), &|_| false, &Impatient);
    assert_eq!(error.unwrap_err().to_string(), "Cancelled.");
}
