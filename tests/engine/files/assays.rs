//! Long tables, qPCR instruments' exports and NanoString's counts.

use super::{column, files, named, open_with, outline};
use fewgenes::cohort::Scale;
use fewgenes::dataset::Dataset;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn open(texts: &[&str]) -> Dataset {
    open_with(&files(texts), "{}").unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn a_long_table_in_any_order_is_its_matrix(
        cells in Just((0..20).collect::<Vec<usize>>()).prop_shuffle(),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
    ) {
        let line = |cells: [String; 4]| order.iter().map(|&at| &*cells[at]).collect::<Vec<_>>().join(",") + "\n";
        let row = |cell: &usize| line([format!("s{}", cell % 4), format!("g{}", cell / 4), format!("{cell}.5"), ["a", "b"][cell % 2].into()]);
        let text = line(["sample", "gene", "level", "arm"].map(String::from)) + &cells.iter().map(row).collect::<String>();
        let cohort = open(&[&text]).cohort;
        prop_assert_eq!(cohort.values.dim(), (5, 4));
        for ((gene, sample), &value) in cohort.values.indexed_iter() {
            let [gene, own] = [&cohort.features[gene].id, &cohort.samples[sample]].map(|it| it[1..].parse::<usize>().unwrap());
            prop_assert_eq!(value, (4 * gene + own) as f32 + 0.5);
            prop_assert_eq!(cohort.columns[0].values[sample].as_deref(), Some(["a", "b"][own % 2]));
        }
    }
}

/// Each well's sample, target and Ct, with `none` for a non-detect. The last well is a control.
fn plate(top: &str, none: &str, row: impl Fn(usize, &str, &str, &str, bool) -> String) -> String {
    let wells = [
        ("p1", "TP53", "20.5"),
        ("p1", "TP53", "21"),
        ("p1", "MYC", none),
        ("p1", "MYC", none),
        ("p2", "TP53", "24"),
        ("p2", "TP53", "27"),
        ("p2", "MYC", "30.25"),
        ("p2", "MYC", "30.25"),
        ("empty", "MYC", "38"),
    ];
    let rows = wells
        .iter()
        .enumerate()
        .map(|(at, well)| row(at + 1, well.0, well.1, well.2, at == 8) + "\n");
    format!("{top}\n{}", rows.collect::<String>())
}

#[test]
fn every_instruments_export_gives_the_same_table() {
    let kind =
        |is_control, control: &'static str, sample| if is_control { control } else { sample };
    for text in [
        plate(
            "* Block Type = 96-Well\n* Chemistry = TAQMAN\n\n[Results]\nWell\tOmit\tSample Name\tTarget Name\tTask\tCT\tCt Mean",
            "Undetermined",
            |n, s, t, v, c| {
                format!("{n}\tfalse\t{s}\t{t}\t{}\t{v}\t1.5", kind(c, "NTC", "UNKNOWN"))
            },
        ) + "\nAnalysis Type\tSingleplex\n",
        plate(",Well,Fluor,Target,Content,Sample,Cq", "NaN", |n, s, t, v, c| {
            format!(",A0{n},SYBR,{t},{},{s},{v}", kind(c, "Pos Ctrl", "Unkn-01"))
        }),
        plate("Well;Target;Content;Sample;Cq", "N/A", |n, s, t, v, c| {
            format!("A0{n};{t};{};{s};{}", kind(c, "Std-01", "Unkn"), v.replace('.', ","))
        }),
        plate("Experiment: one\nInclude\tColor\tPos\tName\tCp\tStandard", "", |n, s, t, v, c| {
            format!("{}\t255\tA{n}\t{s} {t}\t{v}\t0", kind(c, "False", "True"))
        }),
        plate(
            "Chamber,Sample,Sample,FAM-MGB,Ct\nID,Name,Type,Name,Value",
            "999",
            |n, s, t, v, c| format!("S0{n}-A01,{s},{},{t},{v}", kind(c, "NTC", "Unknown")),
        ),
    ] {
        let dataset = open(&[&text]);
        assert_eq!(outline(&dataset), "p1 p2 | TP53 MYC | 20.75 25.5 -inf 30.25", "{text}");
        assert_eq!(dataset.cohort.scales, [Scale::Ct; 2]);
        assert!(
            dataset.cautions.concat().contains("TP53 in p2 (3.0 cycles)"),
            "{:?}",
            dataset.cautions
        );
    }
}

#[test]
fn a_wells_name_is_one_however_its_spaces_and_letters_were_typed() {
    for (place, name) in [
        (1, "mouse\u{a0}p1 TP53"),
        (2, "mouse p1\u{a0}TP53"),
        (2, "mouse  p1\u{3000} TP53"),
        (2, "mouse ｐ１ ＴＰ５３"),
    ] {
        let text = plate("Include\tColor\tPos\tName\tCp\tStandard", "", |n, s, t, v, c| {
            let name = if n == place { name.into() } else { format!("mouse {s} {t}") };
            format!("{}\t255\tA{n}\t{name}\t{v}\t0", !c)
        });
        let expected = "mouse p1 mouse p2 | TP53 MYC | 20.75 25.5 -inf 30.25";
        assert_eq!(outline(&open(&[&text])), expected, "{name}");
    }
}

#[test]
fn replicates_side_by_side_are_the_same_wells_as_one_a_row() {
    let wells = [
        ("p1,TP53", "20,20.5,21,22.5"),
        ("p1,MYC", "Undetermined,Undetermined,38,Undetermined"),
        ("p2,TP53", "24,,25,"),
        ("p2,MYC", "30,30.5,Undetermined,31"),
    ];
    let table = |headings: &str, rows: &[(&str, &str)]| {
        let rows: String = rows.iter().map(|(pair, cells)| format!("{pair},{cells}\n")).collect();
        format!("Sample,Target,{headings}\n{rows}")
    };
    let single = wells.iter().flat_map(|&(pair, cells)| cells.split(',').map(move |it| (pair, it)));
    let listed = open(&[&table("Ct", &Vec::from_iter(single))]);
    assert_eq!(outline(&listed), "p1 p2 | TP53 MYC | 21 24.5 -inf 30.5");
    for headings in [
        "Ct1,Ct2,Ct3,Ct4",
        "Ct 1,Ct 2,Ct 3,Ct 4",
        "Cq_1,Cq_2,Cq_3,Cq_4",
        "Ct,Ct,Ct,Ct",
        "Ct,Ct.1,Ct.2,Ct.3",
        "Ct A,Ct B,Ct C,Ct D",
        "Rep1 Ct,Rep2 Ct,Rep3 Ct,Rep4 Ct",
    ] {
        let wide = open(&[&table(headings, &wells)]);
        assert_eq!(outline(&wide), outline(&listed), "{headings}");
        assert_eq!(wide.cohort.scales, listed.cohort.scales, "{headings}");
        assert_eq!(wide.cautions, listed.cautions, "{headings}");
    }
    assert_eq!(outline(&open(&[&table("Rep 1,Rep 2,Rep 3,Rep 4", &wells)])), outline(&listed));
    let one_target = table("Ct1,Ct2,Ct3,Ct4", &[wells[0], wells[2]]);
    assert_eq!(outline(&open(&[&one_target])), "p1 p2 | TP53 | 21 24.5");
}

#[test]
fn numbered_columns_that_may_not_be_replicates_are_left_to_the_user() {
    for (headings, between) in [("day1,day2", ""), ("Ct1,Reference,Ct2", "ACTB,")] {
        let rows = ["a,TP53,21", "a,MYC,22", "b,TP53,23", "b,MYC,24"];
        let rows = rows.map(|row| format!("{row},{between}30\n")).concat();
        let table = files(&[&format!("Sample,Target,{headings}\n{rows}")]);
        let message = open_with(&table, "{}").unwrap_err().to_string();
        assert!(message.contains("plainly replicates"), "{message}");
        let chosen = open_with(&table, r##"{"files": {"": {"columns": {"#3": "values"}}}}"##);
        assert_eq!(outline(&chosen.unwrap()), "a b | TP53 MYC | 21 23 22 24");
    }
}

#[test]
fn plates_are_one_cohort() {
    let plate = |samples: [&str; 2], target: &str| {
        format!(
            "Well,Sample,Target,Cq\nA1,{},{target},20\nA2,{},{target},22\n",
            samples[0], samples[1]
        )
    };
    let plates =
        [plate(["p1", "p2"], "TP53"), plate(["p1", "p2"], "MYC"), plate(["p3", "p4"], "MYC")];
    let dataset = open(&[&plates[0], &plates[1], &plates[2]]);
    assert!(
        outline(&dataset)
            .starts_with("p1 p2 p3 p4 | TP53 MYC | 20 22 NaN NaN 20 22 20 22 | source file")
    );
    assert!(dataset.cohorts.is_empty());
}

#[test]
fn olink_keeps_two_assays_of_one_protein_and_drops_its_controls() {
    let rows = [("s1", "Pass"), ("s2", "Warning"), ("CONTROL_SAMPLE_AS 1", "Pass")].map(|(sample, check)| {
        format!("{sample};OID1;IL6;{check};0.5;1.25\n{sample};OID2;IL6;{check};0.5;2.5\n{sample};OID3;TNF;{check};0.5;NA\n")
    });
    let dataset = open(&[&format!("SampleID;OlinkID;Assay;QC_Warning;LOD;NPX\n{}", rows.concat())]);
    assert_eq!(
        outline(&dataset),
        "s1 s2 | IL6 IL6#2 TNF | 1.25 1.25 2.5 2.5 NaN NaN | quality check: passed flagged"
    );
}

#[test]
fn olinks_wide_export_is_its_long_one() {
    let dataset = open(&["study,Olink NPX Manager\nNPX data\nPanel,One,One,Two,One,One,Two\n\
        Assay,IL6,TNF,IL6,Plate ID,QC Warning,QC Warning\nUniprot ID,P05231,P01375,P05231,,,\n\
        OlinkID,OID1,OID2,OID3,,,\n\ns1,1.25,No Data,-0.5,a,Pass,Pass\ns2,2.5,3,4,b,Pass,Warning\n\
        CONTROL_SAMPLE_AS 1,1,1,1,b,Pass,Pass\n\nLOD,0.5,0.5,0.5\nMissing Data freq.,0%,50%,0%\n"]);
    assert_eq!(
        outline(&dataset),
        "s1 s2 | IL6 TNF IL6#2 | 1.25 2.5 NaN 3 -0.5 4 | Plate ID: a b | quality check: passed flagged"
    );
    assert_eq!(dataset.cohort.scales, [Scale::AsGiven; 2]);
}

#[test]
fn another_column_of_values_can_be_chosen() {
    let text = "sample,gene,count,tpm\na,TP53,1,5\na,MYC,2,6\nb,TP53,3,7\nb,MYC,4,8\n";
    assert_eq!(outline(&open(&[text])), "a b | TP53 MYC | 1 3 2 4");
    let chosen = open_with(&files(&[text]), r#"{"files": {"": {"columns": {"tpm": "values"}}}}"#);
    assert_eq!(outline(&chosen.unwrap()), "a b | TP53 MYC | 5 7 6 8");
}

/// Each probe's class, name and count, in a sound lane with this many genes.
fn probes(genes: usize, load: usize) -> Vec<(&'static str, String, usize)> {
    let ladder = "ABCDEF"
        .chars()
        .zip(0..)
        .map(|(rung, step)| ("Positive", format!("POS_{rung}(1)"), 25_600 >> (2 * step)));
    let blanks = "ABC"
        .chars()
        .zip(3..)
        .map(|(letter, count)| ("Negative", format!("NEG_{letter}(0)"), count));
    let genes = (0..genes).map(|gene| ("Endogenous", format!("g{gene}"), load * (gene + 1)));
    ladder.chain(blanks).chain(genes).chain([("Housekeeping", "ACTB".into(), 500 * load)]).collect()
}

fn rcc(attributes: &str, probes: &[(&str, String, usize)]) -> String {
    let rows: String = probes
        .iter()
        .map(|(class, name, count)| format!("{class},{name},NM_1,{count}\n"))
        .collect();
    format!(
        "<Header>\nFileVersion,1.7\n</Header>\n\n<Sample_Attributes>\nID,x\nDate,20200131\n</Sample_Attributes>\n\n<Lane_Attributes>\nID,1\nFovCount,280\n\
        {attributes}\nCartridgeID,c9\n</Lane_Attributes>\n\n<Code_Summary>\nCodeClass,Name,Accession,Count\n{rows}</Code_Summary>\n"
    )
}

#[test]
fn rcc_files_and_nsolver_tables_give_the_genes_counts() {
    let lanes = [probes(60, 1), probes(60, 3)];
    let from_lanes = open_with(
        &named(&[
            ("a.RCC", &rcc("FovCounted,280", &lanes[0])),
            ("b.RCC", &rcc("FovCounted,280", &lanes[1])),
        ]),
        "{}",
    )
    .unwrap();
    assert_eq!((from_lanes.cohort.values.dim(), from_lanes.cohort.values[(4, 1)]), ((61, 2), 15.0));
    assert_eq!(
        [column(&from_lanes, "run date"), column(&from_lanes, "cartridge")],
        ["2020-01-31 2020-01-31", "c9 c9"]
    );
    assert_eq!(from_lanes.cautions, [""; 0]);
    let rows = |row: fn(&str, &str) -> String| -> String {
        lanes[0]
            .iter()
            .zip(&lanes[1])
            .map(|(a, b)| format!("{},{},{}\n", row(a.0, &a.1), a.2, b.2))
            .collect()
    };
    let classed = rows(|class, name| format!("{class},{name},NM_1"));
    for table in [
        format!("Code Class,Name,Accession,a,b\n{classed}"),
        format!(
            "File Name,,,a,b\nComments,,,,\nFOV Count,,,280,280\nBinding Density,,,0.5,0.7\n{classed}"
        ),
        format!(
            "Code Class,Name,Accession,a,b\n{}Total,,,1,1\n",
            classed.replacen(",25600,", ",NA,", 1)
        ),
        format!(
            "File Name,,,a,b\nFOV Count,,,280,280\n{}",
            classed.replacen("Positive", "Ｐｏｓｉｔｉｖｅ", 1)
        ),
        format!(
            "Code Class,Name,Accession,a,b\n{}",
            classed.replace("Endogenous", "Ｅｎｄｏｇｅｎｏｕｓ")
        ),
        format!("gene,a,b\n{}", rows(|_, name| name.replace("POS_", "ＰＯＳ＿"))),
        format!("Probe Name,Class Name,a,b\n{}", rows(|class, name| format!("{name},{class}"))),
        format!("gene,a,b\n{}", rows(|_, name| name.into())),
        format!("gene,a,b\n{}", rows(|_, name| name.replace(['(', ')'], "."))),
        format!("gene,a,b\n{}", rows(|_, name| name.to_lowercase())),
    ] {
        assert_eq!(open(&[&table]).cohort.values, from_lanes.cohort.values, "{table}");
    }
}

#[test]
fn an_nsolver_table_is_the_same_with_its_columns_reversed() {
    let lanes = |cell: &dyn Fn(usize) -> String| (1..=16).map(cell).collect::<Vec<_>>().join(",");
    let row = |((class, name, count), at): (&(&str, String, usize), usize)| {
        format!("{class},{name},NM_{at},{}\n", lanes(&|lane| (count + lane).to_string()))
    };
    let (rows, names) =
        (probes(60, 2).iter().zip(0..).map(row).collect::<String>(), lanes(&|it| format!("s{it}")));
    let density = lanes(&|lane| if lane == 3 { "2.5" } else { "0.5" }.into());
    for (top, flagged) in [
        (format!("Code Class,Name,Accession,{names}"), 0),
        (format!("File Name,,,{names}\nBinding Density,,,{density}"), 1),
    ] {
        let table = format!("{top}\n{rows}");
        let reversed = table.lines().map(|line| Vec::from_iter(line.rsplit(',')).join(",") + "\n");
        let [plain, reversed] = [open(&[&table]), open(&[&reversed.collect::<String>()])];
        assert_eq!(reversed.cohort.features.len(), 61);
        assert_eq!(reversed.cohort.features, plain.cohort.features);
        assert_eq!(reversed.cohort.values, plain.cohort.values.slice(ndarray::s![.., ..;-1]));
        assert_eq!(column(&reversed, "quality check").matches("flagged").count(), flagged);
    }
}

#[test]
fn metabolites_and_diagnoses_are_not_taken_for_nanostring_probes() {
    let names = ["pos_L-Alanine", "pos_D-Serine", "neg_D-Glucose", "neg_m/z_100.5", "pos_Choline"];
    let rows = names.map(|name| format!("{name},1515,2521\n")).concat();
    assert_eq!(open(&[&format!("feature,a,b\n{rows}")]).cohort.features.len(), 5);
    let row = |at: usize| {
        format!("p{at},{at}.5,2.{at},{}\n", if at == 3 { "Reactive" } else { "Endogenous" })
    };
    let rows: String = (0..10).map(row).collect();
    assert_eq!(open(&[&format!("sample,TP53,MYC,depression\n{rows}")]).cohort.samples.len(), 10);
}

#[test]
fn rows_of_different_visits_are_not_averaged_in_silence() {
    let cautions = |heading: &str| {
        let row = |at: usize| format!("p{},v{},g{},{at}.5\n", at % 3, at / 3 % 2, at / 6);
        let rows: String = (0..18).map(row).collect();
        open(&[&format!("patient,{heading},gene,value\n{rows}")]).cautions.concat()
    };
    assert!(cautions("visit").ends_with("its own name: visit."));
    assert_eq!(cautions("replicate"), "");
}

#[test]
fn a_small_panel_is_scaled_to_its_housekeeping_genes() {
    let dataset = open(&[&rcc("", &probes(2, 1)), &rcc("", &probes(2, 4))]);
    assert!(
        outline(&dataset).starts_with("a b | g0 g1 ACTB | 2 2 4 4 1000 1000"),
        "{}",
        outline(&dataset)
    );
}

#[test]
fn a_lane_is_flagged_for_each_check_that_it_fails() {
    for (attributes, changed, fault) in [
        ("FovCounted,200", None, "imaging"),
        ("BindingDensity,2.4", None, "binding density"),
        ("", Some((1, 90)), "positive controls"),
        ("", Some((7, 150)), "limit of detection"),
        ("", Some((11, 20)), "housekeeping genes"),
    ] {
        let mut lane = probes(2, 1);
        changed.into_iter().for_each(|(probe, count)| lane[probe].2 = count);
        let dataset = open(&[&rcc("", &probes(2, 1)), &rcc(attributes, &lane)]);
        assert_eq!(column(&dataset, "quality check"), "passed flagged");
        assert!(
            dataset.notes.contains(&format!("Lanes that fail on {fault}: b.")),
            "{:?}",
            dataset.notes
        );
    }
}

#[test]
fn what_is_not_read_says_what_to_export() {
    let lane = rcc("", &probes(2, 1));
    for (text, words) in [
        (&*lane.replace("Endogenous", "Endogenous3s"), "PlexSet"),
        (&lane[..lane.len() - 16], "cut short"),
        (
            "Well,Cycle,Target Name,Rn,Delta Rn\n1,1,TP53,0.5,0.01\n1,2,TP53,0.6,0.02\n",
            "amplification curves. Export the results",
        ),
        ("Well,Sample,Target,Cq\nA1,p1,TP53,\nA2,p1,MYC,\n", "no value"),
        ("Cycle,A1,A2,A3,A4\n1,5,5,5,5\n2,6,6,6,6\n", "amplification curves"),
        ("<?xml version=\"1.0\"?>\n<rdml version=\"1.2\">\n</rdml>\n", "RDML"),
        (
            "Include\tPos\tName\tCp\nTrue\tA1\tSample 1\t20.5\nTrue\tA2\tSample 2\t21.5\n",
            "have not been named",
        ),
    ] {
        let message =
            open_with(&files(&[text]), "{}").map(|it| outline(&it)).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
