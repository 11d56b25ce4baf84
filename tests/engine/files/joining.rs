//! Downloads whose files must be linked in more than one step.

use super::{column, files, named, open_with};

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
