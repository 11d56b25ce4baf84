//! Tables as people really make them.

use super::{files, open_with, outline};

#[track_caller]
fn reads_with(texts: &[&str], corrections: &str, expected: &str) {
    let dataset = open_with(&files(texts), corrections).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outline(&dataset), expected, "{:#?}", dataset.notes);
}

#[track_caller]
fn reads(texts: &[&str], expected: &str) {
    reads_with(texts, "{}", expected);
}

const TWO: &str = "s1 s2 | TP53 MYC | 1 2 3 4";
const FOUR: &str = "gene,s1,s2,s3,s4\nTP53,1,2,3,4\n";

#[test]
fn whatever_surrounds_the_table_is_skipped() {
    reads(&["Exported by,Ann\nDate,2020\n\ngene,s1,s2\nTP53,1,2\nMYC,3,4\n"], TWO);
    reads(&["sep=;\n;s1;s2\nTP53;1;2\n\nMYC;3;4\nTotal;4;6\n"], TWO);
    reads(&["#gene\ts1\ts2\nTP53\t1\t2\nMYC\t3\t4\nValues were measured in May\n"], TWO);
    reads(&[",,,\n,gene,s1,s2\n,TP53,1,2\n,gene,s1,s2\n,MYC,3,4\n"], TWO);
    reads(&["gene,s1,s2,\nunit,-,-,\nTP53,1,2,\nMYC,3,4,\n"], TWO);
}

#[test]
fn annotation_is_never_a_sample() {
    reads(&["locus,s1,s2\n70,1,2\n46,3,4\n"], "s1 s2 | 70 46 | 1 2 3 4");
    reads(&["\"\",\"gene\",\"s1\",\"s2\"\n\"1\",\"TP53\",1,2\n\"2\",\"MYC\",3,4\n"], TWO);
    reads(&["gene s1 s2\n1 TP53 1 2\n2 MYC 3 4\n"], TWO);
    reads(
        &["gene,EntrezID,gene_length,s1,s2,padj\nTP53,7157,9,1,2,0.1\nMYC,4609,8,3,4,0.2\n"],
        TWO,
    );
    reads(&["ID_REF,s1,Detection Pval,s2,Detection Pval\nTP53,1,0.1,2,0\nMYC,3,0.2,4,0\n"], TWO);
    reads(&["gene,type,s1,s2\nTP53,coding,1,2\nMYC,coding,3,4\n"], TWO);
}

#[test]
fn statistics_of_the_samples_are_no_samples() {
    reads(&["gene,Avg Count,%CV,s1,s2,Total counts\nTP53,1.5,47,1,2,3\nMYC,3.5,20,3,4,7\n"], TWO);
    reads(&["gene,Total counts\nTP53,1\nMYC,3\n"], "Total counts | TP53 MYC | 1 3");
}

#[test]
fn a_column_is_a_summary_only_if_its_values_are() {
    let samples = |table: &str| open_with(&files(&[table]), "{}").unwrap().cohort.samples.join(" ");
    for name in ["SD_ct", "ALL_mean", "CV", "Max", "Total", "median"] {
        let table = format!("gene,a,b,{name}\nTP53,1.5,2.5,8\nMYC,9,4,2\nEGFR,0,0,0\n");
        assert_eq!(samples(&table), format!("a b {name}"));
    }
    let mixed = "gene,a,b,CV,Mean,SD\nTP53,1.5,2.5,8,4,3.5\nMYC,9,4,2,5,3.61\nEGFR,NA,2,4,3,1.41\n";
    assert_eq!(samples(mixed), "a b CV");
    assert_eq!(samples(&mixed.replace(',', ";").replace('.', ",")), "a b CV");
    for header in ["ALL1,ALL2,AML1,AML2,ALL_mean,AML_mean", "u,v,w,x,Max,Min"] {
        let last = if header.ends_with("Min") { ["9,1", "8,2"] } else { ["2,7", "5,4.5"] };
        let table = format!("gene,{header}\nTP53,1,3,5,9,{}\nMYC,8,2,3,6,{}\n", last[0], last[1]);
        assert_eq!(samples(&table).split(' ').count(), 4, "{header}");
    }
}

#[test]
fn a_last_row_of_sums_or_means_is_no_gene_under_any_name() {
    let genes = |last: &str, corrections: &str| {
        let table = format!("{FOUR}MYC,5,0,2,9\nEGFR,7,7,1,3\nESR1,3,1,2,8\n{last}\n");
        open_with(&files(&[&table]), corrections).unwrap().cohort.values.nrows()
    };
    for last in ["Summe,16,10,8,24", ",16,10,8,24", "Moyenne,4,2.5,2,6"] {
        assert_eq!(genes(last, "{}"), 4, "{last}");
        assert_eq!(genes(last, r#"{"files": {"": {"rows": {"6": "values"}}}}"#), 5, "{last}");
    }
    assert_eq!(genes("other,16,10,8,25", "{}"), 5);
    assert_eq!(genes("KRAS,16,10,8,24", "{}"), 5);
}

#[test]
fn a_column_of_text_among_the_samples_costs_none_of_them() {
    let table = "gene,rank,s1,remark,s2,s3,s4,s5,s6,s7\nTP53,8,1,ok,2,3,4,5,6,7\n";
    reads(&[table], "s1 s2 s3 s4 s5 s6 s7 | TP53 | 1 2 3 4 5 6 7");
}

#[test]
fn samples_keep_names_that_resemble_annotation() {
    reads(&["Gene,Patient A,run/b.bam\nTP53,1,2\n"], "Patient A run/b.bam | TP53 | 1 2");
    reads(&["gene,Sample,Start1,gene2_KO\nTP53,1,2,3\n"], "Sample Start1 gene2_KO | TP53 | 1 2 3");
    reads(&["gene,P1_start,P1_end\nTP53,1,2\nMYC,3,4\n"], "P1_start P1_end | TP53 MYC | 1 2 3 4");
}

#[test]
fn numeric_names_stay_as_typed() {
    reads(
        &["probe,007,1.10\n01,1,2\n02,3,4\n", "id,class\n1.10,b\n7,a\n"],
        "007 1.10 | 01 02 | 1 2 3 4 | class: a b",
    );
    reads(
        &["Entrez,1,2\n7157,5,6\n4609,7,8\n", ",patient,age\n0,2,1\n1,1,2\n"],
        "1 2 | 7157 4609 | 5 6 7 8 | age: 2 1",
    );
}

#[test]
fn gaps_have_many_spellings() {
    reads(
        &["gene,a,b,c,d,e\nTP53,NA,,#N/A,Inf,1\nMYC,null,?,-,NaN,2\n"],
        "a b c d e | TP53 MYC | NaN NaN NaN NaN 1 NaN NaN NaN NaN 2",
    );
    reads(
        &[FOUR, "sample,drug\ns1,None\ns2,-\ns3,n/a\ns4,Unknown\n"],
        "s1 s2 s3 s4 | TP53 | 1 2 3 4 | drug: None - _ _",
    );
}

#[test]
fn spellings_of_a_level_are_merged() {
    let sheet = "sample;class;dose;type\ns1;Tumour ;1,5;AA\ns2;tumour;1,50;Aa\ns3;Tumour;2;aa\ns4;normal;;AA\n";
    reads(
        &[FOUR, sheet],
        "s1 s2 s3 s4 | TP53 | 1 2 3 4 | class: Tumour Tumour Tumour normal | dose: 1.5 1.5 2 _ | type: AA Aa aa AA",
    );
}

#[test]
fn an_outcome_among_the_columns_is_not_a_gene() {
    let table = |name: &str| {
        format!("id,TP53,MYC,{name}\na,1.5,2.5,0\nb,3.5,4.5,1\nc,5.5,6.5,0\nd,7.5,8.5,1\n")
    };
    for name in ["class", "pCR", "ER", "os_5yr", "V3"] {
        let values = "1.5 3.5 5.5 7.5 2.5 4.5 6.5 8.5";
        reads(&[&table(name)], &format!("a b c d | TP53 MYC | {values} | {name}: 0 1 0 1"));
    }
    let counts = "sample,survival_days,TP53,MYC,ldh\na,300,10,20,1.5\nb,40,30,0,2.5\n";
    reads(&[counts], "a b | TP53 MYC | 10 30 20 0 | survival_days: 300 40 | ldh: 1.5 2.5");
    reads(
        &["1.5,2.5,x\n3.5,4.5,y\n5.5,6.5,x\n7.5,8.5,y\n"],
        "row 1 row 2 row 3 row 4 | column 1 column 2 | 1.5 3.5 5.5 7.5 2.5 4.5 6.5 8.5 | column 3: x y x y",
    );
}

#[test]
fn numbered_headings_do_not_make_samples_of_annotation() {
    for (header, stem) in [("V1,V2,V3,V4", "V"), ("gene,X,X.1,strand", "X")] {
        let names = Vec::from_iter((5..17).map(|it| format!("{stem}{it}")));
        let row = |gene: &str| format!("{gene},7661779,7687550,plus{}\n", ",2.5".repeat(12));
        let table = format!("{header},{}\n{}{}", names.join(","), row("TP53"), row("MYC"));
        assert_eq!(open_with(&files(&[&table]), "{}").unwrap().cohort.samples, names);
    }
}

#[test]
fn a_row_of_words_is_a_label_though_all_but_one_say_not_detected() {
    let table = format!("{FOUR}mrd,Not detected,Detected,Not detected,Not detected\n");
    let cohort = open_with(&files(&[&table]), "{}").unwrap().cohort;
    assert_eq!((cohort.features.len(), &*cohort.columns[0].name), (1, "mrd"));
}

#[test]
fn a_gene_whose_symbol_is_a_heading_does_not_name_the_samples() {
    let table = "mouse,TP53,IDS,MYC\na,1.5,2.5,3.5\nb,4.5,5.5,6.5\n";
    reads(&[table], "a b | TP53 IDS MYC | 1.5 4.5 2.5 5.5 3.5 6.5");
}

#[test]
fn an_outcome_among_the_rows_is_not_a_gene() {
    let expected = |name: &str| format!("a b c d | TP53 | 1.5 2.5 3.5 4.5 | {name}: 0 1 0 1");
    reads(&["gene,a,b,c,d\npCR,0,1,0,1\nTP53,1.5,2.5,3.5,4.5\n"], &expected("pCR"));
    reads(&["gene,a,b,c,d\n,0,1,0,1\nTP53,1.5,2.5,3.5,4.5\n"], &expected("class"));
    reads(&["gene,a,b,c,d\nTP53,1.5,2.5,3.5,4.5\nOutcome,0,1,0,1\n"], &expected("Outcome"));
    reads(&["gene,a,b,c,d\nTP53,1.5,2.5,3.5,4.5\nos_event,0,1,0,1\n"], &expected("os_event"));
    reads(
        &[",ill,,well,\ngene,a,b,c,d\nTP53,1,2,3,4\n"],
        "a b c d | TP53 | 1 2 3 4 | class: ill ill well well",
    );
}

#[test]
fn a_numeric_outcome_in_arff_is_not_a_gene() {
    let arff = "@relation r\n@attribute who string\n@attribute g1 real\n@attribute class numeric\n@data\n'a \\'1',1.5,0 % first\nb,?,1,{2}\n";
    reads(&[arff], "a '1 b | g1 | 1.5 NaN | class: 0 1");
}

#[test]
fn arff_labels_come_from_mulan_or_meka() {
    let arff = |relation: &str| {
        format!(
            "@relation '{relation}'\n@attribute a {{0,1}}\n@attribute b {{0,1}}\n@attribute c {{0,1}}\n@data\n{{0 1}}\n{{}}\n"
        )
    };
    let expected = "row 1 row 2 | c | 0 0 | a: 1 0 | b: 0 0";
    reads(
        &[&arff("r"), "<labels>\n<label name=\"a\"/><label name='b'></label>\n</labels>"],
        expected,
    );
    reads(&[&arff("r: -C 2")], expected);
}

#[test]
fn an_outcome_that_starts_with_one_class_is_not_a_gene() {
    let rows = (0..4_000).map(|at| format!("{at}.5,2.5,3.5,{}\n", u8::from(at > 3_500)));
    let table = rows.fold("V1,V2,V3,V4\n".to_owned(), |table, row| table + &row);
    let dataset =
        open_with(&files(&[&table]), r#"{"files": {"": {"samples_in": "rows"}}}"#).unwrap();
    assert_eq!(dataset.cohort.column("V4").unwrap().levels()["1"], 499);
}

#[test]
fn an_orange_header_may_have_a_title_or_no_flags() {
    reads(&["Our study\nkind,g1\nd,c\n\nclass,\nu,1\n"], "row 1 | g1 | 1 | kind: u");
    reads(&["kind,g1\nd,c\n,\nu,1\n"], "row 1 | g1 | 1 | kind: u");
}

#[test]
fn orange_flags_may_lead_the_names() {
    reads(&["mS#name,C#g1,i#x,cD#kind\na,1,5,u\nb,2,6,v\n"], "a b | g1 | 1 2 | kind: u v");
}

#[test]
fn cls_classes_are_numbers_names_or_in_order() {
    let expected = "s1 s2 s3 s4 | TP53 | 1 2 3 4 | class: b a a b";
    for labels in ["# a b\n1 0 0 1", "# a b\nB a a b", "#b a\nx y\ny x"] {
        reads(&[FOUR, &format!("4 2 1\n{labels}\n")], expected);
    }
    reads(
        &[FOUR, "#numeric\n#Time\n1 2 3 4.5\n"],
        "s1 s2 s3 s4 | TP53 | 1 2 3 4 | Time: 1 2 3 4.5",
    );
}

#[test]
fn one_sample_opens_either_way() {
    reads(&["gene\tAnn\nTP53\t1.5\nMYC\t2\n"], "Ann | TP53 MYC | 1.5 2");
    reads(&["TP53,1.5\nMYC,2\n"], "a | TP53 MYC | 1.5 2");
    reads(&["sample,TP53,MYC\nAnn,1.5,2\n"], "Ann | TP53 MYC | 1.5 2");
    reads(&["TP53,MYC\n1.5,2\n"], "row 1 | TP53 MYC | 1.5 2");
    reads(&["Ann\nTP53 1.5\nMYC 2\n"], "Ann | TP53 MYC | 1.5 2");
    reads(&["N_unmapped\t9\t9\t9\nTP53\t3\t1\t2\nMYC\t7\t3\t4\n"], "a | TP53 MYC | 3 7");
}

#[test]
fn sample_tables_come_in_any_shape() {
    let expected = |name: &str| format!("s1 s2 s3 s4 | TP53 | 1 2 3 4 | {name}: a b _ a");
    reads(&[FOUR, "class,code\na,S4\nb,S2\na,S1\nb,S9\n"], &expected("class"));
    reads(
        &[FOUR, "arm,code\ncase,s1\ncase,s2\nwell,s3\n"],
        "s1 s2 s3 s4 | TP53 | 1 2 3 4 | arm: case case well _",
    );
    reads(&[FOUR, "s1\ta\ns2\tb\ns4\ta\n"], &expected("column 2"));
    reads(&[FOUR, "sample,s4,s2,s1\nclass,a,b,a\n"], &expected("class"));
    reads(&[FOUR, "sample,class\ns1,a\ns1,a\ns2,b\ns3\ns4,a\n"], &expected("class"));
    let numbers = "sample,ldh,psa\ns1,1,5\ns2,2,6\ns3,3,7\ns4,4,8\n";
    reads(&[numbers, FOUR], "s1 s2 s3 s4 | TP53 | 1 2 3 4 | ldh: 1 2 3 4 | psa: 5 6 7 8");
    reads(
        &["id,TP53\ns1,1\ns2,2\n", "id,ldh,psa,arm\ns2,1,5,x\ns1,2,6,y\n"],
        "s1 s2 | TP53 | 1 2 | ldh: 2 1 | psa: 6 5 | arm: y x",
    );
}

#[test]
fn files_are_merged_by_gene() {
    let merged =
        "s1 s2 s3 | TP53 MYC EGFR | 1 2 6 3 4 5 NaN NaN 7 | source file: a.txt a.txt b.txt";
    reads(&["gene,s1,s2\nTP53,1,2\nMYC,3,4\n", "gene,s3\nMYC,5\nTP53,6\nEGFR,7\n"], merged);
}

#[test]
fn a_geo_series_without_values_labels_its_counts() {
    let series = "!Sample_title\tone\ttwo\n!Sample_characteristics_ch1\tarm: x\tsex: f\n!Sample_characteristics_ch1\t\tarm: y\n!series_matrix_table_begin\nID_REF\tGSM1\tGSM2\n!series_matrix_table_end\n";
    reads(
        &[series, "gene,two,one\nTP53,1,2\n"],
        "two one | TP53 | 1 2 | sample: GSM2 GSM1 | arm: y x | sex: f _",
    );
}

#[test]
fn repeats_and_dates_are_repaired() {
    reads(
        &["gene,s1,s1,s2\nMYC,1,2,3\nMYC,4,5,6\n2-Sep,7,8,9\n1-Mar,0,0,0\n"],
        "s1 s1#2 s2 | MYC MYC#2 SEPT2 1-Mar | 1 2 3 4 5 6 7 8 9 0 0 0 | patient: s1 s1 s2",
    );
}

#[test]
fn classes_are_found_in_names_only_when_none_are_given() {
    reads(
        &["gene,ctl_1,ctl_2,drug1,drug2\nTP53,1,2,3,4\n"],
        "ctl_1 ctl_2 drug1 drug2 | TP53 | 1 2 3 4 | name group: ctl ctl drug drug",
    );
}

#[test]
fn every_guess_can_be_overruled() {
    let table = ["k,u,v\nx,1,2\nw,3,4\nz,5,6\n"];
    let correct = |fields: &str| format!(r#"{{"files": {{"": {{{fields}}}}}}}"#);
    reads(&table, "u v | x w z | 1 2 3 4 5 6");
    reads_with(&table, r#"{"without": ["u"], "labels": ["x"]}"#, "v | w z | 4 6 | x: 2");
    reads_with(&table, &correct(r#""samples_in": "rows""#), "x w z | u v | 1 3 5 2 4 6");
    reads_with(
        &table,
        &correct(r#""rows": {"2": "label", "4": "ignored"}"#),
        "u v | w | 3 4 | x: 1 2",
    );
    reads_with(
        &table,
        &correct(r#""rows": {"2": "header"}, "samples_in": "columns""#),
        "1 2 | w z | 3 4 5 6 | k: u v",
    );
    reads_with(&table, &correct(r##""columns": {"#2": "ignored"}"##), "v | x w z | 2 4 6");
    reads_with(&table, &correct(r#""columns": {"u": "id"}"#), "v | 1 3 5 | 2 4 6");
    reads_with(&table, r#"{"labels": ["Z"]}"#, "u v | x w | 1 2 3 4 | z: 5 6");
    reads_with(&["gene\ts1\nTP53\t1,234\n"], &correct(r#""decimal": "point""#), "s1 | TP53 | 1234");
}
