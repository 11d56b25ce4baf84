//! No input panics, and whatever opens is a sound cohort.

use super::{Files, fixtures};
use fewgenes::formats::{self, Bytes, Corrections, Input, Joined};
use fewgenes::progress::Unwatched;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::sync::LazyLock;

static FIXTURES: LazyLock<Vec<(String, Files)>> = LazyLock::new(fixtures);

const PIECES: &[&str] = &[
    "\t",
    "\t",
    ",",
    ",",
    ";",
    " ",
    "\n",
    "\n",
    "\n",
    "\r",
    "\"",
    "'",
    "#",
    "{",
    "}",
    "%",
    "!",
    "0",
    "1",
    "2.5",
    "-",
    "é",
    "NA",
    "99999999999",
    "gene",
    "sample",
    "class",
    "TP53",
    "A-01",
    "TCGA-é",
    "#1.3\n",
    "@data\n",
    "c",
    "1-Mar",
    "!x_table_begin\n",
];

fn read(files: &Files, corrections: &Corrections) -> Option<Joined> {
    let files: Vec<_> = files.iter().map(|(name, bytes)| Bytes::new(name, &**bytes)).collect();
    let inputs: Vec<&dyn Input> = files.iter().map(|file| file as _).collect();
    let joined = formats::read(&inputs, corrections, &|name| name == "TP53", &Unwatched).ok()?;
    let cohort = &joined.cohorts[0].cohort;
    let genes: BTreeSet<_> = cohort.features.iter().map(|feature| &feature.id).collect();
    let samples: BTreeSet<_> = cohort.samples.iter().collect();
    assert_eq!(cohort.values.dim(), (genes.len(), samples.len()));
    assert!(
        !cohort.values.is_empty() && !cohort.values.iter().any(|&value| value == f32::INFINITY)
    );
    assert!(cohort.columns.iter().all(|column| column.values.len() == samples.len()));
    Some(joined)
}

fn corrections() -> impl Strategy<Value = Corrections> {
    let field = prop_oneof![
        Just(String::new()),
        select(&["expression", "samples", "annotation", "gene-sets"][..])
            .prop_map(|role| format!(r#""role": "{role}""#)),
        select(&["rows", "columns"][..]).prop_map(|way| format!(r#""samples_in": "{way}""#)),
        (0..9, select(&["header", "label", "values", "ignored"][..]))
            .prop_map(|(line, role)| format!(r#""rows": {{"{line}": "{role}"}}"#)),
        (0..9, select(&["id", "symbol", "label", "values", "ignored"][..]))
            .prop_map(|(at, role)| format!(r##""columns": {{"#{at}": "{role}"}}"##)),
    ];
    field.prop_map(|field| {
        serde_json::from_str(&format!(r#"{{"files": {{"": {{{field}}}}}}}"#)).unwrap()
    })
}

fn scraps(most: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat().into_bytes())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_files_never_panic(
        folder: Index,
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..40usize, scraps(3)), 0..4),
        corrections in corrections(),
    ) {
        let mut files = folder.get(&FIXTURES).1.clone();
        for (file, place, cut, scrap) in edits {
            let bytes = &mut file.get_mut(&mut files).1;
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + cut.saturating_sub(15)), scrap);
        }
        read(&files, &corrections);
    }

    #[test]
    fn scraps_never_panic(a in scraps(40), b in scraps(20), bytes: Vec<u8>, corrections in corrections()) {
        read(&vec![("a".into(), a.clone())], &corrections);
        read(&vec![("a".into(), a), ("b".into(), b)], &corrections);
        read(&vec![("a".into(), bytes)], &corrections);
    }

    #[test]
    fn written_values_are_read_back(
        rows in prop::collection::vec(prop::collection::vec(-1e6f32..1e6, 3), 1..8),
        separator in select(&["\t", ",", ";", " "][..]),
        end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let mut text = ["gene", "s1", "s2", "s3"].join(separator);
        for (at, row) in rows.iter().enumerate() {
            text += &format!("{end}g{at}");
            text.extend(row.iter().map(|value| format!("{separator}{value:e}")));
        }
        let joined = read(&vec![("a".into(), text.into())], &Corrections::default()).unwrap();
        prop_assert_eq!(joined.cohorts[0].cohort.values.clone().into_raw_vec_and_offset().0, rows.concat());
    }
}

/// Long enough for several pieces, with quoted names that hold line ends.
#[test]
fn a_long_table_gives_the_same_cohort_and_fault_on_any_pool() {
    let row = |gene: usize| {
        format!(
            "\"g{gene}\n\"\"x\",{}\n",
            (0..40).map(|it| (gene * 40 + it).to_string()).collect::<Vec<_>>().join(",")
        )
    };
    let header: String = (0..40).map(|sample| format!(",s{sample}")).collect();
    let text = format!("gene{header}\n{}", (0..4000).map(row).collect::<String>());
    let broken = text.replace(",100001,", ",1x,").replace(",150001,", ",2x,");
    let check = || {
        let dataset = super::open_with(&super::files(&[&text]), "{}").unwrap();
        assert!(dataset.cohort.values.iter().copied().eq((0..160_000).map(|value| value as f32)));
        let message = super::open_with(&super::files(&[&broken]), "{}").unwrap_err().to_string();
        assert!(message.contains("line 5002, column 3"), "{message}");
        dataset.files[0].sha256.clone()
    };
    let digest: String = Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(check(), digest);
    assert_eq!(
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(check),
        digest
    );
}
