//! Downloads whose files must be linked in more than one step.

use super::{column, files, named, open_with, outline};
use fewgenes::cohort::{Question, SampleFilter, Target};

#[test]
fn a_patients_rows_are_combined() {
    let clinical = "case_submitter_id,vital_status,days_to_death,days_to_last_follow_up,treatment\n\
        TCGA-AA-0001,Alive,'--,100,drug\nTCGA-AA-0001,Alive,'--,950,rays\n\
        TCGA-AA-0002,Dead,'--,'--,drug\nTCGA-AA-0002,Dead,400,'--,drug\n";
    let values = "gene,TCGA-AA-0001-01A,TCGA-AA-0002-01A\nTP53,1,2\n";
    let dataset = open_with(&files(&[values, clinical]), "{}").unwrap();
    assert_eq!(column(&dataset, "vital_status"), "Alive Dead");
    assert_eq!(column(&dataset, "days_to_death"), "_ 400");
    assert_eq!(column(&dataset, "days_to_last_follow_up"), "950 _");
    assert_eq!(column(&dataset, "treatment"), "_ drug");
}

#[test]
fn count_files_find_their_patients_through_the_sample_sheet() {
    let counts =
        "gene_id\tunstranded\tstranded_first\nENSG00000141510\t7\t3\nENSG00000136997\t8\t4\n";
    let sheet =
        "File Name\tCase ID\tSample ID\nf1.rna.tsv\tC3L-2\tC3L-2-01\nf2.rna.tsv\tC3L-1\tC3L-1-01\n";
    let clinical = "case_id\tcase_submitter_id\tvital_status\ttreatment\n\
        u1\tC3L-1\tAlive\tdrug\nu1\tC3L-1\tAlive\trays\nu2\tC3L-2\tDead\tdrug\nu2\tC3L-2\tDead\trays\n";
    let download = [
        ("x/f1.rna.tsv", counts),
        ("y/f2.rna.tsv", counts),
        ("sheet.tsv", sheet),
        ("clinical.tsv", clinical),
    ];
    assert_eq!(column(&open_with(&named(&download), "{}").unwrap(), "vital_status"), "Dead Alive");
}

#[test]
fn a_patients_outcome_uses_the_tumours() {
    let values = "gene,TCGA-AA-0001-01A,TCGA-AA-0002-01A,TCGA-AA-0003-06A,TCGA-AA-0001-11A,TCGA-AA-0003-11B\nTP53,1,2,3,4,5\n";
    let clinical =
        "bcr_patient_barcode,smoker\nTCGA-AA-0001,yes\nTCGA-AA-0002,no\nTCGA-AA-0003,yes\n";
    let dataset = open_with(&files(&[values, clinical]), "{}").unwrap();
    let used = |outcome: &str, subset| {
        let question = Question { subset, ..Question::about(outcome) };
        Target::new(&dataset.cohort, &question).unwrap().samples
    };
    assert_eq!(used("smoker", vec![]), [0, 1, 2]);
    assert_eq!(used("sample type", vec![]), [0, 1, 2, 3, 4]);
    let levels = vec!["normal".into(), "primary tumour".into()];
    assert_eq!(
        used("smoker", vec![SampleFilter { column: "sample type".into(), levels }]),
        [0, 1, 3, 4]
    );
}

#[test]
fn two_tables_that_disagree_both_lose_the_name() {
    let texts = [
        "gene,s1,s2\nTP53,1,2\n",
        "sample,arm,sex\ns1,x,f\ns2,y,m\n",
        "sample,Arm,sex\ns1,y,F\ns2,y,\n",
    ];
    let dataset = open_with(&files(&texts), "{}").unwrap();
    assert!(dataset.cohort.column("arm").is_none() && dataset.cohort.column("sex").is_some());
    assert_eq!([column(&dataset, "arm (b.txt)"), column(&dataset, "arm (c.txt)")], ["x y", "y y"]);
    assert_eq!(dataset.cautions.len(), 1);
}

#[test]
fn a_listed_sample_is_kept_whatever_its_name() {
    let sheet = "sample,arm\nAnn,x\nMax,y\nMean,x\ntitle,y\n";
    let across = "gene,Ann,Max,Mean,title,SD\nTP53,1,2,3,4,1.29\nMYC,5,6,7,8,1.29\n";
    let down = "sample,TP53,MYC\nAnn,1,5\nMax,2,6\nMean,3,7\ntitle,4,8\nTotal,10,26\n";
    for (values, left_out) in [(across, "SD"), (down, "Total")] {
        let dataset = open_with(&files(&[values, sheet]), "{}").unwrap();
        assert_eq!(
            outline(&dataset),
            "Ann Max Mean title | TP53 MYC | 1 2 3 4 5 6 7 8 | arm: x y x y"
        );
        assert!(dataset.cautions.concat().contains(left_out));
    }
}

#[test]
fn a_sample_in_two_measures_is_one_sample() {
    for header in [
        "a_fpkm,b_fpkm,a_count,b_count",
        "TPM.a,TPM.b,Reads.a,Reads.b",
        "a (TPM),b (TPM),a,b",
        "a_FPKM,b_FPKM,a_read_count,b_read_count",
    ] {
        let dataset = open_with(
            &files(&[&format!("gene,{header}\nTP53,.5,.7,10,20\nMYC,1.5,2.5,30,40\n")]),
            "{}",
        )
        .unwrap();
        assert_eq!(outline(&dataset), "a b | TP53 MYC | 10 20 30 40", "{header}");
    }
    let rsem = "gene_id\tlength\texpected_count\tTPM\tposterior_mean_count\tpme_TPM\nTP53\t9\t1.5\t2\t3\t4\nMYC\t9\t5.5\t6\t7\t8\n";
    assert_eq!(
        outline(&open_with(&files(&[rsem, rsem]), "{}").unwrap()),
        "a b | TP53 MYC | 1.5 1.5 5.5 5.5"
    );
}

#[test]
fn transcripts_are_matched_to_genes_or_said_not_to_be() {
    let salmon = |name: &str| {
        let text =
            format!("Name\tLength\tEffectiveLength\tTPM\tNumReads\n{name}\t900\t700\t1.5\t12\n");
        open_with(&named(&[("a/quant.sf", &text), ("b/quant.sf", &text)]), "{}").unwrap()
    };
    assert!(salmon("ENST00000269305.9").cautions.concat().contains("not matched to genes"));
    assert_eq!(
        salmon("ENST00000269305.9|ENSG00000141510.18|-|TP53-201|").cohort.features[0].name(),
        "TP53"
    );
}

#[test]
fn packed_characteristics_become_columns() {
    let series = "!Sample_characteristics_ch1\t\"arm: x; low dose; age: 40\"\t\"age: 50; arm: y\"\n\
        !series_matrix_table_begin\nID_REF\tGSM1\tGSM2\nTP53\t1\t2\n!series_matrix_table_end\n";
    assert!(
        outline(&open_with(&files(&[series]), "{}").unwrap())
            .ends_with("arm: x; low dose y | age: 40 50")
    );
}

#[test]
fn a_cls_file_that_programs_read_differently_raises_a_caution() {
    let cautions = |labels: &str| {
        let texts = ["gene,a,b,c\nTP53,1,2,3\n", &format!("3 3 1\n# A B C\n{labels}\n")];
        open_with(&files(&texts), "{}").unwrap().cautions
    };
    assert!(cautions("0 1 2").is_empty());
    assert!(cautions("0 2 1")[0].contains("2 as C") && cautions("0 2 1")[0].contains("2 as B"));
}

#[test]
fn mouse_genes_keep_their_spelling() {
    let dataset = open_with(&files(&["gene,a,b\nDpm1,1,2\nTnmd,3,4\n"]), "{}").unwrap();
    assert_eq!((dataset.cohort.features[0].name(), dataset.mapping.mapped), ("Dpm1", 2));
    assert!(dataset.cautions[0].contains("human genes"));
}
