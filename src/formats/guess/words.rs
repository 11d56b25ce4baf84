//! What the name of a row or column says about it.

use crate::cohort::{mentions, words_of};
use crate::formats::text::cells::is_integer;

/// Lower-case letters and digits only, so that `Gene Symbol` and `gene_symbol` are one name.
pub(crate) fn squash(name: &str) -> String {
    let mut squashed = name.to_lowercase();
    squashed.retain(char::is_alphanumeric);
    squashed
}

pub(crate) fn among(word: &str, list: &str) -> bool {
    // No listed word ends in a digit and most gene names do, which keeps a wide table quick.
    !word.ends_with(|last: char| last.is_ascii_digit())
        && list.as_bytes().split(|&byte| byte == b' ').any(|known| known == word.as_bytes())
}

pub(crate) fn is_symbol(name: &str) -> bool {
    let name = squash(name);
    name.ends_with("symbol")
        || among(
            &name,
            "symbols genesymbols genename genenames externalgenename geneshortname hugo hgnc geneassignment",
        )
}

pub(crate) fn is_entrez(name: &str) -> bool {
    let name = squash(name);
    name.starts_with("entrez") || among(&name, "geneid prgeneid ncbigeneid locuslink locuslinkid")
}

/// Heads a column of probes, transcripts or genes.
pub(crate) fn is_gene_id(name: &str) -> bool {
    const NAMES: &str = "gene genes geneid feature features featureid idref reporter transcript transcriptid tx targetid trackingid accession geneaccessionnumber cloneid mirna mirnaid protein proteinid ilmnid hybridizationref compositeelementref transcriptclusterid yorf";
    let name = squash(name);
    among(&name, NAMES) || name.starts_with("probe") || name.starts_with("ensembl")
}

/// Heads a column that names genes in any way.
pub(crate) fn heads_genes(name: &str) -> bool {
    is_symbol(name) || is_entrez(name) || is_gene_id(name)
}

/// Heads a column of samples or patients.
pub(crate) fn is_sample_id(name: &str) -> bool {
    const STEMS: &str = "sample samples patient patients subject case specimen array run barcode individual donor participant gsm geoaccession mrn ptid patid usubjid subjid bcrpatientbarcode bcrsamplebarcode";
    let name = squash(name);
    let endings = ["", "id", "ids", "identifier", "name", "no", "number", "code", "barcode"];
    endings.iter().filter_map(|ending| name.strip_suffix(ending)).any(|stem| among(stem, STEMS))
}

/// Heads a column of patients, who may each have several samples or rows.
pub(crate) fn is_patient_id(name: &str) -> bool {
    const STEMS: &str =
        "patient patients subject case individual donor participant mrn ptid patid usubjid subjid";
    const OTHERS: &str = "id ids identifier name no number code barcode submitter bcr cases uuid";
    let (parts, whole) = (words_of(name), squash(name));
    let stem = |word: &str| {
        among(word, STEMS) || word.strip_suffix("id").is_some_and(|it| among(it, STEMS))
    };
    stem(&whole)
        || whole == "submitterid"
        || parts.iter().any(|word| stem(word) || word == "cases")
            && parts.iter().all(|word| stem(word) || among(word, OTHERS))
}

/// Heads the time until a patient was last seen.
pub(crate) fn is_last_contact(name: &str) -> bool {
    let name = squash(name);
    ["follow", "contact", "lastknown", "lastseen"].iter().any(|word| name.contains(word))
}

/// Heads a column of names, of whatever kind.
pub(crate) fn is_id(name: &str) -> bool {
    let plain =
        among(&squash(name), "id ids name names identifier uid rownames") || name == "Unnamed: 0";
    plain || is_sample_id(name) || heads_genes(name)
}

pub(crate) fn is_description(name: &str) -> bool {
    mentions(name, "description title desc definition")
}

/// Heads a summary of the samples or a remark, and yet could be a patient's name or initials.
pub(crate) fn is_statistic(name: &str) -> bool {
    const NAMES: &str = "mean average avg median sd stdev variance total sum min max stat p note notes comment comments remarks alias";
    among(&squash(name), NAMES) || is_description(name)
}

/// Heads something known about genes, which may be a number but is not a sample.
pub(crate) fn is_annotation(name: &str) -> bool {
    const NAMES: &str = "chr chrom chromosome seqnames start end stop strand position pos length genelength effectivelength efflength width gc gccontent row index no number gi gweight gorder basemean aveexpr logfc log2fc foldchange log2foldchange lfcse logcpm pval pvalue padj adjpval fdr qvalue taxid coverage";
    let parts = words_of(name);
    let ends = |list| parts.len() > 1 && parts.last().is_some_and(|word| among(word, list));
    among(&squash(name), NAMES)
        || is_statistic(name)
        || heads_genes(name)
        || ends("id length start end position") && !name.contains(|c: char| c.is_ascii_digit())
}

/// Heads the detection calls or errors that some platforms put beside each sample.
pub(crate) fn is_call(name: &str) -> bool {
    let parts = words_of(name);
    // R and pandas number a repeated name.
    let last = parts.iter().rfind(|word| !is_integer(word));
    parts.iter().any(|word| word == "detection")
        || last.is_some_and(|word| among(word, "call calls pval pvalue stderr stdev nbeads"))
}

/// Names an outcome, and nothing that is measured.
pub(crate) fn is_outcome(name: &str) -> bool {
    const NAMES: &str = "class classes classlabel label labels outcome group groups status response responder diagnosis phenotype condition target subtype category type disease treatment relapse batch";
    !name.ends_with(|last: char| last.is_ascii_digit()) && among(&squash(name), NAMES)
}

/// Names something known about a patient or a sample.
pub(crate) fn is_clinical(name: &str) -> bool {
    const WORDS: &str = "class label outcome group status response responder diagnosis phenotype condition subtype category disease treatment treated therapy chemotherapy radiotherapy relapse recurrence progression metastasis event death dead died deceased alive vital survival censored censor os pfs dfs rfs dmfs time days weeks months years followup age sex gender stage grade bmi weight height smoker smoking race ethnicity batch plate lane run site centre center cohort replicate rep rin purity dose score size nodes histology tissue visit date year patient subject sensitive resistant";
    let parts = words_of(name);
    is_outcome(name)
        || name == "y"
        || parts.len() <= 5 && parts.iter().any(|word| among(word, WORDS))
}

/// Clinical, and of several words, which no gene symbol is.
pub(crate) fn is_clinical_phrase(name: &str) -> bool {
    name.contains(['_', ' ']) && !looks_like_gene(name) && is_clinical(name)
}

/// A row that sums up the others, from a spreadsheet, HTSeq or STAR.
pub(crate) fn is_summary(id: &str) -> bool {
    const NAMES: [&str; 17] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "median",
        "eweight",
        "no_feature",
        "ambiguous",
        "too_low_aQual",
        "not_aligned",
        "alignment_not_unique",
        "N_unmapped",
        "N_multimapping",
        "N_noFeature",
        "N_ambiguous",
    ];
    let id = id.trim_end_matches(':');
    id.starts_with("__") || NAMES.iter().any(|name| name.eq_ignore_ascii_case(id))
}

/// In a file of one sample, how well a column's measure serves: lower is better.
pub(crate) fn measure_rank(name: &str) -> Option<usize> {
    const MEASURES: &str = "numreads estcounts expectedcount unstranded count counts rawcount readcount reads normalizedcount value expression signal tpm tpmunstranded fpkm fpkmunstranded rpkm cpm fpkmuqunstranded strandedfirst strandedsecond scaledestimate isopct";
    let name = squash(name);
    MEASURES.split(' ').position(|measure| measure == name)
}

/// Spelled like a probe, an accession or a microRNA.
pub(crate) fn looks_like_gene(name: &str) -> bool {
    let starts = ["ENS", "ILMN_", "A_2", "A_3", "NM_", "NR_", "AFFX", "hsa-", "Hs.", "Hsa."];
    let numbered = |stem| name.to_lowercase().strip_prefix(stem).is_some_and(is_numbering);
    starts.iter().any(|start| name.starts_with(start))
        || name.ends_with("_at")
        || ["gene", "probe", "feature"].into_iter().any(numbered)
}

pub(crate) fn looks_like_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let starts = ["gsm", "srr", "err", "sample", "patient", "subject", "case", "s"];
    ["tcga", "gtex"].iter().any(|start| name.starts_with(start))
        || starts.iter().any(|start| name.strip_prefix(start).is_some_and(is_numbering))
        || name.ends_with(".bam")
        || name.ends_with(".cel")
}

fn is_numbering(rest: &str) -> bool {
    is_integer(rest.trim_start_matches(['_', '-', ' ', '.']))
}

/// Splits a name such as `Liver1_fpkm` or `TPM.Liver1` into the sample's name and its measure's rank.
pub(crate) fn sample_and_measure(name: &str) -> Option<(&str, usize)> {
    let gaps = || {
        name.match_indices(['_', '.', '-', ' ', ':', '('])
            .map(|(at, _)| (&name[..at], &name[at + 1..]))
    };
    let splits = gaps().chain(gaps().rev().map(|(measure, sample)| (sample, measure)));
    splits
        .filter(|(sample, _)| !sample.is_empty())
        .find_map(|(sample, measure)| Some((sample.trim(), measure_rank(measure)?)))
}
